"""Turn values by distinct text into values by row or by respondent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Ints


@dataclass(frozen=True, eq=False)
class Holders:
    """The texts that each of `n` rows or respondents holds. There may be none, or several."""

    #: Pairs of a holder and a text, in the order of the holders.
    holders: Ints
    texts: Ints
    n: int

    @classmethod
    def of(cls, holders: Ints, texts: Ints, n: int) -> "Holders":
        """Take pairs in any order. Those with -1 are left out."""
        kept = np.flatnonzero((holders >= 0) & (texts >= 0))
        kept = kept[np.argsort(holders[kept], kind="stable")]
        return cls(holders[kept], texts[kept], n)

    def only(self, texts: Flags) -> "Holders":
        """Keep only the texts in this mask."""
        kept = texts[self.texts]
        return Holders(self.holders[kept], self.texts[kept], self.n)

    def take(self, holders: Ints) -> "Holders":
        """Return some holders, numbered in the order given."""
        sizes = self.sizes[holders]
        new = np.repeat(np.arange(len(holders)), sizes)
        nth = np.arange(len(new)) - (np.cumsum(sizes) - sizes)[new]
        return Holders(new, self.texts[self.starts[holders][new] + nth], len(holders))

    @cached_property
    def starts(self) -> Ints:
        """Holder i has the pairs from starts[i] to starts[i + 1]."""
        return np.searchsorted(self.holders, np.arange(self.n + 1))

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    def texts_of(self, holder: int) -> Ints:
        return self.texts[self.starts[holder] : self.starts[holder + 1]]

    def matrix(self, n_texts: int) -> sparse.csr_array:
        """Return the 0/1 matrix, holders by texts."""
        pairs = (np.ones(len(self.texts)), (self.holders, self.texts))
        return sparse.csr_array(pairs, (self.n, n_texts)).sign()

    @cached_property
    def references(self) -> tuple[Ints, Ints]:
        """Each holder's rarest text, and their place among its holders; -1 without a text.

        This pair identifies a holder even after other rows are added or removed.
        """
        texts, holders = self._by_text
        places = np.arange(len(texts)) - np.searchsorted(texts, texts)
        order = np.lexsort([texts, np.bincount(texts)[texts]])[::-1]
        found = np.full((2, self.n), -1)
        found[:, holders[order]] = texts[order], places[order]
        return found[0], found[1]

    def referred_to(self, references: Sequence[tuple[int, int]]) -> list[int]:
        """Return the holders that these `references` identify, skipping any who are gone."""
        (texts, holders), (wanted, places) = self._by_text, np.reshape(references, (-1, 2)).T
        pairs = np.searchsorted(texts, wanted) + places
        return holders[pairs[pairs < np.searchsorted(texts, wanted, "right")].astype(int)].tolist()

    def any(self, by_text: Flags) -> Flags:
        return self.reduced(np.logical_or, by_text, False)

    def all(self, by_text: Flags) -> Flags:
        """Return the mask of the holders who have a text, and only texts in this mask."""
        return self.reduced(np.logical_and, by_text, False)

    def reduced(self, combine: np.ufunc, by_text: np.ndarray, empty: Any) -> np.ndarray:
        """Combine the values, or rows of values, of each holder's texts."""
        found = np.full((self.n, *by_text.shape[1:]), empty, by_text.dtype)
        for nth, pairs in enumerate(self._rounds):
            holders, values = self.holders[pairs], by_text[self.texts[pairs]]
            found[holders] = combine(found[holders], values) if nth else values
        return found

    @cached_property
    def _by_text(self) -> tuple[Ints, Ints]:
        """The distinct pairs, as texts and holders, in the order of the texts."""
        return np.divmod(np.unique(self.texts.astype(np.int64) * self.n + self.holders), self.n)

    @cached_property
    def _rounds(self) -> list[Ints]:
        """Each holder's first pair, then each one's second, and so on."""
        nth = np.arange(len(self.holders)) - self.starts[self.holders]
        return np.split(np.argsort(nth, kind="stable"), np.cumsum(np.bincount(nth))[:-1])
