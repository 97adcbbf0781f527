"""`Event`, one kind of step, and the two that reverse others: `Undo` and `Redo`."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from samekind._util.saved import Saved
from samekind.active import Step
from samekind.errors import count

if TYPE_CHECKING:
    from samekind.study.log import Entry
    from samekind.study.session import Session

#: Texts by their keys, which do not depend on their rows.
Keys = tuple[str, ...]
#: An engine's step, after the stage of arrival that brings its texts.
Staged = tuple[int, Step]

#: The subclasses of `Event`, by action.
KINDS: dict[str, type["Event"]] = {}


class Outcome(Saved, frozen=True):
    """What came of a step when it was taken. It is only ever shown, never replayed."""

    moved: int
    #: The mean over the rows.
    confidence: float
    n_groups_before: int
    n_groups_after: int


@dataclass(frozen=True, eq=False)
class Positions:
    """Where the texts that events name are now. Those that have left the corpus are skipped."""

    of_key: Mapping[str, int]
    #: The number of texts at first, and after each arrival.
    stages: tuple[int, ...]
    #: Cache for events that name very many texts, by the numbers of their entries.
    cache: dict[Hashable, Any] = field(default_factory=dict)

    def of(self, keys: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.of_key[key] for key in keys if key in self.of_key)

    def stage(self, text: int) -> int:
        return bisect_right(self.stages, text)

    def by_stage(self, keys: Iterable[str]) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Yield each stage that brought some of these texts, with their positions."""
        for stage, texts in groupby(sorted(self.of(keys)), self.stage):
            yield stage, tuple(texts)


class Event(Saved, frozen=True):
    """A step as it is logged. It names texts by their keys and groups by their identities.

    A subclass checks what the user asked for in its class method `of`.
    """

    #: Its name in the file and in the history.
    action: ClassVar[str]
    #: Whether it can change the groups.
    regroups: ClassVar[bool] = True
    #: Whether it still means the same after steps from another kernel.
    commutes: ClassVar[bool] = True
    #: Whether it puts another source or other settings in place of the study's.
    changes_input: ClassVar[bool] = False
    #: A note names each edited group whose texts before and after overlap by less than this.
    #: With None there is no note, even for a group that is gone.
    tell_below: ClassVar[float | None] = 0.0

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "action"):
            KINDS[cls.action] = cls

    # Check

    def checked(self, session: "Session") -> "Event | None":
        """Return the event as it applies to the study now; None if there is nothing left to do.

        It is called just before saving, and again after steps from another kernel have come in.
        """
        return self

    # Save

    def saved(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    @staticmethod
    def loaded(action: str, fields: Mapping[str, Any]) -> "Event":
        """Return the event that `saved` wrote. Raise `ValueError` for anything else."""
        if action not in KINDS:
            raise ValueError(f"its log has a step of an unknown kind, {action!r:.40}")
        return msgspec.convert(fields, KINDS[action])

    # Replay

    @property
    def arrives(self) -> bool:
        """Whether it begins a new stage of texts."""
        return False

    @property
    def undoable(self) -> bool:
        """If False, this event cannot be undone, nor can earlier additions and updates."""
        return True

    @property
    def amends_from(self) -> int | None:
        """The number of the first earlier entry whose effect it can change, if there is one."""
        return None

    def amend(self, standing: dict[int, "Entry[Event]"]) -> None:
        """Change the earlier entries that stand, which are given by number."""

    def with_keys(self, corrected: Mapping[str, Keys]) -> "Event":
        """Return the event with each corrected text replaced by its present versions.

        A text that the user placed or coded is replaced by all of them, and any other by the first.
        """
        placed = set(self.placed)

        def replaced(value: Any) -> Sequence[Any]:
            if isinstance(value, dict):
                return [{name: replaced(own)[0] for name, own in value.items()}]
            if isinstance(value, list | tuple):
                return [[new for own in value for new in replaced(own)]]
            return corrected.get(value, [value])[: None if value in placed else 1]

        return self.loaded(self.action, replaced(self.saved())[0])

    def steps(self, positions: Positions) -> list[Staged] | None:
        """Return the engine's steps for it. None means that it waits for its texts to return."""
        return []

    def regroups_in(self, session: "Session") -> bool:
        """Return whether taking it now can change the groups."""
        return self.regroups

    @property
    def placed(self) -> Keys:
        """The texts that the user placed or coded with it."""
        return ()

    @property
    def is_by_other(self) -> bool:
        """Whether it is another author's code or answer."""
        return False

    @property
    def joining(self) -> Keys:
        """The texts that came with it, which no earlier audit can have drawn."""
        return ()

    @property
    def group_ids(self) -> tuple[str, ...]:
        """The identities of the groups that it edits."""
        return ()

    # Describe

    def describe(self, session: "Session") -> str:
        """Say what was done, as the history lists it."""
        raise NotImplementedError

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        """Say what was done by the batch of these entries, which it is one of."""
        return self.describe(session)

    def place(self, session: "Session") -> str:
        """Say where it was done, if that may be unclear later, such as " in “Topics”"."""
        return ""

    def effect(self, outcome: Outcome) -> str:
        """Say what came of it."""
        moved = f"{count(outcome.moved, 'text')} moved" if outcome.moved else "no text moved"
        return self._with_groups(outcome, moved)

    def _n_like(self, session: "Session", entries: tuple[int, ...]) -> int:
        """Count those of the entries that are of this kind."""
        return sum(session.log.entries[n - 1].event.action == self.action for n in entries)

    @staticmethod
    def _with_groups(outcome: Outcome, moved: str) -> str:
        if outcome.n_groups_after == outcome.n_groups_before:
            return moved
        return f"{count(outcome.n_groups_after, 'group')} now, {moved}"


class _Reversal(Event, frozen=True):
    commutes: ClassVar = False

    entries: tuple[int, ...]

    def regroups_in(self, session: "Session") -> bool:
        return any(session.log.entries[n - 1].event.regroups for n in self.entries)

    def _subject(self, session: "Session") -> str:
        event = session.log.entries[self.entries[0] - 1].event
        return event.describe_all(session, self.entries) + event.place(session)


class Undo(_Reversal, frozen=True):
    action: ClassVar = "undo"
    tell_below: ClassVar = None

    def describe(self, session: "Session") -> str:
        return f"Undone ({self._subject(session)})"


class Redo(_Reversal, frozen=True):
    action: ClassVar = "redo"

    def describe(self, session: "Session") -> str:
        return f"Redone ({self._subject(session)})"
