"""A group's identity across steps: its id, its name and its core of texts.

Nothing here affects the groups or the next question.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.prototypes import Assignment

# A group keeps its core while this share of its old and new texts together are in both.
MIN_OVERLAP = 0.6


@dataclass(frozen=True)
class GroupRef:
    """A group as an edit names it: by its identity, and else by what it was like at the time.

    The first edit of a group gives it an identity. When that edit is replayed on other texts or
    after other answers, the sample finds the group again.
    """

    id: str
    #: The name that the user had given it.
    name: str | None = None
    #: A sample of its texts. Empty for a group that the edit makes.
    texts: tuple[int, ...] = ()
    #: The share of all texts that it held. None if that is not known.
    share: float | None = None


@dataclass(frozen=True)
class Identities:
    """The groups that edits have named. A merged group has the identities of all its parts."""

    numbers: Mapping[str, int] = field(default_factory=dict)
    #: By identity. At most one identity of a group has a name.
    names: Mapping[str, str] = field(default_factory=dict)

    @property
    def name_by_number(self) -> dict[int, str]:
        return {self.numbers[id]: name for id, name in self.names.items()}

    def ids_of(self, number: int) -> list[str]:
        """Return a group's identities, the named one first."""
        ids = (id for id, own in self.numbers.items() if own == number)
        return sorted(ids, key=lambda id: id not in self.names)

    def number_of(self, group: GroupRef) -> int | None:
        """Return the group that has this identity, or else this name."""
        return self.numbers.get(group.id, self.numbers.get(self._holder(group.name)))

    def plus(self, group: GroupRef, number: int) -> "Identities":
        """Give a group this identity, and its name if the group has none."""
        known = Identities({**self.numbers, group.id: number}, self.names)
        return known if number in self.name_by_number else known.named(group.id, group.name)

    def named(self, id: str, name: str | None) -> "Identities":
        """Name the group of this identity. Another that holds the name gets a number after it."""
        ids = self.ids_of(self.numbers[id])
        others = Identities(self.numbers, {i: n for i, n in self.names.items() if i not in ids})
        if name is None:
            return others
        if rival := others._holder(name):
            numbered = (f"{name} ({n})" for n in range(2, len(self.names) + 3))
            free = next(other for other in numbered if not others._holder(other))
            others = Identities(self.numbers, {**others.names, rival: free})
        return Identities(self.numbers, {**others.names, id: name})

    def merged(self, keep: int, drop: int, absorbed: Container[str] = ()) -> "Identities":
        """Join two groups. Of two names, one in `absorbed` is lost, or else that of `drop`."""
        names, known = self.name_by_number, self
        if keep in names and drop in names:
            known = self.named(self.ids_of(keep if names[keep] in absorbed else drop)[0], None)
        numbers = {id: keep if number == drop else number for id, number in self.numbers.items()}
        return Identities(numbers, known.names)

    def within(self, numbers: Ints) -> "Identities":
        """Forget the groups that are gone, whose numbers may be used again."""
        alive = set(numbers.tolist())
        kept = {id: number for id, number in self.numbers.items() if number in alive}
        return Identities(kept, {id: name for id, name in self.names.items() if id in kept})

    def _holder(self, name: str | None) -> str:
        """Return the identity that has this name, in any case; "" if there is none."""
        wanted = name and name.casefold()
        return next((id for id, given in self.names.items() if given.casefold() == wanted), "")


@dataclass(frozen=True, eq=False)
class Core:
    """The texts that a group takes its automatic name from, so that the name outlasts refits."""

    texts: Ints
    #: How many texts there were in all. Those added later neither confirm nor change a core.
    among: int


def renewed_cores(cores: Mapping[int, Core], assignment: Assignment) -> dict[int, Core]:
    """Keep the core of each group that is much as it was. The others take their present texts."""
    current = {}
    for group, number in enumerate(assignment.numbers.tolist()):
        members, core = assignment.members(group), cores.get(number)
        if core is not None:
            in_both = np.count_nonzero(assignment.group_of[core.texts] == group)
            in_either = len(core.texts) + np.count_nonzero(members < core.among) - in_both
            core = core if in_both >= MIN_OVERLAP * max(int(in_either), 1) else None
        current[number] = core or Core(members, len(assignment.group_of))
    return current
