"""Dense layers, the dense autoencoder, and its loss on a whole sparse matrix.

Weights come from a NumPy generator, so every device starts alike.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from samekind.models.blocks.rows import Batch, SparseRows

#: A reconstruction as the sum of products H W, each of rows x width by width x features.
Factors = Sequence[tuple[Tensor, Tensor]]
# A layer with fewer inputs or outputs than this is faster to multiply whole.
LEAST_SKIPPING_WIDTH = 256


def uniform(bound: float, shape: tuple[int, ...], random: np.random.Generator) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(random.uniform(-bound, bound, shape).astype(np.float32)))


class _ActiveProduct(torch.autograd.Function):  # type: ignore[misc]
    """`hidden @ weight` for the output of a ReLU, skipping the inactive units.

    After a few steps, about half the units of a wide layer are zero for every row of a batch.
    They add nothing to the product, and the ReLU discards their gradient, so skipping is exact.
    """

    @staticmethod
    def forward(context: Any, hidden: Tensor, weight: Tensor) -> Tensor:
        context.shape, inputs = weight.shape, _nonzero_columns(hidden)
        hidden, weight = _columns(hidden, inputs), weight.index_select(0, inputs)
        context.save_for_backward(hidden, weight, inputs)
        return hidden @ weight

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        (hidden, weight, inputs), (n_inputs, n_outputs) = context.saved_tensors, context.shape
        outputs = _nonzero_columns(gradient)
        gradient, weight = _columns(gradient, outputs), _columns(weight, outputs)
        active_rows = _widened(hidden.T @ gradient, outputs, n_outputs)
        of_weight = weight.new_zeros(context.shape).index_copy_(0, inputs, active_rows)
        return _widened(gradient @ weight.T, inputs, n_inputs), of_weight


def _nonzero_columns(matrix: Tensor) -> Tensor:
    return (matrix.amax(dim=0).abs() + matrix.amin(dim=0).abs()).nonzero()[:, 0]


def _columns(matrix: Tensor, columns: Tensor) -> Tensor:
    """Return `matrix[:, columns]`. `gather` is three times as fast as indexing."""
    if len(columns) == matrix.shape[1]:
        return matrix
    return matrix.gather(1, columns.expand(len(matrix), -1))


def _widened(matrix: Tensor, columns: Tensor, width: int) -> Tensor:
    """Undo `_columns`, with zeros in the other columns."""
    if len(columns) == width:
        return matrix
    return matrix.new_zeros(len(matrix), width).scatter_(1, columns.expand_as(matrix), matrix)


class Dense(nn.Module):  # type: ignore[misc]
    """A linear layer, x W + b, that also takes sparse rows. Initialised as torch's `Linear`."""

    def __init__(self, n_inputs: int, n_outputs: int, random: np.random.Generator) -> None:
        super().__init__()
        self.weight = uniform(n_inputs**-0.5, (n_inputs, n_outputs), random)
        self.bias = uniform(n_inputs**-0.5, (n_outputs,), random)

    def forward(self, rows: Batch, after_relu: bool = False) -> Tensor:
        if isinstance(rows, SparseRows):
            return rows @ self.weight + self.bias
        if after_relu and rows.is_cpu and min(self.weight.shape) >= LEAST_SKIPPING_WIDTH:
            return _ActiveProduct.apply(rows, self.weight).add_(self.bias)
        return torch.addmm(self.bias, rows, self.weight)


def convolution(
    kind: type[nn.Module], random: np.random.Generator, *sizes: Any, **options: Any
) -> nn.Module:
    """Create one of torch's convolutions, with torch's initialisation but our generator."""
    layer = nn.utils.skip_init(kind, *sizes, **options)
    bound = layer.weight[0].numel() ** -0.5
    layer.weight = uniform(bound, tuple(layer.weight.shape), random)
    layer.bias = uniform(bound, tuple(layer.bias.shape), random)
    # With few filters, a CPU convolves images nearly twice as fast in this layout.
    return layer.to(memory_format=torch.channels_last)


class Stack(nn.Module):  # type: ignore[misc]
    """Dense layers with ReLU between them (DASCM, equation 1). The last layer is linear."""

    def __init__(self, widths: Sequence[int], random: np.random.Generator) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Dense(a, b, random) for a, b in pairwise(widths))

    def outputs(self, rows: Batch) -> list[Tensor]:
        """Return every layer's output, for the methods that mix them with a graph's."""
        first, *others = self.layers
        found = [first(rows)]
        for layer in others:
            found.append(layer(found[-1].relu_(), after_relu=True))
        return found

    def inputs(self, rows: Tensor) -> list[Tensor]:
        """Return the input of each layer, without running the last one."""
        found = [rows]
        for i, layer in enumerate(self.layers[:-1]):
            found.append(layer(found[-1], after_relu=i > 0).relu_())
        return found

    def forward(self, rows: Batch) -> Tensor:
        return self.outputs(rows)[-1]


class CentredEncoder(nn.Module):  # type: ignore[misc]
    """An encoder from the first width to the last, and a learnt centre for each cluster."""

    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__()
        self.encoder = Stack(widths, random)
        self.centres = nn.Parameter(torch.zeros(n_clusters, widths[-1]))


class CentredAutoencoder(CentredEncoder):
    """A `CentredEncoder` with a decoder that mirrors the encoder."""

    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        self.decoder = Stack(widths[::-1], random)

    def forward(self, rows: Batch) -> Tensor:
        return self.decoder(self.encoder(rows))


def factors_of(layer: Dense, hidden: Tensor, share: float = 1.0) -> Factors:
    """Return `share` times the layer's output for `hidden`, in factored form."""
    ones = hidden.new_ones(len(hidden), 1)
    return [(hidden, share * layer.weight), (ones, share * layer.bias[None])]


def factored_mse(factors: Factors, rows: Batch) -> Tensor:
    """The mean of (H W - X)² over all entries, from |H W - X|² = <H, H W Wᵀ - 2 X Wᵀ> + |X|².

    A graph network takes all the rows at once, and H W would be dense and as large as X.
    """
    hidden, weights = zip(*factors, strict=True)
    return _SquaredError.apply(torch.cat(hidden, dim=1), torch.cat(weights), rows)


class _SquaredError(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, hidden: Tensor, weight: Tensor, rows: Batch) -> Tensor:
        if isinstance(rows, SparseRows):
            entries, toward, seen = rows.values, rows @ weight.T, rows.transposed @ hidden
        else:
            entries, toward, seen = rows, rows @ weight.T, rows.T @ hidden
        size = len(hidden) * weight.shape[1]
        of_hidden = (hidden @ (weight @ weight.T)).sub_(toward)
        of_weight = ((hidden.T @ hidden) @ weight).sub_(seen.T)
        context.save_for_backward(of_hidden, of_weight)
        context.scale = 2 / size
        return (toward.neg_().add_(of_hidden).mul_(hidden).sum() + entries.square().sum()) / size

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(context.scale * outer * part for part in context.saved_tensors), None
