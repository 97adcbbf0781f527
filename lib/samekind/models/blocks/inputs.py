"""Check what a model is given, and bring it to the form that the networks read."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import check_array

from samekind._util.arrays import Matrix
from samekind.corpus.links import checked_links
from samekind.errors import InputError
from samekind.models.blocks.rows import fastest_form

__all__ = ["RowAnswerer", "checked_links", "checked_matrix", "scaled"]

#: Takes two row positions and says whether the rows are of the same kind; None for can't tell.
RowAnswerer = Callable[[int, int], bool | None]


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
