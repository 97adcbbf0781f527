"""A model's input: checked, scaled, and as torch reads it, with a fast product for sparse rows."""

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
    """Both this package's error and the one that scikit-learn raises for such cells."""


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
    """Scale each row to one length: unless it is given, sqrt(d), as the DEC paper does.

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


#: What a first layer reads.
Batch: TypeAlias = Tensor | SparseRows


def as_batch(rows: Matrix, device: torch.device) -> Batch:
    return SparseRows(rows, device) if sparse.issparse(rows) else as_tensor(rows, device)


def as_tensor(rows: Matrix, device: torch.device) -> Tensor:
    dense = sparse.csr_array(rows).toarray() if sparse.issparse(rows) else rows
    return torch.as_tensor(dense, dtype=torch.float32, device=device)


def as_array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def thinned(rows: Matrix, share: float, random: np.random.Generator) -> Matrix:
    """Hide a share of the words, and scale up the rest to make up for them.

    Dense rows stay whole: each of their columns may be needed to tell the clusters apart.
    """
    if not share or not sparse.issparse(rows):
        return rows
    kept = sparse.csr_array(rows, copy=True)
    kept.data *= (random.random(kept.nnz) >= share) / np.float32(1 - share)
    kept.eliminate_zeros()
    return kept


def fastest_form(matrix: Matrix) -> Matrix:
    """Choose by the entries alone, so that sparse and dense input give the very same result."""
    filled = (matrix != 0).sum() / np.prod(matrix.shape)
    if filled <= SPARSE_UP_TO:
        compact = sparse.csr_array(matrix, copy=True)
        compact.sum_duplicates()
        compact.eliminate_zeros()
        return compact
    return sparse.csr_array(matrix).toarray() if sparse.issparse(matrix) else matrix
