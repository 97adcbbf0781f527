"""Each theme's association with a rating, with the other themes held fixed.

The effects are the coefficients of a weighted linear regression on the coded rows. Their intervals
add the model's errors to the sampling error. The textbook corrections for miscoded predictors
assume that the errors are unrelated to the outcome. That fails here, since the words that mislead
the model also reveal the rating, so the effects are left as counted and the intervals are widened.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtr, ndtri

from samekind._util.arrays import Flags, Floats, Ints
from samekind.estimate.calibration import TINY
from samekind.estimate.shares import LEVEL, Estimate, Tally

# The constants were set on the tuning cases of benchmarks/drivers.py.
# If a term were all noise, its effect would be off by this part of the root mean square distance
# of its respondents' ratings from the overall mean. Much of that comes from the texts' tone, so
# it is less where the terms have sentiments.
BIAS_SCALE, BIAS_SCALE_BY_SENTIMENT = 0.16, 0.08
# Wrong sentiments pull a theme's effects toward each other. An interval reaches outward by this
# part of the gap in ratings that they could hide.
DILUTION = 0.5


@dataclass(frozen=True, eq=False)
class Terms:
    """The predictors: themes, or each theme with each sentiment."""

    #: Respondents by terms.
    holds: sparse.csr_array
    #: Each term's theme, as a number from 0.
    themes: Ints
    #: The `unreliability` of each term's theme, and of its sentiment.
    theme_noise: Floats
    sentiment_noise: Floats


def unreliability(counts: Tally) -> Floats:
    """Return the part of each theme's variance that the model and the codes leave unexplained."""
    share = counts.per_base(counts.expected)
    doubt = np.minimum(counts.doubt, (counts.most - counts.least) / 4)
    return np.nan_to_num(counts.per_base(doubt) / (share * (1 - share) + TINY)).clip(0, 1)[0]


def drivers(
    ratings: Floats, weights: Floats, terms: Terms, jointly: bool = True, level: float = LEVEL
) -> tuple[Estimate, Floats]:
    """Return each term's effect with its interval, and the p-value of no effect.

    Unless `jointly`, a term's respondents are compared with all others, which suits themes that
    exclude each other. An effect that cannot be told from the others' is NaN.
    """
    holds, weights = sparse.csc_array(terms.holds, dtype=float), weights / weights.sum()
    centred = ratings - weights @ ratings
    parts = [holds] if jointly else [holds[:, [i]] for i in range(holds.shape[1])]
    effects, variances = np.hstack([regression(centred, weights, own) for own in parts])

    size, total, squares = (weights * centred**power @ holds for power in (0, 1, 2))
    noise = 1 - (1 - terms.theme_noise) * (1 - terms.sentiment_noise)
    scale = BIAS_SCALE_BY_SENTIMENT if np.bincount(terms.themes).max() > 1 else BIAS_SCALE
    error = np.sqrt(variances + scale**2 * noise * squares / (size + TINY))
    of_theme = np.bincount(terms.themes, total) / (np.bincount(terms.themes, size) + TINY)
    hidden = DILUTION * terms.sentiment_noise * (total / (size + TINY) - of_theme[terms.themes])
    least, most = effects + hidden.clip(max=0), effects + hidden.clip(min=0)
    half, from_zero = ndtri((1 + level) / 2) * error, np.maximum(least, -most).clip(0)
    return Estimate(effects, least - half, most + half), 2 * ndtr(-from_zero / (error + 1e-12))


def regression(ratings: Floats, weights: Floats, holds: sparse.csc_array) -> Floats:
    """Return the weighted least-squares coefficients above their HC1 variances (White, 1980)."""
    design = sparse.hstack([np.ones((len(ratings), 1)), holds], format="csr")

    def gram(own: Floats) -> Floats:
        return (design.T @ sparse.diags_array(own) @ design).toarray()

    information = gram(weights)
    inverse, projection = _pseudo_inverse(information)
    coefficients = inverse @ (weights * ratings @ design)
    residuals = weights * (ratings - design @ coefficients)
    freedom = np.count_nonzero(weights) - round(projection.sum())
    variances = np.diag(inverse @ gram(residuals**2) @ inverse).clip(0)
    variances = variances * np.count_nonzero(weights) / max(freedom, 1)
    is_known: Flags = np.isclose(projection, 1) & (freedom > 0)
    return np.where(is_known, [coefficients, variances], np.nan)[:, 1:]


def _pseudo_inverse(matrix: Floats) -> tuple[Floats, Floats]:
    """Return the pseudo-inverse, and the projection's diagonal: 1 for an estimable coefficient."""
    inverse = np.linalg.pinv(matrix, rcond=1e-11, hermitian=True)
    return inverse, np.diag(inverse @ matrix)
