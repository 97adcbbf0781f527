"""Centre texts and cluster membership, as the answers so far determine them.

This module is ours. The paper takes one centre text from each cluster, and does not check that they
differ in kind.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

from samekind._util.arrays import Flags, Floats, Ints, membership
from samekind.features.graph import link_graph
from samekind.models.dascm.equations import centre_texts

#: How many of a cluster's most central texts are tried as its centre text before it is merged.
N_CANDIDATES = 3


class Answer(NamedTuple):
    left: int
    right: int
    same: bool | None
    #: How often the model had been retrained when it was given.
    round: int
    #: Whether it is a yes about two texts that the network then had in different clusters.
    corrects: bool


def pairs_answered(answers: Iterable[Answer], same: bool) -> Ints:
    pairs = [(answer.left, answer.right) for answer in answers if answer.same is same]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def candidates(similarity: Floats) -> Ints:
    """Return each cluster's centre text by equation 4, followed by the next most central."""
    ranked = similarity.copy()
    ranked[np.arange(len(ranked)), centre_texts(similarity)] = np.inf
    return np.argsort(-ranked, axis=1, kind="stable")[:, :N_CANDIDATES]


@dataclass(frozen=True)
class Kinds:
    """The answers as a graph. Texts that a chain of yes answers joins form one kind."""

    #: Each text's kind. A text without a yes is a kind of its own.
    of_text: Ints
    #: Kinds by kinds: nonzero where a no answer separates them.
    parted: sparse.csr_array

    @classmethod
    def of(cls, answers: list[Answer], n_texts: int) -> Self:
        n_kinds, kinds = connected_components(link_graph(pairs_answered(answers, True), n_texts))
        return cls(kinds, link_graph(kinds[pairs_answered(answers, False)], n_kinds))

    def refused(self, texts: Ints) -> Flags:
        """Return a mask of kinds by `texts`: True where a no answer separates them."""
        return self.parted[self.of_text[texts]].toarray().T > 0


@dataclass(frozen=True)
class Centres:
    """Each cluster's centre text, given the answers so far."""

    kinds: Kinds
    #: By cluster. A spare cluster has its most central text, which another cluster has taken in.
    texts: Ints
    #: The clusters that were found to repeat another. They are empty until a text founds them.
    spare: Flags
    #: The clusters whose centre text is still one of their own candidates.
    original: Flags

    @classmethod
    def unchecked(cls, texts: Ints, kinds: Kinds) -> Self:
        return cls(kinds, texts, np.zeros(len(texts), bool), np.ones(len(texts), bool))

    @classmethod
    def checked(cls, candidates: Ints, sizes: Ints, kinds: Kinds, asked: Iterable[int]) -> Self:
        """Give each cluster a centre text that is not known to be of another's kind.

        `candidates` holds each cluster's most central texts, in order. A spare cluster goes to
        the first of the texts `asked` about that got a no from all the other centre texts.
        """
        texts, original = _distinct(candidates, sizes, kinds.of_text)
        spare, waiting = ~original, np.fromiter(asked, np.intp)
        for cluster in np.flatnonzero(spare):
            unlike_all = kinds.refused(texts[~spare])[kinds.of_text[waiting]].all(axis=1)
            if unlike_all.any():
                texts[cluster], spare[cluster] = waiting[unlike_all.argmax()], False
        return cls(kinds, texts, spare, original)

    @cached_property
    def _cluster_of_kind(self) -> Ints:
        """The cluster of each kind, or -1 if the kind has no centre text."""
        clusters = np.full(self.kinds.parted.shape[0], -1)
        clusters[self.kinds.of_text[self.texts[~self.spare]]] = np.flatnonzero(~self.spare)
        return clusters

    @property
    def placed(self) -> Flags:
        """Whether each text is a centre text, or of the same kind as one."""
        return self._cluster_of_kind[self.kinds.of_text] >= 0

    def merged(self, assignment: Floats, learnt: Ints) -> Floats:
        """Return the assignment with each duplicate cluster merged into its original.

        `learnt` holds the centre texts at the time of training. Merging takes the maximum, since
        under a flat assignment a sum would attract the texts of every other cluster.
        """
        taken_in = self._cluster_of_kind[self.kinds.of_text[learnt]]
        goes_to = np.where(self.original | (taken_in < 0), np.arange(len(learnt)), taken_in)
        joined = np.zeros_like(assignment)
        np.maximum.at(joined.T, goes_to, assignment.T)
        return joined / joined.sum(axis=1, keepdims=True)

    @cached_property
    def allowed(self) -> Flags:
        """Mask of texts by clusters: the clusters that the answers allow for each text.

        A yes outweighs a no, and a text that got a no from every centre text may be anywhere.
        """
        allowed = ~self.kinds.refused(self.texts) & ~self.spare
        allowed[~allowed.any(axis=1)] = ~self.spare
        clusters = self._cluster_of_kind
        allowed[clusters >= 0] = clusters[clusters >= 0, None] == np.arange(len(self.texts))
        return allowed[self.kinds.of_text]

    def labels(self, assignment: Floats) -> Ints:
        """Assign all the texts of a kind to their likeliest allowed cluster."""
        kinds = self.kinds.of_text
        likelihood = (membership(kinds, kinds.max() + 1) @ assignment)[kinds]
        return np.where(self.allowed, likelihood, -1).argmax(axis=1)


def _distinct(candidates: Ints, sizes: Ints, kind_of_text: Ints) -> tuple[Ints, Flags]:
    """Match clusters to kinds, one to one, by the earliest candidates that allow it.

    Returns each cluster's text, and whether it has one. Of two duplicates, either may be the
    stray, so both clusters' next candidates get their turn. On a tie the smaller gives way.
    """
    n_clusters, n_ranks = candidates.shape
    _, kinds = np.unique(kind_of_text[candidates], return_inverse=True)
    kinds, clusters = kinds.reshape(candidates.shape), np.arange(n_clusters)
    # The extra columns mean no centre text, which costs more than any rank.
    none = n_clusters * n_ranks
    ranks = np.full((n_clusters, kinds.max() + n_clusters + 1), none)
    np.minimum.at(ranks, (clusters[:, None], kinds), np.arange(n_ranks))
    weights = 1 + sizes / (none * sizes.sum())
    rank = ranks[linear_sum_assignment(ranks * weights[:, None])]
    return candidates[clusters, np.where(rank < none, rank, 0)], rank < none
