"""Reduction of words, pixels or measurements to a few dozen features of similar scale."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import randomized_svd

from samekind._util.arrays import Floats, Matrix, unit
from samekind.models.blocks.rows import checked_matrix, scaled

# Numbers from 0 up are taken for counts or pixels if more than this share of them is zero.
ZEROS = 1 / 3


def comparable(X: Any) -> Matrix:
    """Scale counts or pixels by row, and other measurements by column."""
    images = isinstance(X, np.ndarray) and X.ndim > 2
    matrix = checked_matrix(X.reshape(len(X), -1) if images else X)
    if images or sparse.issparse(matrix) or (matrix.min() >= 0 and np.mean(matrix == 0) > ZEROS):
        return scaled(matrix)
    return StandardScaler().fit_transform(matrix)


def n_kept(rows: Matrix, n_components: int | None) -> int:
    """Return how many columns `leading_components` gives."""
    whole = n_components is None or n_components >= rows.shape[1]
    return rows.shape[1] if whole else min(n_components or 0, rows.shape[0])


def leading_components(rows: Matrix, n_components: int | None, seed: int) -> Floats:
    """Project on the directions of most weight, centre, and scale the rows as a whole.

    Given thousands of words and few texts, an autoencoder learns the single texts and not their
    topics. A text's length along these directions tells only how typical it is, and is dropped.
    """
    if (width := n_kept(rows, n_components)) == rows.shape[1]:
        found = sparse.csr_array(rows).toarray()
    else:
        found = rows @ randomized_svd(rows, width, random_state=seed)[2].T
    found = unit(found) if found.shape[1] < rows.shape[1] else found.astype(np.float32)
    found -= found.mean(axis=0)
    return found / max(float(found.std()), 1e-6)
