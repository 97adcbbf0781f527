"""Add next month's rows, and see what changed and what fits no theme."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import ipywidgets
import pandas as pd

from samekind._util.display import cut
from samekind.datasets.catalogue import next_wave
from samekind.deliver import report
from samekind.deliver.document import Document
from samekind.errors import InputError, count
from samekind_widgets.base.part import Handlers, heading
from samekind_widgets.workbench.deliver.deliver_part import DeliverPart
from samekind_widgets.workbench.find.text_list import Selection

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen

N_MISFITS = 100
TEXT_CHARACTERS = 300


class _Arrival(DeliverPart):
    """What changed with the last rows that were added."""

    _misfits = pd.Index([])
    _codebook: str | None = None

    def handlers(self) -> Handlers:
        return {"misfits": self._show_misfits, "example": self._example, "recode": self._recode}

    def show(self, document: Document) -> None:
        if len(waves := self.study.waves) == 1:
            self.state = {"example": next_wave(self.study) is not None}
            return
        results = document.whole[0].findings.results
        misfits = results.misfits()
        self._misfits = misfits.index
        self._codebook = None if results.kind == "group" else results.title
        self.state = {
            "name": waves[-1],
            "html": report.fragment(document, "trends"),
            "one_wave": document.delivery.wave is not None,
            "groups": self._codebook is None,
            "misfits": [cut(text, TEXT_CHARACTERS) for text in misfits.iloc[:N_MISFITS]],
            "n_misfits": len(misfits),
            "kept": "Waves" in results.method,
        }

    def ask(self, file: Path) -> None:
        text = "They are added as a new wave. You can undo this."
        self.bench.confirm(f"Add the rows of “{file.name}”?", text, "Add", partial(self._add, file))

    def _recode(self) -> None:
        if self._codebook is not None:
            self.screen.to_do.ask_to_recode(self._codebook)

    def _example(self) -> None:
        if (file := next_wave(self.study)) is not None:
            self.bench.submit(partial(self._add, file))

    def _add(self, file: Path, overlap: bool | None = None) -> str:
        n_rows = len(self.study.corpus.rows)
        try:
            self.study.add(file, overlap=overlap)
        except InputError as error:
            if error.code != "unclear_overlap":
                raise
            answers = {"They are all new": False, "Some are the same": True}
            choices = {
                label: partial(self.bench.submit, partial(self._add, file, answer))
                for label, answer in answers.items()
            }
            self.bench.dialog.ask("Are these new respondents?", error.message.cause, choices)
            return ""
        return f"Added {count(len(self.study.corpus.rows) - n_rows, 'row')}."

    def _show_misfits(self) -> None:
        if self._codebook is None:
            self.bench.select(Selection("New texts that fit no group", self._misfits))
        else:
            self.screen.go_to_code(self._codebook, "New themes")


class NextWave(ipywidgets.VBox):  # type: ignore[misc]
    applies = True

    def __init__(self, screen: "DeliverScreen") -> None:
        self.arrival = _Arrival(screen)
        self.picker = screen.bench.file_picker(self.arrival.ask)
        self.show, self.show_problem = self.arrival.show, self.arrival.show_problem
        about = "They are coded and grouped like the others, and all your work stays."
        super().__init__([heading("Add more rows", about), self.picker, self.arrival])
        self.add_class("samekind-wave-view")
