"""Run independent jobs here, or on the workers of a Dask scheduler."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from samekind import tasks
from samekind.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


def results(
    job: Callable[[Item], Result], items: Sequence[Item], what: str, client: Any = None
) -> list[Result]:
    """Return `job` of each item, in order. `client` is a Dask client or a scheduler's address.

    Dask runs a job again if its worker dies, so a job must be safe to repeat.
    """
    if client is None:
        return [job(item) for item in tasks.each(items, what)]
    with _connected(client) as connected, tasks.counting(what, len(items)) as advance:
        from distributed import as_completed

        futures = connected.map(job, items, pure=False)
        try:
            done = {}
            for future, result in as_completed(futures, with_results=True, loop=connected.loop):
                done[future.key] = result
                advance(1)
            return [done[future.key] for future in futures]
        finally:
            connected.cancel(futures)


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
    if not isinstance(client, str):
        yield client
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Run: pip install distributed") from error
    try:
        connected = Client(client, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {client!r} ({error}). Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from error
    with connected:
        try:
            connected.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"The scheduler at {client} has no worker. Start one: dask worker {client}"
            ) from error
        yield connected
