"""Direct edits, each a function from a fit to the next state."""

from dataclasses import dataclass, replace
from statistics import mode

import numpy as np

from samekind._util.arrays import Flags, Ints, membership, unit
from samekind.active import resizing
from samekind.active.fit import Fit, State
from samekind.active.geometry import Geometry
from samekind.active.identity import GroupRef
from samekind.active.pins import ASIDE
from samekind.active.prototypes import DORMANT, Assignment, Prototypes

Texts = tuple[int, ...]

# A prototype goes over with the texts that are moved if they are this share of its own.
HANDOVER = 0.9
# Fewer texts than this get no prototype in a group that exists: only their closest texts follow.
MIN_FOR_PROTOTYPE = 5
# The prototype of moved texts is the nearest one for at most this many times as many.
REACH = 2
# On replay, a group is the one that an edit meant if that one makes up this share of it.
MIN_SHARE_MEANT = 0.4
# A group that is formed anew takes at most this share of the one that holds its texts.
MAX_SHARE_TAKEN = 0.7


@dataclass(frozen=True)
class MoveTexts:
    texts: Texts
    to: GroupRef
    #: Whether texts like these go with them.
    followers: bool = True

    def applied(self, fit: Fit) -> State:
        fit, number = _found(fit, self.to)
        state = fit.state
        if number is None:
            number = state.prototypes.free_number()
            pins = replace(state.pins, whole=state.pins.whole | {number})
            state = replace(state, pins=pins, identities=state.identities.plus(self.to, number))
        texts = np.array(self.texts)
        pins, prototypes = state.pins.plus(texts, number, not self.followers), state.prototypes
        if self.followers:
            in_sample = texts[texts < state.n_sample]
            pins, prototypes = pins.taught_by(in_sample), _drawn(fit.assignment, in_sample, number)
        return resizing.with_room(_housed(replace(state, prototypes=prototypes, pins=pins)))


@dataclass(frozen=True)
class SetAside:
    texts: Texts

    def applied(self, fit: Fit) -> State:
        pins = fit.state.pins.plus(np.array(self.texts), ASIDE, silent=True)
        return _housed(replace(fit.state, pins=pins))


@dataclass(frozen=True)
class MergeGroups:
    #: The first keeps its number and its name.
    groups: tuple[GroupRef, ...]

    def applied(self, fit: Fit) -> State:
        numbers = []
        for group in self.groups:
            fit, number = _found(fit, group)
            numbers += [number] if number is not None and number not in numbers else []
        state = fit.state
        if not numbers:
            return state
        keep, *others = numbers
        if (
            self.groups[0].share is None
        ):  # saved unordered, so keep the named group or else the largest
            names, labels = state.identities.name_by_number, fit.labels
            keep, *others = sorted(numbers, key=lambda n: (n not in names, -np.sum(labels == n), n))
        for drop in others:
            state = state.merged(keep, drop)
        # Lower the maximum too, so that the engine does not split groups to get back to it.
        most = None if state.max_groups is None else state.max_groups - len(others)
        pins = replace(state.pins, whole=state.pins.whole | {keep})
        return replace(state, pins=pins, max_groups=most)


@dataclass(frozen=True)
class SplitGroup:
    """Cut a group in two. Both halves get a pin, so that no answer joins them again."""

    group: GroupRef
    #: The half that leaves. Its sample makes the cut the same on replay; without, one is sought.
    new: GroupRef
    #: The pinned texts that leave with it.
    pinned: Texts = ()

    def applied(self, fit: Fit) -> State:
        fit, number = _found(fit, self.group)
        state, assignment = fit.state, fit.assignment
        if number is None:
            return state
        sample = _in_sample(fit, self.new.texts)
        staying = np.setdiff1d(_in_sample(fit, self.group.texts), sample)
        column = assignment.column_of(number)
        if not (halves := assignment.halves_like(column, staying, sample)):
            return state
        pins, new = state.pins, state.prototypes.free_number()
        own = pins.texts[pins.groups == number]
        leaving = own[np.isin(own, self.pinned if self.new.texts else halves.smaller)]
        sides = (np.setdiff1d(halves.larger, leaving), np.setdiff1d(halves.smaller, own))
        sides = (sides[0], np.union1d(sides[1], np.intersect1d(leaving, halves.smaller)))
        stays, leaves = (assignment.central_among(side)[:1] for side in sides)
        pins = replace(pins, groups=np.where(np.isin(pins.texts, leaving), new, pins.groups))
        state = replace(
            state,
            prototypes=state.prototypes.split(number, halves.centres),
            pins=pins.plus(stays, number).plus(leaves, new),
            identities=state.identities.plus(self.new, new),
        )
        return resizing.with_room(state)


@dataclass(frozen=True)
class Rename:
    group: GroupRef
    #: None gives the group its keywords for a name again.
    name: str | None

    def applied(self, fit: Fit) -> State:
        fit, number = _found(fit, self.group)
        if number is None:
            return fit.state
        return replace(fit.state, identities=fit.state.identities.named(self.group.id, self.name))


@dataclass(frozen=True)
class Resize:
    #: None leaves the number to the answers again.
    n_groups: int | None

    def applied(self, fit: Fit) -> State:
        return resizing.resized(fit, self.n_groups and min(self.n_groups, fit.state.n_sample))


@dataclass(frozen=True)
class Audited:
    """An audit has compared these two texts. Its answer only measures, and is not given here."""

    left: int
    right: int

    def applied(self, fit: Fit) -> State:
        return replace(fit.state, audited=fit.state.audited | {frozenset([self.left, self.right])})


Edit = MoveTexts | SetAside | MergeGroups | SplitGroup | Rename | Resize | Audited


def _found(fit: Fit, group: GroupRef) -> tuple[Fit, int | None]:
    """Return the number of the group that an edit means, and the fit in which it has its identity.

    Where the group's texts now lie in a much larger group, or in another of the person's own, it
    is formed anew around them. Where none of them is left, the number is None.
    """
    state = fit.state
    if group.id in state.identities.numbers:
        return fit, state.identities.numbers[group.id]
    if (number := state.identities.number_of(group)) is None:
        sample = _in_sample(fit, group.texts)
        if not len(sample := sample[fit.labels[sample] != ASIDE]):
            return fit, None
        number = int(mode(fit.labels[sample].tolist()))
        members, inside = np.flatnonzero(fit.labels == number), fit.labels[sample] == number
        if group.share is None:
            n_meant, is_other = len(members) / 2, number in state.identities.name_by_number
        else:
            n_meant = group.share * state.n_sample * inside.mean()
            is_edited = bool(state.identities.ids_of(number))
            is_other = is_edited or n_meant < MIN_SHARE_MEANT * len(members)
        if is_other and len(members) > 1:
            number = state.prototypes.free_number()
            state = _formed_anew(fit, number, sample[inside], members, n_meant)
    return fit.at(replace(state, identities=state.identities.plus(group, number))), number


def _formed_anew(fit: Fit, number: int, sample: Ints, members: Ints, n_meant: float) -> State:
    """Form a new group from a saved sample and the `members` that are closer to it."""
    state, smooth = fit.state, fit.assignment.geometry.smooth
    towards = unit(smooth[sample].sum(axis=0)) - unit(smooth[members].sum(axis=0))
    rank = np.lexsort([-(smooth[members] @ towards), ~np.isin(members, sample)])
    texts = members[rank[: max(1, int(min(n_meant, MAX_SHARE_TAKEN * len(members))))]]
    anchor = fit.assignment.central_among(np.setdiff1d(texts, state.pins.texts))[:1]
    prototypes = _drawn(fit.assignment, texts, number, reach=1)
    state = replace(state, prototypes=prototypes, pins=state.pins.plus(anchor, number))
    return resizing.with_room(_housed(state))


def _in_sample(fit: Fit, texts: Texts) -> Ints:
    return np.array([text for text in texts if text < fit.state.n_sample], dtype=np.intp)


def _housed(state: State) -> State:
    """Give a dormant prototype to each group that has pins and no prototype."""
    prototypes = state.prototypes
    for homeless in np.setdiff1d(state.pins.groups, prototypes.owners).tolist():
        prototypes = prototypes.plus(np.zeros_like(prototypes.centres[0]), homeless, DORMANT)
    return replace(state, prototypes=prototypes)


def _drawn(assignment: Assignment, texts: Ints, number: int, reach: int = REACH) -> Prototypes:
    """Rearrange the prototypes so that these texts, and texts like them, go to a group."""
    arriving = texts[assignment.prototypes.owners[assignment.cell[texts]] != number]
    prototypes, handed_over = _without(assignment, arriving, number)
    rest = arriving[~handed_over[assignment.cell[arriving]]]
    if len(rest) >= (MIN_FOR_PROTOTYPE if number in prototypes.owners else 1):
        return _with_one_for(prototypes, assignment.geometry, rest, number, reach)
    return prototypes


def _without(assignment: Assignment, texts: Ints, number: int) -> tuple[Prototypes, Flags]:
    """Give the group the prototypes that lose nearly all their texts; recentre the other losers."""
    old, smooth, cell = assignment.prototypes, assignment.geometry.smooth, assignment.cell
    before, leaving = (np.bincount(c, minlength=len(old.owners)) for c in (cell, cell[texts]))
    handed_over = (leaving > 0) & (leaving >= HANDOVER * before)
    recentred = (leaving >= MIN_FOR_PROTOTYPE) & ~handed_over & ~old.fixed
    staying = np.setdiff1d(np.arange(len(smooth)), texts)
    centres = unit(membership(cell[staying], len(before)) @ smooth[staying])
    new = replace(
        old,
        centres=np.where(recentred[:, None], centres, old.centres),
        owners=np.where(handed_over, number, old.owners),
    )
    return new, handed_over


def _with_one_for(
    prototypes: Prototypes, geometry: Geometry, texts: Ints, number: int, reach: int
) -> Prototypes:
    """Add a prototype at the texts' mean, biased to attract at most `reach` times as many."""
    centre = unit(geometry.smooth[texts].sum(axis=0))
    leads = geometry.smooth @ centre - prototypes.closeness(geometry).max(axis=1)
    first_beyond_reach = np.sort(leads)[-min(len(leads), reach * len(texts) + 1)]
    return prototypes.plus(centre, number, float(first_beyond_reach))
