"""Place: is this doubtful text of the same kind as a central text of its likeliest group?"""

import numpy as np

from samekind.active.answers import Pair
from samekind.active.situation import Proposal, Situation
from samekind.arrays import Floats

# Being unlike every answered text adds this much to a text's doubt.
NOVELTY = 0.15
HOPS = 2
# Keeps a text that has had only noes in the running, behind all that have not been asked about.
SECOND_LOOK = 0.02
# After a no, the text is tried against its next group at once, while that is this likely.
MAX_TRIES = 4
MIN_CHANCE = 0.1
# Scales the gain, so that it can be set against a merge's or a split's.
WORTH = 1 / 6


def follow_up(situation: Situation) -> Pair | None:
    """Go on with the text that the last answer failed to place."""
    answers = situation.answers
    if not len(answers) or answers.items[-1][2:] != ("place", False):
        return None
    text = answers.items[-1].left
    if np.sum(answers.placing & (answers.ends[:, 0] == text)) >= MAX_TRIES:
        return None
    return _against_next_group(situation, text, MIN_CHANCE)


def propose(situation: Situation) -> Proposal | None:
    layout, beliefs, answers = situation.layout, situation.beliefs, situation.answers
    if layout.n_groups == 1:
        return None
    doubt = np.maximum(1 - beliefs.confidence, 0) + NOVELTY * (1 - beliefs.familiarity)
    value = _value(situation, doubt)
    value[answers.ends[answers.signs > 0].ravel()] = -1
    value[answers.ends[answers.placing & (answers.signs == 0), 0]] = -1

    top_fifth = np.sort(doubt)[-max(1, len(doubt) // 5) :]
    reach = len(doubt) / (len(beliefs.answered) + layout.n_groups)
    while value[text := int(value.argmax())] >= 0:
        if pair := _against_next_group(situation, text, 0):
            return Proposal(float(WORTH * top_fifth.mean() * reach), pair)
        value[text] = -1
    return None


def _value(situation: Situation, doubt: Floats) -> Floats:
    """Favour a doubtful text in a doubtful, dense neighbourhood that no answer has reached."""
    geometry, around = situation.layout.geometry, doubt
    for _ in range(HOPS):
        around = (around + geometry.walk @ around) / 2
    unexplored = 1 - situation.beliefs.familiarity + SECOND_LOOK
    return around * np.sqrt(doubt * geometry.degree) * unexplored


def _against_next_group(situation: Situation, text: int, min_chance: float) -> Pair | None:
    layout, beliefs, answers = situation.layout, situation.beliefs, situation.answers
    partners = answers.ends[:, ::-1][answers.ends == text]
    tried = set(beliefs.likeliest[partners].tolist())
    chances = beliefs.probabilities[text]
    for group in np.argsort(-chances, kind="stable").tolist():
        if chances[group] < min_chance:
            break
        if group not in tried:
            for central in layout.central(group).tolist():
                if central != text and beliefs.likeliest[central] == group:
                    return Pair(text, central, "place")
    return None
