"""Name groups by the words that set them apart."""

from itertools import takewhile

import numpy as np

from samekind.arrays import Ints, membership
from samekind.features.words import WordCounts

N_KEYWORDS = 8
N_IN_NAME = 3
NAME_CHARACTERS = 60


def keywords(words: WordCounts, groups: Ints, n_groups: int) -> list[list[str]]:
    """Return each group's keywords, best first.

    A keyword is in many of the group's texts and in few others: its score is p log(p / q), with
    p and q the shares of texts that use it inside the group and in the whole corpus. The factor
    p alone breaks ties, and ranks the words where there is one group.
    """
    present = words.counts.sign()
    overall = present.sum(axis=0) / len(groups)
    by_group = (membership(groups, n_groups) @ present).tocsr()
    by_group.sort_indices()
    found = []
    for group, size in enumerate(np.bincount(groups, minlength=n_groups)):
        span = slice(by_group.indptr[group], by_group.indptr[group + 1])
        used, share = by_group.indices[span], by_group.data[span] / size
        score = share * (np.log(share / overall[used]) + 0.01)
        best = np.argsort(-score.round(6), kind="stable")[: 3 * N_KEYWORDS]
        found.append(_one_form_each([words.vocabulary[used[i]] for i in best if score[i] > 0]))
    return found


def _one_form_each(ranked: list[str]) -> list[str]:
    """Keep "card" or "cards", not both."""
    kept: list[str] = []
    for word in ranked:
        if not any(_inflections(word, other) for other in kept):
            kept.append(word)
    return kept[:N_KEYWORDS]


def _inflections(one: str, other: str) -> bool:
    stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
    shorter, longer = sorted([len(one), len(other)])
    if stem == shorter == 3:
        return one + "s" == other or other + "s" == one
    return stem >= 4 and stem >= shorter - 1 and longer - stem <= 3


def names(keywords: list[list[str]], typical: list[str]) -> list[str]:
    """Give each group a name of its own. One without keywords takes its typical text."""
    given: list[str] = []
    for words, text in zip(keywords, typical, strict=True):
        text = text if len(text) <= NAME_CHARACTERS else text[: NAME_CHARACTERS - 1] + "…"
        choices = [", ".join(words[:n]) for n in range(N_IN_NAME, N_KEYWORDS + 1) if words]
        choices += [text, f"{text} ({len(given) + 1})"]
        given.append(next(choice for choice in choices if choice not in given))
    return given
