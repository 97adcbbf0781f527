"""A dense layer's arithmetic without the units that are silent for the whole batch.

On bags of words a third to three quarters of a layer's ReLU units give 0 for every row of a batch.
They add nothing to the next layer and get no gradient, so leaving them out changes no result.
"""

from typing import Any

import torch
from torch import Tensor

# With a larger share of live units, picking them out takes longer than multiplying by the zeros.
WORTHWHILE_BELOW = 0.8
# The same holds for any share in a layer with fewer weights than this.
WORTHWHILE_FROM = 100_000


def affine_after_relu(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Return rows @ weight + bias, for rows that come straight from a ReLU.

    The gradient of a silent input is given as 0, which is what that ReLU makes of any gradient.
    """
    # A GPU would have to stop and wait for the count of live units.
    if rows.device.type != "cpu" or weight.numel() < WORTHWHILE_FROM:
        return torch.addmm(bias, rows, weight)
    return _LiveAffine.apply(rows, weight, bias)


class _LiveAffine(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.shape, context.inputs = weight.shape, _live(rows)
        rows, weight = _pick(rows, 1, context.inputs), _pick(weight, 0, context.inputs)
        context.save_for_backward(rows, weight)
        return torch.addmm(bias, rows, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, weight = context.saved_tensors
        (n_inputs, n_outputs), inputs, outputs = context.shape, context.inputs, _live(gradient)
        live = _pick(gradient, 1, outputs)
        of_rows = _spread(live @ _pick(weight, 1, outputs).T, 1, inputs, n_inputs)
        of_weight = _spread(_spread(rows.T @ live, 1, outputs, n_outputs), 0, inputs, n_inputs)
        return of_rows, of_weight, gradient.sum(dim=0)


def _live(matrix: Tensor) -> Tensor | None:
    """The columns that are not all 0; None if that is nearly all of them."""
    if matrix[0].count_nonzero() >= WORTHWHILE_BELOW * matrix.shape[1]:
        return None
    columns = matrix.abs().sum(dim=0).nonzero().ravel()
    return columns if len(columns) < WORTHWHILE_BELOW * matrix.shape[1] else None


def _pick(matrix: Tensor, axis: int, places: Tensor | None) -> Tensor:
    return matrix if places is None else matrix.index_select(axis, places)


def _spread(matrix: Tensor, axis: int, places: Tensor | None, size: int) -> Tensor:
    """Undo `_pick`, with 0 in the other places."""
    if places is None:
        return matrix
    shape = (size, matrix.shape[1]) if axis == 0 else (matrix.shape[0], size)
    return matrix.new_zeros(shape).index_copy_(axis, places, matrix)
