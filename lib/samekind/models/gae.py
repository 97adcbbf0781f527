"""GAE: a graph encoder whose codes rebuild the graph."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Ints, Matrix, unit
from samekind.errors import InputError
from samekind.models.blocks.assignment import kmeans
from samekind.models.blocks.graph import GraphLayer, document_graph, normalised_adjacency
from samekind.models.blocks.model import Job, Model
from samekind.models.blocks.rows import SparseRows, as_array, as_batch, checked_matrix, scaled
from samekind.models.blocks.settings import number, whole, widths
from samekind.models.blocks.training import Schedule

# Entries of Z Zᵀ that are held at a time.
BLOCK = 2**19
# Ours: the best of 1 to 40 on Cora and the SciPy texts. Long rows start the sigmoid saturated.
ROW_LENGTH = 2.0


class _EveryPairUnlinked(torch.autograd.Function):  # type: ignore[misc]
    """The cross-entropy of sigmoid(Z Zᵀ) against all zeros, without ever holding n x n."""

    @staticmethod
    def forward(context: Any, codes: Tensor) -> Tensor:
        total, gradient = codes.new_zeros(()), []
        for block in codes.split(max(1, BLOCK // len(codes))):
            logits = block @ codes.T
            total += functional.softplus(logits).sum()
            gradient.append(2 * logits.sigmoid_() @ codes)
        context.save_for_backward(torch.cat(gradient))
        return total

    @staticmethod
    def backward(context: Any, outer: Tensor) -> Tensor:
        return outer * context.saved_tensors[0]


def link_loss(codes: Tensor, links: Ints) -> Tensor:
    """The weighted cross-entropy of sigmoid(Z Zᵀ) against A + I. `links` lists A's entries."""
    n_rows = len(codes)
    n_unlinked = n_rows**2 - len(links)
    left, right = np.vstack([links, np.arange(n_rows).repeat(2).reshape(-1, 2)]).T
    logits = (codes[left] * codes[right]).sum(dim=1)
    unlinked = _EveryPairUnlinked.apply(codes) - functional.softplus(logits).sum()
    linked = functional.softplus(-logits).sum() * n_unlinked / len(links)
    return (linked + unlinked) / (2 * n_unlinked)


@dataclass(eq=False, repr=False, kw_only=True)
class GAE(Model):
    """k-means on a graph autoencoder's codes (Kipf and Welling, 2016).

    The defaults are those that the SDCN paper runs it with. Ours is to scale the codes to length 1
    for k-means, since their length mostly tells how many links a row has. An epoch's time grows
    with the square of the number of rows, and its memory in proportion.

    Args:
        layers: The graph layers' widths.
        epochs: Steps of Adam, each over the whole graph.
        learning_rate: Adam's rate.
        n_neighbours: Without `links`, each row is linked to this many of the most similar.
    """

    layers: tuple[int, ...] = widths(256, 16)
    epochs: int = whole(30, least=0)
    learning_rate: float = number(1e-3)
    n_neighbours: int = whole(5)

    takes = frozenset({"links"})

    def _network(self, random: np.random.Generator) -> nn.Module:
        sizes = pairwise((self.n_features_in_, *self.layers))
        return nn.ModuleList(GraphLayer(a, b, random) for a, b in sizes)

    def _rows_of(self, X: Any) -> Matrix:
        return scaled(checked_matrix(X), ROW_LENGTH)

    def _fit(self, job: Job) -> None:
        trainer = job.trainer
        with trainer.timing("representation"):
            graph = document_graph(job.rows, job.links, self.n_neighbours)
        if not graph.nnz:
            raise InputError(
                "links joins no two rows, so GAE has nothing to learn. Give some, or leave links "
                "out to join each row to its nearest neighbours."
            )
        adjacency = SparseRows(normalised_adjacency(graph), trainer.device)
        rows, links = as_batch(job.rows, trainer.device), np.column_stack(graph.nonzero())

        def encode() -> Tensor:
            *hidden, last = self.network_
            found = rows
            for layer in hidden:
                found = layer(adjacency, found).relu()
            return last(adjacency, found)

        schedule = Schedule("representation", "adam", self.learning_rate, self.epochs, None)
        trainer.train(
            schedule,
            self.network_.parameters(),
            lambda _: {"links": link_loss(encode(), links)},
            graph.shape[0],
        )
        with trainer.timing("clustering"):
            codes = unit(as_array(encode()))
            self._keep(codes, kmeans(codes, self.n_clusters, trainer.random("k-means")).labels_)
