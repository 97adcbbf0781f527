"""The kernel between texts: a weighted sum of several, which is lower across open-ends."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from samekind._util.arrays import Floats, Ints, Matrix
from samekind.coding.features import ClauseLists, bounded

#: The weights of the neighbourhood and of each of `Rows.linear`. They sum to 1.
#: Last comes the contrast: the share of the kernel that holds only within an open-end.
Mixture = tuple[float, ...]

NEAR_ONLY: Mixture = (1, 0, 0, 0, 0, 0, 0)

# The neighbourhood's kernel is exp(sharpness x (cosine - 1)), which carries only to near texts.
SHARPNESS = 2.5
# Added to every entry, so that codes can shift a theme's level over all texts.
CONSTANT = 0.02
# The same for its level within an open-end, at a contrast of 1.
OPEN_END_LEVEL = 0.3
# This gives the cues that are above 0 a length of about 1.
CUE_SCALE = 1.4
FEW_ROWS = 64
# The most rows of the pool's own kernel that are cached.
N_POOL_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Rows:
    """The features of some texts, with a row for each text."""

    first: Floats
    second: Floats
    blend: Floats
    tfidf: sparse.csr_array
    compact: Floats
    #: Texts by themes: what the themes' strings say.
    cues: Floats
    #: The open-end's vector.
    asked: Floats
    #: With several themes to a text: its character n-grams, its peaks and its clauses. With one,
    #: its words, and nothing.
    terms: sparse.csr_array
    peaks: Floats
    clauses: ClauseLists

    @cached_property
    def linear(self) -> list[Matrix]:
        """The views whose kernels are dot products. The last is the cues that are above usual."""
        lit = bounded(self.cues.clip(0) * (CUE_SCALE / max(self.cues.shape[1], 1) ** 0.5))
        return [self.first, self.second, self.terms, self.peaks, lit]

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Ints | slice) -> "Rows":
        return Rows(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        views = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(_stacked(view) for view in views))


def _stacked(parts: list[Any]) -> Any:
    return (
        sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.concatenate(parts)
    )


def nearness(left: Rows, right: Rows) -> Floats:
    """Return the neighbourhood's kernel, from 0 to 1."""
    return np.exp(SHARPNESS * (left.blend @ right.blend.T - 1))


def kernels(left: Rows, right: Rows) -> list[Floats]:
    """Return the kernels and the likeness of the open-ends, in the order of a `Mixture`."""
    linear = map(products, left.linear, right.linear)
    return [nearness(left, right), *linear, left.asked @ right.asked.T]


def products(left: Matrix, right: Matrix) -> Floats:
    if isinstance(left, np.ndarray):
        return left @ right.T
    # For a few rows, a dense factor is several times as fast.
    if left.shape[0] <= FEW_ROWS:
        return (right @ left.T.toarray(order="C")).T
    return (right @ left.T).T.toarray()


def mixed(parts: list[Floats], mixture: Mixture) -> Floats:
    total = np.full(parts[0].shape, CONSTANT, np.float32)
    for part, weight in zip(parts[:-1], mixture[:-1], strict=True):
        total += weight * part
    if contrast := mixture[-1]:
        total += contrast * (parts[-1] * (total + OPEN_END_LEVEL) - total)
    return total


class KernelCache:
    """Cache of the kernels of coded texts, among themselves and to a pool.

    The key is the mixture and the list of texts. Rows are reused up to the first text that differs.
    Every entry is exact, so a cached row equals a recomputed one.
    """

    def __init__(self, pool: Rows) -> None:
        self._pool = pool
        self._mixture: Mixture = ()
        self._texts: Ints = np.empty(0, np.int64)
        self._among = np.empty((0, 0), np.float32)
        self._to_pool = np.empty((2, 0, len(pool)), np.float32)
        self._within: dict[tuple[int, Mixture], Floats] = {}

    def of(self, texts: Ints, rows: Rows, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
        """Return the kernel among the texts, and their kernel and nearness to the pool.

        The arrays are valid until the next call.
        """
        n, shared = len(texts), min(len(texts), len(self._texts))
        differs = np.flatnonzero(texts[:shared] != self._texts[:shared])
        kept = 0 if mixture != self._mixture else int(differs[0]) if len(differs) else shared
        if kept < n:
            # Shortened first, so that an interrupt leaves no half-written row in use.
            self._texts, self._mixture = texts[:kept].copy(), mixture
            self._make_room(n, kept)
            new = rows[kept:]
            self._among[kept:n, :n] = mixed(kernels(new, rows), mixture)
            self._among[:kept, kept:n] = self._among[kept:n, :kept].T
            parts = kernels(new, self._pool)
            self._to_pool[0, kept:n], self._to_pool[1, kept:n] = mixed(parts, mixture), parts[0]
            self._texts = texts.copy()
        return self._among[:n, :n], self._to_pool[0, :n], self._to_pool[1, :n]

    def within_pool(self, places: Ints, mixture: Mixture) -> Floats:
        """Return the kernel from some places in the pool to all of it. Rows are cached."""
        keys = [(place, mixture) for place in places.tolist()]
        if len(self._within) > N_POOL_ROWS:
            self._within = dict(list(self._within.items())[-N_POOL_ROWS // 2 :])
        if new := [key for key in keys if key not in self._within]:
            rows = self._pool[np.array([place for place, _ in new])]
            self._within.update(zip(new, mixed(kernels(rows, self._pool), mixture), strict=True))
        return np.array([self._within[key] for key in keys])

    def _make_room(self, n: int, kept: int) -> None:
        if n > len(self._among):
            size = n + 256
            among = np.empty((size, size), np.float32)
            to_pool = np.empty((2, size, len(self._pool)), np.float32)
            among[:kept, :kept] = self._among[:kept, :kept]
            to_pool[:, :kept] = self._to_pool[:, :kept]
            self._among, self._to_pool = among, to_pool
