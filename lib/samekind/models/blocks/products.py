"""The product of two dense matrices, which is most of the time that training takes."""

from typing import Any

import torch
from torch import Tensor

# torch multiplies floats with Intel's MKL, which on an AMD EPYC with AVX-512 is half as fast as
# oneDNN, which torch also carries. That operator is not public, so it may be missing.
ONEDNN = torch.backends.cpu.get_cpu_capability() == "AVX512" and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
# With fewer multiplications than this, calling oneDNN costs more than it saves.
ONEDNN_FROM = 4_000_000


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """Return left @ right + bias, outside autograd."""
    if ONEDNN and left.device.type == "cpu" and len(left) * right.numel() >= ONEDNN_FROM:
        return torch.ops.mkldnn._linear_pointwise(left, right.T, bias, "none", [], "")
    return left @ right if bias is None else torch.addmm(bias, left, right)


def affine(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Return rows @ weight + bias."""
    return _Affine.apply(rows, weight, bias)


class _Affine(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(rows, weight)
        return product(rows, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = context.saved_tensors
        of_rows, _, of_bias = context.needs_input_grad
        return (
            product(gradient, weight.T) if of_rows else None,
            product(rows.T, gradient),
            gradient.sum(dim=0) if of_bias else None,
        )
