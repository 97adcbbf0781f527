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
from samekind.active.questions import merge, widen
from samekind.active.questions.sequential_test import SequentialTest, fresh_pair, step

# The prior chance that the halves belong together is this times the root of the flow, in bounds.
FLOW_TO_CHANCE = 2.0
CHANCES = (0.3, 0.98)
# Log-odds lost for each earlier yes within one half, which says that the group is coarse.
EARLIER_YES = 1.0
# In a mixed group any two texts differ, however it is cut. So a split takes this much more odds.
MARGIN = 2.0
# Where many groups are split so much more easily than the graph suggests (log-odds), they may be
# mere mixtures. Each half must then first show that it is of one kind itself.
TOO_EASY = 1.0
# A half under this share of the mean group is a splinter, and is worth this much of its size.
SPLINTER, SPLINTER_WORTH = 0.4, 0.05


def _prior(halves: Halves) -> float:
    return -logit(np.clip(FLOW_TO_CHANCE * np.sqrt(halves.flow), *CHANCES))


def _test(fit: Fit, halves: Halves) -> SequentialTest:
    answers = fit.answers
    side = np.zeros(len(fit.assignment.group_of), dtype=np.int8)
    side[halves.larger], side[halves.smaller] = 1, 2
    left, right = side[answers.ends[~answers.placing]].T
    signs, weights, manual = (
        column[~answers.placing] for column in (answers.signs, fit.weights, answers.manual)
    )
    across = left * right == 2
    lead, manual_lead = -(signs * weights)[across].sum(), -signs[across & manual].sum()
    n_earlier_yeses = weights[(left > 0) & (left == right) & (signs > 0)].sum()
    log_odds = _prior(halves) + fit.state.splits.shift - EARLIER_YES * n_earlier_yeses
    log_odds += step(fit) * lead
    counts = (lead, weights[across].sum(), len(halves.smaller), len(halves.larger))
    lead, n_asked, smaller, larger = map(np.asarray, counts)
    return SequentialTest(
        np.asarray(log_odds), lead, n_asked, smaller, larger, step(fit), manual_lead
    )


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
    if (loss := float(losses[pair])) >= fit.assignment.sizes[group] / 2:
        return None
    halves = fit.assignment.halves(group)
    if halves is None or len(halves.smaller) <= loss:
        return None
    return _Cut(halves, tuple(sorted(map(int, pair), key=lambda g: -fit.assignment.sizes[g])), loss)


def _lead_within(fit: Fit, half: Ints) -> float | None:
    """Return the yeses minus the noes within this half; None if no such pair was asked."""
    answers = fit.answers
    within = np.isin(answers.ends, half).all(axis=1) & answers.of_kind("split")
    return float((answers.signs * fit.weights)[within].sum()) if within.any() else None


def _is_mixture(fit: Fit, half: Ints) -> bool:
    return _is_suspect(fit) and (_lead_within(fit, half) or 0) < 0


def _is_suspect(fit: Fit) -> bool:
    state = fit.state
    are_many = state.prototypes.n_kinds >= widen.MIN_GROUPS
    return state.is_getting_finer and are_many and state.splits.shift > TOO_EASY


def _sides(fit: Fit, halves: Halves) -> tuple[Ints, Ints]:
    """Return the texts to pair: those of a half that is still to be checked, or else of both."""
    central = fit.assignment.central_among
    half = halves.larger if _is_mixture(fit, halves.smaller) else halves.smaller
    if _is_suspect(fit) and len(half) > 1 and _lead_within(fit, half) is None:
        first, second = np.array_split(central(half), 2)
        return first, second
    return central(halves.smaller), central(halves.larger)


def _gain(fit: Fit, cut: _Cut, copies: Ints) -> float:
    smaller = cut.halves.smaller
    if _is_mixture(fit, smaller) and _lead_within(fit, cut.halves.larger) is not None:
        return 0.0
    net = 1 - cut.loss / len(smaller)
    if fit.state.is_getting_finer:
        # Each split that wins makes the next likelier. Unchecked, that cuts mixed groups into
        # splinters without end, and no text is ever placed.
        share = len(smaller) / fit.assignment.sizes.mean()
        net *= min(1, share) * (SPLINTER_WORTH if share < SPLINTER else 1)
    return float(_test(fit, cut.halves).gain() * net * copies[smaller].mean())


def propose(fit: Fit, copies: Ints) -> Proposal | None:
    assignment, losses = fit.assignment, _losses(fit)
    cuts = [cut for group in range(assignment.n_groups) if (cut := _cut(fit, group, losses))]
    gains = np.array([_gain(fit, cut, copies) for cut in cuts])
    for i in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]:
        if pair := fresh_pair(fit, *_sides(fit, cuts[i].halves)):
            return Proposal(float(gains[i]), Pair(*pair, "split"))
    return None


def settle(fit: Fit) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the test goes on."""
    state, assignment, answer = fit.state, fit.assignment, fit.answers.items[-1]
    group = assignment.group_of[answer.left]
    if (cut := _cut(fit, group, _losses(fit))) is None:
        return state, False
    halves, test = cut.halves, _test(fit, cut.halves)
    if (answer.left in halves.smaller) == (answer.right in halves.smaller) and _is_suspect(fit):
        if _is_mixture(fit, halves.smaller) and _is_mixture(fit, halves.larger):
            return _dissolved(fit, group), False
        return state, True
    won = bool(test.won(MARGIN) or (answer.decisive and test.lead > 0))
    if won or (test.n_asked == 1 and answer.same):
        state = replace(state, splits=state.splits.plus(_prior(halves), won, state.error_rate))
    if not won:
        return state, bool(test.lead > 0 and test.gain() > 0)
    if cut.merging:
        state = state.merged(*assignment.numbers[list(cut.merging)].tolist())
    prototypes = state.prototypes.split(assignment.numbers[group], halves.centres)
    return replace(state, prototypes=prototypes), False


def _dissolved(fit: Fit, group: int) -> State:
    """Reassign a group's texts to the nearest other groups, unless the user has edited it."""
    state, number = fit.state, fit.assignment.numbers[group]
    if fit.assignment.held[group] or number in state.identities.numbers.values():
        return state
    return replace(state, prototypes=state.prototypes.only(state.prototypes.owners != number))
