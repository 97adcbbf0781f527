"""A lesson's exercises, each with a button that checks it."""

import html
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind_widgets.base.part import button, row
from samekind_widgets.papers.still import StillBox

if TYPE_CHECKING:
    from samekind.papers.common.exercises import Exercise
    from samekind.papers.common.lesson import BaseLesson


class Exercises(StillBox):
    def __init__(self, lesson: "BaseLesson") -> None:
        numbered = enumerate(lesson.exercises, start=1)
        self.parts = [_Exercise(lesson, exercise, number) for number, exercise in numbered]
        super().__init__(self.parts)
        self.add_class("samekind-exercises")


class _Exercise(StillBox):
    def __init__(self, lesson: "BaseLesson", exercise: "Exercise", number: int) -> None:
        self._lesson, self._exercise = lesson, exercise
        self._question = f"{number}. {exercise.question}"
        self.options = ipywidgets.RadioButtons(
            options=exercise.options, value=None, orientation="horizontal", layout={"width": "auto"}
        )
        self.options.observe(lambda _: self.status.say("done"), "value")
        self.check_button = button("Check", partial(self._act, self._check))
        question = ipywidgets.HTML(f"<b>{html.escape(self._question)}</b>")
        super().__init__([question, row(self.options, self.check_button), self.status])

    def stills(self) -> Iterable[Any]:
        return [self._question]

    def _check(self) -> None:
        self.status.say("done")
        is_right, reason = self._exercise.check(self._lesson.runs, self.options.value)
        self.status.say("done", f"{'✓' if is_right else '✗'} {reason}")
