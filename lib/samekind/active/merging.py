"""Merge: are these two groups, joined by many edges of the graph, one?"""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from samekind.active.answers import Pair
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Layout
from samekind.active.situation import Proposal, Situation, State
from samekind.active.trials import Trials, fresh_pair, step
from samekind.arrays import Flags, Floats

# The prior chance of a merge is this many times the flow between the groups, within bounds.
FLOW_TO_CHANCE = 3.0
CHANCES = (0.01, 0.5)
# A wrong merge of large groups costs much, so it takes log(1 + this x share of texts) more odds.
STAKES = 20


def _prior(situation: Situation) -> Floats:
    return logit(np.clip(FLOW_TO_CHANCE * situation.layout.flow, *CHANCES))


def _trials(situation: Situation) -> Trials:
    """Tally, for each two groups, the answers about whole groups that have an end in each."""
    layout, answers = situation.layout, situation.answers
    homes = tuple(layout.home[answers.ends[~answers.placing]].T)
    lead, n_asked = np.zeros((2, layout.n_groups, layout.n_groups), dtype=np.intp)
    np.add.at(lead, homes, answers.signs[~answers.placing])
    np.add.at(n_asked, homes, 1)
    lead, n_asked = lead + lead.T, n_asked + n_asked.T
    log_odds = _prior(situation) + situation.state.merges.shift + step(situation) * lead
    smaller, larger = (f.outer(layout.sizes, layout.sizes) for f in (np.minimum, np.maximum))
    return Trials(log_odds, lead, n_asked, smaller, larger, step(situation))


def _allowed(layout: Layout) -> Flags:
    kinds = layout.numbers != ASIDE
    return np.outer(kinds, kinds) & ~np.outer(layout.held, layout.held)


def propose(situation: Situation) -> Proposal | None:
    layout = situation.layout
    gains = np.triu(_trials(situation).gain() * _allowed(layout), 1)
    while (gain := gains.max()) > 0:
        one, other = divmod(int(gains.argmax()), layout.n_groups)
        if pair := fresh_pair(situation, layout.central(one), layout.central(other)):
            return Proposal(float(gain), Pair(*pair, "merge"))
        gains[one, other] = 0
    return None


def settle(situation: Situation) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the trial goes on."""
    state, layout, answer = situation.state, situation.layout, situation.answers.items[-1]
    pair = (layout.home[answer.left], layout.home[answer.right])
    if not _allowed(layout)[pair]:
        return state, False
    trials = _trials(situation)
    won = bool(trials.won(np.log1p(STAKES * trials.smaller / len(layout.home)))[pair])
    won |= answer.decisive and bool(trials.lead[pair] > 0)
    if won or (trials.n_asked[pair] == 1 and answer.same is False):
        record = state.merges.plus(_prior(situation)[pair], won, state.error_rate)
        state = replace(state, merges=record)
    if won:
        first = sorted(pair, key=lambda group: (~layout.held[group], -layout.sizes[group], group))
        return state.merged(*layout.numbers[first].tolist()), False
    return state, bool(trials.lead[pair] > 0 and trials.gain()[pair] > 0)
