"""Tests between pairs of groups."""

from dataclasses import fields

import numpy as np
from scipy import sparse, stats

from samekind._util.arrays import Flags, Floats, Ints
from samekind.estimate.calibration import TINY
from samekind.estimate.shares import Tally


def of_groups(tally: Tally, groups: Ints) -> Tally:
    """Return the tally of the groups at these positions."""
    common = {key: part[groups] for key, part in tally.common.items()}
    return Tally(tally.level, common, *(getattr(tally, f.name)[groups] for f in fields(tally)[2:]))


def rating_sums(ratings: Floats, weights: Floats, groups: sparse.csr_array) -> Floats:
    """Return the sums that `compare_means` takes, by group. Those of disjoint groups add."""
    centred = ratings - np.average(ratings, weights=weights)
    powers = [(1, 0), (1, 1), (2, 0), (2, 1), (2, 2)]
    return np.array([groups @ (weights**a * centred**b) for a, b in powers])


def compare_means(one: Floats, other: Floats) -> tuple[Floats, Flags]:
    """Test whether disjoint groups' means differ, by Welch's test with linearised variances.

    Return p-values, and where `one` is higher.
    """
    total, first, squares, cross, second = np.stack([one, other], axis=1)
    total = np.where(total > 1e-9, total, np.nan)
    mean, freedom = first / total, total**2 / (squares + TINY) - 1
    freedom = np.where(freedom > 1e-9, freedom, np.nan)
    variance = (second - 2 * mean * cross + mean**2 * squares).clip(0) / total**2
    variance = variance * (freedom + 1) / freedom + 1e-18
    both = variance.sum(axis=0)
    distance = np.abs(mean[0] - mean[1]) / np.sqrt(both)
    return 2 * stats.t.sf(distance, both**2 / (variance**2 / freedom).sum(axis=0)), mean[0] > mean[
        1
    ]
