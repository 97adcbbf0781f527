"""The dense autoencoder. Weights come from a NumPy generator, so every device starts alike."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from samekind.models.blocks.rows import Batch, SparseRows


def uniform(bound: float, shape: tuple[int, ...], random: np.random.Generator) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(random.uniform(-bound, bound, shape).astype(np.float32)))


class Dense(nn.Module):  # type: ignore[misc]
    """x W + b, for a sparse x as well. It starts as torch's `Linear` does."""

    def __init__(self, n_inputs: int, n_outputs: int, random: np.random.Generator) -> None:
        super().__init__()
        self.weight = uniform(n_inputs**-0.5, (n_inputs, n_outputs), random)
        self.bias = uniform(n_inputs**-0.5, (n_outputs,), random)

    def forward(self, rows: Batch) -> Tensor:
        if isinstance(rows, SparseRows):
            return rows @ self.weight + self.bias
        return torch.addmm(self.bias, rows, self.weight)


def convolution(
    kind: type[nn.Module], random: np.random.Generator, *sizes: Any, **options: Any
) -> nn.Module:
    """Return one of torch's convolutions, started as torch does it but from our generator."""
    layer = nn.utils.skip_init(kind, *sizes, **options)
    bound = layer.weight[0].numel() ** -0.5
    layer.weight = uniform(bound, tuple(layer.weight.shape), random)
    layer.bias = uniform(bound, tuple(layer.bias.shape), random)
    return layer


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
            found.append(layer(found[-1].relu_()))
        return found

    def inputs(self, rows: Tensor) -> list[Tensor]:
        """Return what each layer reads, without running the last."""
        found = [rows]
        for layer in self.layers[:-1]:
            found.append(layer(found[-1]).relu_())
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
    """The same, with the encoder's mirror image as its decoder."""

    def __init__(self, widths: Sequence[int], n_clusters: int, random: np.random.Generator) -> None:
        super().__init__(widths, n_clusters, random)
        self.decoder = Stack(widths[::-1], random)

    def forward(self, rows: Batch) -> Tensor:
        return self.decoder(self.encoder(rows))
