"""Split: are the two halves of this group of different kinds?"""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from samekind.active.answers import Pair
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Halves
from samekind.active.situation import Proposal, Situation, State
from samekind.active.trials import Trials, fresh_pair, step

# The prior chance that the halves belong together is this times the root of the flow, in bounds.
FLOW_TO_CHANCE = 2.0
CHANCES = (0.3, 0.98)
# Log-odds lost for each earlier yes within one half, which says that the group is coarse.
EARLIER_YES = 1.0
# In a mixed group any two texts differ, however it is cut. So a split takes this much more odds.
MARGIN = 2.0


def _prior(halves: Halves) -> float:
    return -logit(np.clip(FLOW_TO_CHANCE * np.sqrt(halves.flow), *CHANCES))


def _trial(situation: Situation, halves: Halves) -> Trials:
    answers = situation.answers
    side = np.zeros(len(situation.layout.home), dtype=np.int8)
    side[halves.larger], side[halves.smaller] = 1, 2
    left, right = side[answers.ends[~answers.placing]].T
    signs = answers.signs[~answers.placing]
    across = signs[left * right == 2]
    n_earlier_yeses = np.sum((left > 0) & (left == right) & (signs > 0))
    log_odds = _prior(halves) + situation.state.splits.shift - EARLIER_YES * n_earlier_yeses
    log_odds -= step(situation) * across.sum()
    counts = (-across.sum(), len(across), len(halves.smaller), len(halves.larger))
    lead, n_asked, smaller, larger = map(np.asarray, counts)
    return Trials(np.asarray(log_odds), lead, n_asked, smaller, larger, step(situation))


def _halves(situation: Situation, group: int) -> Halves | None:
    """Return a group's halves, if there is room for another group and this one may be split."""
    state, number = situation.state, situation.layout.numbers[group]
    full = state.max_groups is not None and state.prototypes.n_kinds >= state.max_groups
    if full or number == ASIDE or number in state.pins.whole:
        return None
    return situation.layout.halves(group)


def propose(situation: Situation) -> Proposal | None:
    layout = situation.layout
    cuts = [halves for group in range(layout.n_groups) if (halves := _halves(situation, group))]
    gains = np.array([_trial(situation, halves).gain() for halves in cuts])
    for i in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]:
        sides = (layout.central_among(cuts[i].smaller), layout.central_among(cuts[i].larger))
        if pair := fresh_pair(situation, *sides):
            return Proposal(float(gains[i]), Pair(*pair, "split"))
    return None


def settle(situation: Situation) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the trial goes on."""
    state, layout, answer = situation.state, situation.layout, situation.answers.items[-1]
    group = layout.home[answer.left]
    if (halves := _halves(situation, group)) is None:
        return state, False
    trial = _trial(situation, halves)
    won = bool(trial.won(MARGIN) or (answer.decisive and trial.lead > 0))
    if won or (trial.n_asked == 1 and answer.same):
        state = replace(state, splits=state.splits.plus(_prior(halves), won, state.error_rate))
    if won:
        prototypes = state.prototypes.split(layout.numbers[group], halves.centres)
        return replace(state, prototypes=prototypes), False
    return state, bool(trial.lead > 0 and trial.gain() > 0)
