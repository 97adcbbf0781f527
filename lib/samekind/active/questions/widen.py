"""Widen: does the user want far fewer groups than the texts form by themselves?

Going from 150 groups to 10 merge by merge takes hundreds of answers. So the first questions are
about the boldest merges on the way to a much broader level. If those are right, so are the rest.
Groups that hold pins take no part.
"""

from dataclasses import replace
from itertools import islice

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.answers import Pair
from samekind.active.fit import Fit, State
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Assignment
from samekind.active.questions.merge import may_join
from samekind.active.questions.sequential_test import fresh_pair
from samekind.active.ward import ward_levels

# One step leaves this share of the groups. Fewer groups than this are merged one by one.
KEPT = 0.5
MIN_GROUPS = 24
# Someone with broad groups says yes to about two in three, and someone with fine ones seldom.
POINTS = {1: 2, 0: 0, -1: -1}
# The points that take a step, and those that end the search.
ENOUGH, HOPELESS = 4, -3
MAX_PAIRS = 8


def _free(assignment: Assignment) -> Ints:
    """Return the groups that may be merged without a question of their own."""
    return np.flatnonzero(~assignment.held & (assignment.numbers != ASIDE) & (assignment.sizes > 0))


def _is_open(fit: Fit) -> bool:
    state = fit.state
    is_sought = state.widening is not None and state.max_groups is None
    return is_sought and len(_free(fit.assignment)) >= MIN_GROUPS


def _levels(assignment: Assignment) -> list[Ints]:
    """Return, for each level down to the broader one, the group that each group has gone into."""
    (means, sizes), free = assignment.weighted_means(), _free(assignment)
    levels: list[Ints] = []
    for level in islice(ward_levels(means[free], sizes[free]), round((1 - KEPT) * len(free)) + 1):
        levels.append(np.arange(assignment.n_groups))
        levels[-1][free] = free[level.heads]
    return levels


def merges(fit: Fit) -> list[list[int]]:
    """Return the numbers of the groups that the next step would join, the surviving one first."""
    heads, numbers = _levels(fit.assignment)[-1], fit.assignment.numbers
    others = heads != np.arange(len(heads))
    return [
        numbers[[head, *np.flatnonzero(others & (heads == head))]].tolist()
        for head in np.unique(heads[others])
    ]


def propose(fit: Fit) -> Pair | None:
    if not _is_open(fit):
        return None
    assignment, levels = fit.assignment, _levels(fit.assignment)
    n_asked = len(fit.state.widening or ())
    before, after = levels[-2 - n_asked], levels[-1 - n_asked]
    moved = int(np.argmax(before != after))
    sides = (np.flatnonzero(before[assignment.group_of] == to[moved]) for to in (before, after))
    pair = fresh_pair(fit, *map(assignment.central_among, sides))
    return pair and Pair(*pair, "widen")


def settle(fit: Fit) -> State:
    """Act on the last answer."""
    state, answer = fit.state, fit.answers.items[-1]
    if not _is_open(fit):
        return state
    signs = (*(state.widening or ()), int(fit.answers.signs[-1]))
    weights = fit.weights[fit.answers.of_kind("widen")][-len(signs) :]
    # A yes from a less trusted author counts less. A no counts in full, since the step is bold.
    points = sum(min(POINTS[s], POINTS[s] * w) for s, w in zip(signs, weights, strict=True))
    if points >= ENOUGH or (answer.decisive and points > 0):
        for keep, *others in merges(fit):
            for drop in others:
                if may_join(state, keep, drop, answer):
                    state = state.merged(keep, drop, answer.absorbs or ())
        return replace(state, widening=())
    is_over = points <= HOPELESS or len(signs) >= MAX_PAIRS
    return replace(state, widening=None if is_over else signs)
