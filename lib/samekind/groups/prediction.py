"""Assign new texts to a study's groups, without changing it."""

import numpy as np

from samekind._util.arrays import Floats, Ints
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.locating import Located
from samekind.embedding.views import Mix
from samekind.groups import non_answers
from samekind.groups.grouping import EMPTY, Grouping


def predict(
    embedded: EmbeddedCorpus, mix: Mix, grouping: Grouping, found: Located
) -> tuple[Ints, Floats]:
    """Return each text's group and confidence. A text of the study has the ones that it has."""
    labels = np.where(found.known >= 0, grouping.labels[found.known], EMPTY)
    confidence = grouping.confidence[found.known]
    if found.texts:
        voters = embedded.graph_in(mix).voters_of(embedded.mixed(mix, found.texts, found.points))
        labels[found.is_new], confidence[found.is_new] = voters.vote(grouping.ballots)
        joins, number = non_answers.joining(grouping, found.tidy)
        rows = np.flatnonzero(found.is_new)[joins]
        labels[rows], confidence[rows] = number, 1
    return labels, confidence
