"""Which edge-against-centre question comes next, and when the answers stop helping."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from samekind._util.arrays import Floats, Ints, Matrix

# The latest yes pairs that the share of corrections is taken over.
WINDOW = 50


class EdgeQuestion(NamedTuple):
    """Is the edge text in row `left` the same kind as the centre text in row `right`?"""

    left: int
    right: int


class Answer(NamedTuple):
    left: int
    right: int
    same: bool | None
    #: How often the model had been retrained when it was given.
    round: int
    #: Whether it is a yes about two texts that the model then had in different clusters.
    corrects: bool


@dataclass(frozen=True)
class Interview:
    """The questions that one state of the clusters gives rise to."""

    rows: Matrix
    assignment: Floats
    #: Every text, in the order in which it is taken as an edge text.
    order: Ints
    centres: Ints
    max_similarity: float | None

    def questions(self, answers: list[Answer]) -> Iterator[EdgeQuestion]:
        """Yield the open questions. Answers added to the list meanwhile are taken into account.

        An edge text meets the centre of its likeliest cluster first. A yes settles it, and so do
        as many other answers as there are centres.
        """
        n_read = len(answers)
        said: defaultdict[int, dict[int, bool | None]] = defaultdict(dict)
        for answer in answers:
            said[answer.left][answer.right] = answer.same
        centres = {*self.centres.tolist(), *(answer.right for answer in answers)}
        taken = list(said)
        for edge in self.order.tolist():
            if edge in centres or (edge not in said and self._repeats(edge, taken)):
                continue
            taken.append(edge)
            for centre in self.centres[np.argsort(-self.assignment[edge], kind="stable")].tolist():
                for answer in answers[n_read:]:
                    said[answer.left][answer.right] = answer.same
                n_read = len(answers)
                if any(said[edge].values()) or len(said[edge]) >= len(self.centres):
                    break
                if centre not in said[edge]:
                    yield EdgeQuestion(edge, centre)

    def _repeats(self, text: int, taken: list[int]) -> bool:
        if self.max_similarity is None or not taken:
            return False
        similarity = cosine_similarity(self.rows[[text]], self.rows[taken])
        return bool(similarity.max() > self.max_similarity)


def corrected_share(answers: list[Answer]) -> float | None:
    """The share of the latest yes pairs that corrected the model; None while there are few."""
    latest = [answer.corrects for answer in answers if answer.same][-WINDOW:]
    return sum(latest) / WINDOW if len(latest) == WINDOW else None
