"""SDCMS, as we rebuild it from its abstract: SDCN whose graph network follows the decoder too."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from torch import nn

from samekind.models.blocks.graph import GraphLayer
from samekind.models.blocks.rows import Batch, SparseRows
from samekind.models.blocks.settings import whole
from samekind.models.blocks.structural import Pass
from samekind.models.sdcn import SDCN, DeliveringNetwork, deliver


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
