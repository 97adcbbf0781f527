"""Run independent jobs here, or on the workers of a Dask scheduler."""

import logging
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from samekind import tasks
from samekind.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# How long the scheduler may take to answer.
CONNECT_SECONDS = 10
ANSWER_SECONDS = 20
# How long a run waits for its first worker, and for another once the last has left. The second is
# enough for Dask to start a worker's process again.
WORKER_SECONDS = 60
RETURN_SECONDS = 15
# The cluster is looked at whenever no job has finished for this long.
QUIET_SECONDS = 1

_GO_ON = "Nothing partial was published. Run the same again, and it goes on from the finished jobs."


class ClusterError(InputError):
    """The scheduler or its workers were lost. The jobs that had finished are sound."""


def results(
    job: Callable[[Item], Result], items: Sequence[Item], what: str, client: Any = None
) -> list[Result]:
    """Return `job` of each item, in order. `client` is a Dask client or a scheduler's address.

    Dask runs a job again if its worker dies, so a job must be safe to repeat.
    """
    if client is None:
        return [job(item) for item in tasks.each(items, what)]
    with _connected(client) as connected, tasks.counting(what, len(items)) as advance:
        watch = _Watch(connected)
        watch.check()
        futures = connected.map(job, items, pure=False)
        try:
            done = {}
            for future, result in _as_they_end(futures, watch):
                done[future.key] = result
                advance(1)
            return [done[future.key] for future in futures]
        finally:
            for future in futures:  # unlike `cancel`, this does not wait for the scheduler
                future.release()


class _Watch:
    """Raises `ClusterError` once jobs can no longer end. Dask itself would wait for ever."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._deadline = time.monotonic() + WORKER_SECONDS
        self._had_workers = False

    def check(self) -> None:
        client, n_workers = self._client, None
        if client.status == "running" and (scheduler := client.scheduler) is not None:
            with suppress(OSError, RuntimeError, CancelledError):
                n_workers = len(client.sync(scheduler.ncores, callback_timeout=ANSWER_SECONDS))
        if n_workers is None:
            raise ClusterError(f"The Dask scheduler has stopped or does not answer. {_GO_ON}")
        if n_workers:
            self.saw_work()
        elif time.monotonic() > self._deadline:
            cause = "has lost its last worker" if self._had_workers else "has no worker"
            raise ClusterError(
                f"The Dask scheduler {cause}. Start one: dask worker {scheduler.address}. {_GO_ON}"
            )

    def saw_work(self) -> None:
        self._deadline, self._had_workers = time.monotonic() + RETURN_SECONDS, True


def _as_they_end(futures: Sequence[Any], watch: _Watch) -> Iterator[tuple[Any, Any]]:
    """Yield each future with its result. Dask's `as_completed` yields an error as a result."""
    from distributed import KilledWorker

    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    n_left = len(futures)
    while n_left:
        try:
            future = ended.get(timeout=QUIET_SECONDS)
        except queue.Empty:
            watch.check()
            continue
        try:
            result = future.result(timeout=ANSWER_SECONDS if future.done() else QUIET_SECONDS)
        except KilledWorker as error:
            raise ClusterError(
                "One job has killed each worker that took it, which mostly means too little "
                f"memory. Give the workers more, or make the jobs smaller. {_GO_ON}"
            ) from error
        except (CancelledError, OSError, RuntimeError) as error:
            if future.status == "error":  # the job's own
                raise
            watch.check()
            if future.cancelled():
                raise ClusterError(f"The Dask scheduler cancelled the jobs. {_GO_ON}") from error
            ended.put(future)  # its result was lost with a worker, and is being made again
            continue
        watch.saw_work()
        n_left -= 1
        yield future, result


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
    if not isinstance(client, str):
        yield client
        return
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Run: pip install distributed") from error
    try:
        connected = Client(client, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {client!r} ({error}). Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        yield connected
    finally:
        # A client that is closed while it tries to connect again logs a long traceback.
        with suppress(OSError), silence_logging_cmgr(logging.CRITICAL):
            connected.close(timeout=CONNECT_SECONDS)
