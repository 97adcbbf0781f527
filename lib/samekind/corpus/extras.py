"""Check the vectors and links that come with a table, and restate them by distinct text."""

import math
from statistics import mode
from typing import Any

import numpy as np
from scipy import sparse

from samekind.arrays import Flags, Ints, Matrix, membership
from samekind.corpus.corpus import Corpus
from samekind.errors import InputError, Note, some


def checked_vectors(embeddings: Any, used: Flags) -> Matrix:
    """Return the rows of `embeddings` where `used` is true. The others may hold anything."""
    matrix = _as_matrix(embeddings, used)
    if matrix.ndim != 2 or matrix.shape[0] != len(used) or matrix.shape[1] == 0:
        raise InputError(
            f"embeddings has the shape {matrix.shape}, but the input has {len(used):,} rows. Give "
            "one vector per input row, the empty rows included."
        )
    lengths = abs(matrix).sum(axis=1)
    _refuse(used & ~np.isfinite(lengths), "NaN or infinity")
    # Word counts are all zero where a text has none of the words, which is no fault.
    zeros = used & (lengths == 0)
    if zeros.any() and not sparse.issparse(matrix) and (np.any(matrix < 0) or zeros[used].all()):
        _refuse(zeros, "only zeros")
    return matrix if used.all() else matrix[np.flatnonzero(used)]


def _as_matrix(embeddings: Any, used: Flags) -> Matrix:
    try:
        if sparse.issparse(embeddings):
            return sparse.csr_array(embeddings, dtype=np.float32)
        is_list = isinstance(embeddings, list | tuple) or getattr(embeddings, "dtype", "") == "O"
        if not is_list or len(embeddings) != len(used):
            return np.asarray(embeddings, dtype=np.float32)
        rows = [np.asarray(row, dtype=np.float32) for row in embeddings]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"embeddings is not a matrix of numbers ({error}). Give one row per input row, all "
            "of one length."
        ) from error
    usual = mode(row.shape for row, wanted in zip(rows, used, strict=True) if wanted)
    odd = np.array([row.shape != usual for row in rows])
    _refuse(used & odd, f"vectors of another length than the usual {math.prod(usual)}")
    return np.array([row if row.shape == usual else np.zeros(usual, np.float32) for row in rows])


def _refuse(rows: Flags, fault: str) -> None:
    if rows.any():
        raise InputError(
            f"embeddings holds {fault} in rows {some(np.flatnonzero(rows))} (counting from 0). "
            "Compute those vectors again, or drop the rows."
        )


def vectors_by_text(embeddings: Any, corpus: Corpus, note: Note) -> Matrix:
    """Return one vector per distinct text: the mean over its copies."""
    used = corpus.text_of_row >= 0
    rows = checked_vectors(embeddings, used)
    if len(zeros := np.flatnonzero(used)[abs(rows).sum(axis=1) == 0]):
        note(
            f"embeddings holds only zeros in rows {some(zeros)} (counting from 0), so those texts "
            "are placed by their words and links alone."
        )
    # Summed in double precision, so that the order of the copies leaves no trace.
    total = membership(corpus.text_of_row[used], len(corpus)).astype(np.float64) @ rows
    return (sparse.diags_array(1 / corpus.copies) @ total).astype(np.float32)


def links_by_text(links: Any, corpus: Corpus) -> Ints:
    """Return each link once, as a sorted pair of distinct texts."""
    advice = "Give pairs of row positions, counting from 0, such as [(0, 5), (2, 7)]."
    try:
        rows = np.array(links if hasattr(links, "shape") else list(links), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"links is not a list of pairs of numbers. {advice}") from error
    if rows.size and (rows.ndim != 2 or rows.shape[1] != 2):
        raise InputError(f"links has the shape {rows.shape}. {advice}")
    n_rows = len(corpus.frame)
    unknown = np.unique(rows[~((rows >= 0) & (rows < n_rows) & (rows == np.floor(rows)))])
    if len(unknown):
        raise InputError(
            f"links names rows that are not among the input's {n_rows:,}: "
            f"{some(f'{row:.15g}' for row in unknown)}. {advice}"
        )
    pairs = np.sort(corpus.text_of_row[rows.astype(np.intp).reshape(-1, 2)], axis=1)
    return np.unique(pairs[(pairs[:, 0] >= 0) & (pairs[:, 0] != pairs[:, 1])], axis=0)
