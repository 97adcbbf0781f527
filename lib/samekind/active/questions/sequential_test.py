"""The sequential test that decides a merge or a split, one pair of central texts at a time."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit

from samekind._util.arrays import Floats, Ints
from samekind.active.fit import MAX_STEP, Fit

MAX_PAIRS = 8
MAX_PAIRS_WHILE_AHEAD = 12
# Log-odds above which the change is made, and below which it is no longer asked about.
ACCEPT = 3.0
REJECT = -8.0
# Answers worth this much together carry a change, however unlikely the texts made it look.
OVERWHELMING = 6.0
# A test that is going well is finished before anything else is asked.
UNDER_WAY = 100


def step(fit: Fit) -> float:
    """Return the log-odds that one answer adds to a test or takes from it."""
    error_rate = fit.state.error_rate
    return min(float(np.log((1 - error_rate) / error_rate)), MAX_STEP)


@dataclass(frozen=True, eq=False)
class SequentialTest:
    """The state of the test of one proposed change, or elementwise of an array of them."""

    log_odds: Floats
    #: Answers for the change, less answers against it. Each counts by its weight.
    lead: Floats
    n_asked: Floats
    #: The sizes of the two sides.
    smaller: Ints
    larger: Ints
    #: What one answer is worth.
    step: float
    #: The lead among the user's own answers.
    manual_lead: Floats | float = 0.0

    def _spent(self, most: Ints | int = MAX_PAIRS) -> np.ndarray:
        return self.n_asked >= np.minimum(most, self.smaller * self.larger)

    def gain(self) -> Floats:
        """The chance of the change times the texts that it moves; 0 once it is turned down."""
        spent = self._spent(np.where(self.lead > 1, MAX_PAIRS_WHILE_AHEAD, MAX_PAIRS))
        is_open = ~spent & ((self.log_odds > REJECT) | (self.n_asked == 0))
        return is_open * expit(self.log_odds) * self.smaller * np.where(self.lead > 0, UNDER_WAY, 1)

    def won(self, margin: Floats | float = 0.0) -> np.ndarray:
        """Whether the odds are high enough, or every pair that could be asked agreed.

        No other author's answers carry a change that the user's are against.
        """
        unanimous = self._spent() & (self.lead == self.n_asked)
        sure = (self.log_odds > ACCEPT + margin) | (self.lead * self.step > OVERWHELMING)
        return (self.lead > 0) & (self.manual_lead >= 0) & (sure | unanimous)


def fresh_pair(fit: Fit, lefts: Ints, rights: Ints) -> tuple[int, int] | None:
    """Pair a central text of each side, preferring texts that no test of the two has used."""
    sides = (_unmoved_first(fit, lefts), _unmoved_first(fit, rights))
    asked = [pair for pair in product(lefts.tolist(), rights.tolist()) if fit.asked(*pair)]
    used = {text for pair in asked for text in pair}
    pairs = (pair for pair in product(*sides) if pair not in asked)
    return min(pairs, key=lambda pair: len(used.intersection(pair)), default=None)


def _unmoved_first(fit: Fit, texts: Ints) -> list[int]:
    """Put last the texts that answers have moved out of the group they would stand for."""
    moved = fit.beliefs.likeliest[texts] != fit.assignment.group_of[texts]
    return texts[np.argsort(moved, kind="stable")].tolist()
