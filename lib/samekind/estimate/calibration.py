"""Calibrate the model's probabilities (chances) on an audit, and estimate each theme's share.

A respondent has a theme with probability expit(slope * logit(chance) + shift). The slope is common
to all themes, and each theme has its own shift. Fitting the shift makes the audit's weighted
residuals sum to zero, so a large audit gives the right share even if that formula is wrong. This
is the logistic regression estimator of Lehtonen and Veijanen (1998), a form of prediction-powered
inference (Angelopoulos et al., 2023). With a small audit, the shifts are shrunk toward the model's
own count by empirical Bayes over the themes (Efron and Morris, 1975).

Chances are binned and shifts lie on a grid, so all the work after one pass is on histograms.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, log_expit, softmax

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding.inputs import NO, UNSAID, YES, Marks
from samekind.estimate.audit import ENOUGH
from samekind.estimate.respondents import (
    Coding,
    Sample,
    any_text,
    by_column,
    respondent_marks,
    weight_of,
)

# The bins of the chances' logits. Two more hold the respondents whose theme is known.
BIN_WIDTH, N_BINS = 0.25, 53
LOGITS = BIN_WIDTH * (np.arange(N_BINS) - N_BINS // 2)
KNOWN_NO, KNOWN_YES = np.uint8(N_BINS), np.uint8(N_BINS + 1)
# No guess counts as surer than this, not even another author's plain yes or no.
LEAST_CHANCE = 1e-3
# The grid of shifts around a theme's centre, and the wider grid that holds all centres' grids.
GRID_STEP, REACH = 0.05, 160
SHIFTS = GRID_STEP * np.arange(-REACH, REACH + 1)
ALL_SHIFTS = GRID_STEP * np.arange(-2 * REACH, 2 * REACH + 1)

# The constants below were set on the tuning sets of benchmarks/shares.py.
# The slopes that are tried, and the standard deviation of their logarithm's prior.
SLOPES, SLOPE_SPREAD = (0.2, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 1.9), 0.4
# At its centre, a theme's share is this part the model's count and the rest its summed chances.
COUNT_PART = 0.75
# Around their centres, the themes' shifts follow Student's t with this many degrees of freedom. Its
# location and scale are among these. The location's prior has this spread, in scales.
TAILS = 4
LOCATIONS, SCALES = np.linspace(-2, 2, 21), np.geomspace(0.12, 2.5, 8)
LOCATION_SPREAD = 0.6
# The scale's prior is log-normal with this spread. Its median falls from the first value with no
# codes toward the second, and is halfway there after this many codes.
SCALE_SPREAD, FIRST_SCALE, LAST_SCALE, HALFWAY_CODES = 0.7, 1.3, 0.25, 30
# The audit's squared residuals are shrunk toward the expected ones, which count as this many
# errors. They are taken as at least this part of the expected ones.
DISPERSION_PRIOR, LEAST_DISPERSION = 2.0, 0.7
# A count between these quantiles of the posterior is left as it is.
MIDDLE = (0.4, 0.6)

# Keeps 0 / 0 at 0 for a group with no audited respondent.
TINY = 1e-300

Bins = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Residuals:
    """Audited respondents' summed weights and squared weights: groups by themes by bins."""

    yes: Floats
    no: Floats
    yes_squares: Floats
    no_squares: Floats

    @classmethod
    def of(cls, bins: Bins, marks: Marks, weights: Floats) -> "Residuals":
        """`weights` is groups by audited respondents, with 0 for those outside a group."""
        parts = [np.where(marks == mark, bins, KNOWN_NO) for mark in (YES, NO)]
        powers = [sparse.csr_array(weights**power) for power in (1, 2)]
        return cls(*(histogram(part, own)[..., :N_BINS] for own in powers for part in parts))

    @property
    def kish_factor(self) -> Floats:
        """The factor that makes the weights sum to Kish's effective number of respondents."""
        squares = (self.yes_squares + self.no_squares).sum(axis=-1)
        return (self.yes + self.no).sum(axis=-1) / (squares + TINY)

    def linearised_factor(self, fitted: Floats) -> Floats:
        """Return the factor that gives the likelihood the linearised variance (Binder, 1983)."""
        spread = fitted * (1 - fitted)
        information = ((self.yes + self.no) * spread).sum(axis=-1)
        expected = ((self.yes_squares + self.no_squares) * spread).sum(axis=-1)
        observed = (self.yes_squares * (1 - fitted) ** 2 + self.no_squares * fitted**2).sum(axis=-1)
        prior = DISPERSION_PRIOR * (expected / (information + TINY)) ** 2 + TINY
        dispersion = np.maximum((observed + prior) / (expected + prior), LEAST_DISPERSION)
        return information / (expected * dispersion + TINY)

    def log_likelihood(self, slope: float, centres: Ints) -> Floats:
        """Return the weighted log-likelihood, as groups by themes by shifts."""
        both = np.concatenate([self.yes, self.no], axis=-1)
        return on_grid(both, _log_probabilities(slope), centres)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The model's errors as fitted to one audit. Arrays are respondents by themes."""

    #: The bin of each chance from before the audit. Audited respondents are known.
    bins: Bins
    #: What the user's present codes say. They bound every figure.
    marks: Marks
    #: By respondent; 0 for one who could not have been drawn.
    weights: Floats
    audit: Sample
    #: The bins that the audited respondents had before the audit.
    audit_bins: Bins
    slope: float
    #: Each theme's centre, as a position in `SHIFTS`.
    centres: Ints
    #: Themes by shifts: each theme's prior, learnt from the other themes.
    prior: Floats
    #: The scale of the shifts, which is larger for a poorer model.
    scale: float

    @property
    def n_audited(self) -> Ints:
        """The audited respondents behind each theme. It is 0 for one that is not corrected."""
        return (self.audit.marks != UNSAID).sum(axis=0)

    @cached_property
    def posterior(self) -> Floats:
        """The distribution of each theme's shift, given the whole audit."""
        return self.updated(self.prior, self.weights[None, self.audit.respondents])[0]

    def updated(self, prior: Floats, weights: Floats) -> Floats:
        """Return the shifts' posterior in groups, given their weights of the audited respondents.

        The pseudo-likelihood is rescaled for the design, as in Ribatet, Cooley and Davison (2012).
        """
        residuals = Residuals.of(self.audit_bins, self.audit.marks, weights)
        log_likelihood = residuals.log_likelihood(self.slope, self.centres)
        log_prior = np.log(prior + TINY)
        best = (residuals.kish_factor[..., None] * log_likelihood + log_prior).argmax(axis=-1)
        factor = residuals.linearised_factor(probabilities(self.slope).T[best + self.centres])
        return softmax(factor[..., None] * log_likelihood + log_prior, axis=-1)

    def totals(self, mass: Floats) -> Floats:
        """Return the expected weight that has each theme at each shift, from a `histogram`."""
        expected = on_grid(mass[..., :N_BINS], probabilities(self.slope), self.centres)
        return expected + mass[..., KNOWN_YES, None]


def calibrate(
    holders: sparse.csr_array, weights: Floats, before: Coding, marks: Marks, audit: Sample | None
) -> Calibration:
    """Fit the model's errors to an audit. With no audit, only the chances are used.

    `holders` is respondents by texts. `before` comes from a model that has not learnt from the
    audit, and `marks` are the user's present codes. Codes given since the draw only bound the
    shares: the audit has already counted the errors that they mend. A theme with fewer than
    `ENOUGH` audited respondents is not corrected, unless they are everyone.
    """
    audit = _usable(audit, weights, marks.shape[1])
    old_marks = np.where(before.marks == UNSAID, before.marks, marks)
    bins = _binned(holders, before.chances, old_marks)
    counted = weight_of(any_text(holders, before.decisions) & (bins < N_BINS), weights)
    bins = by_column(bins)
    mass = histogram(bins, sparse.csr_array(weights[None]))[0, :, :N_BINS]
    anchors = COUNT_PART * counted + (1 - COUNT_PART) * (mass @ expit(LOGITS))

    audit_bins = bins[audit.respondents]
    is_said = [audit.marks == YES, audit.marks == NO]
    bins[audit.respondents] = np.select(is_said, [KNOWN_YES, KNOWN_NO], audit_bins)
    residuals = Residuals.of(audit_bins, audit.marks, weights[None, audit.respondents])
    n_codes = int((before.marks == YES).any(axis=1).sum())
    fitted = _empirical_bayes(residuals, mass, anchors, n_codes)
    return Calibration(bins, respondent_marks(holders, marks), weights, audit, audit_bins, *fitted)


def estimate(calibration: Calibration, holds: Flags) -> Floats:
    """Return each theme's corrected share, or NaN for one that the audit does not correct.

    `holds` is respondents by themes, as the latest model and the codes have them before any cut.
    Its count moves only as far as the middle of the posterior, since moving rows costs accuracy.
    """
    everyone = sparse.csr_array(calibration.weights[None])
    totals = calibration.totals(histogram(calibration.bins, everyone))[0]
    low, high = (at_quantile(calibration.posterior, totals, end) for end in MIDDLE)
    counted, least, most = (
        weight_of(own, calibration.weights)
        for own in (holds, calibration.marks == YES, calibration.marks != NO)
    )
    share = counted.clip(low, high).clip(least, most) / (calibration.weights.sum() + TINY)
    return np.where(calibration.n_audited > 0, share, np.nan)


def at_quantile(posterior: Floats, values: Floats, probability: float) -> Floats:
    """Return the value at a quantile of the shift, interpolated between points of the grid."""
    cumulative = posterior.cumsum(axis=-1) - posterior / 2
    upper = (cumulative < probability).sum(axis=-1, keepdims=True).clip(1, len(SHIFTS) - 1)
    pair = np.concatenate([upper - 1, upper], axis=-1)
    at, own = (np.take_along_axis(array, pair, axis=-1) for array in (cumulative, values))
    part = ((probability - at[..., 0]) / (at[..., 1] - at[..., 0] + TINY)).clip(0, 1)
    return own[..., 0] + part * (own[..., 1] - own[..., 0])


def histogram(bins: Bins, weights: sparse.csr_array, n_bins: int = N_BINS + 2) -> Floats:
    """Sum the `weights`, which are groups by respondents, into groups by themes by bins.

    Large `bins` should be laid out `by_column`.
    """
    n_groups = weights.shape[0]
    offsets = n_bins * np.repeat(np.arange(n_groups), np.diff(weights.indptr))
    sums = np.empty((n_groups, bins.shape[1], n_bins))
    for theme, own in enumerate(bins.T):
        found = np.bincount(offsets + own[weights.indices], weights.data, n_groups * n_bins)
        sums[:, theme] = found.reshape(n_groups, n_bins)
    return sums


def on_grid(mass: Floats, table: Floats, centres: Ints) -> Floats:
    """Sum a table of bins by `ALL_SHIFTS` over a histogram, at the shifts around each centre."""
    windows = sliding_window_view(mass @ table, len(SHIFTS), axis=-1)
    return windows[:, np.arange(len(centres)), centres]


@cache
def probabilities(slope: float) -> Floats:
    """Return the probability of a theme, as bins by `ALL_SHIFTS`."""
    return expit(slope * LOGITS[:, None] + ALL_SHIFTS)


def student(locations: Floats, scales: Floats | float) -> Floats:
    """Return Student's t distribution on `SHIFTS`, in a row for each location."""
    distances = (SHIFTS - locations[:, None]) / np.reshape(scales, (-1, 1))
    density = (1 + distances**2 / TAILS) ** (-(TAILS + 1) / 2)
    return density / density.sum(axis=1, keepdims=True)


def _usable(audit: Sample | None, weights: Floats, n_themes: int) -> Sample:
    """Return the audit without respondents of no weight, and without themes that too few state."""
    if audit is None:
        return Sample(np.zeros(0, np.intp), np.zeros((0, n_themes), np.int8))
    has_weight = weights[audit.respondents] > 0
    marks = audit.marks[has_weight]
    marks[:, (marks != UNSAID).sum(axis=0) < min(ENOUGH, np.count_nonzero(weights))] = UNSAID
    return Sample(audit.respondents[has_weight], marks)


def _binned(holders: sparse.csr_array, chances: Floats, marks: Marks) -> Bins:
    """Bin each respondent's chance that any text has a theme. Texts count as independent."""
    chances = chances.astype(np.float32).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    log_none = holders.astype(bool) @ (np.log1p(-chances) * (marks != NO))
    with np.errstate(divide="ignore"):
        steps = (np.log(-np.expm1(log_none)) - log_none) / BIN_WIDTH
    bins = (np.rint(steps) + N_BINS // 2).clip(0, N_BINS - 1).astype(np.uint8)
    known = respondent_marks(holders, marks)
    bins[known == NO], bins[known == YES] = KNOWN_NO, KNOWN_YES
    return bins


def _empirical_bayes(
    residuals: Residuals, mass: Floats, anchors: Floats, n_codes: int
) -> tuple[float, Ints, Floats, float]:
    """Return the likeliest slope, and with it the centres, the priors and their mean scale."""
    locations, scales, densities = _priors()
    usual = LAST_SCALE + (FIRST_SCALE - LAST_SCALE) / (1 + n_codes / HALFWAY_CODES)
    spread = LOCATION_SPREAD * np.sqrt(scales * usual)
    distances = (locations / spread) ** 2 + (np.log(scales / usual) / SCALE_SPREAD) ** 2
    log_hyperprior = -distances / 2 - np.log(spread)
    fits = []
    for slope in SLOPES:
        expected = mass @ probabilities(slope)[:, REACH:-REACH]
        centres = np.abs(expected - anchors[:, None]).argmin(axis=1)
        own = (residuals.kish_factor[..., None] * residuals.log_likelihood(slope, centres))[0]
        top = own.max(axis=1, keepdims=True)
        by_theme = np.log(np.exp(own - top) @ densities.T) + top
        joint = by_theme.sum(axis=0) + log_hyperprior
        evidence = np.logaddexp.reduce(joint) - (np.log(slope) / SLOPE_SPREAD) ** 2 / 2
        fits.append((evidence, slope, centres, by_theme, joint))
    _, slope, centres, by_theme, joint = max(fits, key=lambda fit: fit[0])
    priors = softmax(joint - by_theme, axis=1) @ densities
    return slope, centres, priors, float(softmax(joint) @ scales)


@cache
def _priors() -> tuple[Floats, Floats, Floats]:
    locations, scales = (own.ravel() for own in np.meshgrid(LOCATIONS, SCALES))
    return locations, scales, student(locations, scales)


@cache
def _log_probabilities(slope: float) -> Floats:
    """Return the logarithms of `probabilities`, and below them those of the complements."""
    logits = slope * LOGITS[:, None] + ALL_SHIFTS
    return log_expit(np.vstack([logits, -logits]))
