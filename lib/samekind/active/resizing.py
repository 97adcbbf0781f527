"""Change the number of groups at the person's word, with no trial."""

from dataclasses import replace

import numpy as np

from samekind import tasks
from samekind.active.fit import Fit, State
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Assignment, Halves

# Halving every group is slow, so each time this share of them is cut.
CUT_SHARE = 0.2


def with_room(state: State) -> State:
    """Raise a given number of groups to take in one that was made by hand."""
    if state.max_groups is None:
        return state
    return replace(state, max_groups=max(state.max_groups, state.prototypes.n_kinds))


def cut(fit: Fit, number: int) -> State:
    """Cut a group in two. Its pinned texts go with their half, and both are held."""
    state, assignment = fit.state, fit.assignment
    halves = assignment.halves(assignment.column_of(number))
    if halves is None or number == ASIDE:
        return state
    pins, new = state.pins, state.prototypes.free_number()
    pins = pins.plus(assignment.central_among(halves.larger)[:1], number)
    leaving = np.intersect1d(pins.texts, halves.smaller)
    pins = pins.plus(np.union1d(leaving, assignment.central_among(halves.smaller)[:1]), new)
    return replace(state, prototypes=state.prototypes.split(number, halves.centres), pins=pins)


def resized(fit: Fit, n_groups: int | None) -> State:
    """Merge or split by Ward's rule until there are so many groups, and hold them all."""
    freed = replace(fit.state, max_groups=n_groups, pins=fit.state.pins.without_props())
    if n_groups is None:
        return freed
    now = fit.at(freed)
    now = now.refitted() if _has_empty_group(now) else now
    n_before = now.state.prototypes.n_kinds
    for _ in tasks.each(range(n_before - n_groups), "Merging groups"):
        now = now.at(now.state.merged(*_closest(now.assignment)))
    while (n_missing := n_groups - now.assignment.prototypes.n_kinds) > 0:
        tasks.announce("Splitting groups")
        prototypes, at_once = now.state.prototypes, max(1, int(CUT_SHARE * now.assignment.n_groups))
        if not (cuts := _loosest_first(now.assignment)[: min(n_missing, at_once)]):
            break
        for number, halves in cuts:
            prototypes = prototypes.split(number, halves.centres)
        now = now.at(replace(now.state, prototypes=prototypes))
    pins = now.state.pins
    for group, number in enumerate(now.assignment.numbers.tolist()):
        if number not in pins.groups:
            prop = now.assignment.central(group)[:1]
            pins = replace(pins.plus(prop, number), props=np.r_[pins.props, prop])
    now = now.at(replace(now.state, pins=pins))
    return now.state if n_before >= n_groups else now.refitted().state


def _has_empty_group(fit: Fit) -> bool:
    return len(np.unique(fit.beliefs.likeliest)) < fit.assignment.n_groups


def _closest(assignment: Assignment) -> tuple[int, int]:
    """Return the group to keep and the one to drop. Two named groups are the last to go."""
    means, sizes = assignment.weighted_means()
    squares = (means**2).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    named = np.isin(assignment.numbers, list(assignment.pins.names))
    costs += 4 * len(assignment.group_of) * np.outer(named, named)
    aside = assignment.numbers == ASIDE
    costs[np.eye(len(costs), dtype=bool) | aside | aside[:, None]] = np.inf
    pair = divmod(int(costs.argmin()), len(costs))
    keep, drop = assignment.numbers[sorted(pair, key=lambda g: (~named[g], -sizes[g], g))].tolist()
    return keep, drop


def _loosest_first(assignment: Assignment) -> list[tuple[int, Halves]]:
    """Rank the groups by how their halves differ. One joined by hand is the last to be cut."""
    ranked = []
    for group, number in enumerate(assignment.numbers.tolist()):
        if number != ASIDE and (halves := assignment.halves(group)):
            apart = ((halves.centres[0] - halves.centres[1]) ** 2).sum()
            gain = apart / (1 / len(halves.larger) + 1 / len(halves.smaller))
            ranked.append((number not in assignment.pins.whole, gain, number, halves))
    ranked.sort(key=lambda cut: cut[:3], reverse=True)
    return [(number, halves) for free, _, number, halves in ranked if free == ranked[0][0]]
