"""Compare shares between groups or waves, and give means with intervals."""

import numpy as np
from scipy import sparse, stats
from scipy.special import ndtr, ndtri

from samekind._util.arrays import Flags, Floats
from samekind.estimate.calibration import TINY
from samekind.estimate.shares import LEVEL, Estimate, Tally, effective_size, interval, wilson

# Of the differences that are marked, about this share at most are due to chance.
FALSE_DISCOVERY_RATE = 0.05
# A few equal ratings do not show that all would be equal. So the variance of a theme's ratings
# includes this many more respondents, who vary as all respondents do.
RATING_PRIOR = 2.0
# Keeps a change's interval finite for a theme that the model cannot tell at all.
LEAST_SURVIVING = 0.3


def compare(one: Tally, other: Tally) -> tuple[Floats, Flags]:
    """Test whether two disjoint groups' shares differ. Return p-values, and where `one` is higher.

    A difference is tested against the sampling error, by Fisher's exact test on effective sizes,
    and against that and the model's errors together. The larger p-value is valid for both (Berger,
    1982). It is NaN where there is nothing to test.
    """
    size, other_size = _effective_sizes(one, other)
    hits, other_hits = np.round(one.share * size), np.round(other.share * other_size)
    by_sampling = fisher(hits, size, other_hits, other_size)

    counted, expected = _differences(one, other)
    # The audited respondents in a group can show that the model's errors made the difference.
    smaller = np.minimum(np.abs(counted), np.abs(expected)) * (counted * expected > 0)
    sampling = one.share * (1 - one.share) / (size + TINY)
    sampling += other.share * (1 - other.share) / (other_size + TINY)
    by_both = 2 * ndtr(-smaller / np.sqrt(sampling + _bias_variance(one, other) + TINY))
    return np.maximum(by_sampling, by_both), counted > 0


def change(before: Tally, after: Tally, *, coding: bool = True, sampling: bool = False) -> Estimate:
    """Return the counted change from one group to another, with an interval as `interval` gives.

    The coding's part stays within what the two groups' own intervals allow. The sampling's part is
    Newcombe's (1998) interval for a difference of proportions.
    """
    counted, expected = _differences(after, before)
    down = up = np.zeros_like(counted)
    if coding:
        variance = _bias_variance(after, before)
        variance += sum(own.per_base(own.noise, 2) for own in (before, after))
        half = ndtri((1 + after.level) / 2) * np.sqrt(variance)
        least = after.per_base(after.least) - before.per_base(before.most)
        most = after.per_base(after.most) - before.per_base(before.least)
        half = np.where((before.unaudited + after.unaudited == 0) | (least == most), half, np.nan)
        old, new = interval(before), interval(after)
        least, most = np.fmax(least, new.low - old.high), np.fmin(most, new.high - old.low)
        centres = np.array([counted, expected, expected / _attenuation(before, after)])
        down = counted - np.maximum(centres.min(axis=0) - half, least)
        up = np.minimum(centres.max(axis=0) + half, most) - counted
    if sampling:
        old, new = (interval(own, coding=False, sampling=True) for own in (before, after))
        down = np.sqrt(down**2 + (new.value - new.low) ** 2 + (old.high - old.value) ** 2)
        up = np.sqrt(up**2 + (new.high - new.value) ** 2 + (old.value - old.low) ** 2)
    return Estimate(counted, (counted - down).clip(-1, counted), (counted + up).clip(counted, 1))


def fisher(hits: Floats, size: Floats, other_hits: Floats, other_size: Floats) -> Floats:
    """Return twice the smaller tail of Fisher's exact test; NaN where there is nothing to test."""
    total, all_hits = size + other_size, hits + other_hits
    more = stats.hypergeom.sf(hits - 1, total, all_hits, size)
    fewer = stats.hypergeom.sf(other_hits - 1, total, all_hits, other_size)
    varies = (all_hits > 0) & (all_hits < total) & (size > 0) & (other_size > 0)
    return np.where(varies, np.minimum(1, 2 * np.minimum(more, fewer)), np.nan)


def discoveries(p_values: Floats) -> Flags:
    """Return a mask of the tests that pass Benjamini and Hochberg's (1995) procedure."""
    tested, passes = ~np.isnan(p_values), np.zeros(p_values.shape, dtype=bool)
    passes[tested] = stats.false_discovery_control(p_values[tested]) <= FALSE_DISCOVERY_RATE
    return passes


def means(
    ratings: Floats,
    weights: Floats,
    holds: sparse.csr_array | Flags,
    scale: tuple[float, float] | None = None,
    level: float = LEVEL,
) -> Estimate:
    """Return the weighted mean rating of each theme's respondents, with its sampling interval.

    A rating of NaN is left out. The mean is treated as a proportion of the `scale`, which is the
    ratings' range unless given, so its interval (Korn and Graubard, 1998) cannot leave the scale.
    """
    is_rated = ~np.isnan(ratings) & (weights > 0)
    if not is_rated.any():
        return Estimate(*np.full((3, holds.shape[1]), np.nan))
    ratings, weights = ratings[is_rated], weights[is_rated]
    holds = sparse.csr_array(holds)[is_rated]
    lowest, highest = scale or (ratings.min(), ratings.max())
    parts = (ratings - lowest) / (highest - lowest or 1)
    total, first = (weights * parts**power @ holds for power in (0, 1))
    squares, cross, second = (weights**2 * parts**power @ holds for power in (0, 1, 2))
    total = np.where(total > 0, total, np.nan)
    mean, size = (first / total).clip(0, 1), total**2 / (squares + TINY)
    residuals = (second - 2 * mean * cross + mean**2 * squares).clip(0) / (squares + TINY)
    centre = np.average(parts, weights=weights)
    usual = np.average((parts - centre) ** 2, weights=weights) / (centre * (1 - centre) + TINY)
    own = residuals / (mean * (1 - mean) + 1e-12)
    freedom = size - 1 + RATING_PRIOR
    dispersion = (size * own + RATING_PRIOR * usual) / freedom
    found = wilson(mean, size / (dispersion + 1e-12), stats.t.ppf((1 + level) / 2, freedom))
    ends = (found.value, found.low, found.high)
    return Estimate(*((lowest + (highest - lowest) * end).clip(lowest, highest) for end in ends))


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
    p_values = 2 * stats.t.sf(distance, both**2 / (variance**2 / freedom).sum(axis=0))
    return p_values, mean[0] > mean[1]


def _differences(one: Tally, other: Tally) -> tuple[Floats, Floats]:
    """Return the difference of the counted shares, and that of the true shares' estimates."""
    return one.share - other.share, one.per_base(one.expected) - other.per_base(other.expected)


def _attenuation(one: Tally, other: Tally) -> Floats | float:
    """Return the part of a true difference that survives the model's errors (Bross, 1954).

    Groups with audits of their own are each corrected, so nothing is lost between them.
    """
    if not one.common.keys() & other.common.keys():
        return 1.0
    both = one + other
    share = both.per_base(both.expected)
    return (1 - both.per_base(both.doubt) / (share * (1 - share) + TINY)).clip(LEAST_SURVIVING, 1)


def _bias_variance(one: Tally, other: Tally) -> Floats:
    """Return the variance of the model's systematic error in a difference. Common errors cancel."""
    variance = one.per_base(one.bias, 2) + other.per_base(other.bias, 2)
    none = np.zeros_like(variance)
    for key in one.common | other.common:
        parts = [own.per_base(own.common.get(key, none)) for own in (one, other)]
        variance += (parts[0] - parts[1]) ** 2
    return variance


def _effective_sizes(one: Tally, other: Tally) -> tuple[Floats, Floats]:
    """Return whole effective sizes, by the design effect of both groups (Rao and Scott, 1984).

    A group's own design effect counts too where it is larger.
    """
    both = one + other
    pooled = effective_size(both.share, both.variance, both.kish_size) / (both.kish_size + TINY)
    size, other_size = (
        np.round(effective_size(own.share, own.variance, pooled * own.kish_size))
        for own in (one, other)
    )
    return size, other_size
