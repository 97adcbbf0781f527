"""Run a widget's slow work off the kernel's thread, one job at a time."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from IPython.core.getipython import get_ipython

from samekind import InputError
from samekind._util.behind import is_exiting

Job = Callable[[], object]


def unattended() -> bool:
    """Whether a program such as papermill runs this notebook: it offers the kernel no keyboard.

    Nor does Voila, but a person is at its page.
    """
    kernel = None if "VOILA_REQUEST_URL" in os.environ else getattr(get_ipython(), "kernel", None)
    return kernel is not None and not kernel.get_parent()["content"].get("allow_stdin", True)


class Worker:
    """Runs jobs in order on an executor with one thread. Errors go to `on_error`.

    Without `background`, a job runs at once and its error is raised, because an error on a thread
    would leave a run under papermill looking like a success.
    """

    def __init__(
        self, on_error: Callable[[Exception], None], background: bool, delay: float = 0.0
    ) -> None:
        self._on_error, self._background, self._delay = on_error, background, delay
        self._executor = ThreadPoolExecutor(1, "samekind")
        self._waiting: set[Job] = set()
        self._last: Future[None] | None = None
        self._lock = threading.Lock()

    def submit(self, job: Job) -> None:
        """Queue a job, unless the very same is waiting. Requests within the delay become one."""
        if not self._background:
            job()
            return
        with self._lock:
            if job not in self._waiting and not is_exiting():
                self._waiting.add(job)
                self._last = self._executor.submit(self._run, job)

    def wait(self) -> None:
        """Block until all jobs are done, including those that they queue."""
        done = None
        while (last := self._last) is not None and last is not done:
            last.result()
            done = last

    def _run(self, job: Job) -> None:
        time.sleep(self._delay)
        self._waiting.remove(job)
        try:
            if not is_exiting():
                job()
        except Exception as error:
            if not isinstance(error, InputError):
                logging.getLogger("samekind").exception("A background job failed")
            self._on_error(error)
