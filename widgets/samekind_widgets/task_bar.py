"""A slow step's name and progress, and a button that cancels it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import ipywidgets

from samekind import tasks
from samekind_widgets.part import button, set_shown
from samekind_widgets.status_line import StatusLine

# Seconds between two updates of the page.
INTERVAL = 0.2


class TaskBar(ipywidgets.HBox):  # type: ignore[misc]
    """It is hidden while nothing slow runs, and serves one thread."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._last = ("", 0.0)
        self.label = StatusLine()
        self.bar = ipywidgets.FloatProgress(max=1, layout={"width": "140px"})
        self.cancel = button("Cancel", self._on_cancel)
        super().__init__([self.label, self.bar, self.cancel], layout={"display": "none"})
        self.add_class("samekind-row").add_class("samekind-task")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Show the slow steps of the block. Cancelling leaves it, with no error."""
        self._cancelled.clear()
        self._last = ("", 0.0)
        try:
            with suppress(tasks.Cancelled), tasks.watched(self._report):
                yield
        finally:
            set_shown(self, False)

    def _on_cancel(self) -> None:
        self._cancelled.set()
        self.label.say("step", "Cancelling…")

    def _report(self, what: str, share: float | None) -> None:
        if self._cancelled.is_set():
            raise tasks.Cancelled
        if what != self._last[0] or time.monotonic() > self._last[1] + INTERVAL:
            self._last = (what, time.monotonic())
            self.label.say("step", f"{what}…")
            self.bar.value = share or 0
            set_shown(self.bar, share is not None)
            set_shown(self, True)
