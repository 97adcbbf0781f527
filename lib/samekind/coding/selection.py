"""Choose the prior, the kernel and the noise that suit a codebook, by leave-one-out error."""

from dataclasses import dataclass

import numpy as np

from samekind._util.arrays import Flags, Floats
from samekind.coding.inputs import NO, UNSAID, YES, Codes, Marks
from samekind.coding.kernels import Mixture, Rows, kernels, mixed
from samekind.coding.priors import OneThemePrior, Prior
from samekind.coding.ridge import leave_one_out

# The choice is made again at these numbers of codes, from that many of the first. So it costs
# nothing after most codes, and is still a function of the codes alone.
CHECKPOINTS = (0, 3, 10, 20, 35, 50, 100, 150, 200, 300, 500, 1_000, 2_000, 5_000, 10_000)
# The choice uses at most this many codes.
MAX_CODES = 300
# The weights of the neighbourhood, the two encoders, the terms, the peaks and the cues.
# With one theme to a text: even; the neighbourhood; the second encoder, mostly and alone; words.
ONE_THEME = (
    (0.2, 0.3, 0.3, 0.2, 0, 0),
    (0.7, 0.1, 0.1, 0.1, 0, 0),
    (0.1, 0.1, 0.7, 0.1, 0, 0),
    (0.0, 0.0, 1.0, 0.0, 0, 0),
    (0.0, 0.3, 0.3, 0.4, 0, 0),
    (0.0, 0.1, 0.5, 0.4, 0, 0),
)
# With several: even; the neighbourhood; the second encoder; characters; peaks; cues.
SEVERAL_THEMES: tuple[Mixture, ...] = (
    (0.1, 0.1, 0.2, 0.35, 0.2, 0.05),
    (0.4, 0.05, 0.1, 0.3, 0.1, 0.05),
    (0.05, 0.05, 0.6, 0.2, 0.1, 0.0),
    (0.05, 0.05, 0.1, 0.6, 0.2, 0.0),
    (0.05, 0.1, 0.15, 0.3, 0.4, 0.0),
    (0.1, 0.1, 0.15, 0.3, 0.15, 0.2),
)
# With several open-ends, each mixture is tried with these contrasts between them.
CONTRASTS = (0.2, 0.05, 0.5)
# The variances of a code's noise that are tried, with one theme to a text and with several.
ONE_THEME_NOISES, SEVERAL_THEMES_NOISES = (0.08, 0.2, 0.5), (0.05, 0.12, 0.3)
# A candidate's weight falls by a factor of e for each such step up in its sum of squared errors.
TEMPERATURE = 2.0


@dataclass(frozen=True, eq=False)
class Choice:
    prior: Prior
    mixture: Mixture
    noise: float


def checkpoint(n_codes: int) -> int:
    return max(n for n in CHECKPOINTS if n <= n_codes)


def targets(marks: Marks, prior: Prior) -> tuple[Floats, Flags]:
    """Return what the model should give for these marks, and which of that is known.

    With one theme to a text, a yes is a no to all others, and there is a column for no theme.
    """
    if isinstance(prior, OneThemePrior):
        yes = (marks == YES).any(axis=1, keepdims=True)
        none = np.where((marks == NO).all(axis=1, keepdims=True), YES, UNSAID)
        marks = np.hstack([marks, none])
        marks = np.where(yes, marks == YES, marks)
    return (marks == YES).astype(np.float32), marks != UNSAID


def trust(codes: Codes) -> Floats:
    weights = np.ones(len(codes)) if codes.weights is None else codes.weights
    return np.clip(weights, 1e-3, 10).astype(np.float32)


def choose(prior: Prior, rows: Rows, codes: Codes) -> Choice:
    """Average the candidates, each weighted by how well it predicts every code from the others."""
    contrasts = CONTRASTS if rows.asked.shape[1] else (0.0,)
    listed, noises = SEVERAL_THEMES, SEVERAL_THEMES_NOISES
    if isinstance(prior, OneThemePrior):
        listed, noises = ONE_THEME, ONE_THEME_NOISES
    mixtures = np.array([(*mixture, own) for own in contrasts for mixture in listed])
    if not rows.second.shape[1]:  # the first encoder takes the second's part
        mixtures[:, 1] += mixtures[:, 2]
        mixtures[:, 2] = 0
    if not len(codes):
        return Choice(prior, tuple(mixtures[0].tolist()), noises[1])
    priors = prior.candidates(rows, codes.marks)
    wanted, known = targets(codes.marks, prior)
    residuals = np.hstack([(wanted - candidate(rows)) * known for candidate in priors])
    parts, weights = kernels(rows, rows), trust(codes)
    losses = np.empty((len(mixtures), len(noises), len(priors)))
    for i, mixture in enumerate(mixtures):
        kernel = mixed(parts, tuple(mixture.tolist()))
        for j, noise in enumerate(noises):
            errors = leave_one_out(kernel, noise / weights, residuals)
            errors = errors.reshape(len(codes), len(priors), -1) * known[:, None]
            losses[i, j] = weights @ (errors**2).sum(axis=2)
    belief = np.exp((losses.min() - losses) / TEMPERATURE)
    belief /= belief.sum()
    return Choice(
        priors[0].averaged(belief.sum(axis=(0, 1))),
        tuple((belief.sum(axis=(1, 2)) @ mixtures).tolist()),
        float(np.exp(belief.sum(axis=(0, 2)) @ np.log(noises))),
    )
