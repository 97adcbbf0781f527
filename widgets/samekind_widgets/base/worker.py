"""Run a widget's slow work off the kernel's thread, one job at a time."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from IPython.core.getipython import get_ipython

from samekind import InputError

Job = Callable[[], object]


def unattended() -> bool:
    """Whether a program such as papermill runs this notebook: it offers the kernel no keyboard."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and not kernel.get_parent()["content"].get("allow_stdin", True)


class Worker:
    """Jobs run in order on a thread that lives while there are any. Errors go to `on_error`.

    Without `background`, a job runs at once and its error is raised, because an error on a thread
    would leave a run under papermill looking like a success.
    """

    def __init__(
        self, on_error: Callable[[Exception], None], background: bool, delay: float = 0.0
    ) -> None:
        self._on_error = on_error
        self._background = background
        self._delay = delay
        self._jobs: deque[Job] = deque()
        self._lock = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()

    def submit(self, job: Job) -> None:
        """Queue a job, unless the very same is waiting. Requests within the delay become one."""
        if not self._background:
            job()
            return
        with self._lock:
            if job not in self._jobs:
                self._jobs.append(job)
            if self._idle.is_set():
                self._idle.clear()
                threading.Thread(target=self._work, name="samekind", daemon=True).start()

    def wait(self) -> None:
        self._idle.wait()

    def _work(self) -> None:
        while True:
            time.sleep(self._delay)
            with self._lock:
                if not self._jobs:
                    self._idle.set()
                    return
                job = self._jobs.popleft()
            try:
                job()
            except Exception as error:
                if not isinstance(error, InputError):
                    logging.getLogger("samekind").exception("A background job failed")
                self._on_error(error)
