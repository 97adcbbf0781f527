"""Change the number of groups on the user's request, without asking questions."""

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


def resized(fit: Fit, n_groups: int | None) -> State:
    """Merge or split by Ward's rule until there are this many groups, and hold them all."""
    freed = replace(fit.state, max_groups=n_groups, pins=fit.state.pins.without_props())
    if n_groups is None:
        return freed
    now = _without_empty_groups(fit.at(freed))
    n_before = now.state.prototypes.n_kinds
    for _ in tasks.each(range(n_before - n_groups), "Merging groups"):
        now = now.at(now.state.merged(*_closest(now)))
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
        if number not in pins.groups and number != ASIDE:
            prop = now.assignment.central(group)[:1]
            pins = replace(pins.plus(prop, number), props=np.r_[pins.props, prop])
    now = now.at(replace(now.state, pins=pins))
    return now.state if n_before >= n_groups else now.refitted().state


def _without_empty_groups(fit: Fit) -> Fit:
    prototypes = fit.state.prototypes
    alive = np.isin(prototypes.owners, np.r_[fit.labels, fit.state.pins.groups])
    if alive.all() or not prototypes.only(alive).n_kinds:
        return fit
    return fit.at(replace(fit.state, prototypes=prototypes.only(alive)))


def _closest(fit: Fit) -> tuple[int, int]:
    """Return the group to keep and the one to drop, by Ward's rule.

    Unedited groups go first, and two that the user named go last.
    """
    assignment, identities = fit.assignment, fit.state.identities
    means, sizes = assignment.weighted_means()
    squares = (means**2).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    edited = assignment.held | np.isin(assignment.numbers, list(identities.numbers.values()))
    named = np.isin(assignment.numbers, list(identities.name_by_number))
    tier = (
        (edited[:, None] | edited).astype(int) + np.outer(edited, edited) + np.outer(named, named)
    )
    # No cost reaches this, since the means are of unit vectors.
    costs = costs + 4.0 * len(assignment.group_of) * tier
    aside = assignment.numbers == ASIDE
    costs[np.eye(len(costs), dtype=bool) | aside | aside[:, None]] = np.inf
    pair = divmod(int(costs.argmin()), len(costs))
    order = sorted(pair, key=lambda g: (~named[g], ~edited[g], -sizes[g], g))
    keep, drop = assignment.numbers[order].tolist()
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
