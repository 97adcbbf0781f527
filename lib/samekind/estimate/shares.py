"""Each theme's share of the rows, corrected by a random audit, with an interval.

The model's mean chance over all rows is corrected by its mean error on the audited ones
(prediction-powered inference, Angelopoulos et al., 2023). The chances must come from a model that
has not learnt from the audit. Columns may be themes or parents alike.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding.inputs import UNSAID, YES, Marks

LEVEL = 0.9
# The model's chances are scaled by the audit's regression on them, so that poor ones cost little.
# The slope is drawn to 1 with this weight, which is about that of a dozen doubtful rows.
SLOPE_PRIOR = 3.0
# An audit often holds none of the errors on a rare theme. So much squared error is added for them,
# and the second amount divided by the number of rows. Set by coverage in benchmarks/shares.py.
UNSEEN_ERRORS, UNSEEN_IN_FEW = 0.1, 2.0
# Precision and recall are not given on fewer audited rows than this.
TOO_FEW = 5


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows drawn at random, with equal chances and no row twice. Copies of a text may recur."""

    #: Each row's text, as a position in the predictions.
    texts: Ints
    #: Rows by themes. A row that says nothing of a theme is left out for that theme.
    marks: Marks
    #: How many rows they were drawn from.
    n_rows: int
    #: Each row's survey weight, where the shares are weighted.
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value from 0 to 1 for each theme, with its interval. NaN is for too few to tell."""

    value: Floats
    low: Floats
    high: Floats
    #: The number of audited rows behind each.
    n: Ints


def shares(chances: Floats, weights: Floats, audit: Sample, level: float = LEVEL) -> Estimate:
    """Return each theme's corrected share, from the `chances` of all texts by themes.

    `weights` has each text's number of rows, or the sum of their survey weights.
    """
    said = audit.marks != UNSAID
    row_weights, size = _row_weights(audit, said)

    def centred(values: Floats) -> tuple[Floats, Floats]:
        mean = (row_weights * values).sum(axis=0)
        return mean, values - mean

    def total(products: Floats) -> Floats:
        return size * (row_weights * products).sum(axis=0)

    found, marks = centred((audit.marks == YES).astype(np.float64))
    expected, guesses = centred(chances[audit.texts].astype(np.float64))
    slope = (total(guesses * marks) + SLOPE_PRIOR) / (total(guesses**2) + SLOPE_PRIOR)
    overall = (weights / weights.sum()).astype(chances.dtype) @ chances
    value = np.clip(found + slope * (overall - expected), 0, 1)

    n, freedom = said.sum(axis=0), np.maximum(size - 1, 0.5)
    squares = total((marks - slope * guesses) ** 2) + UNSEEN_ERRORS + UNSEEN_IN_FEW / size
    variance = squares / freedom / size * np.maximum(1 - n / audit.n_rows, 0)
    half = stats.t.ppf((1 + level) / 2, freedom) * np.sqrt(variance)
    return Estimate(value, np.clip(value - half, 0, 1), np.clip(value + half, 0, 1), n)


def more_needed(
    chances: Floats, weights: Floats, audit: Sample, width: float, level: float = LEVEL
) -> Floats:
    """Return for each theme about how many more audited rows make its interval `width` wide."""
    now = shares(chances, weights, audit, level)
    with np.errstate(divide="ignore", invalid="ignore"):
        wanted = (width / (now.high - now.low)) ** 2 * (1 / now.n - 1 / audit.n_rows)
        more = np.ceil(1 / (wanted + 1 / audit.n_rows) - now.n - 1e-6)
    return np.where(now.high - now.low <= width, 0, more)


def precision(decisions: Flags, audit: Sample, level: float = LEVEL) -> Estimate:
    """Of the audited rows that the model gives a theme, the share that have it."""
    given = decisions[audit.texts]
    return _proportion(audit.marks == YES, given & (audit.marks != UNSAID), audit, level)


def recall(decisions: Flags, audit: Sample, level: float = LEVEL) -> Estimate:
    """Of the audited rows that have a theme, the share that the model gives it."""
    return _proportion(decisions[audit.texts], audit.marks == YES, audit, level)


def _row_weights(audit: Sample, among: Flags) -> tuple[Floats, Floats]:
    """Return weights that sum to 1 in each column, and Kish's effective number of rows."""
    weights = among * (1.0 if audit.weights is None else audit.weights[:, None])
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = weights / weights.sum(axis=0)
        return weights, np.where(among.any(axis=0), 1 / (weights**2).sum(axis=0), np.nan)


def _proportion(hits: Flags, among: Flags, audit: Sample, level: float) -> Estimate:
    """Wilson's interval."""
    weights, size = _row_weights(audit, among)
    n, z = among.sum(axis=0), stats.norm.ppf((1 + level) / 2)
    value = np.where(n < TOO_FEW, np.nan, np.clip((weights * hits).sum(axis=0), 0, 1))
    middle = (value + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * np.sqrt(value * (1 - value) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return Estimate(value, np.clip(middle - half, 0, value), np.clip(middle + half, value, 1), n)
