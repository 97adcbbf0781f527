"""`GroupedTexts`: the groups at one moment, with what the user has said about their texts."""

from dataclasses import dataclass

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import Mix
from samekind.groups.grouping import Group, Grouping, most_typical_first
from samekind.groups.subgroups import Subgrouping


@dataclass(frozen=True, eq=False)
class GroupedTexts:
    embedded: EmbeddedCorpus
    grouping: Grouping
    fine: Subgrouping
    #: The texts that were moved or set aside by hand.
    placed: list[int]
    #: Mask of those, and of the texts that a yes joins to another of their group.
    confirmed: Flags
    #: Mask of the added texts that fit no group and are not confirmed. None if none was added.
    misfits: Flags | None
    #: Mask of the texts in the base: all but the non-answers and those set aside.
    answered: Flags
    #: The mix of views that the map is drawn in.
    mix: Mix

    @property
    def groups(self) -> list[Group]:
        """The groups that have a text in the base."""
        numbers = set(np.unique(self.grouping.labels[self.answered]).tolist())
        return [group for group in self.grouping.groups if group.number in numbers]

    def ranked(self, group: Group) -> Ints:
        """Return a group's texts, the most typical first."""
        texts = self.grouping.members(group)
        return most_typical_first(self.embedded, texts, self.grouping.confidence)
