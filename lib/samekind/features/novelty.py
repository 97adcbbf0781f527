"""Find new texts that are unlike all the known ones."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from samekind._util.arrays import Flags, Floats
from samekind.features.graph import n_neighbours, nearest

NEIGHBOURS = 3
# A new text is flagged if it is further from its neighbours than all but this share of known ones.
RAREST = 0.05
SAMPLE = 2_000
# Of the texts that are taken for foreign, about this share at most are ordinary ones.
FALSE_SHARE = 0.2


class Novelty(NamedTuple):
    #: Mask of the texts that are unlike the known ones. Some of any ordinary batch are.
    unlike: Flags
    #: Mask of those among them that are too many, or too far out, for an ordinary batch.
    foreign: Flags


def novelty(known: Floats, new: Floats) -> Novelty:
    """Flag new unit vectors that are far from `known`, whose first rows are a random sample.

    Foreign texts are found by Benjamini and Hochberg's procedure on conformal p-values.
    """
    if not len(new) or (k := min(NEIGHBOURS, n_neighbours(len(known)))) < 1:
        return Novelty(*np.zeros((2, len(new)), dtype=bool))
    usual = np.sort(_cosines(known, known[:SAMPLE], k + 1)[:, 1:].mean(axis=1))
    cosines = _cosines(known, new, k).mean(axis=1)
    unlike = cosines < np.quantile(usual, RAREST)
    p_values = (np.searchsorted(usual, cosines, "right") + 1) / (len(usual) + 1)
    return Novelty(unlike, unlike & (stats.false_discovery_control(p_values) <= FALSE_SHARE))


def _cosines(known: Floats, queries: Floats, k: int) -> Floats:
    found = nearest(known, queries, k)
    return np.column_stack([np.einsum("ij,ij->i", queries, known[column]) for column in found.T])
