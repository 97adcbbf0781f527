"""SDCN: an autoencoder that hands each layer's output to a graph network."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from samekind.arrays import Ints
from samekind.models.blocks.assignment import kl_divergence, soft_assignment, target_distribution
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.graph import GraphLayer, document_graph, normalised_adjacency
from samekind.models.blocks.layers import CentredAutoencoder
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import reconstruction_loss
from samekind.models.blocks.rows import Batch, SparseRows, as_array, as_batch
from samekind.models.blocks.settings import number, whole
from samekind.models.blocks.training import Schedule

# The paper's epsilon: the autoencoder's share of what a graph layer reads.
DELIVERY = 0.5


class DeliveringNetwork(CentredAutoencoder):
    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        sizes = pairwise((*widths, n_clusters))
        self.graph_layers = nn.ModuleList(GraphLayer(a, b, random) for a, b in sizes)

    def branches(self, adjacency: SparseRows, rows: Batch) -> tuple[Tensor, Tensor]:
        """Return the autoencoder's codes, and the graph network's distribution Z over clusters."""
        delivered = self.encoder.outputs(rows)
        first, *others = self.graph_layers
        found = first(adjacency, rows)
        for layer, hidden in zip(others, delivered, strict=True):
            found = layer(adjacency, found.relu_().lerp(hidden, DELIVERY))
        return delivered[-1], found.softmax(dim=1)


@dataclass(eq=False, repr=False, kw_only=True)
class SDCN(PretrainingModel):
    """Structural deep clustering network (Bo et al., 2020).

    It minimises MSE(X, X̂) + alpha KL(P || Q) + beta KL(P || Z), and labels by Z. It has the
    settings of `AEKMeans`, and these.

    Args:
        epochs: Steps of Adam after pretraining, each over the whole graph.
        learning_rate: Adam's rate.
        alpha: The weight of the autoencoder's clustering loss.
        beta: The weight of the graph network's.
        n_neighbours: Without `links`, each row is linked to this many of the most similar.
    """

    epochs: int = whole(50)
    learning_rate: float = number(1e-3)
    alpha: float = number(0.1)
    beta: float = number(0.01)
    n_neighbours: int = whole(5)

    takes: ClassVar[frozenset[str]] = frozenset({"pretrained", "links"})

    def _network(self, random: np.random.Generator) -> nn.Module:
        return DeliveringNetwork((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _fit(self, job: Job) -> None:
        trainer, network = job.trainer, self.network_
        self._pretrain(job)
        if trainer.stopped:  # the graph network has learnt nothing yet
            codes = self._codes(trainer, job.rows)
            self._keep(codes, self._nearest(codes))
            return
        with trainer.timing("clustering"):
            graph = document_graph(job.rows, job.links, self.n_neighbours)
        adjacency = SparseRows(normalised_adjacency(graph), trainer.device)
        rows = as_batch(job.rows, trainer.device)
        latest = torch.empty(0)

        def objective(_: Ints) -> dict[str, Tensor]:
            nonlocal latest
            codes, latest = network.branches(adjacency, rows)
            assignment = soft_assignment(codes, network.centres)
            target = target_distribution(assignment.detach())
            return {
                "reconstruction": reconstruction_loss(network.decoder(codes), job.rows),
                "clustering": self.alpha * kl_divergence(target, assignment),
                "graph": self.beta * kl_divergence(target, latest),
            }

        def review() -> tuple[Ints, bool]:
            return as_array(latest).argmax(axis=1), False

        schedule = Schedule("clustering", "adam", self.learning_rate, self.epochs, None)
        trainer.train(schedule, network.parameters(), objective, graph.shape[0], review)
        with trainer.timing("clustering"), torch.no_grad():
            codes, distribution = map(as_array, network.branches(adjacency, rows))
        self._keep(codes, distribution.argmax(axis=1))
