"""Check what a model is given, and bring it to the form that the networks read."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import check_array

from samekind.arrays import Ints, Matrix
from samekind.errors import InputError, some
from samekind.models.blocks.rows import fastest_form

#: Takes two row positions and says whether the rows are of the same kind; None for can't tell.
RowAnswerer = Callable[[int, int], bool | None]


def checked_matrix(X: Any) -> Matrix:
    try:
        matrix = check_array(X, accept_sparse="csr", dtype=np.float32, order="C", input_name="X")
    except (TypeError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".:")
        raise InputError(
            f"X cannot be used ({cause:.200}). Give a matrix of finite numbers with one row per "
            "text. samekind.models.bag_of_words(texts) makes one from texts."
        ) from error
    return fastest_form(matrix)


def scaled(matrix: Matrix, length: float | None = None) -> Matrix:
    """Scale each row to one length: unless it is given, sqrt(d), as the DEC paper does.

    The soft assignment has no bandwidth, so the size of the input sets how soft it is.
    """
    rows = normalize(matrix) * np.float32(length or matrix.shape[1] ** 0.5)
    return sparse.csr_array(rows) if sparse.issparse(rows) else rows


def checked_links(links: Any, n_rows: int) -> Ints:
    """Return pairs of row positions, from such pairs or from a sparse adjacency matrix."""
    advice = "Give pairs of row positions, counting from 0, or a square SciPy sparse matrix."
    if sparse.issparse(links):
        if links.shape != (n_rows, n_rows):
            raise InputError(f"links has the shape {links.shape} for {n_rows:,} rows. {advice}")
        return np.column_stack(links.nonzero())
    try:
        pairs = np.array(links if hasattr(links, "shape") else list(links), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"links is not a list of pairs of numbers. {advice}") from error
    if pairs.size and pairs.shape[1:] != (2,):
        raise InputError(f"links has the shape {pairs.shape}. {advice}")
    if len(unknown := np.setdiff1d(pairs, np.arange(n_rows))):
        named = some(f"{row:.15g}" for row in unknown)
        raise InputError(f"links names rows that are not among the {n_rows:,}: {named}. {advice}")
    return pairs.astype(np.intp).reshape(-1, 2)
