"""Add next month's rows, and see what changed and what fits no theme."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import ipywidgets
import pandas as pd

from samekind._util.display import cut
from samekind.datasets.catalogue import next_wave
from samekind.deliver.findings import Findings
from samekind.errors import InputError, count
from samekind_widgets.base.file_picker import FilePicker
from samekind_widgets.base.part import Handlers, heading
from samekind_widgets.base.table import as_table
from samekind_widgets.workbench.deliver.findings_part import FindingsPart
from samekind_widgets.workbench.find.text_list import Selection

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen

N_MISFITS = 100
TEXT_CHARACTERS = 300


class _Arrival(FindingsPart):
    """What changed with the last rows that were added."""

    _misfits = pd.Index([])

    def handlers(self) -> Handlers:
        return {"misfits": self._see_to_misfits, "example": self._example, "recode": self._recode}

    def show(self, findings: Findings) -> None:
        results, respondents = findings.results, findings.results.respondents
        if len(respondents.waves) == 1:
            self.state = {"example": next_wave(self.study) is not None}
            return
        if (changes := findings.changes) is not None:
            changes = changes.drop(list(findings.only_parents))
            changes = changes.sort_values("change", key=abs, ascending=False, kind="stable")
        misfits = results.misfits()
        self._misfits = misfits.index
        self.state = {
            "name": respondents.waves[-1],
            "rows": int((respondents.wave == len(respondents.waves) - 1).sum()),
            "groups": results.kind == "group",
            "changes": None if changes is None else as_table(_worded(changes)),
            "misfits": [cut(text, TEXT_CHARACTERS) for text in misfits.iloc[:N_MISFITS]],
            "kept": "Waves" in results.method,
            "n_misfits": len(misfits),
        }

    def ask(self, file: Path) -> None:
        text = "They go after the study's own rows. Undo takes them out again."
        self.bench.confirm(f"Add the rows of “{file.name}”?", text, "Add", partial(self._add, file))

    def _recode(self) -> None:
        book = self.study.codebook(self.screen.subject or "")
        text = "Their figures may change. Your own codes stand, and Undo takes it back."
        step = partial(self.bench.take_step, book.recode)
        self.bench.dialog.ask("Recode the earlier rows?", text, {"Recode": step})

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

    def _see_to_misfits(self) -> None:
        if self.screen.subject is None:
            self.bench.select(Selection("New texts that fit no group", self._misfits))
        else:
            self.screen.go_to_code("New themes")


class NextWave(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, screen: "DeliverScreen") -> None:
        self.arrival = _Arrival(screen)
        self.picker = FilePicker(Path.cwd(), self.arrival.ask, screen.bench.status.fail)
        self.show, self.show_problem = self.arrival.show, self.arrival.show_problem
        about = "They are coded and grouped like the others, and all your work stays."
        super().__init__([heading("Add more rows", about), self.picker, self.arrival])
        self.add_class("samekind-wave-view")


def _worded(changes: pd.DataFrame) -> pd.DataFrame:
    frame = changes[["before", "after"]].map("{:.1%}".format).rename(columns=str.capitalize)
    points = (100 * changes["change"]).map("{:+z.1f} ".format).str.replace("-", "−")
    frame["Change, points"] = (points + changes["mark"]).str.strip()
    frame.attrs = changes.attrs
    return frame
