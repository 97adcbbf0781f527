"""Agglomerative clustering on a sparse graph, as JULE does it (Yang, Parikh and Batra, 2016)."""

import heapq
from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind._util.arrays import Floats, Ints, membership
from samekind.features.graph import others_nearest

#: The paper's Ks and Kc.
N_NEIGHBOURS = 20
N_RIVALS = 5
# With no more clusters than this, the authors' code goes by the affinity alone.
LOCAL_ABOVE = 100


def affinity_graph(points: Floats) -> sparse.csr_array:
    """W_ij = exp(-d_ij² / sigma²) for i's nearest neighbours, where sigma² is the mean of d²."""
    found, squared = others_nearest(points, N_NEIGHBOURS)
    weights = np.exp(-squared / max(float(squared.mean()), 1e-12), dtype=np.float64)
    starts = np.arange(len(points) + 1) * found.shape[1]
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(points),) * 2)


def first_clusters(points: Floats, least: int) -> Ints:
    """Join each point to its nearest. If that leaves too few clusters, join none."""
    rows = np.arange(len(points))
    pairs = sparse.csr_array(
        (rows >= 0, (rows, others_nearest(points, 1)[0][:, 0])), (len(rows),) * 2
    )
    n_clusters, labels = connected_components(pairs, directed=False)
    return labels if n_clusters >= least else rows


class Agglomeration:
    """Clusters of a graph's points. A cluster keeps its number until it is merged away."""

    def __init__(self, graph: sparse.csr_array, labels: Ints) -> None:
        self.labels = labels.copy()
        self._graph, self._reversed = graph, graph.T.tocsr()
        self._sizes = np.bincount(labels)
        # _paths[a][b] = 1ᵀ W_ab W_ba 1, the weight of the walks from a to b and back.
        self._paths: list[Counter[int]] = [Counter() for _ in self._sizes]
        members = membership(labels, len(self._sizes))
        walks = ((members @ graph) * (members @ self._reversed) @ members.T).tocoo()
        for a, b, weight in zip(walks.row.tolist(), walks.col.tolist(), walks.data, strict=True):
            if a != b:
                self._paths[a][b] += weight
                self._paths[b][a] += 0
        self.n_clusters = len(self._sizes)
        self._scores = np.array([self._score(a) for a in range(self.n_clusters)])

    def affinity(self, a: int, b: int) -> float:
        """A(a, b) = 1ᵀ W_ab W_ba 1 / |a|² + 1ᵀ W_ba W_ab 1 / |b|²."""
        return self._paths[a][b] / self._sizes[a] ** 2 + self._paths[b][a] / self._sizes[b] ** 2

    def _score(self, a: int) -> float:
        """The affinity to the nearest cluster, plus how far that stands out from the next ones."""
        if not self._paths[a]:
            return -np.inf
        best, *rivals = heapq.nlargest(N_RIVALS, (self.affinity(a, b) for b in self._paths[a]))
        return best if self.n_clusters <= LOCAL_ABOVE else 2 * best - sum(rivals) / (N_RIVALS - 1)

    def merge_down(self, n_clusters: int, points: Floats) -> Ints:
        """Return the labels, numbered from 0. `points` decide where the graph has come apart."""
        while self.n_clusters > n_clusters:
            if np.isfinite(self._scores[a := int(self._scores.argmax())]):
                self._merge(a, max(self._paths[a], key=lambda b: self.affinity(a, b)))
            else:
                self._merge(*self._smallest_and_nearest(points))
        return np.unique(self.labels, return_inverse=True)[1]

    def _smallest_and_nearest(self, points: Floats) -> tuple[int, int]:
        alive = np.flatnonzero(self._sizes)
        means = (membership(self.labels, len(self._sizes)) @ points)[alive] / self._sizes[
            alive, None
        ]
        smallest = self._sizes[alive].argmin()
        distances = np.linalg.norm(means - means[smallest], axis=1)
        distances[smallest] = np.inf
        return int(alive[distances.argmin()]), int(alive[smallest])

    def _merge(self, kept: int, gone: int) -> None:
        self.labels[self.labels == gone] = kept
        self._sizes[kept], self._sizes[gone] = self._sizes[kept] + self._sizes[gone], 0
        self.n_clusters -= 1
        for other in self._paths[gone]:
            self._paths[other][kept] += self._paths[other].pop(gone)
        own = np.flatnonzero(self.labels == kept)
        through = self._graph[own].sum(axis=0) * self._reversed[own].sum(axis=0)
        walks = np.bincount(self.labels, through, len(self._sizes))
        near = {*self._paths[kept], *self._paths[gone], *np.flatnonzero(walks).tolist()} - {kept}
        self._paths[kept], self._paths[gone] = Counter({b: walks[b] for b in near}), Counter()
        for other in near:
            self._paths[other][kept] += 0
        changed = range(len(self._sizes)) if self.n_clusters == LOCAL_ABOVE else [kept, gone, *near]
        for cluster in changed:
            self._scores[cluster] = self._score(cluster)
