"""The append-only record of what a person did, from which everything else can be rebuilt."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

Action = Literal[
    "answer", "revise", "audit",
    "move", "set aside", "merge", "split", "rename", "resize",
    "add", "extend", "rebuild",
    "undo", "redo",
]  # fmt: skip
#: An entry before it has a number.
Draft = tuple[Action, dict[str, Any]]

#: Changes of the source, which are not the study's to undo.
SOURCE_CHANGES = ("extend", "rebuild")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Entry:
    """One act, numbered from 1. docs/study-file.md lists the details of each action."""

    number: int
    action: Action
    details: dict[str, Any]
    time: str = field(default_factory=_now)

    def __getitem__(self, detail: str) -> Any:
        return self.details[detail]


@dataclass(frozen=True, eq=False)
class Log:
    entries: tuple[Entry, ...] = ()

    def __len__(self) -> int:
        return len(self.entries)

    def plus(self, *drafts: Draft) -> "Log":
        new = (Entry(n, *draft) for n, draft in enumerate(drafts, start=len(self) + 1))
        return Log((*self.entries, *new))

    def noting(self, **details: Any) -> "Log":
        """Add details to the last entry."""
        *earlier, last = self.entries
        return Log((*earlier, replace(last, details=last.details | details)))

    @cached_property
    def standing(self) -> list[Entry]:
        """The entries that are not undone, each answer as it was last revised."""
        undone: set[int] = set()
        for entry in self.entries:
            if entry.action == "undo":
                undone.update(entry["entries"])
            elif entry.action == "redo":
                undone.difference_update(entry["entries"])
        kept: dict[int, Entry] = {}
        for entry in self.entries:
            if entry.number in undone or entry.action in {"undo", "redo"}:
                continue
            if entry.action == "revise" and (old := kept.get(entry["entry"])):
                kept[old.number] = replace(old, details=old.details | {"same": entry["same"]})
            elif entry.action == "rebuild" and entry["new_k"]:
                kept = {n: earlier for n, earlier in kept.items() if earlier.action != "resize"}
            kept[entry.number] = entry
        return list(kept.values())

    @cached_property
    def arrivals(self) -> list[Entry]:
        """The entries that brought each stage of texts after the first."""
        since = max((e.number for e in self.standing if e.action == "rebuild"), default=0)
        return [e for e in self.standing if e.action in {"add", "extend"} and e.number > since]

    @cached_property
    def redoable(self) -> list[int]:
        """The entries that the last undo took back, unless something else was done since."""
        n_redone = 0
        for entry in reversed(self.entries):
            if entry.action == "undo" and not n_redone:
                return list(entry["entries"])
            if entry.action not in {"undo", "redo"}:
                break
            n_redone += 1 if entry.action == "redo" else -1
        return []
