"""Find the answers that go against the rest."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from samekind._util.arrays import Flags
from samekind.active.fit import Fit
from samekind.features.graph import link_graph

MAX_DOUBT = 0.5


class Contradictions(NamedTuple):
    #: Each no between two texts that a chain of yeses joins. No grouping fits all of those.
    illogical: Flags
    #: Each answer that the groups and the other answers together make unlikely.
    outvoted: Flags


def contradictions(fit: Fit) -> Contradictions:
    answers, beliefs = fit.answers, fit.beliefs
    left, right = answers.ends.T
    illogical = np.zeros(len(answers), dtype=bool)
    # The user's noes are checked against the user's yeses, and other authors' against all yeses.
    for judged, counted in [(answers.manual, answers.manual), (~answers.manual, answers.signs > 0)]:
        yeses = link_graph(answers.ends[(answers.signs > 0) & counted], len(beliefs.likeliest))
        chain = connected_components(yeses, directed=False)[1]
        illogical |= judged & (answers.signs < 0) & (chain[left] == chain[right])

    together = beliefs.likeliest[left] == beliefs.likeliest[right]
    outvoted = answers.signs == np.where(together, -1, 1)
    outvoted[answers.signs != 0] &= beliefs.doubt > MAX_DOUBT
    return Contradictions(illogical, outvoted & ~_in_majority(fit))


def _in_majority(fit: Fit) -> Flags:
    """Mark the answers about whole groups that most answers about the same groups agree with.

    Such answers belong to a merge or split test that is still open, so they are not wrong.
    """
    answers, assignment = fit.answers, fit.assignment
    groups = tuple(np.sort(assignment.group_of[answers.ends], axis=1).T)
    signs = answers.signs * answers.of_kind("merge", "split")
    lead = np.zeros((assignment.n_groups, assignment.n_groups), dtype=np.intp)
    np.add.at(lead, groups, signs)
    return signs * lead[groups] > 0
