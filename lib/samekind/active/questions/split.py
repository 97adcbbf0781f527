"""Split: are the two halves of this group of different kinds?"""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from samekind._util.arrays import Ints
from samekind.active.answers import Pair
from samekind.active.fit import Fit, Proposal, State
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Halves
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


def _halves(fit: Fit, group: int) -> Halves | None:
    """Return a group's halves, if there is room for another group and this one may be split."""
    state, number = fit.state, fit.assignment.numbers[group]
    full = state.max_groups is not None and state.prototypes.n_kinds >= state.max_groups
    if full or number == ASIDE or number in state.pins.whole:
        return None
    return fit.assignment.halves(group)


def propose(fit: Fit, copies: Ints) -> Proposal | None:
    assignment = fit.assignment
    cuts = [halves for group in range(assignment.n_groups) if (halves := _halves(fit, group))]
    gains = np.array([_test(fit, halves).gain() * copies[halves.smaller].mean() for halves in cuts])
    for i in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]:
        sides = (
            assignment.central_among(cuts[i].smaller),
            assignment.central_among(cuts[i].larger),
        )
        if pair := fresh_pair(fit, *sides):
            return Proposal(float(gains[i]), Pair(*pair, "split"))
    return None


def settle(fit: Fit) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the test goes on."""
    state, assignment, answer = fit.state, fit.assignment, fit.answers.items[-1]
    group = assignment.group_of[answer.left]
    if (halves := _halves(fit, group)) is None:
        return state, False
    test = _test(fit, halves)
    won = bool(test.won(MARGIN) or (answer.decisive and test.lead > 0))
    if won or (test.n_asked == 1 and answer.same):
        state = replace(state, splits=state.splits.plus(_prior(halves), won, state.error_rate))
    if won:
        prototypes = state.prototypes.split(assignment.numbers[group], halves.centres)
        return replace(state, prototypes=prototypes), False
    return state, bool(test.lead > 0 and test.gain() > 0)
