"""Views of a study's texts beyond their meaning, and the space that a mix of views makes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from samekind import tasks
from samekind._util.arrays import Floats, Ints, Matrix, unit
from samekind.embedding.pipeline import TextSpace
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Note
from samekind.features import encoders, hub, language
from samekind.features.form import Form
from samekind.features.vectors import sentence_vectors

# A view is fitted to this many of the first texts, which are a random sample, and centred on this
# many.
N_FITTED = 2_000
N_CENTRED = 256

View = Callable[[Sequence[str]], Floats]

_reading = threading.Lock()


class Mix(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The weight of each view."""

    #: The space that every study begins in: the encoder's vectors, the words and the links.
    meaning: float = 0
    #: The second encoder's vectors.
    tone: float = 0
    #: Characters and length.
    form: float = 0
    language: float = 0

    @property
    def weights(self) -> dict[str, float]:
        """The weights that are not 0, by name, the largest first."""
        named = msgspec.structs.asdict(self).items()
        return dict(sorted(((name, w) for name, w in named if w), key=lambda item: -item[1]))

    def __repr__(self) -> str:
        """Equal mixes must read alike, with weights of 1 or 1.0: checkpoints are keyed by this."""
        return f"Mix({', '.join(f'{name}={weight:g}' for name, weight in self.weights.items())})"


MEANING = Mix(meaning=1)


@dataclass(frozen=True, eq=False)
class SavedVectors:
    """The second encoder's vectors in a study's file. Another processor would give others."""

    #: Returns their texts as they were read, which takes too long to do on opening.
    texts: Callable[[], list[str]]
    vectors: Floats

    @cached_property
    def by_text(self) -> dict[str, Floats]:
        return dict(zip(self.texts(), self.vectors, strict=True))


def second_vectors(texts: Sequence[str], model: str, saved: SavedVectors | None) -> Floats:
    """Return the second encoder's vectors. It is loaded only for a text that is new."""
    known = {} if saved is None else saved.by_text
    new = [text for text in texts if text not in known]
    made = dict(zip(new, _read(new, model), strict=True)) if new else {}
    return np.array([known[text] if text in known else made[text] for text in texts])


def _read(texts: list[str], model: str) -> Floats:
    """Encode texts, one thread at a time, so that what is being read ahead is not read twice."""
    while not _reading.acquire(timeout=0.2):
        tasks.announce("Reading the texts with a second model")
    try:
        return sentence_vectors(texts, model).vectors
    finally:
        _reading.release()


class Views:
    """The views beyond meaning. Each is fitted when it is first used."""

    def __init__(self, first: list[str], settings: Settings, saved: SavedVectors | None) -> None:
        self._sample, self._settings, self._saved = first[:N_FITTED], settings, saved
        self._fitted: dict[str, tuple[View, Floats]] = {}

    def mixed(self, mix: Mix, texts: Sequence[str], by_meaning: Floats) -> Floats:
        """Return the texts' points in a mix of views, given their points by meaning."""
        parts = [
            weight * (by_meaning if name == "meaning" else self._centred(name, texts))
            for name, weight in mix.weights.items()
            # A study may have been given another encoder since its views were chosen.
            if name != "tone" or self._settings.second is not None
        ]
        return unit(np.hstack(parts))

    def _centred(self, name: str, texts: Sequence[str]) -> Floats:
        if name not in self._fitted:
            view = self._view(name)
            self._fitted[name] = (view, view(self._sample[:N_CENTRED]).mean(axis=0, dtype="f4"))
        view, mean = self._fitted[name]
        return unit(view(texts) - mean)

    def _view(self, name: str) -> View:
        if name == "tone" and (model := self._settings.second):
            return lambda texts: second_vectors(texts, model, self._saved)
        if name == "form":
            return Form(self._sample, self._settings.random_state)
        return language.profiles


@dataclass(frozen=True, eq=False)
class MixedSpace:
    """Gives a study's texts their points as `TextSpace` does, in a mix of views."""

    meaning: TextSpace
    views: Views
    mix: Mix

    def points(self, texts: list[str], vectors: Matrix | None, wanted: Ints) -> Floats:
        by_meaning = self.meaning.points(texts, vectors, wanted)
        return self.views.mixed(self.mix, [texts[i] for i in wanted], by_meaning)


class SecondEncoder:
    """Whether a study can use the second encoder. It does without one that cannot be loaded."""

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
