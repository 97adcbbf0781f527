"""Count the coded rows in groups of respondents, and give those shares their intervals.

An interval is for the share that the user would find by coding every one of these respondents. It
can also take in the survey's own sampling error. Independent errors are added as in Zou and Donner
(2008): each end's distances add in squares, so an interval stays lopsided near 0 and 1.
"""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding.inputs import UNSAID, YES
from samekind.estimate import calibration as model
from samekind.estimate.calibration import N_BINS, SHIFTS, TINY, Calibration, at_quantile, histogram
from samekind.estimate.respondents import Sample, by_column

LEVEL = 0.9
# The three constants below were set on the tuning sets of benchmarks/shares.py.
# For an interval, a group's shift may differ from that of all others on this scale. It also widens
# the prior of a total, since shrinkage that suits most themes fails the odd one.
GROUP_SCALE = 1.0
# An audit of n often meets none of a theme's rare, confident errors. Each end of an interval
# allows for this part of z^2 / n, which is Wilson's bound on a share that was not seen.
UNSEEN = 0.45
# For a comparison, the shifts of groups whose true shares are equal differ with this standard
# deviation, as a part of `Calibration.scale`.
EQUAL_GROUPS_SPREAD = 0.5
# Precision and recall are not given on fewer audited respondents than this.
TOO_FEW = 5


@dataclass(frozen=True, eq=False)
class Estimate:
    """Values with their intervals. NaN means too few respondents."""

    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Tally:
    """Weighted counts and their errors, as groups by themes. The tallies of waves add with `+`."""

    level: float
    #: Each calibration's part in the error of `expected`, which all of its groups have in common.
    common: dict[Calibration, Floats]
    #: The summed weights and squared weights of a group, and of those in it who have the theme.
    base: Floats
    base_squares: Floats
    count: Floats
    count_squares: Floats
    #: The weight in waves for which no audit has checked the theme.
    unaudited: Floats
    #: The bounds on the true count that the user's codes set.
    least: Floats
    most: Floats
    #: The true count's estimate, and its squared distances to the ends of its interval.
    expected: Floats
    below: Floats
    above: Floats
    #: The variances of the errors that are the group's own: by chance, and by its kind of text.
    noise: Floats
    bias: Floats
    #: The summed p (1 - p) of the respondents' probabilities: what the model leaves unexplained.
    doubt: Floats

    def __add__(self, other: "Tally") -> "Tally":
        if self.level != other.level:
            raise ValueError(f"Tallies at the levels {self.level} and {other.level} do not add.")
        common = self.common | {
            key: self.common.get(key, 0) + part for key, part in other.common.items()
        }
        sums = (getattr(self, own.name) + getattr(other, own.name) for own in fields(self)[2:])
        return Tally(self.level, common, *sums)

    def of_themes(self, n: int) -> "Tally":
        """Return the tally of the first `n` themes."""
        common = {key: part[:, :n] for key, part in self.common.items()}
        return Tally(self.level, common, *(getattr(self, f.name)[:, :n] for f in fields(self)[2:]))

    def of_groups(self, groups: Ints) -> "Tally":
        """Return the tally of the groups at these positions."""
        common = {key: part[groups] for key, part in self.common.items()}
        return Tally(self.level, common, *(getattr(self, f.name)[groups] for f in fields(self)[2:]))

    def per_base(self, total: Floats, power: int = 1) -> Floats:
        """Turn a count into a share or, with a power of 2, its variance. NaN for an empty group."""
        return total / np.where(self.base > 0, self.base, np.nan) ** power

    @property
    def share(self) -> Floats:
        return self.per_base(self.count)

    @property
    def kish_size(self) -> Floats:
        """The effective base by the weights alone (Kish, 1965)."""
        return self.base**2 / (self.base_squares + TINY)

    @property
    def variance(self) -> Floats:
        """The linearised sampling variance of the share (Woodruff, 1971)."""
        lacking = (self.base_squares - self.count_squares).clip(0)
        squares = self.count_squares * (1 - self.share) ** 2 + lacking * self.share**2
        return self.per_base(squares, 2)


def tally(
    calibration: Calibration,
    holds: Flags,
    weights: Floats,
    groups: sparse.csr_array | Flags | None = None,
    *,
    rest: bool = False,
    level: float = LEVEL,
    skipped: float = 0,
) -> Tally:
    """Count `holds`, which is respondents by themes, in each group of one wave.

    `weights` is 0 outside the base, and need not be those of the calibration. `groups` is groups by
    respondents, and they may overlap. Left out, the base is the one group. With `rest`, each group
    stands for all others in the base. `skipped` is the share of the audit's draw that got no code:
    the model may be wrong about all who are like those.
    """
    if not 0 < level < 1:
        raise ValueError(f"The level is {level}, which is not between 0 and 1.")
    members = sparse.csr_array(np.ones((1, len(weights))) if groups is None else groups, dtype=bool)

    def summed(bins: model.Bins, values: Floats, n_bins: int = N_BINS + 2) -> Floats:
        inside = histogram(bins, sparse.csr_array(members.multiply(values[None])), n_bins)
        if not rest:
            return inside
        whole = histogram(bins, sparse.csr_array(values[None]), n_bins)
        return np.where(whole - inside > 1e-9 * whole, whole - inside, 0)

    # A respondent's state is 2 if counted, or else 0, and 1 more if the user's codes settle that.
    states = by_column(2 * holds.view(np.uint8) + (calibration.marks != UNSAID))
    sums, squares = (summed(states, weights**power, 4) for power in (1, 2))
    base, least, most = sums.sum(axis=-1), sums[..., 3], sums[..., [0, 2, 3]].sum(axis=-1)

    drawn = calibration.audit.respondents
    audited = (members[:, drawn].toarray() != rest) * weights[drawn]
    others = calibration.updated(calibration.prior, calibration.weights[drawn] * (audited == 0))
    posterior = calibration.updated(others @ _group_shifts(), audited)
    mass = summed(calibration.bins, weights)
    totals, fitted = calibration.totals(mass), model.probabilities(calibration.slope)
    mass_squares = summed(calibration.bins, weights**2)[..., :N_BINS]
    noises = model.on_grid(mass_squares, fitted * (1 - fitted), calibration.centres)

    ends = ((1 - level) / 2, 0.5, (1 + level) / 2)
    low, middle, high = (at_quantile(posterior, totals, end) for end in ends)
    z, noise = ndtri((1 + level) / 2), at_quantile(posterior, noises, 0.5)
    unseen = (UNSEEN * z**2 / _audit_size(calibration) + skipped) * mass[..., :N_BINS].sum(axis=-1)
    either_end = z**2 * noise + unseen**2

    # The slope of a total against the shift turns the shift's errors into the total's.
    overall = calibration.posterior
    mean_total = (overall * totals).sum(axis=-1, keepdims=True)
    common = np.sqrt((overall * (totals - mean_total) ** 2).sum(axis=-1))
    slope = (overall * np.gradient(totals, SHIFTS, axis=-1)).sum(axis=-1)
    # The audit fixes the mean shift of those whom it was drawn from, so only a part can stray.
    in_frame = summed(np.zeros((len(weights), 1), np.uint8), calibration.weights * (weights > 0), 1)
    outside = (1 - in_frame[..., 0] / (calibration.weights.sum() + TINY)).clip(0)
    bias = 2 * outside * (EQUAL_GROUPS_SPREAD * calibration.scale * slope) ** 2
    # Codes given since the audit leave less room for error.
    room = (most - least) ** 2 / 4
    return Tally(
        level,
        {calibration: np.minimum(common, np.sqrt(room))},
        base=base,
        base_squares=squares.sum(axis=-1),
        count=sums[..., 2:].sum(axis=-1),
        count_squares=squares[..., 2:].sum(axis=-1),
        unaudited=base * (calibration.n_audited == 0),
        least=least,
        most=most,
        expected=middle.clip(least, most),
        below=(middle - low) ** 2 + either_end,
        above=(high - middle) ** 2 + either_end,
        noise=np.minimum(noise, room),
        bias=np.minimum(bias, room),
        doubt=slope,
    )


def interval(counts: Tally, *, coding: bool = True, sampling: bool = False) -> Estimate:
    """Return the counted shares, with intervals for the coding's errors, the sampling's or both.

    The coding's errors are NaN for a theme that no audit has checked. The sampling's interval is
    Wilson's, on the effective size of Korn and Graubard (1998).
    """
    share = low = high = counts.share
    if coding:
        ends = (counts.expected - np.sqrt(counts.below), counts.expected + np.sqrt(counts.above))
        low, high = (counts.per_base(end.clip(counts.least, counts.most)) for end in ends)
        is_known = (counts.unaudited == 0) | (counts.least == counts.most)
        low = np.where(is_known, np.minimum(low, share), np.nan)
        high = np.where(is_known, np.maximum(high, share), np.nan)
    if sampling:
        size = effective_size(share, counts.variance, counts.kish_size)
        sampled = wilson(share, size, ndtri((1 + counts.level) / 2))
        low = share - np.hypot(share - low, share - sampled.low)
        high = share + np.hypot(high - share, sampled.high - share)
    return Estimate(share, low.clip(0, share), high.clip(share, 1))


def more_needed(shares: Estimate, n_audited: Ints, n_respondents: int, width: float) -> Floats:
    """Return about how many more audited respondents make each interval `width` wide."""
    now = shares.high - shares.low
    with np.errstate(divide="ignore", invalid="ignore"):
        wanted = (width / now) ** 2 * (1 / n_audited - 1 / n_respondents)
        more = np.ceil(1 / (wanted + 1 / n_respondents) - n_audited - 1e-6)
    return np.where(now <= width, 0, more)


def precision(
    decisions: Flags, audit: Sample, weights: Floats | None = None, level: float = LEVEL
) -> Estimate:
    """Of the audited respondents whom the model gives a theme, return the share who have it.

    `decisions` and `weights` have a row for each respondent of the audit.
    """
    return _proportion(audit.marks == YES, decisions & (audit.marks != UNSAID), weights, level)


def recall(
    decisions: Flags, audit: Sample, weights: Floats | None = None, level: float = LEVEL
) -> Estimate:
    """Of the audited respondents who have a theme, return the share whom the model gives it."""
    return _proportion(decisions, audit.marks == YES, weights, level)


def effective_size(share: Floats, variance: Floats, kish_size: Floats) -> Floats:
    """Return the size of an unweighted sample with this variance, but at most Kish's.

    The linearised variance is too small where a sample has missed the heavy rows of a rare kind.
    """
    spread = share * (1 - share)
    return np.where(spread > 1e-12, np.minimum(spread / (variance + TINY), kish_size), kish_size)


def wilson(share: Floats, size: Floats, z: Floats | float) -> Estimate:
    """Return Wilson's (1927) score interval, `z` standard errors wide on each side."""
    with np.errstate(divide="ignore", invalid="ignore"):
        middle = (size * share + z**2 / 2) / (size + z**2)
        half = z * np.sqrt((size * share * (1 - share)).clip(0) + z**2 / 4) / (size + z**2)
    return Estimate(share, (middle - half).clip(0, share), (middle + half).clip(share, 1))


def _proportion(hits: Flags, among: Flags, weights: Floats | None, level: float) -> Estimate:
    own = among * (1.0 if weights is None else weights[:, None])
    own = own / np.where(np.count_nonzero(own, axis=0) < TOO_FEW, np.nan, own.sum(axis=0))
    share = (own * hits).sum(axis=0).clip(0, 1)
    variance = (own**2 * (hits - share) ** 2).sum(axis=0)
    size = effective_size(share, variance, 1 / ((own**2).sum(axis=0) + TINY))
    return wilson(share, size, ndtri((1 + level) / 2))


def _audit_size(calibration: Calibration) -> Floats:
    """Return Kish's effective number of audited respondents for each theme; infinite for none."""
    weights, said = calibration.weights[calibration.audit.respondents], calibration.audit.marks
    size = (weights @ (said != UNSAID)) ** 2 / (weights**2 @ (said != UNSAID) + TINY)
    return np.where(size > 0, size, np.inf)


@cache
def _group_shifts() -> Floats:
    """Return the distribution of a group's shift (columns), given that of all others (rows)."""
    return model.student(SHIFTS, GROUP_SCALE)
