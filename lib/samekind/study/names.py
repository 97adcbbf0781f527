"""Name groups by the words that set them apart."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, takewhile
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from samekind._util.arrays import Floats, Ints
from samekind.active.identity import Core
from samekind.features.words import WordCounts

N_KEYWORDS = 8
N_IN_NAME = 3
NAME_CHARACTERS = 60
# In a group of up to so many texts, any word may be a keyword.
FEW_TEXTS = 2
_HANGUL = re.compile("[가-힣]{2}")


class Keywords:
    """A keyword is in many of a group's texts and in few others.

    Its score is p log(p / q), with p and q the shares of texts that use it inside the group and in
    the whole corpus. The factor p alone breaks ties, and ranks the words where there is one group.
    """

    def __init__(self, words: WordCounts) -> None:
        self._vocabulary = words.vocabulary
        self._present = words.counts.sign()
        self._overall: dict[int | None, Floats] = {}
        self._of_core: WeakKeyDictionary[Core, list[str]] = WeakKeyDictionary()

    def of(self, groups: Sequence[Ints], among: int | None = None) -> list[list[str]]:
        """Return the keywords of each set of texts, best first, beside the first `among` texts."""
        if among not in self._overall:
            present = self._present[:among]
            self._overall[among] = present.sum(axis=0) / present.shape[0]
        overall = self._overall[among]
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
            score = share * (np.log(share / overall[used]) + 0.01)
            # Words that occur once tie, and the alphabet would choose among them.
            score[(uses.data[span] < 2) & (size > FEW_TEXTS)] = 0
            best = np.argsort(-score.round(6), kind="stable")[: 3 * N_KEYWORDS]
            ranked = used[best[score[best] > 0]].tolist()
            found.append(_one_form_each(self._vocabulary[word] for word in ranked))
        return found

    def are_all_of(self, name: str) -> bool:
        """Return whether a name is made of keywords, and is not the start of a text."""
        return all(word in self._vocabulary for word in name.split(", "))

    def of_core(self, core: Core) -> list[str]:
        if core not in self._of_core:
            self._of_core[core] = self.of([core.texts], core.among)[0]
        return self._of_core[core]


def _one_form_each(ranked: Iterable[str]) -> list[str]:
    """Keep "card" or "cards", not both."""
    kept: list[str] = []
    for word in ranked:
        if not any(word[:2] == other[:2] and _inflections(word, other) for other in kept):
            kept.append(word)
        if len(kept) == N_KEYWORDS:
            break
    return kept


@lru_cache(maxsize=4096)
def _inflections(one: str, other: str) -> bool:
    stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
    shorter, longer = sorted([len(one), len(other)])
    if _HANGUL.match(one):  # a noun of two syllables or more, with different particles
        return stem >= 2 and longer - stem <= 2
    if stem == shorter == 3:
        return one + "s" == other or other + "s" == one
    return stem >= 4 and stem >= shorter - 1 and longer - stem <= 3


def by_keywords(keywords: list[str], taken: set[str]) -> str | None:
    """Return the shortest name of keywords that is not taken, in any case, if there is one."""
    choices = (", ".join(keywords[:n]) for n in range(N_IN_NAME, N_KEYWORDS + 1) if keywords)
    return next((name for name in choices if name.casefold() not in taken), None)


def by_text(typical: str, taken: set[str]) -> str:
    """Return the start of a typical text as a name, with a number if it is taken."""
    text = typical if len(typical) <= NAME_CHARACTERS else typical[: NAME_CHARACTERS - 1] + "…"
    choices = chain([text], (f"{text} ({n})" for n in count(2)))
    return next(name for name in choices if name.casefold() not in taken)
