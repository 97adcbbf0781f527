"""Remember which texts each group was first known by, so that its name can outlast refits."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.prototypes import Assignment

# A group is still the same while this share of its old and new texts together are in both.
MIN_OVERLAP = 0.6


@dataclass(frozen=True, eq=False)
class Core:
    texts: Ints
    #: How many texts there were in all. Those added later neither confirm nor change a core.
    among: int


def renewed(cores: Mapping[int, Core], assignment: Assignment) -> dict[int, Core]:
    """Keep the core of each group that is much as it was. The others take their texts of now."""
    current = {}
    for group, number in enumerate(assignment.numbers.tolist()):
        members, core = assignment.members(group), cores.get(number)
        if core is not None:
            in_both = np.count_nonzero(assignment.group_of[core.texts] == group)
            in_either = len(core.texts) + np.count_nonzero(members < core.among) - in_both
            core = core if in_both >= MIN_OVERLAP * max(int(in_either), 1) else None
        current[number] = core or Core(members, len(assignment.group_of))
    return current
