"""The Start button: create a study, or ask what to do if one has the same texts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from samekind import Study
from samekind.errors import count
from samekind.lab import studies
from samekind.lab.earlier import Earlier, studies_of, with_ids
from samekind.lab.intake import Findings
from samekind.lab.roles import delivery_choices
from samekind_widgets.base.dialog import Dialog

#: The roles that are saved as delivery choices. The others are part of a study's input.
SAVED = ("weight", "date", "rating")
OTHER_QUESTIONS = "It keeps its own question column. To use this page's, choose Begin anew."


@dataclass(frozen=True, eq=False)
class Request:
    """The state of the set-up page when Start is pressed."""

    found: Findings
    #: Arguments of `Study`.
    settings: dict[str, Any]
    #: By role, the column that was found, and the one that the user chose in its place.
    roles_found: dict[str, str | None]
    roles_chosen: dict[str, str | None]
    drops_repeats: bool


@dataclass(frozen=True)
class Starter:
    """Calls `show(opened)` with a slow function that returns the study to show."""

    folder: Path
    dialog: Dialog
    show: Callable[[Callable[[], Study]], None]

    def start(self, request: Request) -> None:
        chosen = request.roles_chosen
        ids = {"id_column": chosen["id"]} if "id" in chosen else {}
        if earlier := studies_of(request.found.corpus, self.folder, **request.settings, **ids):
            self._ask(request, earlier)
        else:
            self.show(partial(self._begun, request))

    def _ask(self, request: Request, found: list[Earlier]) -> None:
        """Ask about the first of these studies, and offer to turn to the next."""
        earlier, others = found[0], found[1:]
        changes = [*earlier.changes, *_other_changes(request)]
        choices: dict[str, Callable[[], object]] = {}
        if others:
            choices["Another study"] = partial(self._ask, request, [*others, earlier])
        choices["Begin anew"] = partial(self.show, partial(self._begun, request))
        advice = "Resume opens it unchanged. Begin anew makes a second study."
        if changes:
            choices["Update"] = partial(self.show, partial(_updated, request, earlier))
            update = (
                "Update applies these changes, keeps your answers and codes, and can be undone."
            )
            advice = f"{update} {advice}"
        choices["Resume"] = partial(self.show, partial(Study.open, earlier.path))
        lines = [_progress(earlier.path, len(others)), *changes]
        if earlier.corpus.layout.open_end_column != request.found.corpus.layout.open_end_column:
            lines.append(OTHER_QUESTIONS)
        title = f"There is already a study of these texts: “{earlier.path.stem}”"
        self.dialog.ask(title, "\n".join([*lines, "", advice]), choices)

    def _begun(self, request: Request) -> Study:
        found, roles = request.found, request.roles_found | request.roles_chosen
        corpus = with_ids(found.corpus, roles.get("id"))
        path = studies.free_path(corpus, self.folder, found.column)
        try:
            study = Study(corpus, path=path, **request.settings)
            _apply(request, study, roles)
        except BaseException:  # a refused or cancelled Start leaves no study behind
            path.unlink(missing_ok=True)
            raise
        return study


def _updated(request: Request, earlier: Earlier) -> Study:
    _apply(request, study := earlier.updated(), request.roles_chosen)
    return study


def _apply(request: Request, study: Study, roles: dict[str, str | None]) -> None:
    study.notes[:] = [note for note in study.notes if not request.found.covers(note)]
    study.set_delivery(**delivery_choices(study, roles))
    if request.drops_repeats:
        request.found.set_repeats_aside(study)


def _other_changes(request: Request) -> list[str]:
    """Describe the user's choices that are not part of a study's input."""
    chosen = {role: name for role, name in request.roles_chosen.items() if role in SAVED}
    changes = [f"The {role} is {f'“{name}”' if name else 'none'}." for role, name in chosen.items()]
    return changes + ["Repeated texts are set aside."] * request.drops_repeats


def _progress(path: Path, n_others: int) -> str:
    if (summary := studies.summary(path)) is None:
        return ""
    work = (
        f"It has {count(summary.n_answers, 'answer')} and {count(summary.n_coded, 'coded text')}."
    )
    return work + (f" It is one of {n_others + 1} studies of these texts." if n_others else "")
