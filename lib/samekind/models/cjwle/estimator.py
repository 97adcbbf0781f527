"""C-JWLE, and a VGG-style baseline that is trained in the same way without weights."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Floats, Ints, membership, unit
from samekind.features.graph import neighbour_graph
from samekind.models.blocks.convolving import Stage, UnitEncoder
from samekind.models.blocks.maps import MapModel, Maps, blocks_of, directions, sampled_kmeans
from samekind.models.blocks.model import Job
from samekind.models.blocks.rows import as_array, as_tensor
from samekind.models.blocks.settings import choice, number, odd, whole
from samekind.models.blocks.training import Epoch, Trainer
from samekind.models.cjwle.weights import prior_weights, query_weights

# A logit is the cosine to a cluster's centre divided by this. At 0.1 the network memorises even a
# noisy query's label, and the loss no longer identifies such queries.
TEMPERATURE = 0.3


def classification_losses(features: Tensor, centres: Tensor, labels: Ints) -> Tensor:
    """Equation 6's l(o, y), for each row: the cross-entropy against its cluster.

    It is scaled so that a uniform guess scores 1, which makes beta independent of K.
    """
    logits = features @ functional.normalize(centres).T / TEMPERATURE
    wanted = torch.as_tensor(labels, dtype=torch.int64, device=features.device)
    chance_level = math.log(max(len(centres), 2))
    return functional.cross_entropy(logits, wanted, reduction="none") / chance_level


@dataclass(eq=False, repr=False, kw_only=True)
class SelfLabelling(MapModel):
    """Base class of the networks that are trained on the maps' k-means labels."""

    code_size: int = whole(160)
    epochs: int = whole(5)

    def _first_labels(self, trainer: Trainer, maps: Maps) -> Ints:
        with trainer.timing("clustering"):
            random = trainer.random("k-means")
            return sampled_kmeans(lambda r: directions(maps[r]), len(maps), self.n_clusters, random)

    def _learn(
        self, trainer: Trainer, maps: Maps, labels: Ints, features: Floats, weights: Floats
    ) -> Tensor:
        """Train the network on the labels, and return the classifier's centres."""
        means = unit(membership(labels, self.n_clusters) @ (features - features.mean(axis=0)))
        centres = nn.Parameter(as_tensor(means, trainer.device))
        trust = as_tensor(weights, trainer.device)

        def objective(batch: Ints) -> dict[str, Tensor]:
            found = self.network_(self._pictures(trainer, maps, batch))
            losses = classification_losses(found, centres, labels[batch])
            return {"classification": (trust[batch] * losses).mean()}

        schedule = self._schedule("representation", "adam", self.epochs)
        parameters = [*self.network_.parameters(), centres]
        trainer.train(schedule, parameters, objective, len(maps), lambda: (labels, False))
        return centres.detach()


@dataclass(eq=False, repr=False, kw_only=True)
class VGG(SelfLabelling):
    """A VGG-style network trained on k-means labels, then k-means on its features. X holds maps.

    It is our reading of the C-JWLE paper's baseline, with a pool after every second convolution.
    It has the settings of `CJWLE` that concern the network, with eight convolutions of 3 x 3.
    """

    kernel_size: int = odd(3)
    depth: int = whole(8)
    epochs: int = whole(25)

    def _network(self, random: np.random.Generator) -> nn.Module:
        stages = [
            Stage(self.filters, self.kernel_size, "pool" * (i % 2)) for i in range(self.depth)
        ]
        return UnitEncoder(self.map_shape_, stages, self.code_size, random)

    def _fit(self, job: Job) -> None:
        trainer, maps = job.trainer, job.rows
        labels = self._first_labels(trainer, maps)
        self._learn(trainer, maps, labels, self._features(trainer, maps), np.ones(len(maps)))
        features = self._features(trainer, maps)
        self._keep(features, self._means(trainer, features))


@dataclass(eq=False, repr=False, kw_only=True)
class CJWLE(SelfLabelling):
    """Click-data guided joint weakly supervised learning (Tan, Zhang and Zhang, 2019).

    X holds click maps. Each round trains the network on the current clusters, weighs the queries
    anew, and clusters the features again by k-means.

    Args:
        filters, kernel_size, depth: The channels, side and number of the convolutions.
        code_size: The length of the features.
        rounds: The paper's T.
        epochs: Passes over the queries in each round.
        batch_size: The most queries in a batch.
        learning_rate: Adam's rate.
        beta: How strongly a weight is held to its prior, which grows with the query's clicks.
        gamma: How strongly queries with like features are held to like weights.
        weighted: False gives every query the weight 1, and changes nothing else.

    Attributes:
        weights_: Each query's weight. Their mean is 1, and a noisy query's is low.
    """

    rounds: int = whole(5)
    beta: float = number(0.1)
    gamma: float = number(0.001)
    weighted: bool = choice(True, False)

    def _network(self, random: np.random.Generator) -> nn.Module:
        return UnitEncoder(self.map_shape_, self._shallow, self.code_size, random)

    def _fit(self, job: Job) -> None:
        trainer, maps = job.trainer, job.rows
        totals = np.concatenate([maps[rows].sum(axis=(1, 2)) for rows in blocks_of(len(maps))])
        self.weights_ = prior = prior_weights(totals) if self.weighted else np.ones(len(maps))
        labels, features = self._first_labels(trainer, maps), self._features(trainer, maps)
        for round_number in range(1, self.rounds + 1):
            centres = self._learn(trainer, maps, labels, features, self.weights_)
            features = self._features(trainer, maps)
            if self.weighted:
                with trainer.timing("weights"):
                    losses = self._losses(features, centres, labels)
                    graph = neighbour_graph(features)
                    self.weights_ = query_weights(losses, prior, graph, self.beta, self.gamma)
            labels = self._means(trainer, features)
            if not trainer.stopped:
                trainer.report(
                    Epoch("weights", round_number, self.rounds, {}, labels, self.weights_)
                )
            if trainer.stopped:
                break
        self._keep(features, labels)

    def _losses(self, features: Floats, centres: Tensor, labels: Ints) -> Floats:
        parts = (
            classification_losses(as_tensor(features[rows], centres.device), centres, labels[rows])
            for rows in blocks_of(len(features))
        )
        return np.concatenate([as_array(part) for part in parts])
