"""SDCN, whose autoencoder feeds a graph network, and its variants AGCN and SDCMS."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind.models.blocks.assignment import kl_divergence, soft_assignment, target_distribution
from samekind.models.blocks.graph import GraphLayer
from samekind.models.blocks.layers import CentredAutoencoder, Dense, factored_mse, factors_of
from samekind.models.blocks.rows import Batch, SparseRows
from samekind.models.blocks.settings import number, whole
from samekind.models.blocks.structural import Pass, StructuralModel

# The paper's epsilon: the autoencoder's share of what a graph layer reads.
DELIVERY = 0.5


def deliver(
    layers: Iterable[GraphLayer], adjacency: SparseRows, found: Tensor, hidden: Sequence[Tensor]
) -> Tensor:
    """Run graph layers that each read a mix of the one before and an autoencoder's layer."""
    for layer, delivered in zip(layers, hidden, strict=True):
        found = layer(adjacency, found.relu().lerp(delivered, DELIVERY))
    return found


class DeliveringNetwork(CentredAutoencoder):
    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        sizes = pairwise((*widths, n_clusters))
        self.graph_layers = nn.ModuleList(GraphLayer(a, b, random) for a, b in sizes)

    def branches(self, adjacency: SparseRows, rows: Batch) -> tuple[Tensor, Tensor]:
        """Return the autoencoder's codes, and the graph network's distribution Z over clusters."""
        delivered = self.encoder.outputs(rows)
        first, *others = self.graph_layers
        found = deliver(others, adjacency, first(adjacency, rows), delivered)
        return delivered[-1], found.softmax(dim=1)


@dataclass(eq=False, repr=False, kw_only=True)
class SDCN(StructuralModel):
    """Structural deep clustering network (Bo et al., 2020).

    It minimises MSE(X, X̂) + alpha KL(P || Q) + beta KL(P || Z), and labels by Z. It has the
    settings of `AEKMeans`, and these.

    Args:
        epochs: Steps after pretraining, each over the whole graph.
        optimiser: "adam" or "ranger".
        learning_rate: Its rate.
        alpha: The weight of the autoencoder's clustering loss.
        beta: The weight of the graph network's.
        n_neighbours: Without `links`, each row is linked to this many of the most similar.
    """

    alpha: float = number(0.1)
    beta: float = number(0.01)

    def _network(self, random: np.random.Generator) -> nn.Module:
        return DeliveringNetwork((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _pass(self, adjacency: SparseRows, rows: Batch) -> Pass:
        codes, distribution = self.network_.branches(adjacency, rows)
        hidden = self.network_.decoder.inputs(codes)[-1]
        return Pass(codes, distribution, self._terms(rows, codes, hidden, graph=distribution))

    def _terms(
        self, rows: Batch, codes: Tensor, last_hidden: Tensor, **distributions: Tensor
    ) -> dict[str, Tensor]:
        assignment = soft_assignment(codes, self.network_.centres)
        target = target_distribution(assignment.detach())
        output = factors_of(self.network_.decoder.layers[-1], last_hidden)
        return {
            "reconstruction": factored_mse(output, rows),
            "clustering": self.alpha * kl_divergence(target, assignment),
        } | {name: self.beta * kl_divergence(target, z) for name, z in distributions.items()}


def weighed(judge: Dense, parts: Sequence[Tensor]) -> list[Tensor]:
    """Scale each part, row by row, by unit-L2(softmax(LeakyReLU([parts] U + b)))."""
    scores = functional.leaky_relu(judge(torch.cat(list(parts), dim=1)))
    attention = functional.normalize(scores.softmax(dim=1))
    return [part * attention[:, i, None] for i, part in enumerate(parts)]


class AttendingNetwork(CentredAutoencoder):
    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        joined = sum(widths[1:]) + widths[-1]
        sizes = (*pairwise(widths), (joined, n_clusters))
        self.graph_layers = nn.ModuleList(GraphLayer(a, b, random) for a, b in sizes)
        self.mixers = nn.ModuleList(Dense(2 * width, 2, random) for width in widths[1:-1])
        self.scales = Dense(joined, len(widths), random)

    def branches(self, adjacency: SparseRows, rows: Batch) -> tuple[Tensor, Tensor]:
        """Return the autoencoder's codes, and the graph network's distribution Z over clusters."""
        *hidden, codes = self.encoder.outputs(rows)
        first, *others, last = self.graph_layers
        found = [first(adjacency, rows).relu_()]
        for layer, mixer, delivered in zip(others, self.mixers, hidden, strict=True):
            mixed = torch.add(*weighed(mixer, [delivered, found[-1]]))
            found.append(layer(adjacency, mixed).relu_())
        joined = torch.cat(weighed(self.scales, [*found, codes]), dim=1)
        return codes, last(adjacency, joined).softmax(dim=1)


@dataclass(eq=False, repr=False, kw_only=True)
class AGCN(SDCN):
    """Attention-driven graph clustering network (Peng, Liu, Jia and Hou, 2021).

    Each graph layer reads a learnt mix of the two branches, and Z comes from a learnt mix of all
    the layers. It has the loss and the settings of `SDCN`, with 200 epochs.
    """

    epochs: int = whole(200)

    def _network(self, random: np.random.Generator) -> nn.Module:
        return AttendingNetwork((self.n_features_in_, *self.layers), self.n_clusters, random)


class LongerNetwork(DeliveringNetwork):
    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        sizes = pairwise((*widths[:0:-1], n_clusters))
        self.graph_decoder = nn.ModuleList(GraphLayer(a, b, random) for a, b in sizes)


@dataclass(eq=False, repr=False, kw_only=True)
class SDCMS(SDCN):
    """Structured deep clustering with multi-layer semantic fusion (Ma, Huang, Ren and Lin, 2023).

    The equations are ours, since only the abstract could be had. SDCN's mixing goes on through the
    decoder's layers to a second distribution Z', which adds beta KL(P || Z') to the loss and gives
    the labels. It has the settings of `SDCN`, with 200 epochs.
    """

    epochs: int = whole(200)

    def _network(self, random: np.random.Generator) -> nn.Module:
        return LongerNetwork((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _pass(self, adjacency: SparseRows, rows: Batch) -> Pass:
        network = self.network_
        *encoded, codes = network.encoder.outputs(rows)
        decoded = network.decoder.inputs(codes)
        first, *others, head = network.graph_layers
        found = deliver(others, adjacency, first(adjacency, rows), encoded)
        middle = deliver([head], adjacency, found, [codes]).softmax(dim=1)
        end = deliver(network.graph_decoder, adjacency, found, decoded).softmax(dim=1)
        return Pass(codes, end, self._terms(rows, codes, decoded[-1], graph=middle, decoder=end))
