"""Dense layers, the dense autoencoder, and its loss on a whole sparse matrix.

Weights come from a NumPy generator, so every device starts alike.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from samekind.models.blocks.products import multiplied, product
from samekind.models.blocks.rows import Batch, SparseRows

#: A reconstruction as the sum of products H W, each of rows x width by width x features.
Factors = Sequence[tuple[Tensor, Tensor]]


def uniform(bound: float, shape: tuple[int, ...], random: np.random.Generator) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(random.uniform(-bound, bound, shape).astype(np.float32)))


class Dense(nn.Module):  # type: ignore[misc]
    """A linear layer, x W + b, that also takes sparse rows. Initialised as torch's `Linear`."""

    def __init__(self, n_inputs: int, n_outputs: int, random: np.random.Generator) -> None:
        super().__init__()
        self.weight = uniform(n_inputs**-0.5, (n_inputs, n_outputs), random)
        self.bias = uniform(n_inputs**-0.5, (n_outputs,), random)

    def forward(self, rows: Batch, after_relu: bool = False) -> Tensor:
        if isinstance(rows, SparseRows):
            return rows @ self.weight + self.bias
        return product(rows, self.weight, after_relu).add_(self.bias)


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
            entries, toward, seen = rows, multiplied(rows, weight.T), multiplied(rows.T, hidden)
        size = len(hidden) * weight.shape[1]
        of_hidden = multiplied(hidden, multiplied(weight, weight.T)).sub_(toward)
        of_weight = multiplied(multiplied(hidden.T, hidden), weight).sub_(seen.T)
        context.save_for_backward(of_hidden, of_weight)
        context.scale = 2 / size
        return (toward.neg_().add_(of_hidden).mul_(hidden).sum() + entries.square().sum()) / size

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(context.scale * outer * part for part in context.saved_tensors), None
