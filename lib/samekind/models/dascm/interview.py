"""The order of DASCM's questions, and the measure of when answers stop helping."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from samekind._util.arrays import Floats, Ints, Matrix
from samekind.models.dascm.centres import Answer, Centres

# The number of recent yes pairs over which the share of corrections is computed.
WINDOW = 50
# A centre text is checked against those of this many clusters, the nearest. Up to six clusters
# that is every pair; beyond, the checks grow with the clusters and not with their square.
N_CHECKED = 5
# Edge texts between two checks, so that the paper's own questions come first.
EDGES_PER_CHECK = 3
# After this many yes answers, the remaining checks are asked consecutively. Questions against poor
# centre texts are wasted, which costs several points of ACC with ten clusters.
SPACED_PAIRS = 9


class EdgeQuestion(NamedTuple):
    """Is the text in row `left` the same kind as the centre text in row `right`?

    `left` is an edge text or, while the centre texts are being checked, another centre text.
    """

    left: int
    right: int


def centre_checks(
    centres: Centres, assignment: Floats, answers: list[Answer]
) -> list[EdgeQuestion]:
    """List the pairs of centre texts still to be compared, the most overlapping clusters first."""
    texts = centres.texts[~centres.spare]
    overlap = cosine_similarity(assignment.T[~centres.spare])
    np.fill_diagonal(overlap, -1)
    near = (-overlap).argsort(axis=1).argsort(axis=1) < N_CHECKED
    parted = centres.kinds.refused(texts)[centres.kinds.of_text[texts]]
    pairs = np.argwhere(np.triu((near | near.T) & ~parted, 1))
    pairs = pairs[np.argsort(-overlap[*pairs.T], kind="stable")]
    passed = {frozenset(answer[:2]) for answer in answers if answer.same is None}
    return [EdgeQuestion(*pair) for pair in texts[pairs].tolist() if frozenset(pair) not in passed]


@dataclass(frozen=True)
class Interview:
    """Generates the questions for one state of the clusters and their centre texts."""

    rows: Matrix
    assignment: Floats
    #: Every text, in the order in which it is taken as an edge text.
    order: Ints
    centres: Centres
    checks: list[EdgeQuestion]
    max_similarity: float | None

    def questions(self, answers: list[Answer]) -> Iterator[EdgeQuestion]:
        """Yield the open questions. Answers added to the list meanwhile are taken into account.

        An edge text meets the centre of its likeliest cluster first. A yes settles it, and so do
        as many other answers as there are centres. The first checks come between edge texts.
        """
        checks, n_edges, n_read = iter(self.checks), self._edges_since_check(answers), len(answers)
        if sum(bool(answer.same) for answer in answers) >= SPACED_PAIRS:
            yield from checks
        said: defaultdict[int, dict[int, bool | None]] = defaultdict(dict)
        for answer in answers:
            said[answer.left][answer.right] = answer.same
        in_use = ~self.centres.spare
        centres, likelihood = self.centres.texts[in_use], self.assignment[:, in_use]
        no_edges = {*centres.tolist(), *(answer.right for answer in answers)}
        taken = list(said)
        for edge in self.order.tolist():
            if edge in no_edges or (edge not in said and self._repeats(edge, taken)):
                continue
            if edge not in said:
                if n_edges >= EDGES_PER_CHECK:
                    yield from islice(checks, 1)
                    n_edges = 0
                n_edges += 1
            taken.append(edge)
            for centre in centres[np.argsort(-likelihood[edge], kind="stable")].tolist():
                for answer in answers[n_read:]:
                    said[answer.left][answer.right] = answer.same
                n_read = len(answers)
                if any(said[edge].values()) or len(said[edge]) >= len(centres):
                    break
                if centre not in said[edge]:
                    yield EdgeQuestion(edge, centre)
        yield from checks

    def _edges_since_check(self, answers: list[Answer]) -> int:
        """Count the edge texts since the last check that did not replace a centre text."""
        edges: set[int] = set()
        for answer in reversed(answers):
            is_check = answer.left in self.centres.texts and not answer.same
            if is_check or len(edges) == EDGES_PER_CHECK:
                break
            edges.add(answer.left)
        return len(edges)

    def answer(self, question: EdgeQuestion, same: bool | None, n_rounds: int) -> Answer:
        left, right = self.assignment[list(question)].argmax(axis=1)
        corrects = bool(same and left != right and self.centres.texts[left] != question.right)
        return Answer(*question, same, n_rounds, corrects)

    def is_outdated(self, answers: list[Answer]) -> bool:
        """Whether the last of the answers may have settled a check, or founded a cluster."""
        last, spare = answers[-1], self.centres.spare
        if self.checks or last.same:
            return bool(self.checks)
        return bool(spare.any() and sum(a.left == last.left for a in answers) >= (~spare).sum())

    def _repeats(self, text: int, taken: list[int]) -> bool:
        if self.max_similarity is None or not taken:
            return False
        similarity = cosine_similarity(self.rows[[text]], self.rows[taken])
        return bool(similarity.max() > self.max_similarity)


def corrected_share(answers: list[Answer]) -> float | None:
    """The share of the latest yes pairs that corrected the model; None while there are few."""
    latest = [answer.corrects for answer in answers if answer.same][-WINDOW:]
    return sum(latest) / WINDOW if len(latest) == WINDOW else None
