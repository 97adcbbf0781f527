"""The workbench: a study's map, questions, progress, groups and files in one widget."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import ipywidgets

from samekind import Choice, Question, Study
from samekind.evaluation import Progress
from samekind.figures import progress_figure
from samekind_widgets.base.export_bar import ExportBar
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import button, row, set_shown, style_sheet
from samekind_widgets.base.question_card import QuestionCard
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.workbench.actions import Actions
from samekind_widgets.workbench.files_panel import FilesPanel
from samekind_widgets.workbench.group_table import GroupTable
from samekind_widgets.workbench.history_list import HistoryList
from samekind_widgets.workbench.map_panel import MapPanel, TextMap
from samekind_widgets.workbench.model_panel import ModelPanel
from samekind_widgets.workbench.quality_line import QualityLine
from samekind_widgets.workbench.tabs import Tabs
from samekind_widgets.workbench.text_list import Selection, TextList

# Seconds before a redraw, in which the next card reaches the page and quick answers collect.
REDRAW_DELAY = 0.25


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    """Shows a study and takes its answers and edits. It also follows changes made from code.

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
        # Three lanes, so that the card waits neither for a redraw nor for t-SNE.
        background = not unattended() if background is None else background
        self._acting = Worker(self.status.fail, background)
        self._drawing = Worker(self.status.fail, background, REDRAW_DELAY)
        self._mapping = Worker(self.status.fail, background)
        self._actions = Actions(self)
        self._selection = Selection()
        self._make_parts(self._actions)
        super().__init__(self._arranged())
        self.add_class("samekind-workbench")

        saved = (
            "Answers are not being saved: give the study a path."
            if study.path is None
            else f"Each step is saved in {study.path.name}."
        )
        self.status.say("notes", " ".join([saved, *study.notes]))
        self._unsubscribe = study.subscribe(self._refresh)
        self._refresh()
        self.map_panel.lay_out()

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        for worker in (self._acting, self._mapping, self._drawing):
            worker.wait()

    def close(self) -> None:
        if hasattr(self, "_unsubscribe"):
            self._unsubscribe()
            self.map_panel.task.cancel.click()
        super().close()

    def submit(self, action: Callable[[], str | None]) -> None:
        """Queue something that the person did. Whatever comes of it, the card hears back."""

        def act() -> None:
            n_notes, outcome = len(self.study.notes), "Cancelled."
            self.status.say("error")
            self.status.say("done")
            try:
                with self.task.watching():
                    outcome = action() or ""
                self.status.say("done", " ".join([outcome, *self.study.notes[n_notes:]]).strip())
            finally:
                self._refresh()

        self._acting.submit(act)

    def select(self, selection: Selection) -> None:
        """List these texts, and light them up on the map."""
        self._selection = selection
        with self.study.held():
            self.texts.show(selection, self.study.distinct, self.study.groups)
        self.tabs.turn_to("Questions" if selection.is_blank else "Texts")

    def _make_parts(self, act: Actions) -> None:
        study = self.study
        stem = "samekind" if study.path is None else study.path.stem
        undo = partial(act.step, study.undo)
        self.map = TextMap(act.lasso, act.read)
        self.map_panel = MapPanel(study, self.map, self._mapping, act.search, self._redraw)
        self.card = QuestionCard(act.answer, undo, partial(act.step, study.redo), act.switch)
        self.quality = QualityLine(
            partial(act.step, study.audit), partial(act.step, study.apply_audit)
        )
        self.chart = LiveFigure(toolbar=False)
        self.texts = TextList(act.move, act.read, act.clear)
        self.history = HistoryList(partial(act.step, study.change_answer))
        self.files = FilesPanel(stem, act, self.status)
        self.model = ModelPanel(study, self.submit)
        self.table = GroupTable(
            {
                "show": act.show_group,
                "rename": lambda group, name: act.step(study.rename, group, name),
                "split": lambda group: act.step(study.split, group),
                "merge": lambda groups: act.step(study.merge, *groups),
                "resize": lambda n: act.step(study.set_n_clusters, n),
            }
        )
        self.export_bar = ExportBar(f"{stem}_grouped.xlsx", act.export)
        self.task = TaskBar()
        self._undo = button("Undo", undo)

    def _arranged(self) -> list[ipywidgets.Widget]:
        questions = ipywidgets.VBox([self.card, self.quality, self.chart])
        panels = {"Questions": questions, "Texts": self.texts, "History": self.history}
        self.tabs = Tabs(panels | {"Files": self.files, "Model": self.model}, self._redraw)
        return [
            style_sheet(__file__),
            ipywidgets.HBox([self.map_panel, self.tabs]).add_class("samekind-top"),
            self.task,
            row(self.status, self._undo, self.export_bar).add_class("samekind-bottom"),
            self.table,
        ]

    def _refresh(self) -> None:
        self._acting.submit(self._show_question)

    def _redraw(self) -> None:
        self._drawing.submit(self._draw)

    def _show_question(self) -> None:
        study = self.study
        with self.task.watching(), study.held():
            question = self._actions.question()
            can = {"can_undo": study.can_undo, "can_redo": study.can_redo}
            self.card.show(question, study.n_answers, study.last_step, **can)
            self._redraw()

    def _draw(self) -> None:
        study, selection = self.study, self._selection
        with study.held():
            texts, groups, question = study.distinct, study.groups, self._actions.question()
            draw_map = self.map_panel.show(texts, _rows_of(question), selection.rows)
        self.table.show(groups)
        if selection is self._selection:
            self.texts.show(selection, texts, groups)
        self.quality.show(study.advice, study.estimate, getattr(question, "move", "") == "audit")
        self.files.show([name for name in study.columns if name != study.text_column])
        # The card has its own button for it.
        set_shown(self._undo, self.tabs.current != "Questions" and study.can_undo)
        if self.tabs.current == "History":
            self.history.show(study.history)
        if self.tabs.current == "Model":
            self.model.show(study.authors)
        if self.tabs.current == "Questions":
            self.chart.show(progress_figure(self.progress.frame(), height=150))
        draw_map()


def _rows_of(question: Question | Choice | None) -> tuple[int, ...]:
    if isinstance(question, Question):
        return question.left, question.right
    return () if question is None else (question.row,)
