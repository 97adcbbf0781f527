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
    """Return each text's group and confidence. A text of the study keeps its own."""
    labels = np.where(found.known >= 0, grouping.labels[found.known], EMPTY)
    confidence = grouping.confidence[found.known]
    if found.texts:
        voters = embedded.graph_in(mix).voters_of(embedded.mixed(mix, found.texts, found.points))
        labels[found.is_new], confidence[found.is_new] = voters.vote(grouping.ballots)
        rows = np.flatnonzero(found.is_new)[embedded.say_nothing(found.tidy)]
        number = grouping.identities.numbers.get(non_answers.GROUP.id)
        labels[rows], confidence[rows] = number if number in grouping.by_number else EMPTY, 1
    return labels, confidence
