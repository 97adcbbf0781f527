"""The append-only record of what a person did, from which everything else can be rebuilt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from samekind.study.events import Event, Outcome, Rebuild, Redo, Undo
from samekind.study.events.base import Keys

Kind = TypeVar("Kind", bound=Event, covariant=True)
Wanted = TypeVar("Wanted", bound=Event)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Entry(Generic[Kind]):
    """One event, numbered from 1."""

    number: int
    event: Kind
    #: The number of the first entry of those that are undone together.
    batch: int
    #: Of entries that were recorded at once, only the last has one.
    outcome: Outcome | None = None
    time: str = field(default_factory=_now)
    #: Cache of the last argument and result of `with_keys`, which each later log asks for again.
    _corrected: list[Any] = field(default_factory=list, init=False, repr=False, compare=False)

    def with_keys(self, corrected: Mapping[str, Keys]) -> "Entry[Event]":
        """Return the entry with each corrected text replaced by its present versions."""
        if not self._corrected or self._corrected[0] is not corrected:
            entry: Entry[Any] = self
            self._corrected[:] = corrected, replace(entry, event=self.event.with_keys(corrected))
        return self._corrected[1]


@dataclass(frozen=True, eq=False)
class Log:
    entries: tuple[Entry[Event], ...] = ()

    def __len__(self) -> int:
        return len(self.entries)

    def plus(self, *events: Event, batch: int | None = None) -> "Log":
        """Return the log with these events at its end: as one batch, or in an earlier one."""
        first = len(self) + 1
        new = (Entry(n, event, batch or first) for n, event in enumerate(events, start=first))
        return Log((*self.entries, *new))

    def with_outcome(self, outcome: Outcome) -> "Log":
        """Return the log with this outcome on its last entry."""
        return Log((*self.entries[:-1], replace(self.entries[-1], outcome=outcome)))

    @cached_property
    def standing(self) -> list[Entry[Event]]:
        """The entries that are not undone, each as later ones have amended it."""
        undone: set[int] = set()
        for entry in self.entries:
            if isinstance(entry.event, Undo):
                undone.update(entry.event.entries)
            elif isinstance(entry.event, Redo):
                undone.difference_update(entry.event.entries)
        kept: dict[int, Entry[Any]] = {}
        for entry in self.entries:
            if entry.number not in undone and not isinstance(entry.event, Undo | Redo):
                entry.event.amend(kept)
                kept[entry.number] = entry
        return list(kept.values())

    def stands(self, number: int) -> bool:
        return any(entry.number == number for entry in reversed(self.standing))

    def is_of_run(self, entry: Entry[Event]) -> bool:
        """Return whether an entry is of another author's step, which the user's may interrupt."""
        return self.entries[entry.batch - 1].event.is_by_other

    def batch_of(self, entry: Entry[Event]) -> list[Entry[Event]]:
        """Return all the entries of the step that this one is of."""
        return [own for own in self.entries[entry.batch - 1 :] if own.batch == entry.batch]

    def of_kind(self, kind: type[Wanted]) -> list[Entry[Wanted]]:
        """Return the standing entries whose events are of this class."""
        entries: list[Entry[Any]] = self.standing
        return [entry for entry in entries if isinstance(entry.event, kind)]

    @cached_property
    def arrivals(self) -> list[int]:
        """The numbers of the entries that brought each stage of texts after the first."""
        since = max((entry.number for entry in self.of_kind(Rebuild)), default=0)
        return [e.number for e in self.standing if e.event.arrives and e.number > since]

    @cached_property
    def version(self) -> int:
        """The number of the entry that gave the study its present input, or 0 for the first."""
        return max(
            (entry.number for entry in self.standing if entry.event.changes_input), default=0
        )

    @cached_property
    def redoable(self) -> tuple[int, ...]:
        """The entries that the last undo took back, unless another step has begun since."""
        n_redone = 0
        for entry in (own for own in reversed(self.entries) if own.number == own.batch):
            if isinstance(entry.event, Undo) and not n_redone:
                return entry.event.entries
            if not isinstance(entry.event, Undo | Redo):
                break
            n_redone += 1 if isinstance(entry.event, Redo) else -1
        return ()
