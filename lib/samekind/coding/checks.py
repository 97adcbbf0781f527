"""How well a codebook is doing: the themes that it confuses, and whether to go on coding."""

from dataclasses import dataclass

import numpy as np

from samekind.coding.inputs import NO, YES
from samekind.coding.learner import Fit

FOLDS = 5
# Stopping is advised once the last WINDOW codes have changed less than LITTLE of the decisions.
WINDOW = 25
LITTLE = 0.03


@dataclass(frozen=True)
class Confusion:
    first: int
    second: int
    #: How many coded texts have one of the two and, without their own code, would get the other.
    n_texts: int


@dataclass(frozen=True)
class Progress:
    #: The share of (text, theme) mentions that the last WINDOW codes changed in uncoded texts.
    #: None before there are that many codes.
    changed: float | None
    stop: bool


def confusions(fit: Fit) -> list[Confusion]:
    """Return the pairs of themes that are taken for each other, most often first.

    Each fifth of the coded texts is predicted from the other four.
    """
    codes, learner = fit.codes, fit.learner.aside()
    guessed = np.zeros(codes.marks.shape, bool)
    for fold in range(min(FOLDS, len(codes))):
        held_out = np.arange(len(codes)) % FOLDS == fold
        guessed[held_out] = learner.fit(codes[~held_out]).guess(codes.texts[held_out]).decisions
    yes, no = codes.marks == YES, codes.marks == NO
    if not learner.several:
        no |= ~yes & yes.any(axis=1, keepdims=True)
    counts = (yes & ~guessed).T.astype(np.float32) @ (no & guessed)
    counts = np.triu(counts + counts.T)
    pairs = [Confusion(int(a), int(b), int(counts[a, b])) for a, b in np.argwhere(counts)]
    return sorted(pairs, key=lambda pair: -pair.n_texts)


def progress(fit: Fit) -> Progress:
    """Compare the decisions with those of WINDOW codes ago."""
    if len(fit.codes) < WINDOW or not fit.learner.themes:
        return Progress(None, False)
    uncoded = ~np.isin(fit.learner.views.pool, fit.codes.texts)
    then = fit.learner.aside().fit(fit.codes[:-WINDOW]).on_pool.decisions[uncoded]
    now = fit.on_pool.decisions[uncoded]
    changed = float((then != now).sum() / max(then.sum() + now.sum(), 1))
    return Progress(changed, changed < LITTLE)
