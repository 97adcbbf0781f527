"""Undo and redo, which are themselves entries of the log."""

from typing import TYPE_CHECKING, ClassVar

from samekind.study.events.base import Event

if TYPE_CHECKING:
    from samekind.study.session import Session


class _Reversal(Event, frozen=True):
    commutes: ClassVar = False

    entries: tuple[int, ...]

    def _subject(self, session: "Session") -> str:
        return session.log.entries[self.entries[0] - 1].event.describe_all(session, self.entries)


class Undo(_Reversal, frozen=True):
    action: ClassVar = "undo"
    tell_below: ClassVar = None

    def describe(self, session: "Session") -> str:
        return f"Undone ({self._subject(session)})"


class Redo(_Reversal, frozen=True):
    action: ClassVar = "redo"

    def describe(self, session: "Session") -> str:
        return f"Redone ({self._subject(session)})"
