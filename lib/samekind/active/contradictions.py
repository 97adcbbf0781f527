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
    return illogical | (outvoted & ~_in_majority(situation))


def _in_majority(situation: Situation) -> Flags:
    """Mark the answers about whole groups that most answers about the same groups agree with.

    They are ahead of the groups, as in a trial that is not yet won, and not wrong.
    """
    answers, layout = situation.answers, situation.layout
    homes = tuple(np.sort(layout.home[answers.ends], axis=1).T)
    signs = answers.signs * answers.of_move("merge", "split")
    lead = np.zeros((layout.n_groups, layout.n_groups), dtype=np.intp)
    np.add.at(lead, homes, signs)
    return signs * lead[homes] > 0
