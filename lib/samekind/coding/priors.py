"""Each theme's prior probability, from its cues. The regression on the codes corrects it."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.special import expit, softmax

from samekind._util.arrays import Flags, Floats
from samekind.coding.inputs import NO, YES, Marks
from samekind.coding.kernels import Rows

# The rounds of expectation-maximisation, and the number of texts that they use.
SETTLING_ROUNDS = 6
SETTLING_SAMPLE = 6_000
# The variance of texts round a theme's centre, in each direction of the compact view.
# Sentiments would drift to subjects, so their centres count for less.
SETTLING_VARIANCE = 0.02
TONE_VARIANCE = 0.15
# A large theme draws texts in proportion to its size to this power.
SIZE_POWER = 0.8
# A centre is shrunk toward the overall mean by this many texts, which steadies a small theme.
SHRINKAGE = 2.0
# The log-odds of a theme that has no cues and no yes.
SILENT = -20.0
# The weights of the settled log-odds and of the plain cues that are tried. The first is for a
# codebook without codes, and the last is no prior at all.
TRUSTS = ((0.5, 0.0), (1.0, 0.0), (0.25, 0.0), (0.0, 1.5), (0.0, 0.5), (0.0, 0.0))
# The log-odds of fitting no theme that are tried, and their slopes on how well the best cue fits.
NONE_LEVELS = (-12.0, -5.0, -4.0, -3.0, -2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0)
NONE_SLOPES = (-1.0, -2.0, 0.0)
# With several themes: the slope of the log-odds on the cues, and the number of themes that a text
# is expected to have, before any code. The codes move both, against a Gaussian prior.
SLOPE = 2.0
THEMES_PER_TEXT = 2.0
MAX_SHARE = 0.25
PRIOR_PRECISION = 4.0
# The variance of a theme's own level round the common one.
LEVEL_VARIANCE = 1.0
# Where cues are words alone, a text with none of a theme's words has at most these log-odds.
WORDLESS_LEVEL = -2.2


@dataclass(frozen=True, eq=False)
class Centres:
    """A round Gaussian for each theme, in the compact view."""

    means: Floats
    variance: float
    bias: Floats

    @classmethod
    def of(cls, compact: Floats, shares: Floats, variance: float, bias: Floats) -> "Centres":
        means = shares.T @ compact / (shares.sum(axis=0)[:, None] + SHRINKAGE)
        return cls(means, variance, bias)

    def logits(self, compact: Floats) -> Floats:
        closeness = compact @ self.means.T - (self.means**2).sum(axis=1) / 2
        return closeness / self.variance + self.bias


def settled(rows: Rows, has_cues: Flags, variance: float) -> Centres:
    """Fit a Gaussian to each theme by expectation-maximisation, with the cues as a prior."""
    rows = rows[:SETTLING_SAMPLE]
    silent = np.where(has_cues | ~has_cues.any(), 0, SILENT).astype(np.float32)
    logits = 1.5 * rows.cues + silent
    for _ in range(SETTLING_ROUNDS):
        chances = softmax(logits, axis=1)
        sizes = SIZE_POWER * np.log(chances.mean(axis=0) + 0.1 / len(has_cues))
        centres = Centres.of(rows.compact, chances**2, variance, silent + sizes)
        logits = centres.logits(rows.compact) + rows.cues
    return centres


@dataclass(frozen=True, eq=False)
class OneThemePrior:
    """Chances that sum to 1 over the themes and a last column, for no theme."""

    centres: Centres
    #: The mean and the spread of a text's best cue.
    best: tuple[float, float]
    #: The weight of each of TRUSTS.
    trust: tuple[float, ...] = (1.0,)
    none: tuple[float, float] = (NONE_LEVELS[0], 0.0)
    #: If True, the themes are sentiments, whose texts do not cluster.
    tones: bool = False

    @classmethod
    def of(cls, sample: Rows, has_cues: Flags, tones: bool) -> "OneThemePrior":
        best = sample.cues.max(axis=1)
        centres = settled(sample, has_cues, TONE_VARIANCE if tones else SETTLING_VARIANCE)
        return cls(centres, (float(best.mean()), float(best.std()) + 1e-6), tones=tones)

    def __call__(self, rows: Rows) -> Floats:
        none = self._none(rows, *self.none)[:, None]
        return np.hstack([(1 - none) * self._themes(rows), none])

    def candidates(self, rows: Rows, marks: Marks) -> list["OneThemePrior"]:
        """Return a prior for each of TRUSTS, with the likeliest chance of fitting no theme."""
        yes = (marks == YES).any(axis=1)
        still_open = (self._themes(rows) * (marks != NO)).sum(axis=1)

        def likelihood(none: tuple[float, float]) -> float:
            chance = self._none(rows, *none)
            each = np.where(yes, 1 - chance, chance + (1 - chance) * still_open)
            return float(np.log(each + 1e-6).sum()) - abs(none[1] + 1)

        none = max(product(NONE_LEVELS, NONE_SLOPES), key=likelihood)
        return [replace(self, trust=tuple(one), none=none) for one in np.eye(len(TRUSTS))]

    def averaged(self, weights: Floats) -> "OneThemePrior":
        """Return the weighted mean of the candidates, without those of negligible weight."""
        weights = weights * (weights > 0.02)
        return replace(self, trust=tuple(weights / weights.sum()))

    def _themes(self, rows: Rows) -> Floats:
        logits = self.centres.logits(rows.compact) + rows.cues
        chances = np.zeros_like(logits)
        for weight, (settled, plain) in zip(self.trust, TRUSTS, strict=False):
            if weight:
                chances += float(weight) * softmax(settled * logits + plain * rows.cues, axis=1)
        return chances

    def _none(self, rows: Rows, level: float, slope: float) -> Floats:
        return expit(level + slope * (rows.cues.max(axis=1) - self.best[0]) / self.best[1])


@dataclass(frozen=True, eq=False)
class SeveralThemesPrior:
    """A logistic curve on the cues, with one slope, and a level for each theme."""

    slope: float
    level: Floats | float

    @classmethod
    def of(cls, sample: Rows, wordless: float | None) -> "SeveralThemesPrior":
        cues = sample.cues[:SETTLING_SAMPLE]
        share = min(THEMES_PER_TEXT / cues.shape[1], MAX_SHARE if wordless is None else 1)
        levels = np.linspace(-8, 0 if wordless is None else WORDLESS_LEVEL - SLOPE * wordless, 33)
        counts, edges = np.histogram(cues, 200)
        shares = expit(SLOPE * (edges[1:] + edges[:-1]) / 2 + levels[:, None]) @ counts / cues.size
        return cls(SLOPE, float(np.interp(share, shares, levels)))

    def __call__(self, rows: Rows) -> Floats:
        return expit(self.slope * rows.cues + self.level)

    def candidates(self, rows: Rows, marks: Marks) -> list["SeveralThemesPrior"]:
        """Return the one prior that fits the marks best: the common curve, then each level."""
        known = marks >= NO
        design, targets = np.column_stack([rows.cues[known], np.ones(known.sum())]), marks[known]
        start = np.array([self.slope, self.level])
        weights = start.copy()
        for _ in range(20):
            chances = expit(design @ weights)
            gradient = design.T @ (targets - chances) - PRIOR_PRECISION * (weights - start)
            curvature = design.T * (chances * (1 - chances)) @ design + PRIOR_PRECISION * np.eye(2)
            weights += np.clip(np.linalg.solve(curvature, gradient), -0.4, 0.4)
        common = SeveralThemesPrior(max(float(weights[0]), 0.0), float(weights[1]))
        shifts = np.zeros(marks.shape[1], np.float32)
        for _ in range(8):
            chances = replace(common, level=common.level + shifts)(rows) * known
            gradient = ((marks == YES) - chances).sum(axis=0) - shifts / LEVEL_VARIANCE
            curvature = (chances * (1 - chances)).sum(axis=0) + 1 / LEVEL_VARIANCE
            shifts += np.clip(gradient / curvature, -1, 1)
        return [replace(common, level=common.level + shifts)]

    def averaged(self, weights: Floats) -> "SeveralThemesPrior":
        return self


Prior = OneThemePrior | SeveralThemesPrior
