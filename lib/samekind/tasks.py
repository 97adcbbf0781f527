"""Progress reports for slow steps, which can be cancelled at each report."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
#: Takes what is being done and the share of it that is done, if known. It may raise `Cancelled`.
Watcher = Callable[[str, float | None], None]

# Seconds before a bar appears, so that quick steps show none.
BAR_DELAY = 1.5
# Seconds between two chances to cancel a step that is only waited for.
POLL = 0.2

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """The user stopped a step. Like `KeyboardInterrupt`, it is no error for code to handle."""


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Report this thread's slow steps to `watcher`, in place of progress bars."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def announce(what: str) -> None:
    """Report a step whose progress is unknown."""
    if watcher := _watcher.get():
        watcher(what, None)


def waiting_for(what: str, step: Callable[[], Item]) -> Item:
    """Run a step that may stall, such as a download, so that it can be cancelled all the same.

    Cancelling ends the wait. The step goes on unwatched, and does not keep the program alive.
    """
    if _watcher.get() is None:
        return step()
    outcome: Future[Item] = Future()

    def run() -> None:
        try:
            outcome.set_result(step())
        except BaseException as error:
            outcome.set_exception(error)

    announce(what)
    threading.Thread(target=run, name="samekind", daemon=True).start()
    while wait([outcome], POLL).not_done:
        announce(what)
    return outcome.result()


@contextmanager
def counting(
    what: str, total: int, detail: Callable[[], str] | None = None
) -> Iterator[Callable[[int], None]]:
    """Give a step a function to call with each amount of work that it has done.

    `detail` returns a few words that change as it goes, such as the tokens used.
    """
    if (watcher := _watcher.get()) is None:
        from tqdm.auto import tqdm

        with tqdm(total=total, desc=what, delay=BAR_DELAY, leave=False, unit="") as bar:

            def update(amount: int) -> None:
                if detail is not None:
                    bar.set_postfix_str(detail(), refresh=False)
                bar.update(amount)

            yield update
        return
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        watcher(what if detail is None else f"{what}, {detail()}", done / max(total, 1))

    advance(0)
    yield advance


def each(items: Sequence[Item], what: str) -> Iterator[Item]:
    """Go through the items as one slow step."""
    if len(items) <= 1:
        yield from items
        return
    with counting(what, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
