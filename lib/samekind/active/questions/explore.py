"""Explore: once all is one group, are any two texts of the same kind?

Groups that cut across the user's kinds get a yes by chance, and three can merge the last two.
Random pairs distinguish that from texts that are all alike, and reveal the user's criterion.
"""

from itertools import pairwise

import numpy as np

from samekind.active.answers import Pair
from samekind.active.fit import Fit

# Exploring ends after this many answers in all, or this many "given" pairs that all got a yes.
MAX_ANSWERS = 60
ENOUGH_YESES = 8


def propose(fit: Fit) -> Pair | None:
    state, answers = fit.state, fit.answers
    if state.prototypes.n_kinds > 1 or state.regrouped_at < 0 or len(answers) >= MAX_ANSWERS:
        return None
    signs = answers.signs[answers.of_kind("given")]
    if len(signs) >= ENOUGH_YESES and signs.min() >= 0:
        return None
    # Texts come in the order of their hashes, so these pairs are random.
    fresh = np.setdiff1d(np.arange(state.n_sample), np.r_[answers.ends.ravel(), state.pins.texts])
    pairs = (pair for pair in pairwise(fresh.tolist()) if not fit.asked(*pair))
    return next((Pair(*pair, "given") for pair in pairs), None)
