"""Validation and scaling of a model's input, and a fast product for sparse rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import check_array
from torch import Tensor
from torch.nn import functional

from samekind._util.arrays import Floats, Matrix
from samekind.errors import InputError

#: Takes two row positions and says whether the rows are of the same kind; None for can't tell.
RowAnswerer = Callable[[int, int], bool | None]
# With more of its entries filled than this, a matrix is faster multiplied as a dense one.
SPARSE_UP_TO = 0.15


class NotNumbersError(InputError, TypeError):
    """An `InputError` that is also the `TypeError` that scikit-learn expects."""


def checked_matrix(X: Any) -> Matrix:
    try:
        matrix = check_array(X, accept_sparse="csr", dtype=np.float32, order="C", input_name="X")
    except (TypeError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".:")
        raise (NotNumbersError if isinstance(error, TypeError) else InputError)(
            f"X cannot be used ({cause:.200}). Reshape your data to a matrix of finite numbers "
            "with one row per text. samekind.models.bag_of_words(texts) makes one from texts."
        ) from error
    return fastest_form(matrix)


def scaled(matrix: Matrix, length: float | None = None) -> Matrix:
    """Scale each row to `length`. The default is sqrt(d), as in the DEC paper.

    The soft assignment has no bandwidth, so the size of the input sets how soft it is.
    """
    rows = normalize(matrix) * np.float32(length or matrix.shape[1] ** 0.5)
    return sparse.csr_array(rows) if sparse.issparse(rows) else rows


class SparseRows:
    """A constant sparse matrix, such as word counts or a graph, for `matrix @ tensor`.

    The product and its gradient are each one weighted sum of rows, by `embedding_bag`. That is
    faster than torch's sparse tensors, and than the gradient of `embedding_bag` itself.
    """

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.matrix = matrix
        self._device = device
        self._columns = torch.tensor(matrix.indices, dtype=torch.int64, device=device)
        self._starts = torch.tensor(matrix.indptr[:-1], dtype=torch.int64, device=device)
        self.values = torch.tensor(matrix.data, dtype=torch.float32, device=device)

    def __len__(self) -> int:
        return len(self._starts)

    @cached_property
    def transposed(self) -> "SparseRows":
        return SparseRows(self.matrix.T.tocsr(), self._device)

    def __matmul__(self, other: Tensor) -> Tensor:
        return _Product.apply(self, other)

    def sum_rows(self, other: Tensor) -> Tensor:
        table = other.detach().contiguous()
        return functional.embedding_bag(
            self._columns, table, self._starts, mode="sum", per_sample_weights=self.values
        )


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, matrix: SparseRows, other: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix.sum_rows(other)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.transposed.sum_rows(gradient)


#: The input of a first layer.
Batch: TypeAlias = Tensor | SparseRows


def as_batch(rows: Matrix, device: torch.device) -> Batch:
    return SparseRows(rows, device) if sparse.issparse(rows) else as_tensor(rows, device)


def as_tensor(rows: Matrix, device: torch.device) -> Tensor:
    dense = sparse.csr_array(rows).toarray() if sparse.issparse(rows) else rows
    return torch.as_tensor(dense, dtype=torch.float32, device=device)


def as_array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def drop_words(rows: Matrix, share: float, random: np.random.Generator) -> Matrix:
    """Apply dropout to the words of sparse rows, and rescale the remaining ones.

    Dense rows are unchanged, since every column may be needed to separate the clusters.
    """
    if not share or not sparse.issparse(rows):
        return rows
    kept = sparse.csr_array(rows, copy=True)
    kept.data *= (random.random(kept.nnz) >= share) / np.float32(1 - share)
    kept.eliminate_zeros()
    return kept


def fastest_form(matrix: Matrix) -> Matrix:
    """Return the matrix as sparse or dense, whichever multiplies faster.

    The choice depends only on the values, so sparse and dense input give identical results.
    """
    filled = (matrix != 0).sum() / np.prod(matrix.shape)
    if filled <= SPARSE_UP_TO:
        compact = sparse.csr_array(matrix, copy=True)
        compact.sum_duplicates()
        compact.eliminate_zeros()
        return compact
    return sparse.csr_array(matrix).toarray() if sparse.issparse(matrix) else matrix
