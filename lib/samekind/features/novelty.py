"""Find new texts that are unlike all the known ones."""

import numpy as np

from samekind._util.arrays import Flags, Floats
from samekind.features.graph import n_neighbours, nearest

NEIGHBOURS = 3
# A new text is flagged if it is further from its neighbours than all but this share of known ones.
RAREST = 0.05
SAMPLE = 2_000


def unlike(known: Floats, new: Floats) -> Flags:
    """Both are unit vectors. The first rows of `known` must be a random sample of it."""
    if not len(new) or (k := min(NEIGHBOURS, n_neighbours(len(known)))) < 1:
        return np.zeros(len(new), dtype=bool)
    usual = _cosines(known, known[:SAMPLE], k + 1)[:, 1:].mean(axis=1)
    return _cosines(known, new, k).mean(axis=1) < np.quantile(usual, RAREST)


def _cosines(known: Floats, queries: Floats, k: int) -> Floats:
    found = nearest(known, queries, k)
    return np.column_stack([np.einsum("ij,ij->i", queries, known[column]) for column in found.T])
