"""Array types and the few operations on rows that every layer uses."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix: TypeAlias = Floats | sparse.csr_array

# A row shorter than this is rounding noise, which scaling would blow up into a direction.
_NOISE = 1e-5


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1, in single precision. A row of zeros stays zero."""
    length = np.linalg.norm(rows, axis=-1, keepdims=True)
    return (rows / np.where(length > _NOISE, length, np.inf)).astype(np.float32, copy=False)


def normalise(rows: Floats) -> Floats:
    """Subtract the column means, then scale each row to length 1."""
    return unit(rows - rows.mean(axis=0))


def membership(labels: Ints, n_labels: int) -> sparse.csr_array:
    """Return the 0/1 matrix, labels by rows, whose product with rows sums them by label."""
    ones = np.ones(len(labels), dtype=np.float32)
    return sparse.csr_array((ones, (labels, np.arange(len(labels)))), (n_labels, len(labels)))


def with_short_indices(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return the matrix with 32-bit indices, which are all that parts of scikit-learn take."""
    parts = (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
    return sparse.csr_array(parts, matrix.shape)
