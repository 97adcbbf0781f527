"""From prototypes and answers to the probability that each text is in each group."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from samekind._util.arrays import Flags, Floats, Ints, membership, unit
from samekind.active.answers import GROUP_KINDS, Answers
from samekind.active.pins import ASIDE
from samekind.active.prototypes import Assignment, Prototypes

# The prototypes are overconfident, so their prior is raised to this power for answered texts.
PRIOR_POWER = 0.5
# Log-odds that a text shown as central to a group starts with for that group.
ANCHOR = 4.0
# Log-odds that each answer gets beyond what the error rate gives it.
TRUST = 1.0
PASSES = 5
# The share of its old value that a message keeps, which stops loops of answers from ringing.
DAMPING = 0.3
RIDGE = 0.2
# Spreading costs the cube of the number of texts that teach, so later ones count for themselves.
MAX_TEACHERS = 2_500
# When prototypes move, a text with answers counts as this many without.
ANSWERED_WEIGHT = 30.0
# The error rate starts here, a guess that is worth this many answers.
FIRST_ERROR_RATE = 0.06
GUESS_WEIGHT = 20
ERROR_RATES = (0.01, 0.4)
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Beliefs:
    #: Texts by groups.
    probabilities: Floats
    #: The texts that a yes or a no was about, and some of those moved by hand.
    answered: Ints
    #: Each text's greatest likeness to one of those.
    familiarity: Floats
    #: For each yes or no, the probability that it is wrong, judged by all the others.
    doubt: Floats
    #: The probabilities that the silently pinned texts would have without their pins.
    without_pins: Floats

    @cached_property
    def likeliest(self) -> Ints:
        return self.probabilities.argmax(axis=1)

    @cached_property
    def confidence(self) -> Floats:
        return self.probabilities[np.arange(len(self.probabilities)), self.likeliest]

    def error_rate(self, answers: Answers, author: str | None) -> float:
        """Estimate the share of an author's answers that are wrong."""
        doubt = self.doubt[answers.by(author)[answers.signs != 0]]
        wrong = FIRST_ERROR_RATE * GUESS_WEIGHT + doubt.sum()
        return float(np.clip(wrong / (GUESS_WEIGHT + len(doubt)), *ERROR_RATES))


def infer(assignment: Assignment, answers: Answers, error_rates: Floats, odds: Floats) -> Beliefs:
    """Weigh the answers against each other, then spread what they teach to similar texts.

    Each answer has its author's error rate, and the odds that it lends to what it says.
    """
    told, pins = answers.signs != 0, assignment.pins
    codes, answered = pd.factorize(np.r_[pins.teachers, answers.ends[told].ravel()])
    codes = codes[len(pins.teachers) :]
    probabilities = assignment.prior.copy()
    familiarity = np.zeros(len(probabilities), np.float32)
    doubt: Floats = np.empty(0)
    if len(answered):
        log_prior = _log_prior(assignment, answers, answered, codes)
        same = answers.signs[told] > 0
        posterior, doubt = pass_messages(log_prior, codes, same, error_rates[told], odds[told])
        teachers = answered[:MAX_TEACHERS]
        kernel = assignment.geometry.kernel(teachers)
        correction = posterior[:MAX_TEACHERS] - assignment.prior[teachers]
        probabilities += spread(kernel, teachers, correction)
        np.maximum(probabilities, 1e-6, out=probabilities)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        probabilities[answered] = posterior
        familiarity = np.minimum(kernel.max(axis=0), 1)
        familiarity[answered] = 1
    probabilities[:, assignment.numbers == ASIDE] = 0
    pinned, without_pins = assignment.pinned, probabilities[assignment.silent]
    probabilities[pinned] = 0
    probabilities[pinned, assignment.group_of[pinned]] = 1
    return Beliefs(probabilities, answered, familiarity, doubt, without_pins)


def _log_prior(assignment: Assignment, answers: Answers, answered: Ints, codes: Ints) -> Floats:
    """Return what is believed of the answered texts before their answers are counted."""
    told = answers.signs != 0
    log_prior = PRIOR_POWER * np.log(assignment.prior[answered] + _TINY)
    # A text is an anchor if it first appeared as a central text, not as one to be placed.
    central = np.column_stack([answers.of_kind(*GROUP_KINDS), ~answers.of_kind("given")])
    seen, first = np.unique(codes, return_index=True)
    anchors = seen[central[told].ravel()[first]]
    silent = np.isin(answered, assignment.silent)
    nearest = assignment.column[assignment.cell[answered]]
    group_of = np.where(silent, nearest, assignment.group_of[answered])
    log_prior[anchors, group_of[anchors]] += ANCHOR
    # A user who picks a group from several has seen the likelier ones and rejected them.
    log_prior[codes[::2][(answers.of_kind("pick") & (answers.signs > 0))[told]]] = 0
    log_prior[:, assignment.numbers == ASIDE] = np.log(_TINY)
    pinned = np.flatnonzero(np.isin(answered, assignment.pinned) & ~silent)
    log_prior[pinned] = np.log(_TINY)
    log_prior[pinned, group_of[pinned]] = 0
    return log_prior


def odds_of(error_rate: Floats | float) -> Floats:
    """Return how much likelier a full answer is where it is right than where it is wrong."""
    return (1 - error_rate) / error_rate * np.exp(TRUST)


def pass_messages(
    log_prior: Floats,
    ends: Ints,
    same: Flags,
    error_rate: Floats | float,
    odds: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Run belief propagation. Return each text's posterior, and the doubt in each answer.

    Answer a is about the rows `ends[2a]` and `ends[2a + 1]` of `log_prior`. It tells each end how
    much likelier it is if that end is in group g, given what all else says about the other end.
    """
    odds = odds_of(error_rate) if odds is None else odds
    together_over_apart = np.repeat(np.where(same, odds, 1 / odds), 2)[:, None].astype(np.float32)
    other_end = np.arange(len(ends)) ^ 1
    to_text = membership(ends, len(log_prior))
    messages = np.zeros((len(ends), log_prior.shape[1]), dtype=np.float32)
    for step in range(PASSES):
        without_own = softmax((log_prior + to_text @ messages)[ends] - messages, axis=1)
        new = np.log1p((together_over_apart - 1) * without_own[other_end])
        messages = new if step == 0 else DAMPING * messages + (1 - DAMPING) * new

    together = (without_own[0::2] * without_own[1::2]).sum(axis=1)
    expected = np.where(same, together, 1 - together).clip(1e-6, 1 - 1e-6)
    wrong = np.asarray(error_rate, expected.dtype) * (1 - expected)
    right = np.asarray(1 - error_rate, expected.dtype) * expected
    return softmax(log_prior + to_text @ messages, axis=1), wrong / (wrong + right)


def spread(kernel: Floats, answered: Ints, correction: Floats) -> Floats:
    """Carry the answered texts' corrections to every text, by kernel ridge regression."""
    gram = kernel[:, answered] + RIDGE * np.eye(len(answered), dtype=np.float32)
    # Not SciPy's Cholesky: its threads and NumPy's would spin against each other.
    return kernel.T @ np.linalg.solve(gram, correction)


def moved_prototypes(assignment: Assignment, beliefs: Beliefs) -> Prototypes:
    """Move each prototype to the mean of its texts, the sure ones counting most.

    A group that has no pin, and that no text is likeliest to be in, is dropped.
    """
    old = assignment.prototypes
    share_of_group = assignment.shares / (assignment.prior[:, assignment.column] + _TINY)
    weights = (beliefs.probabilities[:, assignment.column] * share_of_group) ** 2
    weights[beliefs.answered] *= ANSWERED_WEIGHT
    weights[assignment.silent] = 0
    centres = unit(weights.T @ assignment.geometry.smooth)
    centres[old.fixed] = old.centres[old.fixed]
    alive = np.isin(assignment.column, beliefs.likeliest)
    alive |= np.isin(old.owners, assignment.pins.groups)
    # With every text set aside, the prototypes stay for those that come back.
    if (old.owners[alive] == ASIDE).all():
        return old
    return replace(old, centres=centres).only(alive)
