"""Constraints that the user has set by hand. The engine never overrides one."""

from dataclasses import dataclass, field, replace

import numpy as np

from samekind._util.arrays import Ints

#: The label of texts that are set aside. No text is drawn to them, and none is asked about.
ASIDE = -2
# Of each move, this many texts teach their neighbours, and of all moves the latest this many.
TEACHERS_PER_MOVE = 30
MAX_TEACHERS = 600


def _none() -> Ints:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Pins:
    #: The pinned texts, in the working sample or outside it, and the number of each one's group.
    texts: Ints = field(default_factory=_none)
    groups: Ints = field(default_factory=_none)
    #: Pinned texts whose group spreads to the texts like them.
    teachers: Ints = field(default_factory=_none)
    #: Pinned texts that change nothing for any other: set aside, or moved without followers.
    silent: Ints = field(default_factory=_none)
    #: Texts that are pinned only to keep the number of groups as it was set.
    props: Ints = field(default_factory=_none)
    #: Groups that were made or joined by hand, which no answer splits.
    whole: frozenset[int] = frozenset()

    @property
    def held(self) -> set[int]:
        """The groups that are pinned or whole. No answer merges two of them."""
        return {*np.unique(self.groups).tolist(), *self.whole} - {ASIDE}

    def plus(self, texts: Ints, group: int, silent: bool = False) -> "Pins":
        """Pin texts to a group, in place of any pins that they had."""
        others = ~np.isin(self.texts, texts)
        return replace(
            self,
            texts=np.r_[self.texts[others], texts],
            groups=np.r_[self.groups[others], np.full(len(texts), group)],
            teachers=self.teachers[~np.isin(self.teachers, texts)] if silent else self.teachers,
            silent=(np.union1d if silent else np.setdiff1d)(self.silent, texts),
            props=np.setdiff1d(self.props, texts),
        )

    def without_props(self) -> "Pins":
        kept = ~np.isin(self.texts, self.props)
        return replace(self, texts=self.texts[kept], groups=self.groups[kept], props=_none())

    def taught_by(self, texts: Ints) -> "Pins":
        """Let an evenly spaced sample of these pinned texts influence their neighbours."""
        sample = texts[:: max(1, -(-len(texts) // TEACHERS_PER_MOVE))]
        teachers = np.r_[self.teachers[~np.isin(self.teachers, sample)], sample]
        return replace(self, teachers=teachers[-MAX_TEACHERS:])

    def merged(self, keep: int, drop: int) -> "Pins":
        groups = np.where(self.groups == drop, keep, self.groups)
        whole = frozenset(keep if number == drop else number for number in self.whole)
        return replace(self, groups=groups, whole=whole)

    def within(self, numbers: Ints) -> "Pins":
        """Forget the groups that are gone, whose numbers may be used again."""
        alive = set(numbers.tolist())
        return self if alive >= self.whole else replace(self, whole=self.whole & alive)
