"""The reconstruction loss of a whole sparse matrix, without making the reconstruction."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from samekind.models.blocks.layers import Dense
from samekind.models.blocks.rows import Batch, SparseRows

#: A reconstruction as the sum of products H W, each of rows x width by width x features.
Factors = Sequence[tuple[Tensor, Tensor]]


def factors_of(layer: Dense, hidden: Tensor, share: float = 1.0) -> Factors:
    """Return `share` times the layer's output for `hidden`, not multiplied out."""
    ones = hidden.new_ones(len(hidden), 1)
    return [(hidden, share * layer.weight), (ones, share * layer.bias[None])]


def rebuilding_loss(factors: Factors, rows: Batch) -> Tensor:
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
