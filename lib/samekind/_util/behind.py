"""Run slow work on a background thread, with progress and cancelling."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from samekind import tasks

Result = TypeVar("Result")

# Seconds between two looks at how far it is.
INTERVAL = 0.1


class Behind(Generic[Result]):
    """Runs on a thread, and stops at its next report once it is cancelled or the program ends."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._future: Future[Result] = Future()
        self._progress: tuple[str, float | None] = ("Beginning", None)
        self._is_cancelled = False
        # No daemon, which would be killed inside a library's own code.
        threading.Thread(target=self._run, args=[work], name="samekind").start()

    def cancel(self) -> None:
        self._is_cancelled = True

    @property
    def has_failed(self) -> bool:
        return self._future.done() and self._future.exception() is not None

    def result(self) -> Result:
        """Wait for it, and report its progress as this thread's."""
        while not self._future.done():
            what, reported = self._progress[0], 0
            with tasks.counting(what, 100) as advance:
                while self._progress[0] == what and not wait([self._future], INTERVAL).done:
                    percent = max(reported, round(100 * (self._progress[1] or 0)))
                    advance(percent - reported)
                    reported = percent
        return self._future.result()

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            with tasks.watched(self._watch):
                self._future.set_result(work())
        except BaseException as error:  # it is raised in the thread that waits
            self._future.set_exception(error)

    def _watch(self, what: str, share: float | None) -> None:
        if self._is_cancelled or not threading.main_thread().is_alive():
            raise tasks.Cancelled
        self._progress = (what, share)
