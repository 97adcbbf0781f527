"""JULE: merge clusters by graph affinity, and learn features from them, in turn."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from torch import Tensor, nn

from samekind._util.arrays import Floats, Ints, membership
from samekind.features.graph import others_nearest
from samekind.models.blocks.convolving import Stage, UnitEncoder
from samekind.models.blocks.maps import MapModel, Maps, directions
from samekind.models.blocks.model import Job
from samekind.models.blocks.settings import choice, number, share, whole
from samekind.models.blocks.training import Trainer

#: The paper's Ks and Kc.
N_NEIGHBOURS = 20
N_RIVALS = 5
# With this many clusters or fewer, the authors' code uses the affinity alone.
LOCAL_ABOVE = 100
MARGIN = 0.2
N_NEGATIVES = 20


def affinity_graph(points: Floats) -> sparse.csr_array:
    """W_ij = exp(-d_ij² / sigma²) for i's nearest neighbours, where sigma² is the mean of d²."""
    found, squared = others_nearest(points, N_NEIGHBOURS)
    weights = np.exp(-squared / max(float(squared.mean()), 1e-12), dtype=np.float64)
    starts = np.arange(len(points) + 1) * found.shape[1]
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(points),) * 2)


def first_clusters(points: Floats, least: int) -> Ints:
    """Join each point to its nearest, unless that leaves fewer than `least` clusters."""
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
        """Return the affinity to the nearest cluster, plus its margin over the next nearest."""
        if not self._paths[a]:
            return -np.inf
        best, *rivals = heapq.nlargest(N_RIVALS, (self.affinity(a, b) for b in self._paths[a]))
        return best if self.n_clusters <= LOCAL_ABOVE else 2 * best - sum(rivals) / (N_RIVALS - 1)

    def merge_down(self, n_clusters: int, points: Floats) -> Ints:
        """Merge down to `n_clusters` and return the labels. `points` join disconnected parts."""
        while self.n_clusters > n_clusters:
            if np.isfinite(self._scores[a := int(self._scores.argmax())]):
                self._merge(a, max(self._paths[a], key=lambda b: self.affinity(a, b)))
            else:
                self._merge(*self._smallest_and_nearest(points))
        return np.unique(self.labels, return_inverse=True)[1]

    def _smallest_and_nearest(self, points: Floats) -> tuple[int, int]:
        alive = np.flatnonzero(self._sizes)
        sums = membership(self.labels, len(self._sizes)) @ points
        means = sums[alive] / self._sizes[alive, None]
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


def triplet_loss(anchors: Tensor, positives: Tensor, labels: Tensor) -> Tensor:
    """The mean of max(0, |a - p|² - |a - n|² + m). Each n is a next anchor of another cluster."""
    rows = torch.arange(len(anchors), device=anchors.device)
    others = (rows[:, None] + rows[1 : N_NEGATIVES + 1]) % len(rows)
    to_positive = (anchors - positives).square().sum(dim=1, keepdim=True)
    to_negatives = (anchors[:, None] - anchors[others]).square().sum(dim=2)
    differ = labels[:, None] != labels[others]
    return ((to_positive - to_negatives + MARGIN).relu() * differ).sum() / differ.sum().clamp_min(1)


def draw_positives(labels: Ints, rows: Ints, random: np.random.Generator) -> Ints:
    """Draw another member of each row's cluster. A row that is alone gets itself."""
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    starts, size = (np.cumsum(sizes) - sizes)[labels[rows]], sizes[labels[rows]]
    step = random.integers(1, np.maximum(size, 2))
    return order[starts + (np.argsort(order)[rows] - starts + step) % size]


@dataclass(eq=False, repr=False, kw_only=True)
class JULE(MapModel):
    """Joint unsupervised learning of representations and clusters (Yang, Parikh and Batra, 2016).

    X holds grey images or click maps. It starts from many small clusters, and in turn merges some
    of them and trains on triplets drawn from them, until `n_clusters` are left. Ours: each anchor
    draws one positive, and there is no decay of the weights or of the rate.

    Args:
        architecture: "image" is the authors' network for MNIST: two convolutions of 5 x 5.
            "shallow" is the C-JWLE paper's, which makes this C-JULE.
        filters: The channels of each convolution.
        kernel_size, depth: The side and the number of the shallow network's convolutions.
        code_size: The length of the features.
        merged_share: The share of the clusters that are merged away between two trainings.
        epochs: Passes over the rows in each training.
        batch_size: The most anchors in a batch.
        learning_rate: The rate of SGD, with momentum 0.9.
    """

    architecture: str = choice("image", "shallow")
    code_size: int = whole(160)
    merged_share: float = share(0.9)
    epochs: int = whole(20)
    learning_rate: float = number(0.01)

    def _network(self, random: np.random.Generator) -> nn.Module:
        image = [Stage(self.filters, 5, "pool"), Stage(self.filters, 5)]
        stages = image if self.architecture == "image" else self._shallow
        return UnitEncoder(self.map_shape_, stages, self.code_size, random)

    def _fit(self, job: Job) -> None:
        trainer, maps = job.trainer, job.rows
        features = directions(maps[:])
        with trainer.timing("clustering"):
            labels = first_clusters(features, self.n_clusters)
        while True:
            self._learn(trainer, maps, labels)
            features = self._features(trainer, maps)
            if (n_clusters := labels.max() + 1) == self.n_clusters:
                break
            left = n_clusters - max(1, math.ceil(self.merged_share * n_clusters))
            labels = self._merged(trainer, features, labels, max(left, self.n_clusters))
        self._keep(features, labels)

    def _merged(self, trainer: Trainer, features: Floats, labels: Ints, n_clusters: int) -> Ints:
        with trainer.timing("clustering"):
            return Agglomeration(affinity_graph(features), labels).merge_down(n_clusters, features)

    def _learn(self, trainer: Trainer, maps: Maps, labels: Ints) -> None:
        random = trainer.random(f"mates in {labels.max() + 1} clusters")

        def objective(batch: Ints) -> dict[str, Tensor]:
            rows = np.concatenate([batch, draw_positives(labels, batch, random)])
            anchors, positives = self.network_(self._pictures(trainer, maps, rows)).chunk(2)
            of_batch = torch.as_tensor(labels[batch], device=trainer.device)
            return {"triplet": triplet_loss(anchors, positives, of_batch)}

        schedule = self._schedule("representation", "sgd", self.epochs)
        trainer.train(
            schedule, self.network_.parameters(), objective, len(maps), lambda: (labels, False)
        )
