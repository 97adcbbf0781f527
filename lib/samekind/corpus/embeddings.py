"""Check the vectors and links that come with a table, and convert them from rows to texts."""

import math
from statistics import mode
from typing import Any

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints, Matrix, membership
from samekind.corpus.corpus import Corpus
from samekind.corpus.links import checked_links, each_link_once
from samekind.corpus.rows import NameRows, by_position
from samekind.errors import InputError, Note

# Rows processed at once, so that no second copy of a large matrix is made.
BLOCK = 20_000


def checked_vectors(embeddings: Any, used: Flags, name_rows: NameRows = by_position) -> Matrix:
    """Return the rows of `embeddings` where `used` is true. The others may hold anything."""
    matrix = _as_matrix(embeddings, used, name_rows)
    if matrix.ndim != 2 or matrix.shape[0] != len(used) or matrix.shape[1] == 0:
        raise InputError(
            f"embeddings has the shape {matrix.shape}, but the input has {len(used):,} rows. Give "
            "one vector per input row, the empty rows included.",
            "bad_embeddings",
        )
    lengths = _lengths(matrix)
    _refuse(used & ~np.isfinite(lengths), "NaN or infinity", name_rows)
    # Word counts are all zero where a text has none of the words, which is not an error.
    zeros = used & (lengths == 0)
    if zeros.any() and not sparse.issparse(matrix) and (np.nanmin(matrix) < 0 or zeros[used].all()):
        _refuse(zeros, "only zeros", name_rows)
    return matrix if used.all() else matrix[np.flatnonzero(used)]


def _lengths(matrix: Matrix) -> Floats:
    starts = range(0, matrix.shape[0], BLOCK)
    return np.concatenate([abs(matrix[start : start + BLOCK]).sum(axis=1) for start in starts])


def _as_matrix(embeddings: Any, used: Flags, name_rows: NameRows) -> Matrix:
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
            "of one length.",
            "bad_embeddings",
        ) from error
    usual = mode(row.shape for row, wanted in zip(rows, used, strict=True) if wanted)
    odd = np.array([row.shape != usual for row in rows])
    _refuse(used & odd, f"vectors of another length than the usual {math.prod(usual)}", name_rows)
    return np.array([row if row.shape == usual else np.zeros(usual, np.float32) for row in rows])


def _refuse(rows: Flags, fault: str, name_rows: NameRows) -> None:
    if rows.any():
        raise InputError(
            f"embeddings holds {fault} for {name_rows(np.flatnonzero(rows))}. Compute those "
            "vectors again, or drop the rows.",
            "bad_embeddings",
        )


def vectors_by_text(embeddings: Any, corpus: Corpus, note: Note) -> Matrix:
    """Return one vector per distinct text: the mean over its copies."""
    used = corpus.text_of_unit >= 0
    rows = checked_vectors(embeddings, used, corpus.rows.in_words)
    if len(zeros := np.flatnonzero(used)[_lengths(rows) == 0]):
        note(
            f"embeddings holds only zeros for {corpus.rows.in_words(zeros)}, so those texts are "
            "placed by their words and links alone."
        )
    copies = membership(corpus.text_of_unit[used], len(corpus))
    if sparse.issparse(rows):
        return _means(copies, rows)
    vectors = np.empty((len(corpus), rows.shape[1]), dtype=np.float32)
    for start in range(0, len(corpus), BLOCK):
        block = copies[start : start + BLOCK]
        vectors[start : start + BLOCK] = _means(block[:, block.indices], rows[block.indices])
    return vectors


def _means(copies: sparse.csr_array, rows: Matrix) -> Matrix:
    # Summed in double precision, so that the order of the copies leaves no trace.
    total = copies.astype(np.float64) @ rows
    return (sparse.diags_array(1 / np.diff(copies.indptr)) @ total).astype(np.float32)


def links_by_text(links: Any, corpus: Corpus) -> Ints:
    """Return each link once, as a sorted pair of distinct texts."""
    rows = checked_links(links, len(corpus.text_of_unit), "the input's")
    pairs = corpus.text_of_unit[rows]
    return each_link_once(pairs[(pairs >= 0).all(axis=1)])
