"""Find the words that set a group of texts apart."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial, reduce
from itertools import takewhile

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints, membership
from samekind.features.words import WordCounts, words

N_KEYWORDS = 8
# In a group of up to this many texts, any word may be a keyword.
FEW_TEXTS = 2
# In the alphabet, the forms of a word have at most this many other words between them.
FORMS_APART = 4
# A phrase's vector is a mean over at most this many texts, shrunk as if this many more had zeros.
MAX_USES, RARE_USES = 500, 3
_HANGUL = re.compile("[가-힣]{2}")


class Keywords:
    """Finds keywords: words that are in many of a group's texts and in few others.

    A word's score is p log(p / q), with p and q the shares of texts that use it in the group and in
    the whole corpus. The factor p alone breaks ties, and ranks the words where there is one group.
    """

    def __init__(self, counted: WordCounts) -> None:
        self._vocabulary = counted.vocabulary
        self._present = counted.counts.sign()
        self._overall = self._present.mean(axis=0)
        self._of_families: dict[int | None, Floats] = {}

    def of(self, groups: Sequence[Ints]) -> list[list[str]]:
        """Return the keywords of each set of texts, best first."""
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
            score = _score(share, self._overall[used])
            # Words that occur once tie, and the alphabet would choose among them.
            score[(uses.data[span] < 2) & (size > FEW_TEXTS)] = 0
            best = np.argsort(-score.round(6), kind="stable")[: 3 * N_KEYWORDS]
            ranked = used[best[score[best] > 0]].tolist()
            found.append(_one_form_each(self._vocabulary[word] for word in ranked))
        return found

    def scores(self, texts: Ints, among: int | None, within: Ints | None) -> dict[str, float]:
        """Return the score of each word of these texts, beside the first `among` texts.

        A word's forms count as one. Given the group that the texts are `within`, q lies half way
        to the share in that group.
        """
        family, present = self._families
        if among not in self._of_families:
            self._of_families[among] = present[:among].mean(axis=0)
        beside, share = self._of_families[among], present[texts].mean(axis=0)
        if within is not None:
            beside = (beside + present[within].mean(axis=0)) / 2
        used = np.unique(self._present[texts].indices)
        scores = _score(share[family[used]], beside[family[used]]).round(6)
        return dict(zip((self._vocabulary[word] for word in used), scores.tolist(), strict=True))

    def means(self, phrases: Sequence[Sequence[str]], points: Floats) -> Floats:
        """Return each phrase's vector: the mean point of the texts that have all its words.

        Any form of a word counts. No model is needed, so a study has the same names wherever it is
        opened.
        """
        family, by_family = self._families[0], self._by_family
        means = np.zeros((len(phrases), points.shape[1]), np.float32)
        for row, phrase in enumerate(phrases):
            columns = [family[self._column[word]] for word in phrase if word in self._column]
            uses = [by_family.indices[slice(*by_family.indptr[i : i + 2])] for i in columns]
            texts = reduce(partial(np.intersect1d, assume_unique=True), uses)
            texts = texts[texts < len(points)][:MAX_USES]
            means[row] = points[texts].sum(axis=0) / (len(texts) + RARE_USES)
        return means

    def lacking(self, texts: Ints) -> Flags:
        """Mark those of the texts that have only stop words."""
        return np.diff(self._present.indptr)[texts] == 0

    def are_all_of(self, name: str) -> bool:
        """Return whether a name is made of words that texts share, and so gives no text away."""
        columns = [self._column[word] for word in set(words(name)) if word in self._column]
        n_texts = np.sum(self._by_word[:, columns].sum(axis=1) == len(columns))
        return bool(columns and n_texts >= 2)

    @cached_property
    def _by_word(self) -> sparse.csc_array:
        return self._present.tocsc()

    @cached_property
    def _by_family(self) -> sparse.csc_array:
        return self._families[1].tocsc()

    @cached_property
    def _column(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self._vocabulary)}

    @cached_property
    def _families(self) -> tuple[Ints, sparse.csr_array]:
        """For each word, the first of its forms in the alphabet; and which texts use any form."""
        family, heads = np.arange(len(self._vocabulary)), deque[int](maxlen=FORMS_APART)
        for column, word in enumerate(self._vocabulary):
            forms = (head for head in heads if are_inflections(self._vocabulary[head], word))
            family[column] = next(forms, column)
            heads.extend([column] * int(family[column] == column))
        return family, (self._present @ membership(family, len(family)).T).sign().tocsr()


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
