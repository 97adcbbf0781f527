"""Run slow work on a background thread, with progress and cancelling."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, Self, TypeVar
from weakref import WeakSet

from samekind import tasks

Result = TypeVar("Result")

# Seconds between two checks of the progress.
INTERVAL = 0.1

_probe = ThreadPoolExecutor(1, "samekind")
_jobs: WeakSet["Behind[Any]"] = WeakSet()


def is_exiting() -> bool:
    """Return whether the program is exiting, and so waits for the jobs of every executor.

    The only public sign of that is that executors refuse new jobs.
    """
    try:
        _probe.submit(int)
    except RuntimeError:
        return True
    return False


def stop_all() -> None:
    """Stop every job. One that is still needed starts again."""
    for job in list(_jobs):
        job.stop()


class Behind(Generic[Result]):
    """A future that stops at its next progress report once it is cancelled or the program exits."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work, self._lock = tasks.watched(self._watch)(work), threading.RLock()
        self._progress: tuple[str, float | None] = ("Beginning", None)
        self._start()
        _jobs.add(self)

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = not self.is_done

    def stop(self) -> None:
        """Cancel it, and wait until it has stopped."""
        with self._lock:
            self.cancel()
            future = self._future
        wait([future])

    def resumed(self) -> Self:
        """Return it, started again if it was cancelled."""
        with self._lock:
            if self._is_cancelled and self._future.done():
                self._start()
        return self

    @property
    def is_done(self) -> bool:
        with self._lock:
            return self._future.done() and not self._is_cancelled

    @property
    def has_failed(self) -> bool:
        return self.is_done and self._future.exception() is not None

    def result(self) -> Result:
        """Wait for it, and report its progress as this thread's."""
        while not self.resumed().is_done:
            what, reported = self._progress[0], 0
            with tasks.counting(what, 100) as advance:
                while self._progress[0] == what and not wait([self._future], INTERVAL).done:
                    percent = max(reported, round(100 * (self._progress[1] or 0)))
                    advance(percent - reported)
                    reported = percent
        return self._future.result()

    def _start(self) -> None:
        self._is_cancelled = False
        self._future = ThreadPoolExecutor(1, "samekind").submit(self._work)

    def _watch(self, what: str, share: float | None) -> None:
        if self._is_cancelled or is_exiting():
            raise tasks.Cancelled
        self._progress = (what, share)
