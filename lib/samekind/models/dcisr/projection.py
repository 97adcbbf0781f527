"""Our second start for DCISR: the network begins as a projection, with no pretraining."""

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, svds

from samekind._util.arrays import Floats, Matrix, unit
from samekind.models.blocks.layers import CentredAutoencoder, Stack


def principal_axes(
    rows: Matrix, adjacency: sparse.csr_array, steps: int, n_axes: int, random: np.random.Generator
) -> Floats:
    """Return the directions, features by axes, along which Â^steps X varies most.

    They are at right angles to the mean row, so codes along them are centred without a bias,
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
    other units keep their random inputs, and have no say in the output until they learn one.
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
