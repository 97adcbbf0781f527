"""DCISR's two branches. Equations are numbered as in the paper."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from samekind.models.blocks.graph import GraphLayer
from samekind.models.blocks.layers import CentredAutoencoder
from samekind.models.blocks.rebuilding import Factors, factors_of
from samekind.models.blocks.rows import Batch, SparseRows


class Both(NamedTuple):
    """One layer's output in each branch. A branch that is left out has None."""

    inner: Tensor | None
    outer: Tensor | None


def fuse(both: Both, share: float) -> Tensor:
    """Equations 9 and 11: `share` of the autoencoder's layer, and the rest of the graph's."""
    inner, outer = both
    if inner is None or outer is None:
        return next(one for one in both if one is not None)
    return outer.lerp(inner, share)


def _activated(both: Both) -> Both:
    return Both(*(None if one is None else one.relu_() for one in both))


def _advance(layers: Iterable[nn.Module], adjacency: SparseRows, both: Both, share: float) -> Both:
    """Equations 10 and 12: the autoencoder reads the mix, and the graph network only itself."""
    dense, graph = layers
    return Both(
        None if both.inner is None else dense(fuse(both, share)),
        None if both.outer is None else graph(adjacency, both.outer),
    )


class FusedNetwork(CentredAutoencoder):
    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        self.graph_encoder, self.graph_decoder = (
            nn.ModuleList(GraphLayer(a, b, random) for a, b in pairwise(sizes))
            for sizes in (widths, widths[::-1])
        )

    def copy_to_graph(self) -> None:
        """Give each graph layer its twin's weights, so that a unit means the same in both.

        From random weights, the mix is half noise and all the rows fall into one cluster.
        """
        twins = [*self.encoder.layers, *self.decoder.layers]
        for layer, twin in zip([*self.graph_encoder, *self.graph_decoder], twins, strict=True):
            layer.weight.data.copy_(twin.weight.data)

    def encode(
        self, adjacency: SparseRows, rows: Batch, share: float, inner: bool, outer: bool
    ) -> Both:
        """Return the codes H and S, of the branches that are wanted."""
        (dense, graph), *others = zip(self.encoder.layers, self.graph_encoder, strict=True)
        both = Both(dense(rows) if inner else None, graph(adjacency, rows) if outer else None)
        for layers in others:
            both = _advance(layers, adjacency, _activated(both), share)
        return both

    def decode(self, adjacency: SparseRows, codes: Both, share: float) -> Factors:
        """Equation 13: `share` of the autoencoder's output, and the rest of the graph's."""
        *others, (dense, graph) = zip(self.decoder.layers, self.graph_decoder, strict=True)
        both = codes
        for layers in others:
            both = _activated(_advance(layers, adjacency, both, share))
        if both.outer is None:
            return factors_of(dense, fuse(both, share))
        if both.inner is None:
            return [(adjacency @ both.outer, graph.weight)]
        of_graph = (adjacency @ both.outer, (1 - share) * graph.weight)
        return [*factors_of(dense, fuse(both, share), share), of_graph]
