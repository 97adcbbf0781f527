"""DCISR's two branches, and our initialisation by projection. Equations are the paper's."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, svds
from torch import Tensor, nn

from samekind._util.arrays import Floats, Matrix, unit
from samekind.models.blocks.graph import GraphLayer
from samekind.models.blocks.layers import CentredAutoencoder, Factors, Stack, factors_of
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
        """Copy each dense layer's weights to its graph layer, so that their units correspond.

        With independent random weights, half the mix is noise and all rows fall into one cluster.
        """
        twins = [*self.encoder.layers, *self.decoder.layers]
        for layer, twin in zip([*self.graph_encoder, *self.graph_decoder], twins, strict=True):
            layer.weight.data.copy_(twin.weight.data)

    def encode(
        self, adjacency: SparseRows, rows: Batch, share: float, inner: bool, outer: bool
    ) -> Both:
        """Return the codes H and S of the selected branches."""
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


def principal_axes(
    rows: Matrix, adjacency: sparse.csr_array, steps: int, n_axes: int, random: np.random.Generator
) -> Floats:
    """Return the directions, features by axes, along which Â^steps X varies most.

    They are orthogonal to the mean row, so codes along them are centred without a bias,
    which graph layers lack. Â^steps X would be dense, and is never made.
    """
    mean = aslinearoperator(unit(rows.mean(axis=0))[:, None])
    identity = aslinearoperator(sparse.eye_array(rows.shape[1], dtype=np.float32))
    averaged = aslinearoperator(adjacency) ** steps @ aslinearoperator(rows)
    averaged = averaged @ (identity - mean @ mean.T)
    if n_axes >= min(rows.shape):  # the iterative solver finds fewer than that
        axes = np.linalg.svd(averaged @ np.eye(rows.shape[1]), full_matrices=False)[2]
    else:
        axes = svds(averaged, n_axes, v0=random.normal(size=min(rows.shape)))[2]
    return axes[:n_axes].T.astype(np.float32)


def start_as_projection(network: CentredAutoencoder, axes: Floats) -> None:
    """Make the encoder project on the axes, and the decoder map back from them.

    A pair of units carries each number through the layers, since x = ReLU(x) - ReLU(-x). The
    other units keep their random input weights, and start with output weights of zero.
    """
    identity = np.eye(axes.shape[1], dtype=np.float32)
    _carry(network.encoder, axes, identity)
    _carry(network.decoder, identity, axes.T)


def _carry(stack: Stack, first: Floats, last: Floats) -> None:
    identity = np.eye(first.shape[1], dtype=np.float32)
    split = np.hstack([identity, -identity])
    n_layers = len(stack.layers)
    with torch.no_grad():
        for i, layer in enumerate(stack.layers, start=1):
            block = (first if i == 1 else split.T) @ (last if i == n_layers else split)
            written = slice(None if i == n_layers else block.shape[1])
            layer.weight[:, written] = layer.bias[written] = 0
            layer.weight[: len(block), : block.shape[1]] = torch.as_tensor(block)
