"""The questions that tell several methods apart, beside the scores that the answers give."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samekind_widgets.base.part import set_shown
from samekind_widgets.base.question_card import QuestionCard
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.following_figure import FollowingFigure
from samekind_widgets.papers.still import StillBox, in_columns

if TYPE_CHECKING:
    from samekind.papers.which_method import Lesson


class PairJudge(StillBox):
    """Answers are saved in the working folder. Under papermill, labels give `n_simulated`."""

    def __init__(self, lesson: "Lesson", n_simulated: int = 0) -> None:
        from samekind.papers.which_method.figures import scores_figure

        self._lesson = lesson
        self.card = QuestionCard(partial(self._act, lesson.answer), partial(self._act, lesson.undo))
        self.chart = FollowingFigure(lesson, lesson.answer_scores, scores_figure, absent="")
        self.parts = (self.chart,)
        asking = StillBox([self.card], layout={"align_self": "flex-start"})
        super().__init__([self.status, in_columns(asking, self.chart)])
        self.add_class("samekind-questions")
        self._after_changes(lesson, self._show)
        if not unattended():
            self._worker.submit(partial(lesson.save_answers_in, Path.cwd()))
        elif lesson.data.labels is not None:
            lesson.simulate(n_simulated)

    def stills(self) -> Iterable[Any]:
        return [self._lesson.verdict(), *self.chart.stills()]

    def _show(self) -> None:
        lesson = self._lesson
        self.card.show(lesson.next_question(), lesson.n_answers())
        set_shown(self.card, lesson.ready)
        self.status.say("done", lesson.verdict() or "Questions follow once the methods have run.")
