"""What a `Study` and its codebooks share: the session, its lock, the notes and the listeners."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from samekind._util.behind import Behind
from samekind.errors import tell
from samekind.study.events import Event
from samekind.study.opening import Opening
from samekind.study.session import Session


class Handle:
    #: An `Opening` while the texts of a large new study are being read.
    state: Session | Opening

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.lock = threading.RLock()
        self.listeners: dict[object, Callable[[], None]] = {}

    @property
    def session(self) -> Session:
        """The whole study. Asking for it ends the opening, and waits until all texts are read."""
        if isinstance(state := self.state, Session):
            return state
        with self.lock:
            if isinstance(self.state, Opening):
                self.state = self.state.session()
            return self.state

    @property
    def so_far(self) -> Session:
        """The study without any wait. In the opening, it has neither vectors nor groups."""
        return state.unread if isinstance(state := self.state, Opening) else state

    @property
    def pending(self) -> Behind[Any] | None:
        """The background reading that `session` would now wait for, if there is one."""
        state = self.state
        return state.reading if isinstance(state, Opening) and not state.reading.is_done else None

    def note(self, message: str) -> None:
        self.notes.append(message)
        tell(message)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Give the session, which no other thread changes meanwhile."""
        with self.lock:
            yield self.session

    @contextmanager
    def changing(self, wait: bool = True) -> Iterator[Session]:
        """Give the session, then tell the listeners. A failed step may have brought in others.

        A step that needs no vectors or groups does not `wait`, and gets the study `so_far`.
        """
        try:
            with self.lock:
                yield self.session if wait else self.so_far
        finally:
            self.changed()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Give the session with any steps from other kernels, to write a file from it."""
        with self.lock:
            n_entries = len(self.session.log)
            self.session.refresh()
            has_changed = len(self.session.log) > n_entries
        if has_changed:
            self.changed()
        with self.reading() as session:
            yield session

    def take(self, event: Callable[..., Event], *arguments: Any, wait: bool = True) -> None:
        """Record the event that `event(session, *arguments)` returns."""
        with self.changing(wait) as session:
            session.record([event(session, *arguments)])

    def changed(self) -> None:
        for listener in list(self.listeners.values()):
            listener()
