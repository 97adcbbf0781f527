"""AGCN: SDCN whose mixes are learnt for each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind.models.blocks.graph import GraphLayer
from samekind.models.blocks.layers import CentredAutoencoder, Dense
from samekind.models.blocks.rows import Batch, SparseRows
from samekind.models.blocks.settings import whole
from samekind.models.sdcn import SDCN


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
