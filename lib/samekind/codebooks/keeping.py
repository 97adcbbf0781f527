"""Freeze the texts' themes and sentiments when a wave is added, so that their figures stay."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from samekind._util.arrays import Ints
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.state import KeptAlike, TonedAlike
from samekind.codebooks.tones import Tones
from samekind.coding import ABSENT, UNSAID


def themes_to_keep(final: FinalThemes) -> tuple[KeptAlike, ...]:
    """Return the texts in the base that have not kept all their themes yet, by what they have."""
    coded = final.coded
    texts = np.flatnonzero(coded.answered & (final.kept == UNSAID).any(axis=1))
    holds, keys_of = (
        coded.book.tree.innermost(final.decisions[texts]),
        coded.embedded.corpus.keys_of,
    )
    return tuple(
        KeptAlike(keys_of(texts[rows]), tuple(coded.ids[i] for i in np.flatnonzero(holds[rows[0]])))
        for rows in _alike(holds)
    )


def tones_to_keep(final: FinalThemes, tones: Tones) -> tuple[TonedAlike, ...]:
    """Return the texts that have not kept the sentiments of all their themes, by what they have."""
    texts = np.flatnonzero((tones.unedited != tones.kept).any(axis=1))
    themes, keys_of = final.coded.book.tree.learnt, final.coded.embedded.corpus.keys_of
    found, whole = tones.unedited[texts], tones.whole[texts]
    return tuple(
        TonedAlike(
            keys_of(texts[rows]),
            "" if whole[rows[0]] == ABSENT else tones.ids[whole[rows[0]]],
            {id: tones.ids[n] for id, n in zip(themes, found[rows[0]], strict=True) if n != ABSENT},
        )
        for rows in _alike(np.column_stack([found, whole]))
    )


def _alike(table: NDArray[np.generic]) -> Iterator[Ints]:
    """Yield the positions of each set of equal rows."""
    rows = np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel()
    which = np.unique(rows, return_inverse=True)[1]
    if len(which):
        yield from np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])
