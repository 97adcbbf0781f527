"""JULE as an estimator."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from samekind._util.arrays import Floats, Ints
from samekind.models.blocks.convolving import Stage, UnitEncoder
from samekind.models.blocks.maps import MapModel, Maps, directions
from samekind.models.blocks.model import Job
from samekind.models.blocks.settings import choice, number, share, whole
from samekind.models.blocks.training import Schedule, Trainer
from samekind.models.jule.merging import Agglomeration, affinity_graph, first_clusters

MARGIN = 0.2
N_NEGATIVES = 20


def triplet_loss(anchors: Tensor, positives: Tensor, labels: Tensor) -> Tensor:
    """The mean of max(0, |a - p|² - |a - n|² + m). Each n is a next anchor of another cluster."""
    rows = torch.arange(len(anchors), device=anchors.device)
    others = (rows[:, None] + rows[1 : N_NEGATIVES + 1]) % len(rows)
    to_positive = (anchors - positives).square().sum(dim=1, keepdim=True)
    to_negatives = (anchors[:, None] - anchors[others]).square().sum(dim=2)
    differ = labels[:, None] != labels[others]
    return ((to_positive - to_negatives + MARGIN).relu() * differ).sum() / differ.sum().clamp_min(1)


def mates(labels: Ints, rows: Ints, random: np.random.Generator) -> Ints:
    """Draw, for each of the rows, another of its cluster. One that is alone gets itself."""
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
            rows = np.concatenate([batch, mates(labels, batch, random)])
            anchors, positives = self.network_(self._pictures(trainer, maps, rows)).chunk(2)
            of_batch = torch.as_tensor(labels[batch], device=trainer.device)
            return {"triplet": triplet_loss(anchors, positives, of_batch)}

        schedule = Schedule(
            "representation", "sgd", self.learning_rate, self.epochs, self.batch_size
        )
        trainer.train(
            schedule, self.network_.parameters(), objective, len(maps), lambda: (labels, False)
        )
