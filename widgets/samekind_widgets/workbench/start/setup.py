"""The set-up page for a file: its text columns, what was found in them, and Start."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import traitlets

from samekind import InputError
from samekind._util.arrays import Flags
from samekind._util.display import cut
from samekind.corpus import Columns
from samekind.corpus.texts import as_words
from samekind.datasets.catalogue import example_waves
from samekind.errors import Message
from samekind.lab.intake import Findings, Intake, reading_options
from samekind_widgets.base.part import Handlers, Part
from samekind_widgets.base.wording import in_screen_words
from samekind_widgets.base.worker import Job
from samekind_widgets.workbench.start.starting import Request

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 40
CELL_CHARACTERS = 160
EXAMPLE_CHARACTERS = 40
#: The settings of `Study` that the page has a control for, under their own names.
ON_PAGE = {"n_clusters", "encoder", "passages"}


class Setup(Part):
    """Calls `on_start(request)` or `on_back()`. `submit` runs the page's slow work."""

    #: The file's columns and first rows, and the options for reading it.
    file = traitlets.Dict().tag(sync=True)
    #: What was found in the chosen columns. Empty until they have been looked at.
    found = traitlets.Dict().tag(sync=True)
    busy = traitlets.Bool(False).tag(sync=True)

    def __init__(
        self,
        submit: Callable[[Job], None],
        on_start: Callable[[Request], None],
        on_back: Callable[[], None],
    ) -> None:
        self._on_start = on_start
        self.path, self._serial = Path(), 0
        self._unshown: dict[str, Any] = {}
        self._intake: Intake | None = None
        self._findings: Findings | None = None
        slow: Handlers = {"read": self._read, "look": self._look, "start": self._start}
        super().__init__(
            {"back": on_back} | {k: partial(_queue, submit, v) for k, v in slow.items()}
        )

    def show(self, file: Path, text_column: Any = None, **settings: Any) -> None:
        """Read a file. The other arguments, which are those of `Study`, fill the page in."""
        self.path, self._serial = file.resolve(), self._serial + 1
        sheets, options = reading_options(file)
        reading = {name: settings.pop(name, None) for name in ("sheet", "header", "encoding")}
        shown = {name: settings.pop(name) for name in ON_PAGE & settings.keys()}
        if (clean := settings.pop("clean", None)) is not None:
            shown["reads_all"] = not clean
        open_ends = settings.pop("open_ends", None)
        question = settings.pop("open_end_column", None)
        if "id_column" in settings:
            shown["roles"] = {"id": settings.pop("id_column")}
        if open_ends is None and isinstance(text_column, list):
            shown["joins"] = True
        elif open_ends is not None:
            text_column = list(Columns(open_ends=open_ends).worded)
        self._unshown = settings
        self.file = {
            "serial": self._serial,
            "name": file.name,
            "is_example": file in example_waves(),
            "sheets": sheets,
            "options": options,
            "given": reading | shown,
        }
        self._read(text_column, open_end_column=question, **reading)

    def _read(self, text_column: Any = None, **reading: Any) -> None:
        """Read the file. If that fails, the page still offers the sheet, header and encoding."""
        self._intake = self._findings = None
        self.found = {}
        shown: dict[str, Any] = {"columns": [], "rows": [], "notes": [], "n_rows": None}
        try:
            self._intake = intake = Intake(self.path, text_column, **reading)
            head = intake.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype(object)
            shown = {
                "columns": [
                    asdict(column) | {"example": cut(column.example, CELL_CHARACTERS)}
                    for column in intake.columns
                ],
                "rows": [
                    [cut(as_words(c), CELL_CHARACTERS) for c in row] for row in head.to_numpy()
                ],
                "notes": [self._plain(note) for note in intake.notes],
                "n_rows": len(intake.frame),
                "roles": {name: asdict(role) for name, role in intake.roles.items()},
            }
        finally:
            chosen = [] if self._intake is None else self._intake.chosen
            if self.file["is_example"] and not chosen:
                chosen = [i for i, own in enumerate(shown["columns"]) if own["is_open"]]
            turn = self.file.get("turn", 0) + 1
            self.file = self.file | shown | {"turn": turn, "chosen": chosen}
        if chosen:
            joins = self.file["given"].get("joins", False)
            self._look(chosen, joins, intake.roles["question"].found)

    def _plain(self, note: str) -> str:
        fields = Message.of(note).fields
        note = fields["detail"] if fields.get("file") == self.path.name else note
        note = in_screen_words(note, on_start_page=True)
        return note[:1].upper() + note[1:]

    def _look(self, columns: list[int], joins: bool = False, question: str | None = None) -> None:
        self._findings, self.found = None, {}
        if self._intake is None or not columns:
            return
        found = self._intake.findings(columns, joins, question)

        def listed(marked: Flags) -> dict[str, Any]:
            n_rows, examples = found.rows_and_examples(marked)
            return {"n": n_rows, "examples": [cut(own, EXAMPLE_CHARACTERS) for own in examples]}

        self.found = {
            "asked": [columns, joins, question],
            "id": found.id_column,
            "n_texts": len(found.corpus),
            "n_empty": found.n_empty,
            "languages": found.languages,
            "is_unlearnt": found.is_unlearnt,
            "non_answers": listed(found.non_answers),
            "repeated": listed(found.repeated),
            "markup": found.cleaning.markup,
            "replies": found.cleaning.replies,
            "boilerplate": [cut(own, 2 * EXAMPLE_CHARACTERS) for own in found.cleaning.passages],
            "in_passages": found.share_in_passages,
        }
        self._findings = found

    def _start(
        self,
        settings: dict[str, Any],
        roles: dict[str, str | None] | None = None,
        drops_repeats: bool = False,
    ) -> None:
        if self._intake is None or self._findings is None:
            raise InputError("Tick the column that holds the texts.")
        found = {name: role.found for name, role in self._intake.roles.items()}
        found["id"] = self._findings.id_column or found["id"]
        settings = self._unshown | settings
        self._on_start(Request(self._findings, settings, found, roles or {}, drops_repeats))


def _queue(submit: Callable[[Job], None], job: Callable[..., object], **fields: Any) -> None:
    submit(partial(job, **fields))
