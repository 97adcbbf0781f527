"""Compare shares between segments, and give means with intervals."""

import numpy as np
from scipy import sparse, stats

from samekind._util.arrays import Flags, Floats
from samekind.estimate.shares import LEVEL

# Of the differences that are marked, about this share at most are due to chance.
FALSE_DISCOVERY_RATE = 0.05


def against_the_rest(shares: Floats, weights: Floats, squares: Floats) -> tuple[Floats, Flags]:
    """Test each segment's shares (columns) against those of all other segments together.

    `weights` and `squares` are each segment's sums of weights and of squared weights. Weighted
    rows count as Kish's effective number. Return the p-values, and where the share is higher.
    """
    weighted = np.nan_to_num(shares) * weights
    other_weights, other_squares = weights.sum() - weights, squares.sum() - squares
    with np.errstate(divide="ignore", invalid="ignore"):
        elsewhere = (weighted.sum(axis=1, keepdims=True) - weighted) / other_weights
        size, rest = np.round(weights**2 / squares), np.round(other_weights**2 / other_squares)
    p_values = fisher(np.round(shares * size), size, np.round(elsewhere * rest), rest)
    return p_values, shares > elsewhere


def fisher(hits: Floats, size: Floats, other_hits: Floats, other_size: Floats) -> Floats:
    """Return twice the smaller tail of Fisher's exact test; NaN where there is nothing to test."""
    total, all_hits = size + other_size, hits + other_hits
    more = stats.hypergeom.sf(hits - 1, total, all_hits, size)
    fewer = stats.hypergeom.sf(other_hits - 1, total, all_hits, other_size)
    varies = (all_hits > 0) & (all_hits < total) & (size > 0) & (other_size > 0)
    return np.where(varies, np.minimum(1, 2 * np.minimum(more, fewer)), np.nan)


def discoveries(p_values: Floats) -> Flags:
    """Return a mask of the tests that pass Benjamini and Hochberg's procedure."""
    tested, passes = ~np.isnan(p_values), np.zeros(p_values.shape, dtype=bool)
    passes[tested] = stats.false_discovery_control(p_values[tested]) <= FALSE_DISCOVERY_RATE
    return passes


def means(values: Floats, weights: Floats, holds: sparse.csr_array) -> tuple[Floats, Floats]:
    """Return the weighted mean in the rows of each column of `holds`, and its margin of error."""
    centre = np.average(values, weights=weights)
    parts = (weights, weights**2, weights * (values - centre), weights * (values - centre) ** 2)
    total, squares, first, second = (part @ holds for part in parts)
    with np.errstate(divide="ignore", invalid="ignore"):
        size, mean = total**2 / squares, first / total
        error = np.sqrt((second / total - mean**2).clip(0) / (size - 1))
        return centre + mean, stats.t.ppf((1 + LEVEL) / 2, size - 1) * error
