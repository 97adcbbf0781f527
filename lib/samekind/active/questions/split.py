"""Split: are the two halves of this group of different kinds?"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from samekind._util.arrays import Floats, Ints
from samekind.active.answers import Pair
from samekind.active.fit import Fit, Proposal, State
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Halves
from samekind.active.questions import merge
from samekind.active.questions.sequential_test import SequentialTest, fresh_pair, step

# The prior chance that the halves belong together is this times the root of the flow, in bounds.
FLOW_TO_CHANCE = 2.0
CHANCES = (0.3, 0.98)
# Log-odds lost for each earlier yes within one half, which says that the group is coarse.
EARLIER_YES = 1.0
# In a mixed group any two texts differ, however it is cut. So a split takes this much more odds.
MARGIN = 2.0


def _prior(halves: Halves) -> float:
    return -logit(np.clip(FLOW_TO_CHANCE * np.sqrt(halves.flow), *CHANCES))


def _test(fit: Fit, halves: Halves) -> SequentialTest:
    answers = fit.answers
    side = np.zeros(len(fit.assignment.group_of), dtype=np.int8)
    side[halves.larger], side[halves.smaller] = 1, 2
    left, right = side[answers.ends[~answers.placing]].T
    signs, weights, hers = (
        column[~answers.placing] for column in (answers.signs, fit.weights, answers.hers)
    )
    across = left * right == 2
    lead, her_lead = -(signs * weights)[across].sum(), -signs[across & hers].sum()
    n_earlier_yeses = weights[(left > 0) & (left == right) & (signs > 0)].sum()
    log_odds = _prior(halves) + fit.state.splits.shift - EARLIER_YES * n_earlier_yeses
    log_odds += step(fit) * lead
    counts = (lead, weights[across].sum(), len(halves.smaller), len(halves.larger))
    lead, n_asked, smaller, larger = map(np.asarray, counts)
    return SequentialTest(np.asarray(log_odds), lead, n_asked, smaller, larger, step(fit), her_lead)


class _Cut(NamedTuple):
    halves: Halves
    #: Where there is no room for another group, two that give up a place, and the texts it costs.
    merging: tuple[int, ...] = ()
    loss: float = 0.0


def _losses(fit: Fit) -> Floats | None:
    """Return what each merge would cost; None while there is room for another group."""
    most = fit.state.max_groups
    return None if most is None or fit.state.prototypes.n_kinds < most else merge.losses(fit)


def _cut(fit: Fit, group: int, losses: Floats | None) -> _Cut | None:
    """Return how a group would be split, if it may be and that is worth the room."""
    number = fit.assignment.numbers[group]
    if number == ASIDE or number in fit.state.pins.whole:
        return None
    if losses is None:
        return _Cut(halves) if (halves := fit.assignment.halves(group)) else None
    pair = np.unravel_index(losses.argmin(), losses.shape)
    if group in pair:
        losses = losses.copy()
        losses[group], losses[:, group] = np.inf, np.inf
        pair = np.unravel_index(losses.argmin(), losses.shape)
    if (loss := max(float(losses[pair]), 0)) >= fit.assignment.sizes[group] / 2:
        return None
    halves = fit.assignment.halves(group)
    if halves is None or len(halves.smaller) <= loss:
        return None
    return _Cut(halves, tuple(sorted(map(int, pair), key=lambda g: -fit.assignment.sizes[g])), loss)


def _gain(fit: Fit, cut: _Cut, copies: Ints) -> float:
    smaller = cut.halves.smaller
    net = 1 - cut.loss / len(smaller)
    return float(_test(fit, cut.halves).gain() * net * copies[smaller].mean())


def propose(fit: Fit, copies: Ints) -> Proposal | None:
    assignment, losses = fit.assignment, _losses(fit)
    cuts = [cut for group in range(assignment.n_groups) if (cut := _cut(fit, group, losses))]
    gains = np.array([_gain(fit, cut, copies) for cut in cuts])
    for i in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]:
        halves = cuts[i].halves
        sides = (assignment.central_among(halves.smaller), assignment.central_among(halves.larger))
        if pair := fresh_pair(fit, *sides):
            return Proposal(float(gains[i]), Pair(*pair, "split"))
    return None


def settle(fit: Fit) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the test goes on."""
    state, assignment, answer = fit.state, fit.assignment, fit.answers.items[-1]
    group = assignment.group_of[answer.left]
    if (cut := _cut(fit, group, _losses(fit))) is None:
        return state, False
    halves, test = cut.halves, _test(fit, cut.halves)
    won = bool(test.won(MARGIN) or (answer.decisive and test.lead > 0))
    if won or (test.n_asked == 1 and answer.same):
        state = replace(state, splits=state.splits.plus(_prior(halves), won, state.error_rate))
    if not won:
        return state, bool(test.lead > 0 and test.gain() > 0)
    if cut.merging:
        state = state.merged(*assignment.numbers[list(cut.merging)].tolist())
    prototypes = state.prototypes.split(assignment.numbers[group], halves.centres)
    return replace(state, prototypes=prototypes), False
