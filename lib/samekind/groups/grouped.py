"""`GroupedTexts`: the groups at one moment, with what the user has said about their texts."""

from dataclasses import dataclass

from samekind._util.arrays import Flags, Ints
from samekind.active import ASIDE
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.groups.grouping import Group, Grouping, most_typical_first
from samekind.groups.non_answers import is_their_group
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

    @property
    def groups(self) -> list[Group]:
        """The groups in the base: not the texts that are set aside, nor the non-answers."""
        groups = (group for group in self.grouping.groups if group.number != ASIDE)
        return [group for group in groups if not is_their_group(self.grouping, group)]

    def ranked(self, group: Group) -> Ints:
        """Return a group's texts, the most typical first."""
        texts = self.grouping.members(group)
        return most_typical_first(self.embedded, texts, self.grouping.confidence)
