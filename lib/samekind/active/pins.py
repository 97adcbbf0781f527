"""What the person has settled by hand. The engine learns from it and never overrides it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from samekind._util.arrays import Ints

#: The group of texts that are set aside. Nothing is asked about it.
ASIDE = -2
# Of each move, this many texts teach their neighbours, and of all moves the latest this many.
TEACHERS_PER_MOVE = 30
MAX_TEACHERS = 600


def _none() -> Ints:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Pins:
    #: The pinned texts, and the number of the group of each.
    texts: Ints = field(default_factory=_none)
    groups: Ints = field(default_factory=_none)
    teachers: Ints = field(default_factory=_none)
    #: Texts that are pinned only to keep the number of groups as it was set.
    props: Ints = field(default_factory=_none)
    names: Mapping[int, str] = field(default_factory=dict)
    #: Groups that were made or joined by hand, which no answer splits.
    whole: frozenset[int] = frozenset()

    @property
    def held(self) -> set[int]:
        """The groups that the person has touched. No answer merges two of them."""
        return {*np.unique(self.groups).tolist(), *self.names, *self.whole}

    def plus(self, texts: Ints, group: int) -> "Pins":
        others = ~np.isin(self.texts, texts)
        return replace(
            self,
            texts=np.r_[self.texts[others], texts],
            groups=np.r_[self.groups[others], np.full(len(texts), group)],
            props=np.setdiff1d(self.props, texts),
        )

    def without_props(self) -> "Pins":
        kept = ~np.isin(self.texts, self.props)
        return replace(self, texts=self.texts[kept], groups=self.groups[kept], props=_none())

    def taught_by(self, texts: Ints) -> "Pins":
        sample = texts[:: -(-len(texts) // TEACHERS_PER_MOVE)]
        teachers = np.r_[self.teachers[~np.isin(self.teachers, sample)], sample]
        return replace(self, teachers=teachers[-MAX_TEACHERS:])

    def named(self, group: int, name: str | None) -> "Pins":
        others = {number: given for number, given in self.names.items() if number != group}
        return replace(self, names=others | {group: name} if name else others)

    def merged(self, keep: int, drop: int) -> "Pins":
        moved = replace(self, groups=np.where(self.groups == drop, keep, self.groups))
        name = self.names.get(keep) or self.names.get(drop)
        return replace(moved.named(drop, None).named(keep, name), whole=self.whole - {drop})

    def within(self, numbers: Ints) -> "Pins":
        """Forget the groups that are gone, whose numbers may be used again."""
        alive = set(numbers.tolist())
        if alive >= {*self.names, *self.whole}:
            return self
        names = {number: name for number, name in self.names.items() if number in alive}
        return replace(self, names=names, whole=self.whole & alive)
