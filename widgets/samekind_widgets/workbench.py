"""The workbench: a study's map, questions, progress, groups and export in one widget."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import Study
from samekind.arrays import Floats
from samekind.evaluation import Progress
from samekind.figures import progress_figure
from samekind_widgets.export_bar import ExportBar
from samekind_widgets.group_table import GroupTable
from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.question_card import QuestionCard
from samekind_widgets.status_line import StatusLine
from samekind_widgets.text_map import TextMap
from samekind_widgets.worker import Job, Worker, unattended

# Seconds before a redraw, in which the next card reaches the page and quick answers collect.
REDRAW_DELAY = 0.25


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    """Shows a study and takes its answers. It also follows changes made to the study from code.

    Args:
        study: The study.
        labels: Known labels, one per input row, or the name of the column that has them. They
            are used only to chart ACC, NMI and ARI.
        background: Whether slow work runs on threads, with errors shown in the status line.
            Left out, it does unless a program such as papermill is running the notebook.
    """

    def __init__(
        self,
        study: Study,
        labels: str | Iterable[Any] | None = None,
        *,
        background: bool | None = None,
    ) -> None:
        self.study = study
        self.progress = Progress(study, labels)
        self.status = StatusLine()
        self.map = TextMap()
        self.card = QuestionCard(
            on_answer=lambda asked, same: self._submit(partial(self._answer, asked, same)),
            on_undo=lambda: self._submit(study.undo),
        )
        self.chart = LiveFigure(toolbar=False)
        self.table = GroupTable()
        self.export_bar = ExportBar(
            "grouped.xlsx" if study.path is None else f"{study.path.stem}_grouped.xlsx",
            on_export=lambda name: self._submit(partial(self._export, name)),
        )
        super().__init__(self._arranged())
        self.add_class("samekind-workbench")

        saved = (
            "Answers are not being saved: give the study a path."
            if study.path is None
            else f"Each answer is saved in {study.path.name}."
        )
        self.status.say("notes", " ".join([saved, *study.notes]))
        # Three lanes, so that the card waits neither for a redraw nor for t-SNE.
        background = not unattended() if background is None else background
        self._acting = Worker(self.status.fail, background)
        self._drawing = Worker(self.status.fail, background, REDRAW_DELAY)
        self._mapping = Worker(self.status.fail, background)
        self._positions: Floats | None = None
        self._unsubscribe = study.subscribe(self._refresh)
        self._refresh()
        self._mapping.submit(self._lay_out_map)

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        for worker in (self._acting, self._mapping, self._drawing):
            worker.wait()

    def close(self) -> None:
        if hasattr(self, "_unsubscribe"):
            self._unsubscribe()
        super().close()

    def _arranged(self) -> list[ipywidgets.Widget]:
        style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
        side = ipywidgets.VBox([self.card, self.chart])
        return [
            ipywidgets.HTML(f"<style>{style}</style>", layout={"display": "none"}),
            ipywidgets.HBox([self.map, side]).add_class("samekind-top"),
            ipywidgets.HBox([self.status, self.export_bar]).add_class("samekind-bottom"),
            self.table,
        ]

    def _submit(self, action: Job) -> None:
        """Queue something that the person did. Whatever comes of it, the card hears back."""

        def act() -> None:
            self.status.say("error")
            self.status.say("export")
            try:
                action()
            finally:
                self._acting.submit(self._show_question)

        self._acting.submit(act)

    def _answer(self, question_id: str, same: bool | None) -> None:
        question = self.study.next_question()
        # A second key press can set out before the next card arrives. It is about no question.
        if question is not None and question.id == question_id:
            self.study.answer(question, same)

    def _export(self, name: str) -> None:
        n_notes = len(self.study.notes)
        target = self.study.export(name)
        self.status.say("export", " ".join([f"Exported to {target}.", *self.study.notes[n_notes:]]))

    def _refresh(self) -> None:
        self._acting.submit(self._show_question)
        self._drawing.submit(self._draw)

    def _show_question(self) -> None:
        with self.study.held():
            question, n_answers = self.study.next_question(), self.study.n_answers
        self.card.show(question, n_answers)

    def _draw(self) -> None:
        with self.study.held():
            texts, groups = self.study.distinct, self.study.groups
            question = self.study.next_question()
        self.table.show(groups)
        self.chart.show(progress_figure(self.progress.frame()))
        positions = self.study.positions(quick=True) if self._positions is None else self._positions
        pair = () if question is None else (question.left, question.right)
        self.map.show_texts(texts, positions, pair)

    def _lay_out_map(self) -> None:
        self.status.say("map", "The map is a rough projection while t-SNE runs. You can start.")
        try:
            self._positions = self.study.positions()
        finally:
            self.status.say("map")
        self._drawing.submit(self._draw)
