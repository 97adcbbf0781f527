"""The regression from texts to themes: a prior, corrected by the codes."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg
from scipy.special import expit, logit, softmax

from samekind._util.arrays import Flags, Floats
from samekind.coding.inputs import UNSAID, YES, Codes, Marks, Prediction
from samekind.coding.kernels import CONSTANT, OPEN_END_LEVEL, Rows, nearness, products
from samekind.coding.priors import SILENT, Centres, OneThemePrior
from samekind.coding.ridge import Ridge
from samekind.coding.selection import Choice, targets, trust

# With several themes, each may stretch its own prior. This is the variance of that factor.
STRETCH = 1.0
# With several themes, this score is an even chance.
THRESHOLD = 0.4
# Scores become chances by this power with one theme to a text, and by this factor on their
# log-odds with several. Both were set by the log loss on uncoded texts.
POWER = 2.0
SHARPENING = 1.6
FLOOR = 0.015
# With one theme to a text, the pool's chances define a centre for each theme, in which a coded
# text counts this many times. Those Gaussians are the prior of a second regression.
CODED_WEIGHT = 5.0
SECOND_VARIANCE = 0.07
SECOND_SHARE = 0.6
# The prior rate of slips (wrong codes), and the number of codes that this prior is worth.
SLIP_RATE, SLIP_CODES = 0.03, 20
MAX_SLIP_RATE = 0.25
# A theme that the other codes have not met is no slip if its cues fit, so they have this share.
CUE_SHARE = 0.25
# The penalty of the linear regression on codes that are too many for the kernel.
BULK_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Baseline:
    """The prior, and a linear correction from the codes that the kernel has no room for."""

    choice: Choice
    linear: Floats | None = None

    @classmethod
    def of(cls, choice: Choice, rows: Rows, codes: Codes) -> "Baseline":
        wanted, known = targets(codes.marks, choice.prior)
        design = _design(rows)
        weighted = design.T * trust(codes)
        gram = weighted @ design + BULK_PENALTY * np.eye(design.shape[1])
        residuals = (wanted - choice.prior(rows)) * known
        return cls(choice, linalg.solve(gram, weighted @ residuals).astype(np.float32))

    def __call__(self, rows: Rows) -> Floats:
        chances = self.choice.prior(rows)
        return chances if self.linear is None else chances + _design(rows) @ self.linear


def _design(rows: Rows) -> Floats:
    return np.hstack([rows.first, rows.second, rows.asked, np.ones((len(rows), 1), np.float32)])


@dataclass(frozen=True, eq=False)
class Model:
    """Gives any text a score for each theme, which is near 1 where it holds and near 0 if not."""

    baseline: Baseline
    coded: Rows
    ridge: Ridge
    #: The dual weights, coded texts by columns.
    weights: Floats
    #: Mask of the themes that have cues or a yes. No text gets any other theme.
    alive: Flags
    stretch: Floats | float = 0.0
    centres: Centres | None = None

    @property
    def one_theme(self) -> bool:
        return isinstance(self.baseline.choice.prior, OneThemePrior)

    def scores(self, rows: Rows) -> Floats:
        contrast = self.baseline.choice.mixture[-1]
        if not contrast:
            return self.finished(rows, self.baseline(rows), self._correction(rows, self.weights))
        correction = np.empty((len(rows), self.weights.shape[1]), np.float32)
        open_ends, which = np.unique(rows.asked, axis=0, return_inverse=True)
        for n, likeness in enumerate(open_ends @ self.coded.asked.T):
            own, weights = np.flatnonzero(which == n), self.weights
            level = contrast * OPEN_END_LEVEL * (likeness @ weights)
            weights = weights * (1 - contrast + contrast * likeness[:, None])
            correction[own] = self._correction(rows[own], weights) + level
        return self.finished(rows, self.baseline(rows), correction)

    def _correction(self, rows: Rows, weights: Floats) -> Floats:
        """Return the kernel's term of the scores. A linear kernel needs one vector per theme."""
        near, *shares, _ = self.baseline.choice.mixture
        total = near * (nearness(rows, self.coded) @ weights) + CONSTANT * weights.sum(axis=0)
        for share, own, coded in zip(shares, rows.linear, self.coded.linear, strict=True):
            if share:
                # For a few texts the other order of the products is faster.
                few = len(rows) < weights.shape[1]
                total += share * (
                    products(own, coded) @ weights if few else own @ (coded.T @ weights)
                )
        return total

    def finished(self, rows: Rows, baseline: Floats, correction: Floats) -> Floats:
        scores = (1 + self.stretch) * baseline + correction
        if self.centres is not None:
            scores += SECOND_SHARE * (_second_prior(self.centres, rows, baseline) - baseline)
        scores[:, : len(self.alive)] *= self.alive
        return scores

    def chances(self, scores: Floats) -> Floats:
        """Turn scores into probabilities. Scores are underconfident, and not bounded by 0 and 1."""
        if self.one_theme:
            powers = np.clip(scores, FLOOR, None) ** POWER
            return powers / powers.sum(axis=1, keepdims=True)
        clipped = np.clip(scores, FLOOR, 1 - FLOOR)
        odds_against = (1 / clipped - 1) * (THRESHOLD / (1 - THRESHOLD))
        return 1 / (1 + odds_against**SHARPENING)

    def decide(self, scores: Floats, marks: Marks) -> Prediction:
        """Turn scores into probabilities and decisions. `marks` override the scores.

        With several themes these are rough, and a `Refiner` gives better ones.
        """
        yes, is_open = marks == YES, (marks == UNSAID) & self.alive
        chances = self.chances(scores)
        if self.one_theme:
            is_open &= ~yes.any(axis=1, keepdims=True)
            chances[:, :-1] *= is_open
            # A theme that ties with none, as where nothing speaks for any, is not forced.
            chances[:, -1] *= 1.001
            holds = chances.argmax(axis=1)[:, None] == np.arange(len(self.alive))
            chances = (chances / chances.sum(axis=1, keepdims=True))[:, :-1]
        else:
            chances *= is_open
            holds = chances > 0.5
        return Prediction(np.where(yes, np.float32(1), chances), holds | yes)


@dataclass(frozen=True, eq=False)
class Pool:
    """The part of the sample that is used for unsupervised steps and to choose the next text."""

    rows: Rows
    baseline: Floats
    #: Coded texts by those of the pool.
    kernel: Floats


def fitted(
    baseline: Baseline, rows: Rows, codes: Codes, kernel: Floats, pool: Pool, alive: Flags
) -> tuple[Model, Floats]:
    """Return the model, and its scores on the pool."""
    wanted, known = targets(codes.marks, baseline.choice.prior)
    ridge = Ridge(kernel, baseline.choice.noise / trust(codes), known)
    expected = baseline(rows)
    model = Model(baseline, rows, ridge, np.zeros_like(wanted), alive)
    if len(codes):
        errors = ridge.errors(ridge.solve(wanted - expected, known))
        # A text whose target is what the others predict for it teaches nothing.
        wanted -= _slips(model, wanted, known, wanted - errors)[:, None] * errors
    if not model.one_theme:
        both = ridge.solve(np.hstack([wanted - expected, expected]), np.hstack([known, known]))
        weights, along = np.hsplit(both, 2)
        # Sherman and Morrison's formula, for the kernel plus STRETCH x prior x prior.
        stretch = (expected * weights).sum(axis=0) / (1 / STRETCH + (expected * along).sum(axis=0))
        model = replace(model, weights=weights - stretch * along, stretch=stretch)
    elif len(codes):
        weights = ridge.solve(wanted - expected, known)
        if not known.all():
            # A no to some themes leaves the text to the others, in the shares that they have.
            left = np.clip(expected + kernel @ weights, 1e-3, None) * ~known
            wanted += left / np.maximum(left.sum(axis=1, keepdims=True), 1e-9)
            weights = ridge.solve(wanted - expected)
        model = replace(model, weights=weights)
    # Centres know nothing of the question, on which the sentiment of "Everything." depends.
    if len(codes) and isinstance(prior := baseline.choice.prior, OneThemePrior) and not prior.tones:
        shares = model.chances(pool.baseline + pool.kernel.T @ weights)
        centres = Centres.of(
            np.vstack([pool.rows.compact, rows.compact]),
            np.vstack([shares, CODED_WEIGHT * trust(codes)[:, None] * wanted])[:, :-1],
            SECOND_VARIANCE,
            np.where(alive, 0, SILENT).astype(np.float32),
        )
        again = ridge.solve(wanted - _second_prior(centres, rows, expected))
        model = replace(model, weights=weights + SECOND_SHARE * (again - weights), centres=centres)
    return model, model.finished(pool.rows, pool.baseline, pool.kernel.T @ model.weights)


def _slips(model: Model, wanted: Floats, known: Flags, others_say: Floats) -> Floats:
    """Return the chance that each code is a slip, with the rate of slips found along the way.

    A slip is a code that has nothing to do with its text.
    """
    chances = model.chances(others_say)
    if model.one_theme:
        usual = (wanted.sum(axis=0) + 1) / (wanted.sum() + wanted.shape[1])
        chances[:, :-1] += CUE_SHARE * (softmax(model.coded.cues, axis=1) - chances[:, :-1])
        odds = (wanted * np.log(usual / chances)).sum(axis=1)
    else:
        usual = (wanted.sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
        ratios = np.where(wanted > 0, usual / chances, (1 - usual) / (1 - chances))
        odds = (np.log(ratios) * known).sum(axis=1)
    rate = SLIP_RATE
    for _ in range(10):
        slips = expit(odds + logit(rate))
        rate = min(
            (slips.sum() + SLIP_RATE * SLIP_CODES) / (len(slips) + SLIP_CODES), MAX_SLIP_RATE
        )
    return slips.astype(np.float32)


def _second_prior(centres: Centres, rows: Rows, baseline: Floats) -> Floats:
    """Return probabilities from the centres. That of no theme stays as in the baseline."""
    none = baseline[:, -1:]
    return np.hstack([(1 - none) * softmax(centres.logits(rows.compact), axis=1), none])
