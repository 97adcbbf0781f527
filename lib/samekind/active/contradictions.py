"""Find the answers that go against the rest."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from samekind.active.situation import Situation
from samekind.arrays import Flags
from samekind.features.graph import link_graph

MAX_DOUBT = 0.5


def contradictions(situation: Situation) -> Flags:
    """Mark each no between texts that yeses join, and each answer that the others outvote."""
    answers, beliefs = situation.answers, situation.beliefs
    left, right = answers.ends.T
    yeses = link_graph(answers.ends[answers.signs > 0], len(beliefs.likeliest))
    chain = connected_components(yeses, directed=False)[1]
    illogical = (answers.signs < 0) & (chain[left] == chain[right])

    together = beliefs.likeliest[left] == beliefs.likeliest[right]
    outvoted = answers.signs == np.where(together, -1, 1)
    outvoted[answers.signs != 0] &= beliefs.doubt > MAX_DOUBT
    # The first answers of a trial that is still going well are ahead of the groups, not wrong.
    for n in reversed(range(len(answers))):
        if not outvoted[n] or answers.items[n].move not in {"merge", "split"}:
            break
        outvoted[n] = False
    return illogical | outvoted
