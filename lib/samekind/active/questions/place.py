"""Place: is this doubtful text of the same kind as a central text of its likeliest group?"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from samekind._util.arrays import Floats, Ints
from samekind.active.answers import Pair
from samekind.active.fit import Fit, Proposal
from samekind.active.pins import ASIDE

# Being unlike every answered text adds this much to a text's doubt.
NOVELTY = 0.15
HOPS = 2
# Keeps a text that has had only noes in the running, behind all that have not been asked about.
SECOND_LOOK = 0.02
# After a no, the text is tried against its next group at once, while that is this likely.
MAX_TRIES = 7
MIN_CHANCE = 0.04
# Scales the gain, so that it can be set against a merge's or a split's.
WORTH = 1 / 6
N_CHOICES = 5
# If fewer than this share of the tries in the window of recent answers found their group, the
# gain of placing shrinks by this power of the shortfall. The share starts as a guess.
USUAL_YESES = 0.4
MEMORY = 20
POWER = 2
GUESS_WEIGHT = 5


def follow_up(fit: Fit) -> Pair | None:
    """Go on with the text that the last answer failed to place."""
    answers = fit.answers
    if not len(answers) or (answers.items[-1].kind, answers.items[-1].same) != ("place", False):
        return None
    text = answers.items[-1].left
    n_tries = np.sum(answers.placing & (answers.ends[:, 0] == text))
    if n_tries >= MAX_TRIES or text in fit.assignment.pins.texts:
        return None
    return next((Pair(text, other, "place") for other in _untried(fit, text, MIN_CHANCE)), None)


def propose(fit: Fit, copies: Ints) -> Proposal | None:
    doubt = _doubt(fit)
    top_fifth = np.sort(doubt)[-max(1, len(doubt) // 5) :]
    around = top_fifth.mean() * _reach(fit) * copies.mean() * _success(fit)
    for text in _candidates(fit, doubt, copies):
        for central in _untried(fit, text, 0):
            gain = around + doubt[text] * _further_copies(fit, copies)[text]
            return Proposal(float(gain), Pair(text, central, "place"))
    return None


def choice(fit: Fit, copies: Ints) -> list[Pair]:
    """Pair the most useful text with a central text of each of its likeliest groups."""
    for text in _candidates(fit, _doubt(fit), copies):
        if centrals := list(islice(_untried(fit, text, 0), N_CHOICES)):
            # By number, so that with few groups each always has the same key.
            centrals.sort(key=lambda central: fit.beliefs.likeliest[central])
            return [Pair(text, central, "pick") for central in centrals]
    return []


def _doubt(fit: Fit) -> Floats:
    beliefs = fit.beliefs
    return np.maximum(1 - beliefs.confidence, 0) + NOVELTY * (1 - beliefs.familiarity)


def _reach(fit: Fit) -> float:
    """Return about how many doubtful texts around a text its placing puts right."""
    return WORTH * fit.state.n_sample / (len(fit.beliefs.answered) + fit.assignment.n_groups)


def _success(fit: Fit) -> float:
    """Return a factor for the gain, below 1 if texts seldom fit their likeliest groups."""
    signs = fit.answers.signs[-MEMORY:][fit.answers.of_kind("place")[-MEMORY:]]
    yeses = (np.sum(signs > 0) + USUAL_YESES * GUESS_WEIGHT) / (np.sum(signs != 0) + GUESS_WEIGHT)
    return float(min(1, yeses / USUAL_YESES) ** POWER)


def _further_copies(fit: Fit, copies: Ints) -> Ints:
    """Return each text's extra copies, or 0 once it was asked about, so that none recurs."""
    further = copies - 1
    further[fit.answers.ends.ravel()] = 0
    return further


def _candidates(fit: Fit, doubt: Floats, copies: Ints) -> Iterator[int]:
    """Yield texts, first a doubtful one in a doubtful, dense place that no answer has reached."""
    assignment, answers, around = fit.assignment, fit.answers, doubt
    if assignment.prototypes.n_kinds < 2:
        return
    for _ in range(HOPS):
        around = (around + assignment.geometry.walk @ around) / 2
    unexplored = 1 - fit.beliefs.familiarity + SECOND_LOOK
    value = around * np.sqrt(doubt * assignment.geometry.degree) * unexplored
    value *= 1 + _further_copies(fit, copies) / (1 + _reach(fit) * copies.mean())
    value[answers.ends[answers.signs > 0].ravel()] = -1
    value[answers.ends[answers.placing & (answers.signs == 0), 0]] = -1
    value[assignment.pinned] = -1
    while value[text := int(value.argmax())] >= 0:
        yield text
        value[text] = -1


def _untried(fit: Fit, text: int, min_chance: float) -> Iterator[int]:
    """Yield a central text of each group that this text has not been tried against, best first."""
    assignment, beliefs, answers = fit.assignment, fit.beliefs, fit.answers
    partners = answers.ends[:, ::-1][answers.ends == text]
    tried = set(beliefs.likeliest[partners].tolist())
    audited = [other for pair in fit.state.audited if text in pair for other in pair]
    chances = beliefs.probabilities[text]
    for group in np.argsort(-chances, kind="stable").tolist():
        if chances[group] < min_chance:
            return
        if group not in tried and assignment.numbers[group] != ASIDE:
            centrals = assignment.central(group)
            usable = ~np.isin(centrals, [text, *audited]) & (beliefs.likeliest[centrals] == group)
            yield from centrals[usable][:1].tolist()
