"""Change the number of groups at the person's word, with no trial."""

from dataclasses import replace

import numpy as np

from samekind import tasks
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Halves, Layout
from samekind.active.situation import Situation, State

# Halving every group is slow, so each time this share of them is cut.
CUT_SHARE = 0.2


def with_room(state: State) -> State:
    """Raise a given number of groups to take in one that was made by hand."""
    if state.max_groups is None:
        return state
    return replace(state, max_groups=max(state.max_groups, state.prototypes.n_kinds))


def cut(situation: Situation, number: int) -> State:
    """Cut a group in two. Its pinned texts go with their half, and both are held."""
    state, layout = situation.state, situation.layout
    halves = layout.halves(layout.column_of(number))
    if halves is None or number == ASIDE:
        return state
    pins, new = state.pins, state.prototypes.free_number()
    pins = pins.plus(layout.central_among(halves.larger)[:1], number)
    leaving = np.intersect1d(pins.texts, halves.smaller)
    pins = pins.plus(np.union1d(leaving, layout.central_among(halves.smaller)[:1]), new)
    return replace(state, prototypes=state.prototypes.split(number, halves.centres), pins=pins)


def resized(situation: Situation, n_groups: int | None) -> State:
    """Merge or split by Ward's rule until there are so many groups, and hold them all."""
    freed = replace(situation.state, max_groups=n_groups, pins=situation.state.pins.without_props())
    if n_groups is None:
        return freed
    now = situation.at(freed)
    now = now.refitted() if _has_empty_group(now) else now
    n_before = now.state.prototypes.n_kinds
    for _ in tasks.each(range(n_before - n_groups), "Merging groups"):
        now = now.at(now.state.merged(*_closest(now.layout)))
    while (n_missing := n_groups - now.layout.prototypes.n_kinds) > 0:
        tasks.announce("Splitting groups")
        prototypes, at_once = now.state.prototypes, max(1, int(CUT_SHARE * now.layout.n_groups))
        if not (cuts := _loosest_first(now.layout)[: min(n_missing, at_once)]):
            break
        for number, halves in cuts:
            prototypes = prototypes.split(number, halves.centres)
        now = now.at(replace(now.state, prototypes=prototypes))
    pins = now.state.pins
    for group, number in enumerate(now.layout.numbers.tolist()):
        if number not in pins.groups:
            prop = now.layout.central(group)[:1]
            pins = replace(pins.plus(prop, number), props=np.r_[pins.props, prop])
    now = now.at(replace(now.state, pins=pins))
    return now.state if n_before >= n_groups else now.refitted().state


def _has_empty_group(situation: Situation) -> bool:
    return len(np.unique(situation.beliefs.likeliest)) < situation.layout.n_groups


def _closest(layout: Layout) -> tuple[int, int]:
    """Return the group to keep and the one to drop. Two named groups are the last to go."""
    means, sizes = layout.weighted_means()
    squares = (means**2).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    named = np.isin(layout.numbers, list(layout.pins.names))
    costs += 4 * len(layout.home) * np.outer(named, named)
    aside = layout.numbers == ASIDE
    costs[np.eye(len(costs), dtype=bool) | aside | aside[:, None]] = np.inf
    pair = divmod(int(costs.argmin()), len(costs))
    keep, drop = layout.numbers[sorted(pair, key=lambda g: (~named[g], -sizes[g], g))].tolist()
    return keep, drop


def _loosest_first(layout: Layout) -> list[tuple[int, Halves]]:
    """Rank the groups by how their halves differ. One joined by hand is the last to be cut."""
    ranked = []
    for group, number in enumerate(layout.numbers.tolist()):
        if number != ASIDE and (halves := layout.halves(group)):
            apart = ((halves.centres[0] - halves.centres[1]) ** 2).sum()
            gain = apart / (1 / len(halves.larger) + 1 / len(halves.smaller))
            ranked.append((number not in layout.pins.whole, gain, number, halves))
    ranked.sort(key=lambda cut: cut[:3], reverse=True)
    return [(number, halves) for free, _, number, halves in ranked if free == ranked[0][0]]
