"""Switch the engine to another view of the texts that explains the answers better."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_expit, logsumexp

from samekind._util.arrays import Floats, Ints, membership, unit
from samekind.active import resizing
from samekind.active.beliefs import FIRST_ERROR_RATE
from samekind.active.fit import Fit, State
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE, Pins
from samekind.active.prior_shift import PriorShift
from samekind.active.prototypes import DORMANT, Assignment, Prototypes
from samekind.active.voting import Arrivals

# New groups are saved as this many of the texts of each, from which k-means finds them again.
N_SEEDS = 6
KMEANS_STEPS = 5
# How much better new groups must explain the answers than the present ones do (log-odds).
MARGIN = 2.0
# The highest probability with which any grouping may predict an answer.
LEAST_CHANCE = 0.1
# All equally likely in `evidence`, which also allows for this many answers being slips.
SLOPES = np.linspace(0, 4, 9)
INTERCEPTS = np.linspace(-4, 3, 15)
SLIP = 0.02

#: Some texts of each group.
Seeds = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Refocus:
    """A step after which the engine works in another geometry. Every answer still counts."""

    view: Hashable
    #: Of new groups. With none, or where the user has edited groups, the present ones go on.
    seeds: Seeds

    def applied(self, fit: Fit, geometry: Geometry) -> Fit:
        # The user may have asked for another number of groups since.
        has_room = fit.state.max_groups in (None, len(self.seeds))
        if self.seeds and has_room and not has_edited_groups(fit.state):
            state = _begun_anew(fit.state, _centres(geometry, self.seeds))
        else:
            state = replace(fit.state, prototypes=_carried(fit, geometry))
        now = fit.at(replace(state, view=self.view), geometry=geometry).refitted()
        if len(fit.state.pins.props):
            return now.at(resizing.resized(now, now.state.max_groups))
        return now


def has_edited_groups(state: State) -> bool:
    """Return whether the user has edited a group, other than one of silently pinned texts."""
    drawing = state.prototypes.owners[state.prototypes.bias < DORMANT].tolist()
    return not {*state.identities.numbers.values(), *state.pins.whole}.isdisjoint(drawing)


def can_learn(fit: Fit) -> bool:
    """Return whether the view may change: both answers occur, and no move has followers.

    A move's reach was measured in the present view, and would not hold in another.
    """
    bias = fit.state.prototypes.bias
    return {-1, 1} <= set(fit.answers.signs.tolist()) and not np.any((bias > 0) & (bias < DORMANT))


def evidence(fit: Fit, cosines: Floats) -> float:
    """Return the log of how likely the answers are if a yes comes with a greater cosine.

    That is the marginal likelihood of a logistic regression on the standardised cosines.
    """
    standard = (cosines - cosines.mean()) / max(cosines.std(), 1e-6)
    log_odds = SLOPES[:, None, None] * standard + INTERCEPTS[:, None]
    chances = np.log(SLIP + (1 - 2 * SLIP) * np.exp(log_expit(log_odds * fit.answers.signs)))
    return float(logsumexp(chances @ fit.weights))


def better_seeds(fit: Fit, geometry: Geometry, labels: Ints) -> Seeds:
    """Return the seeds of these groups in this geometry, if they suit the answers better."""
    new = Assignment(geometry, Prototypes.of(geometry, labels), Pins())
    if _log_likelihood(fit, new.prior) < _log_likelihood(fit, fit.assignment.prior) + MARGIN:
        return ()
    members = (new.members(group) for group in np.flatnonzero(new.numbers != ASIDE).tolist())
    return tuple(_spread_over(texts, geometry) for texts in members if len(texts))


def _log_likelihood(fit: Fit, prior: Floats) -> float:
    """How well each text's probability of each group explains the answers."""
    answers = fit.answers
    together = (prior[answers.ends[:, 0]] * prior[answers.ends[:, 1]]).sum(axis=1)
    chances = np.where(answers.signs > 0, together, 1 - together).clip(LEAST_CHANCE)
    return float(np.log(chances) @ (fit.weights * (answers.signs != 0)))


def _spread_over(texts: Ints, geometry: Geometry) -> tuple[int, ...]:
    """Pick texts one by one, so that their mean lies as near to that of all as it can."""
    rows, picked = geometry.smooth[texts], list[int]()
    centre = unit(rows.sum(axis=0))
    for _ in range(min(N_SEEDS, len(texts))):
        closeness = unit(rows + rows[picked].sum(axis=0)) @ centre
        closeness[picked] = -np.inf
        picked.append(int(closeness.argmax()))
    return tuple(texts[picked].tolist())


def _centres(geometry: Geometry, seeds: Seeds) -> Floats:
    centres = unit(np.stack([geometry.smooth[list(texts)].sum(axis=0) for texts in seeds]))
    for _ in range(KMEANS_STEPS):
        nearest = (geometry.smooth @ centres.T).argmax(axis=1)
        centres = unit(membership(nearest, len(centres)) @ geometry.smooth)
    return centres


def _begun_anew(state: State, centres: Floats) -> State:
    """Replace the active prototypes, and reset the record of merges and splits."""
    dormant = state.prototypes.only(state.prototypes.bias >= DORMANT)
    blank = np.zeros((len(dormant.owners), centres.shape[1]), dtype=centres.dtype)
    prototypes = replace(dormant, centres=blank)
    for centre in centres:
        prototypes = prototypes.plus(centre, prototypes.free_number())
    return replace(
        state,
        prototypes=prototypes,
        pins=state.pins.without_props(),
        merges=PriorShift(state.merges.expected_shift),
        splits=PriorShift(),
        arrivals=Arrivals(),
        cores={},
        error_rate=FIRST_ERROR_RATE,
    )


def _carried(fit: Fit, geometry: Geometry) -> Prototypes:
    """Put each prototype at the mean of its texts. One that has none stays as a dormant one."""
    old, cell = fit.state.prototypes, fit.assignment.cell
    centres = unit(membership(cell, len(old.owners)) @ geometry.smooth)
    is_empty = np.bincount(cell, minlength=len(old.owners)) == 0
    return Prototypes(centres, old.owners, np.where(is_empty, np.float32(DORMANT), old.bias))
