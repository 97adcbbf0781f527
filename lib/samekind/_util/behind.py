"""Run slow work on a background thread, with progress and cancelling."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar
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
    """Stop every job. An owner that still needs one starts it anew."""
    for job in list(_jobs):
        job.stop()


class Behind(Generic[Result]):
    """A future that stops at its next progress report once it is cancelled or the program exits."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._progress: tuple[str, float | None] = ("Beginning", None)
        self.is_cancelled = False
        self._future = ThreadPoolExecutor(1, "samekind").submit(tasks.watched(self._watch)(work))
        _jobs.add(self)

    def cancel(self) -> None:
        self.is_cancelled = True

    def stop(self) -> None:
        """Cancel it unless it has ended, and wait until it has."""
        if not self.is_done:
            self.cancel()
            wait([self._future])

    @property
    def is_done(self) -> bool:
        return self._future.done()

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

    def _watch(self, what: str, share: float | None) -> None:
        if self.is_cancelled or is_exiting():
            raise tasks.Cancelled
        self._progress = (what, share)
