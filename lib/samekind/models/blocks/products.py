"""Products of dense matrices, which take most of the time of training on a CPU."""

import math
from typing import Any

import torch
from torch import Tensor

# A layer with fewer inputs or outputs than this is faster to multiply whole.
LEAST_SKIPPING_WIDTH = 256
# With fewer multiplications than this, calling oneDNN costs more than it saves.
LEAST_FOR_ONEDNN = 2**22
# oneDNN compiles and keeps a kernel for each shape, so units are skipped in blocks of this many.
BLOCK = 64


def product(rows: Tensor, weight: Tensor, after_relu: bool = False) -> Tensor:
    """Return `rows @ weight`, with its gradients."""
    if after_relu and rows.is_cpu and min(weight.shape) >= LEAST_SKIPPING_WIDTH:
        return _ActiveProduct.apply(rows, weight)
    return _WholeProduct.apply(rows, weight) if _suits_onednn(rows, weight) else rows @ weight


def multiplied(left: Tensor, right: Tensor) -> Tensor:
    """Return `left @ right`, for use where no gradient is recorded.

    torch's `@` calls MKL, which runs at half speed on AMD's processors with AVX-512. This is the
    oneDNN operator that `torch.compile` emits for a linear layer, which needs no compiler.
    """
    if not _suits_onednn(left, right):
        return left @ right
    return torch.ops.mkldnn._linear_pointwise(left, right.T, None, "none", [], "")  # noqa: SLF001


def _suits_onednn(left: Tensor, right: Tensor) -> bool:
    return (
        left.is_cpu
        and left.dtype == torch.float32
        and len(left) * right.numel() >= LEAST_FOR_ONEDNN
        and torch.backends.mkldnn.is_available()
        and torch.backends.mkl.is_available()
    )


class _WholeProduct(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(rows, weight)
        return multiplied(rows, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor]:
        rows, weight = context.saved_tensors
        of_rows = multiplied(gradient, weight.T) if context.needs_input_grad[0] else None
        return of_rows, multiplied(rows.T, gradient)


class _ActiveProduct(torch.autograd.Function):  # type: ignore[misc]
    """`hidden @ weight` for the output of a ReLU, skipping the inactive units.

    After a few steps, about half the units of a wide layer are zero for every row of a batch.
    They add nothing to the product, and the ReLU discards their gradient, so skipping is exact.
    """

    @staticmethod
    def forward(context: Any, hidden: Tensor, weight: Tensor) -> Tensor:
        context.shape, inputs = weight.shape, _active_columns(hidden)
        hidden, weight = _columns(hidden, inputs), weight.index_select(0, inputs)
        context.save_for_backward(hidden, weight, inputs)
        return multiplied(hidden, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        (hidden, weight, inputs), (n_inputs, n_outputs) = context.saved_tensors, context.shape
        outputs = _active_columns(gradient)
        gradient, weight = _columns(gradient, outputs), _columns(weight, outputs)
        active_rows = _widened(multiplied(hidden.T, gradient), outputs, n_outputs)
        of_weight = weight.new_zeros(context.shape).index_copy_(0, inputs, active_rows)
        return _widened(multiplied(gradient, weight.T), inputs, n_inputs), of_weight


def _active_columns(matrix: Tensor) -> Tensor:
    """Return the columns that are not all zero, and enough others to fill the last block."""
    sizes = matrix.amax(dim=0).abs() + matrix.amin(dim=0).abs()
    n_kept = math.ceil(int(sizes.count_nonzero()) / BLOCK) * BLOCK
    return sizes.argsort(descending=True, stable=True)[:n_kept].sort().values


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
