"""Widen: does this person want far fewer groups than the texts fall into by themselves?

Going from 150 groups to 10 merge by merge takes hundreds of answers. So the first questions are
about the boldest merges on the way to a much broader level. If those are right, so are the rest.
"""

from dataclasses import replace
from itertools import islice

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.answers import Pair
from samekind.active.fit import Fit, State
from samekind.active.prototypes import Assignment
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


def _is_open(fit: Fit) -> bool:
    state = fit.state
    return (
        state.widening is not None
        and state.max_groups is None
        and not state.pins.held
        and fit.assignment.n_groups >= MIN_GROUPS
    )


def _levels(assignment: Assignment) -> list[Ints]:
    """For each level down to the broader one, the group that each group has gone into."""
    means, sizes = assignment.weighted_means()
    n_merges = round((1 - KEPT) * assignment.n_groups)
    return [level.heads for level in islice(ward_levels(means, sizes), n_merges + 1)]


def propose(fit: Fit) -> Pair | None:
    if not _is_open(fit):
        return None
    assignment, levels = fit.assignment, _levels(fit.assignment)
    n_asked = len(fit.state.widening or ())
    before, after = levels[-2 - n_asked], levels[-1 - n_asked]
    moved = int(np.argmax(before != after))
    sides = (
        np.flatnonzero(before[assignment.group_of] == heads[moved]) for heads in (before, after)
    )
    pair = fresh_pair(fit, *map(assignment.central_among, sides))
    return pair and Pair(*pair, "widen")


def settle(fit: Fit) -> State:
    """Act on the last answer."""
    state, assignment = fit.state, fit.assignment
    if not _is_open(fit):
        return state
    signs = (*(state.widening or ()), int(fit.answers.signs[-1]))
    points = sum(POINTS[sign] for sign in signs)
    if points >= ENOUGH or (fit.answers.items[-1].decisive and points > 0):
        for group, head in enumerate(_levels(assignment)[-1]):
            if head != group:
                state = state.merged(*assignment.numbers[[head, group]].tolist())
        return replace(state, widening=())
    is_over = points <= HOPELESS or len(signs) >= MAX_PAIRS
    return replace(state, widening=None if is_over else signs)
