"""Merge: are these two groups, joined by many edges of the graph, one?"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from samekind._util.arrays import Flags, Floats, Ints
from samekind.active.answers import Answer, Pair
from samekind.active.fit import Fit, Proposal, State
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Assignment
from samekind.active.questions.sequential_test import SequentialTest, fresh_pair, step

# The prior chance of a merge is this many times the flow between the groups, within bounds.
FLOW_TO_CHANCE = 3.0
CHANCES = (0.01, 0.5)
# A wrong merge of large groups costs much, so it takes log(1 + this x share of texts) more odds.
STAKES = 20
# The weight of a text that an unasked merge puts wrong, since finding it again takes answers.
CAUTION = 4
# While splits are winning, merges seldom do, and the questions are better spent on single texts.
WORTH_WHILE_FINER = 0.15


def _prior(fit: Fit) -> Floats:
    return logit(np.clip(FLOW_TO_CHANCE * fit.assignment.flow, *CHANCES))


def _tests(fit: Fit) -> SequentialTest:
    """Tally, for each two groups, the answers about whole groups that have an end in each."""
    assignment, answers = fit.assignment, fit.answers
    groups = tuple(assignment.group_of[answers.ends[~answers.placing]].T)
    votes = answers.signs * fit.weights
    tallies = np.zeros((3, assignment.n_groups, assignment.n_groups))
    for tally, counted in zip(tallies, (votes, fit.weights, votes * answers.manual), strict=True):
        np.add.at(tally, groups, counted[~answers.placing])
    lead, n_asked, manual_lead = tallies + tallies.transpose(0, 2, 1)
    log_odds = _prior(fit) + fit.state.merges.shift + step(fit) * lead
    smaller, larger = (
        f.outer(assignment.sizes, assignment.sizes) for f in (np.minimum, np.maximum)
    )
    return SequentialTest(log_odds, lead, n_asked, smaller, larger, step(fit), manual_lead)


def _allowed(assignment: Assignment) -> Flags:
    kinds = assignment.numbers != ASIDE
    return np.outer(kinds, kinds) & ~np.outer(assignment.held, assignment.held)


def propose(fit: Fit, copies: Ints) -> Proposal | None:
    assignment, tests = fit.assignment, _tests(fit)
    rows = np.bincount(assignment.group_of, copies, assignment.n_groups)
    rows_per_text = np.minimum.outer(rows, rows) / np.maximum(tests.smaller, 1)
    # A group that only holds silent pins, as that of non-answers does, is worth no question.
    is_kind = np.isin(np.arange(len(rows)), np.delete(assignment.group_of, assignment.silent))
    allowed = _allowed(assignment) & np.outer(is_kind, is_kind)
    gains = np.triu(tests.gain() * rows_per_text * allowed, 1)
    gains *= WORTH_WHILE_FINER if fit.state.is_getting_finer else 1
    while (gain := gains.max()) > 0:
        one, other = divmod(int(gains.argmax()), assignment.n_groups)
        if pair := fresh_pair(fit, assignment.central(one), assignment.central(other)):
            return Proposal(float(gain), Pair(*pair, "merge"))
        gains[one, other] = 0
    return None


def losses(fit: Fit) -> Floats:
    """Return the texts that merging each two groups unasked is expected to put wrong.

    It is infinite for edited groups, and for two that an answer has told apart.
    """
    assignment, tests = fit.assignment, _tests(fit)
    edited = np.isin(assignment.numbers, [ASIDE, *fit.state.identities.numbers.values()])
    free = ~(edited | assignment.held)
    allowed = np.triu(np.outer(free, free) & (tests.lead >= 0), 1)
    return np.where(allowed, CAUTION * expit(-tests.log_odds) * tests.smaller, np.inf)


def may_join(state: State, one: int, other: int, answer: Answer) -> bool:
    """Return whether this answer may merge two groups. If both are named, it must say so."""
    names = state.identities.name_by_number
    if one not in names or other not in names or answer.absorbs is None:
        return True
    return names[one] in answer.absorbs or names[other] in answer.absorbs


def settle(fit: Fit) -> tuple[State, bool]:
    """Act on the last answer. Return the new state, and whether the test goes on."""
    state, assignment, answer = fit.state, fit.assignment, fit.answers.items[-1]
    pair = (assignment.group_of[answer.left], assignment.group_of[answer.right])
    if not _allowed(assignment)[pair]:
        return state, False
    tests = _tests(fit)
    won = bool(tests.won(np.log1p(STAKES * tests.smaller / len(assignment.group_of)))[pair])
    won |= answer.decisive and bool(tests.lead[pair] > 0)
    order = sorted(pair, key=lambda g: (~assignment.held[g], -assignment.sizes[g], g))
    keep, drop = assignment.numbers[order].tolist()
    won &= may_join(state, keep, drop, answer)
    if won or (tests.n_asked[pair] == 1 and answer.same is False):
        record = state.merges.plus(_prior(fit)[pair], won, state.error_rate)
        state = replace(state, merges=record)
    if won:
        return state.merged(keep, drop, answer.absorbs or ()), False
    return state, bool(tests.lead[pair] > 0 and tests.gain()[pair] > 0)
