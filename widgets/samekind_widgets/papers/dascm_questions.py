"""DASCM's questions: the map, the card, simulated answers, retraining and the scores."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind.errors import count
from samekind.figures import progress_figure
from samekind.figures.edge_map import edge_map_figure
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.base.question_card import QuestionCard
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.following_figure import FollowingFigure
from samekind_widgets.papers.still import StillBox
from samekind_widgets.papers.training_panel import TrainingPanel

if TYPE_CHECKING:
    from samekind.papers.dascm import Lesson


class DascmQuestions(StillBox):
    """Shows a `Lesson` and takes its answers. `n_simulated` is what the Simulate box starts at."""

    def __init__(self, lesson: "Lesson", n_simulated: int = 200) -> None:
        self._lesson = lesson
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        self.card = QuestionCard(partial(self._act, lesson.answer), partial(self._act, lesson.undo))
        self.map = FollowingFigure(lesson, lesson.asking, lambda shown: edge_map_figure(*shown))
        self.chart = FollowingFigure(lesson, lesson.progress, progress_figure, absent="")
        self.n_simulated = ipywidgets.IntText(n_simulated, layout={"width": "80px"})
        self.retraining = TrainingPanel(lesson.retrain, "Retrain")
        simulating = row(
            button("Simulate", self.simulate),
            self.n_simulated,
            ipywidgets.Label("answers from the known labels"),
        )
        side = ipywidgets.VBox([self.card, simulating, self.status, self.chart])
        self.map.layout.flex, side.layout.flex = "3 1 420px", "2 1 380px"
        self.map.layout.min_width = side.layout.min_width = "0"
        top = ipywidgets.HBox([self.map, side], layout={"flex_flow": "row wrap"})
        super().__init__([top, self.retraining])
        self.add_class("samekind-questions")
        self.closing.callback(lesson.subscribe(partial(self._worker.submit, self._show)))
        self.closing.callback(self.map.close)
        self.closing.callback(self.chart.close)
        self._worker.submit(self._show)

    def simulate(self) -> None:
        self._act(self._lesson.simulate, self.n_simulated.value)

    def wait(self) -> None:
        for part in (self._worker, self.retraining, self._worker, self.map, self.chart):
            part.wait()

    def stills(self) -> Iterable[Any]:
        return [self._tally(), *self.retraining.stills(), *self.chart.stills()]

    def _act(self, action: Callable[..., object], *arguments: Any) -> None:
        def act() -> None:
            self.status.say("error")
            action(*arguments)

        self._worker.submit(act)

    def _tally(self) -> str:
        n_questions, n_pairs = self._lesson.counts()
        return f"{count(n_questions, 'answer')} gave {count(n_pairs, 'yes pair')}."

    def _show(self) -> None:
        lesson = self._lesson
        self.card.show(lesson.next_question(), lesson.counts()[0], self._tally())
        set_shown(self.card, lesson.ready)
        self.status.say("notes", "" if lesson.ready else "Questions come when training has ended.")
