"""Find the words that set a group of texts apart."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.features.words import WordCounts, words

N_KEYWORDS = 8
# In a group of up to so many texts, any word may be a keyword.
FEW_TEXTS = 2
_HANGUL = re.compile("[가-힣]{2}")


class Keywords:
    """A keyword is in many of a group's texts and in few others.

    Its score is p log(p / q), with p and q the shares of texts that use it inside the group and in
    the whole corpus. The factor p alone breaks ties, and ranks the words where there is one group.
    """

    def __init__(self, counted: WordCounts) -> None:
        self._vocabulary = counted.vocabulary
        self._present = counted.counts.sign()
        self._overall: dict[int | None, Floats] = {}

    def of(self, groups: Sequence[Ints]) -> list[list[str]]:
        """Return the keywords of each set of texts, best first."""
        overall = self._shares(None)
        texts, ends = np.concatenate(groups), np.cumsum([0, *map(len, groups)])
        members = sparse.csr_array(
            (np.ones(len(texts), np.float32), texts, ends), (len(groups), self._present.shape[0])
        )
        uses = (members @ self._present).tocsr()
        uses.sort_indices()
        found = []
        for group, size in enumerate(np.diff(ends)):
            span = slice(uses.indptr[group], uses.indptr[group + 1])
            used, share = uses.indices[span], uses.data[span] / size
            score = _score(share, overall[used])
            # Words that occur once tie, and the alphabet would choose among them.
            score[(uses.data[span] < 2) & (size > FEW_TEXTS)] = 0
            best = np.argsort(-score.round(6), kind="stable")[: 3 * N_KEYWORDS]
            ranked = used[best[score[best] > 0]].tolist()
            found.append(_one_form_each(self._vocabulary[word] for word in ranked))
        return found

    def scores(self, texts: Ints, among: int | None, within: Ints | None) -> dict[str, float]:
        """Return the score of each word of these texts, beside the first `among` texts.

        Given the group that they are `within`, q lies half way to the share in that group.
        """
        uses = self._present[texts].sum(axis=0)
        used = np.flatnonzero(uses)
        beside = self._shares(among)[used]
        if within is not None:
            beside = (beside + self._present[within].sum(axis=0)[used] / len(within)) / 2
        scores = _score(uses[used] / len(texts), beside).round(6)
        return dict(zip((self._vocabulary[word] for word in used), scores.tolist(), strict=True))

    def lacking(self, texts: Ints) -> Flags:
        """Mark those of the texts that have only stop words."""
        return np.diff(self._present.indptr)[texts] == 0

    def are_all_of(self, name: str) -> bool:
        """Return whether a name is made of words that texts share, and so gives no text away."""
        for part in map(words, name.split(", ")):
            columns = [self._column[word] for word in set(part) if word in self._column]
            n_texts = np.sum(self._present[:, columns].sum(axis=1) == len(columns))
            if not columns or n_texts < 2:
                return False
        return True

    @cached_property
    def _column(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self._vocabulary)}

    def _shares(self, among: int | None) -> Floats:
        if among not in self._overall:
            present = self._present[:among]
            self._overall[among] = present.sum(axis=0) / present.shape[0]
        return self._overall[among]


def _score(share: Floats, beside: Floats) -> Floats:
    return share * (np.log(share / beside) + 0.01)


def _one_form_each(ranked: Iterable[str]) -> list[str]:
    """Keep "card" or "cards", not both."""
    kept: list[str] = []
    for word in ranked:
        if not any(are_inflections(word, other) for other in kept):
            kept.append(word)
        if len(kept) == N_KEYWORDS:
            break
    return kept


def are_inflections(one: str, other: str) -> bool:
    """Return whether two words seem to be forms of one."""
    return one == other or (one[:2] == other[:2] and _inflections(one, other))


@lru_cache(maxsize=4096)
def _inflections(one: str, other: str) -> bool:
    stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
    shorter, longer = sorted([len(one), len(other)])
    if _HANGUL.match(one):  # a noun of two syllables or more, with different particles
        return stem >= 2 and longer - stem <= 2
    if stem == shorter == 3:
        return one + "s" == other or other + "s" == one
    return stem >= 4 and stem >= shorter - 1 and longer - stem <= 3
