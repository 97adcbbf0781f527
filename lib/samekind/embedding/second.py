"""Whether a study can use the second encoder. It does without one that cannot be loaded."""

from samekind.errors import InputError, Note
from samekind.features import encoders, hub


class SecondEncoder:
    def __init__(self, note: Note) -> None:
        self._note = note
        #: Whether it has failed to load. It is not tried again until the study is reopened.
        self.has_failed = False
        self._found: set[str] = set()

    def for_codebook(self, model: str | None) -> str | None:
        """Return the model if it is on disk or can be downloaded, and else None."""
        if model is not None and model not in self._found and not self.has_failed:
            try:
                if not hub.snapshot(model, encoders.REVISIONS.get(model)):
                    encoders.load(model)
                self._found.add(model)
            except InputError as error:
                self.fail(error)
        return model if model in self._found else None

    def fail(self, error: InputError) -> None:
        self.has_failed = True
        self._note(
            f"{error.message.cause} The study does without it, and will see tone less well. The "
            "themes of texts that nobody coded may differ from those found with it."
        )
