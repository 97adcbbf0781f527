"""Direct edits, each a function from a fit to the next state.

An edit names a group by some of its central texts, not by its number, so that it means the same
after an earlier answer or the corpus has changed.
"""

from dataclasses import dataclass, replace
from statistics import mode

import numpy as np

from samekind._util.arrays import Ints, membership, unit
from samekind.active import resizing
from samekind.active.fit import Fit, State
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE
from samekind.active.prototypes import DORMANT, Assignment, Prototypes

Texts = tuple[int, ...]

# A prototype goes over with the texts that are moved if they are this share of its own.
HANDOVER = 0.9
# Fewer texts than this get no prototype in a group that exists: only their closest texts follow.
MIN_FOR_PROTOTYPE = 5
# The prototype of moved texts is the nearest one for at most this many times as many.
REACH = 2


def _group_of(fit: Fit, anchors: Texts) -> int:
    return int(fit.assignment.numbers[mode(fit.beliefs.likeliest[list(anchors)])])


@dataclass(frozen=True)
class MoveTexts:
    texts: Texts
    #: Central texts of the group to move to. Without any, the group is a new one.
    to: Texts = ()
    name: str | None = None

    def applied(self, fit: Fit) -> State:
        if self.to:
            return _moved(fit, np.array(self.texts), _group_of(fit, self.to))
        number = fit.state.prototypes.free_number()
        state = _moved(fit, np.array(self.texts), number)
        pins = replace(state.pins.named(number, self.name), whole=state.pins.whole | {number})
        return resizing.with_room(replace(state, pins=pins))


@dataclass(frozen=True)
class SetAside:
    texts: Texts

    def applied(self, fit: Fit) -> State:
        return _moved(fit, np.array(self.texts), ASIDE)


@dataclass(frozen=True)
class MergeGroups:
    groups: tuple[Texts, ...]

    def applied(self, fit: Fit) -> State:
        state, assignment = fit.state, fit.assignment
        size = dict(zip(assignment.numbers.tolist(), assignment.sizes.tolist(), strict=True))
        numbers = {_group_of(fit, anchors) for anchors in self.groups} - {ASIDE}
        if not numbers:
            return state
        keep, *others = sorted(numbers, key=lambda n: (n not in state.pins.names, -size[n], n))
        for drop in others:
            state = state.merged(keep, drop)
        # With a number of groups given, the places freed are not the engine's to fill again.
        most = None if state.max_groups is None else state.max_groups - len(others)
        pins = replace(state.pins, whole=state.pins.whole | {keep})
        return replace(state, pins=pins, max_groups=most)


@dataclass(frozen=True)
class SplitGroup:
    group: Texts

    def applied(self, fit: Fit) -> State:
        number = _group_of(fit, self.group)
        return resizing.with_room(resizing.cut(fit, number))


@dataclass(frozen=True)
class Rename:
    group: Texts
    #: None gives the group its keywords for a name again.
    name: str | None

    def applied(self, fit: Fit) -> State:
        pins = fit.state.pins.named(_group_of(fit, self.group), self.name)
        return replace(fit.state, pins=pins)


@dataclass(frozen=True)
class Resize:
    #: None leaves the number to the answers again.
    n_groups: int | None

    def applied(self, fit: Fit) -> State:
        return resizing.resized(fit, self.n_groups)


@dataclass(frozen=True)
class Grow:
    """More texts arrive, after the old ones. They go where the prototypes and answers say."""

    geometry: Geometry
    #: With the followers, which the geometry leaves out.
    n_texts: int

    def applied(self, fit: Fit) -> State:
        return replace(fit.state, geometry=self.geometry)


Edit = MoveTexts | SetAside | MergeGroups | SplitGroup | Rename | Resize | Grow


def _moved(fit: Fit, texts: Ints, number: int) -> State:
    """Pin texts to a group, and rearrange the prototypes so that texts like them follow."""
    state, assignment = fit.state, fit.assignment
    pins = state.pins.plus(texts, number).taught_by(texts)
    arriving = texts[state.prototypes.owners[assignment.cell[texts]] != number]
    prototypes, handed_over = _without(assignment, arriving, number)
    rest = arriving[~handed_over[assignment.cell[arriving]]]
    is_new = number not in prototypes.owners
    # Junk is of many sorts, so its mean stands for none of them.
    if number != ASIDE and len(rest) >= (1 if is_new else MIN_FOR_PROTOTYPE):
        prototypes = _with_one_for(prototypes, assignment.geometry, rest, number)
    for homeless in np.setdiff1d(pins.groups, prototypes.owners).tolist():
        prototypes = prototypes.plus(np.zeros_like(prototypes.centres[0]), homeless, DORMANT)
    return replace(state, prototypes=prototypes, pins=pins)


def _without(assignment: Assignment, texts: Ints, number: int) -> tuple[Prototypes, np.ndarray]:
    """Give the group the prototypes that lose nearly all their texts; recentre the other losers."""
    old, smooth = assignment.prototypes, assignment.geometry.smooth
    before, leaving = (
        np.bincount(cells, minlength=len(old.owners))
        for cells in (assignment.cell, assignment.cell[texts])
    )
    handed_over = (leaving > 0) & (leaving >= HANDOVER * before)
    recentred = (leaving >= MIN_FOR_PROTOTYPE) & ~handed_over & ~old.fixed
    staying = np.setdiff1d(np.arange(len(smooth)), texts)
    centres = unit(membership(assignment.cell[staying], len(before)) @ smooth[staying])
    new = replace(
        old,
        centres=np.where(recentred[:, None], centres, old.centres),
        owners=np.where(handed_over, number, old.owners),
    )
    return new, handed_over


def _with_one_for(
    prototypes: Prototypes, geometry: Geometry, texts: Ints, number: int
) -> Prototypes:
    centre = unit(geometry.smooth[texts].sum(axis=0))
    leads = geometry.smooth @ centre - prototypes.closeness(geometry).max(axis=1)
    first_beyond_reach = np.sort(leads)[-min(len(leads), REACH * len(texts) + 1)]
    return prototypes.plus(centre, number, float(first_beyond_reach))
