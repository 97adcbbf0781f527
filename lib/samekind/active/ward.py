"""Ward's hierarchy over weighted points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Floats, Ints


class Level(NamedTuple):
    centres: Floats
    #: For each of the first points, the one that now stands for it.
    heads: Ints


def ward_levels(centres: Floats, sizes: Ints) -> Iterator[Level]:
    """Yield the points, and then what is left after each merge, down to one.

    Each time, the two are merged that add least to the sum of squares. The heavier stands for both.
    """
    centres, weights = centres.astype(np.float64), sizes.astype(np.float64)
    heads = positions = np.arange(len(centres))
    squares = (centres**2).sum(axis=1)

    def costs_from(cell: int) -> Floats:
        apart = squares + squares[cell] - 2 * centres @ centres[cell]
        costs = apart * weights * weights[cell] / (weights + weights[cell])
        return np.where((heads == positions) & (positions != cell), costs, np.inf)

    costs = np.array([costs_from(cell) for cell in range(len(centres))])
    yield Level(centres.astype(np.float32), heads)
    for _ in range(len(centres) - 1):
        pair = sorted(divmod(int(costs.argmin()), len(centres)), key=lambda cell: -weights[cell])
        keep, drop = pair
        centres[keep] = np.average(centres[pair], axis=0, weights=weights[pair])
        weights[keep], squares[keep] = weights[pair].sum(), centres[keep] @ centres[keep]
        heads = np.where(heads == drop, keep, heads)
        costs[drop] = costs[:, drop] = np.inf
        costs[keep] = costs[:, keep] = costs_from(keep)
        yield Level(centres[heads == positions].astype(np.float32), heads)


def ward_centres(centres: Floats, sizes: Ints, n_groups: int) -> Floats:
    levels = (level.centres for level in ward_levels(centres, sizes))
    return next(level for level in levels if len(level) <= n_groups)
