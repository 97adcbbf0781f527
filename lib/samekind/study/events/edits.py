"""Events that edit the groups directly."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from statistics import mode
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
import numpy as np

from samekind._util.arrays import Ints
from samekind._util.saved import Saved
from samekind.active import ASIDE, GroupRef, edits
from samekind.corpus import tidy
from samekind.corpus.arguments import checked_name, texts_at
from samekind.embedding.settings import checked_n_clusters
from samekind.errors import InputError, count
from samekind.groups.grouping import RESERVED_NAMES, Group
from samekind.groups.names import namer_of
from samekind.study.events.base import Event, Keys, Outcome, Positions, Staged

if TYPE_CHECKING:
    from samekind.study.session import Session

# An edit keeps this many texts of each group that it names, to find the group again.
N_SAMPLED = 40


class SavedGroup(Saved, frozen=True):
    """A group as an edit names it. See `samekind.active.GroupRef`."""

    id: str
    name: str | None = None
    texts: Keys = ()
    share: float | None = None
    #: What it was called at the time, by the user or by its keywords. Empty for a new group.
    called: str = ""

    @classmethod
    def new(cls, name: str | None = None, texts: Keys = ()) -> "SavedGroup":
        return cls(secrets.token_hex(6), name, texts)

    @classmethod
    def of(cls, session: "Session", group: Group) -> "SavedGroup":
        """Return a reference to a visible group, with its identity or else a new one."""
        identities, members = session.grouping.identities, _engine_texts(session, group)
        return cls(
            next(iter(identities.ids_of(group.number)), cls.new().id),
            identities.name_by_number.get(group.number),
            _sampled(session, members),
            len(members) / session.embedded.n_sample,
            group.name,
        )

    def checked(self, session: "Session") -> "SavedGroup":
        """Return the group as it is now: another kernel may have made or edited it first."""
        grouping = session.grouping
        if self.id in grouping.identities.numbers:
            return self
        labels = grouping.labels[list(session.replay.positions.of(self.texts))]
        group = grouping.named(self.name) if self.name else None
        if group is None and (labels != ASIDE).any():
            group = grouping.by_number[mode(labels[labels != ASIDE].tolist())]
        return self if group is None else self.of(session, group)

    def ref(self, positions: Positions) -> GroupRef:
        return GroupRef(self.id, self.name, positions.of(self.texts), self.share)


class _Placement(Event, frozen=True):
    texts: Keys

    @property
    def placed(self) -> Keys:
        return self.texts

    def effect(self, outcome: Outcome) -> str:
        if not outcome.moved:
            return super().effect(outcome)
        # With their copies, and the texts that followed them.
        return self._with_groups(outcome, f"{count(outcome.moved, 'row')} moved in all")


class Move(_Placement, frozen=True):
    action: ClassVar = "move"

    to: SavedGroup
    followers: bool = True

    @classmethod
    def of(
        cls, session: "Session", rows: Any, to: Any, followers: bool, open_end: Any = None
    ) -> "Move | SetAside":
        if to == ASIDE or (isinstance(to, str) and tidy(to) == RESERVED_NAMES[ASIDE]):
            return SetAside.of(session, rows, open_end)
        texts = _grouped_at(session, rows, open_end)
        if to is None or (isinstance(to, str) and session.grouping.named(to) is None):
            return cls(texts, SavedGroup.new(_checked_name(to)), bool(followers))
        return cls(texts, SavedGroup.of(session, _found(session, to)), bool(followers))

    @classmethod
    def of_subgroup(
        cls, session: "Session", subgroup: Any, to: Any, followers: bool
    ) -> "Move | SetAside":
        """Move all of a sub-group. As a group of its own it keeps its name, if that is free."""
        fine, embedded = session.subgrouping, session.embedded
        found = fine.find(subgroup)
        name = fine.names[found.number]
        # A report shows the names that the user gave, so one that is a text's own words is not
        # kept.
        is_shared = namer_of(embedded).keywords.are_all_of(name)
        if to is None and is_shared and not session.grouping.named(name):
            to = name
        return cls.of(session, embedded.corpus.index(fine.members(found)), to, followers)

    def checked(self, session: "Session") -> Event:
        return msgspec.structs.replace(self, to=self.to.checked(session))

    def steps(self, positions: Positions) -> list[Staged] | None:
        to, stages = self.to.ref(positions), positions.by_stage(self.texts)
        return [(n, edits.MoveTexts(texts, to, self.followers)) for n, texts in stages] or None

    @property
    def group_ids(self) -> tuple[str, ...]:
        return (self.to.id,)

    def describe(self, session: "Session") -> str:
        new = f"a new group, “{self.to.name}”" if self.to.name else "a new group"
        where = f"“{self.to.called}”" if self.to.called else new
        return f"Moved {count(len(self.texts), 'text')} to {where}"

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        return f"Moved texts to {len(entries)} groups" if entries[1:] else self.describe(session)


class SetAside(_Placement, frozen=True):
    action: ClassVar = "set aside"

    @classmethod
    def of(cls, session: "Session", rows: Any, open_end: Any = None) -> "SetAside":
        return cls(_grouped_at(session, rows, open_end))

    def checked(self, session: "Session") -> Event:
        staying = session.labels() != ASIDE
        staying[list(session.replay.positions.of(self.texts))] = False
        if not staying[: session.embedded.n_sample].any():
            raise InputError("That would set every text aside. Leave at least one in a group.")
        return self

    def steps(self, positions: Positions) -> list[Staged] | None:
        return [(n, edits.SetAside(texts)) for n, texts in positions.by_stage(self.texts)] or None

    def describe(self, session: "Session") -> str:
        return f"Set {count(len(self.texts), 'text')} aside"


class Merge(Event, frozen=True):
    action: ClassVar = "merge"

    #: The first keeps its number and its name.
    groups: tuple[SavedGroup, ...]

    @classmethod
    def of(cls, session: "Session", groups: Sequence[Any]) -> "Merge":
        if len(groups) == 1 and isinstance(groups[0], Iterable) and not isinstance(groups[0], str):
            groups = list(groups[0])
        found = {group.number: group for group in (_found(session, group) for group in groups)}
        if len(found) < 2:
            raise InputError("A merge takes two or more different groups.")
        saved = [SavedGroup.of(session, found[number]) for number in sorted(found)]
        return cls(tuple(sorted(saved, key=lambda group: (not group.name, -(group.share or 0)))))

    def checked(self, session: "Session") -> Event | None:
        groups = {group.id: group for group in (group.checked(session) for group in self.groups)}
        return Merge(tuple(groups.values())) if len(groups) > 1 else None

    def steps(self, positions: Positions) -> list[Staged]:
        return [(0, edits.MergeGroups(tuple(group.ref(positions) for group in self.groups)))]

    @property
    def group_ids(self) -> tuple[str, ...]:
        return tuple(group.id for group in self.groups)

    def describe(self, session: "Session") -> str:
        return "Merged " + " and ".join(f"“{group.called}”" for group in self.groups)


class Split(Event, frozen=True):
    action: ClassVar = "split"

    group: SavedGroup
    #: The half that leaves, and the texts placed by hand that go with it.
    new: SavedGroup
    pinned: Keys = ()

    @classmethod
    def of(cls, session: "Session", group: Any) -> "Split":
        found, fit = _found(session, group), session.engine.fit
        members, halves = _engine_texts(session, found), None
        if len(members):
            halves = fit.assignment.halves(mode(fit.beliefs.likeliest[members].tolist()))
        if halves is None:
            n_texts = len(session.grouping.members(found))
            raise InputError(
                f"“{found.name}” cannot be split: it has {count(n_texts, 'distinct text')} and no "
                "two halves that differ. Move some of its texts to a new group instead."
            )
        staying = SavedGroup.of(session, found)
        if staying.texts:  # its sample then tells the halves apart as well
            staying = msgspec.structs.replace(staying, texts=_sampled(session, halves.larger))
        pinned = session.embedded.corpus.keys_of(
            np.intersect1d(fit.state.pins.texts, halves.smaller)
        )
        return cls(staying, SavedGroup.new(texts=_sampled(session, halves.smaller)), pinned)

    def checked(self, session: "Session") -> Event:
        group = msgspec.structs.replace(self.group.checked(session), texts=self.group.texts)
        return msgspec.structs.replace(self, group=group)

    def steps(self, positions: Positions) -> list[Staged]:
        group, new = self.group.ref(positions), self.new.ref(positions)
        return [(0, edits.SplitGroup(group, new, positions.of(self.pinned)))]

    @property
    def group_ids(self) -> tuple[str, ...]:
        return (self.group.id, self.new.id)

    def describe(self, session: "Session") -> str:
        return f"Split “{self.group.called}”"


class Rename(Event, frozen=True):
    action: ClassVar = "rename"

    group: SavedGroup
    #: None gives the group its keywords for a name again.
    name: str | None

    @classmethod
    def of(cls, session: "Session", group: Any, name: Any) -> "Rename":
        return cls(SavedGroup.of(session, _found(session, group)), _checked_name(name))

    def checked(self, session: "Session") -> Event:
        group = self.group.checked(session)
        other = session.grouping.named(self.name) if self.name else None
        if other and other.name != group.called:
            raise InputError(
                f"Another group is already called “{other.name}”. Choose another name, or "
                "merge the two."
            )
        if group.name != self.group.name:
            session.note(f"That group had just been named “{group.name}”. Your name replaces it.")
        return Rename(group, self.name)

    def steps(self, positions: Positions) -> list[Staged]:
        return [(0, edits.Rename(self.group.ref(positions), self.name))]

    @property
    def group_ids(self) -> tuple[str, ...]:
        return (self.group.id,)

    def describe(self, session: "Session") -> str:
        return f"Renamed “{self.group.called}”" + (f" to “{self.name}”" if self.name else "")

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        return f"Renamed {len(entries)} groups" if entries[1:] else self.describe(session)

    def effect(self, outcome: Outcome) -> str:
        return ""


class Resize(Event, frozen=True):
    action: ClassVar = "resize"
    tell_below: ClassVar = 0.95

    #: None leaves the number to the answers again.
    n_groups: int | None

    @classmethod
    def of(cls, session: "Session", n_clusters: Any) -> "Resize":
        return cls(checked_n_clusters(n_clusters, int(np.sum(session.labels() != ASIDE))))

    def steps(self, positions: Positions) -> list[Staged]:
        return [(0, edits.Resize(self.n_groups))]

    def describe(self, session: "Session") -> str:
        return f"Set the number of groups to {self.n_groups or 'be found'}"


def renamings(session: "Session", names: Mapping[str, str], subgroups: bool) -> list[Event]:
    """Return the events that rename groups, or that make a named group of each sub-group."""
    seen: set[str] = set()
    for new in names.values():
        if new.casefold() in seen or (subgroups and session.grouping.named(new)):
            raise InputError(f"Two groups would be called “{new}”. Leave one of them out.")
        seen.add(new.casefold())
    if subgroups:
        return [Move.of_subgroup(session, old, new, True) for old, new in names.items()]
    return [Rename.of(session, old, new) for old, new in names.items()]


def _found(session: "Session", group: Any) -> Group:
    if (found := session.grouping.find(group)).number == ASIDE:
        raise InputError("The texts set aside are no group. To bring some back, move them to one.")
    return found


def _engine_texts(session: "Session", group: Group) -> Ints:
    """Return a group's texts in the working sample, except added ones placed by a vote.

    Groups that an earlier release saved may differ from the engine's. They count as shown.
    """
    shown, fit = session.grouping.labels[: session.embedded.n_sample], session.engine.fit
    is_current = np.array_equal(shown, fit.groups.labels)
    return np.flatnonzero((fit.labels if is_current else shown) == group.number)


def _sampled(session: "Session", texts: Ints) -> Keys:
    return session.embedded.corpus.keys_of(texts[:: max(1, -(-len(texts) // N_SAMPLED))])


def _checked_name(name: Any) -> str | None:
    if name is None:
        return None
    if (name := checked_name(name, "A group's name")) in RESERVED_NAMES.values():
        raise InputError(f"The name “{name}” is kept for texts outside the groups. Choose another.")
    return name or None


def _grouped_at(session: "Session", rows: Any, open_end: Any) -> Keys:
    """Return the keys of the texts at some places, which must be among those that are grouped."""
    embedded = session.embedded
    if not embedded.in_find[
        texts := texts_at(embedded.corpus, rows, open_end, embedded.in_find)
    ].all():
        raise InputError(
            f"Only the responses to {embedded.settings.find_in!r} are being grouped.",
            way_out="find_in(None) groups all.",
        )
    return embedded.corpus.keys_of(texts)
