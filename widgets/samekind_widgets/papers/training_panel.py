"""Start a training, watch its losses, and stop it."""

import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from samekind.errors import count
from samekind.figures.training import loss_figure
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.base.status import TaskBar
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.still import StillBox

if TYPE_CHECKING:
    from samekind.models.blocks.training import Callback, Epoch
    from samekind.papers.common.lesson import BaseLesson

# Seconds between two drawings of the curve.
INTERVAL = 0.5


class TrainingPanel(StillBox):
    """Runs `train(callback)` on a thread; under papermill at once, so that its errors are raised.

    For any model: `TrainingPanel(lambda callback: model.fit(X, callback=callback))`. Given a
    lesson's method, it follows that lesson, and says which settings have yet to be tried.
    """

    def __init__(
        self, train: Callable[["Callback"], object], verb: str = "Train", *, curve: bool = True
    ) -> None:
        self._train, self._has_curve = train, curve
        owner = getattr(train, "__self__", None)
        self._lesson: BaseLesson | None = owner if hasattr(owner, "untried") else None
        # The lesson's data when it last trained.
        self._data = getattr(self._lesson, "data", None)
        self._stopping = self._lesson.stopping if self._lesson else threading.Event()
        self._is_running = False
        self._drawn_at, self._n_epochs = 0.0, 0
        #: The epochs of the latest training, as in a model's `history_`.
        self.history: list[dict[str, Any]] = []
        self.task, self.curve = TaskBar(), LiveFigure(toolbar=False)
        self.start_button = button(verb, self.start, button_style="primary")
        self.stop_button = button("Stop", self._stopping.set, disabled=True)
        buttons = row(self.start_button, self.stop_button, self.status, self.task)
        super().__init__([buttons, self.curve])
        self.add_class("samekind-training")
        set_shown(self.curve, False)
        self._set_running(False)
        if self._lesson is not None:
            self.closing.callback(self._lesson.subscribe(partial(self._follow, self._lesson)))

    def start(self) -> None:
        if not self.start_button.disabled:
            self._stopping.clear()
            self._set_running(True)
            self._act(self._run)

    def stills(self) -> Iterable[Any]:
        return [loss_figure(self.history)] if self.history else []

    def _set_running(self, running: bool) -> None:
        """Enable Start or Stop. Any panel's Stop ends the lesson's training."""
        self._is_running = running
        busy = running or bool(self._lesson and self._lesson.training)
        self.start_button.disabled, self.stop_button.disabled = busy, not busy

    def _follow(self, lesson: "BaseLesson") -> None:
        changed = "; ".join(lesson.untried())
        self.status.say("notes", changed and f"Not tried yet: {changed}.")
        if not self._is_running:
            self._set_running(False)
            self.status.say("error")
            if (data := getattr(lesson, "data", None)) is not self._data:
                self._data, self.history = data, []
                self.status.say("done")
                self._draw()

    def _run(self) -> None:
        self.history, self._n_epochs, outcome = [], 0, ""
        self.status.say("done", "Starting…")
        self._data = getattr(self._lesson, "data", None)
        try:
            with self.task.watching():
                self._train(self._on_epoch)
                outcome = self._outcome()
            outcome = outcome or "Cancelled."
        finally:
            self.status.say("done", outcome)
            self._draw()
            self._set_running(False)

    def _outcome(self) -> str:
        ended = "Stopped after" if self._stopping.is_set() else "Trained for"
        said = f"{ended} {count(self._n_epochs, 'epoch')}" if self.history else "Done"
        # With the run's name, the line stays true once another panel has trained.
        run = self._lesson and self._lesson.run
        return f"{said}. Result: {run.title}." if run else f"{said}."

    def _on_epoch(self, epoch: "Epoch") -> bool:
        self.history.append(epoch.as_row())
        self._n_epochs += bool(epoch.losses)
        unit = "epoch" if epoch.losses else "round"
        self.status.say("done", f"{epoch.phase}: {unit} {epoch.number} of at most {epoch.n_epochs}")
        if time.monotonic() > self._drawn_at + INTERVAL:
            self._draw()
        return self._stopping.is_set()

    def _draw(self) -> None:
        set_shown(self.curve, is_drawn := self._has_curve and bool(self.history))
        if is_drawn and not unattended():
            self.curve.show(loss_figure(self.history))
        self._drawn_at = time.monotonic()
