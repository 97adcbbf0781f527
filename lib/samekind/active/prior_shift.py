"""Estimate how fine the user's groups are from accepted and rejected merges and splits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

# The standard deviation of the shift before any proposal, in log-odds.
SPREAD = 2.0
# Discount of each proposal relative to the next, since the easy ones are asked first.
FADING = 0.9
MEMORY = 50
_SHIFTS = np.linspace(-4, 4, 81)


@dataclass(frozen=True)
class PriorShift:
    """Proposals of one kind: the log-odds that the graph gave each, and if it was accepted.

    One counts as turned down when its first answer goes against it, and as accepted only once it
    has won, so that no test's own answers raise its odds twice.
    """

    expected_shift: float = 0.0
    proposals: tuple[tuple[float, bool], ...] = ()
    error_rate: float = 0.0

    def plus(self, log_odds: float, accepted: bool, error_rate: float) -> "PriorShift":
        proposals = (*self.proposals, (float(log_odds), accepted))[-MEMORY:]
        return replace(self, proposals=proposals, error_rate=error_rate)

    @cached_property
    def shift(self) -> float:
        """The likeliest amount by which the graph's log-odds are too low for this answerer."""
        log_odds, accepted = np.array(self.proposals).reshape(-1, 2).T
        wanted = expit(log_odds + self.expected_shift + _SHIFTS[:, None])
        heard = wanted * (1 - self.error_rate) + (1 - wanted) * self.error_rate
        weights = FADING ** np.arange(len(log_odds))[::-1]
        fit = np.log(np.where(accepted, heard, 1 - heard)) @ weights
        return self.expected_shift + float(_SHIFTS[np.argmax(fit - (_SHIFTS / SPREAD) ** 2 / 2)])
