"""DASCM's questions: the map, the card, simulated answers, retraining and the scores."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind.errors import count
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.base.question_card import QuestionCard
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.controls import SettingsPanel
from samekind_widgets.papers.following_figure import FollowingFigure
from samekind_widgets.papers.still import StillBox
from samekind_widgets.papers.training_panel import TrainingPanel

if TYPE_CHECKING:
    from samekind.papers.dascm import Lesson


class DascmQuestions(StillBox):
    """Shows a `Lesson` and takes its answers. `n_simulated` is what the Simulate box starts at.

    Answers by hand are saved in the working folder.
    """

    def __init__(self, lesson: "Lesson", n_simulated: int = 50) -> None:
        from samekind.papers.dascm.figures import asking_figure, gains_figure

        self._lesson = lesson
        self.card = QuestionCard(partial(self._act, lesson.answer), partial(self._act, lesson.undo))
        self.map = FollowingFigure(lesson, lesson.asking, asking_figure)
        self.chart = FollowingFigure(lesson, lesson.progress, gains_figure, absent="")
        self.n_simulated = ipywidgets.IntText(n_simulated, layout={"width": "80px"})
        self.retraining = TrainingPanel(lesson.retrain, "Retrain")
        simulating = row(
            button("Simulate", self.simulate),
            self.n_simulated,
            ipywidgets.Label("answers from the known labels"),
        )
        self.erring, self.dialog = SettingsPanel(lesson, "wrong_answers"), Dialog()
        self.forget_button = button("Forget all answers…", self._ask_to_forget)
        saved = row(self.status, self.forget_button, self.dialog)
        self._simulating = row(simulating, self.erring)
        side = ipywidgets.VBox([self.card, self.chart])
        self.map.layout.flex, side.layout.flex = "3 1 420px", "2 1 380px"
        self.map.layout.min_width = side.layout.min_width = "0"
        top = ipywidgets.HBox([self.map, side], layout={"flex_flow": "row wrap"})
        self.parts = (self.retraining, self.erring, self.map, self.chart)
        super().__init__([top, self._simulating, self.retraining, saved])
        self.add_class("samekind-questions")
        self._after_changes(lesson, self._show)
        if not unattended():
            self._worker.submit(partial(lesson.save_answers_in, Path.cwd()))
        self._worker.submit(self._show)

    def simulate(self) -> None:
        self._act(self._lesson.simulate, self.n_simulated.value)

    def wait(self) -> None:
        super().wait()
        self._worker.wait()  # for the card that follows a retraining

    def stills(self) -> Iterable[Any]:
        return [self._tally(), *self.retraining.stills(), *self.chart.stills()]

    def _ask_to_forget(self) -> None:
        text = (
            "Your own answers are deleted from their file, and the simulated ones go too. What the "
            "network has learnt from them stays until you train it anew."
        )
        forget = partial(self._act, self._lesson.forget_answers)
        self.dialog.ask("Forget all answers?", text, {"Forget them": forget})

    def _tally(self) -> str:
        n_questions, n_pairs = self._lesson.counts()
        n_wrong = self._lesson.n_wrong()
        wrong = f" Wrong on purpose: {n_wrong:,}." * bool(n_wrong)
        return f"{count(n_questions, 'answer')} gave {count(n_pairs, 'yes pair')}.{wrong}"

    def _show(self) -> None:
        lesson = self._lesson
        self.card.show(lesson.next_question(), lesson.counts()[0], self._tally())
        set_shown(self.card, lesson.ready)
        set_shown(self._simulating, lesson.ready and lesson.data.labels is not None)
        set_shown(self.forget_button, lesson.ready and lesson.counts()[0] > 0)
        self.status.say("notes", self._saving() if lesson.ready else "Questions follow a training.")

    def _saving(self) -> str:
        answers = self._lesson.by_hand
        if not (n_answers := len(answers)) or answers.file is None:
            return ""
        return f"{count(n_answers, 'answer')} by you: saved in {answers.file.name}, for each run."
