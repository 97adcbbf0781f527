"""Begin a codebook from what was found: the groups, or the groups with their sub-groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Ints
from samekind.codebooks.frames import MAX_DESCRIPTION_CHARACTERS, Wanted, checked_path, listed
from samekind.codebooks.state import BookState, CodedAlike
from samekind.codebooks.tree import JOINT, key_of, one_level
from samekind.corpus import Corpus
from samekind.errors import InputError
from samekind.groups.grouped import GroupedTexts

N_EXAMPLES = 3
# This many texts of all themes together give a codebook its start, but no fewer than 5 of each.
N_STARTING = 600
MIN_STARTING = 5
# They are spread over this share of a theme's texts, its most typical.
TYPICAL_SHARE = 0.8
# Follows the name of a sub-group that is called as its group is.
GENERAL = " (general)"


class Seed(NamedTuple):
    theme: Wanted
    #: The texts that it starts from, the most typical first. A parent leaves that to its themes.
    ranked: Ints
    #: The texts that the user moved to its group.
    placed: Ints


def seeds(grouped: GroupedTexts, with_subgroups: bool) -> list[Seed]:
    """Return a theme for each group and, if wanted, under it one for each of its sub-groups."""
    groups, fine, found, none = grouped.groups, grouped.fine, [], np.zeros(0, dtype=np.intp)
    names = [_path(group.name) for group in groups]
    taken, keywords = set(map(key_of, names)), {}
    if with_subgroups:
        keywords = dict(zip(fine.subgroups, fine.keywords(), strict=True))
    for group, name in zip(groups, names, strict=True):
        placed = np.intersect1d(grouped.grouping.members(group), grouped.placed)
        if not (with_subgroups and fine.of_group[group.number][1:]):
            ranked = grouped.ranked(group)
            found.append(Seed(_theme(grouped, name, group.central, group.keywords), ranked, placed))
            continue
        found.append(Seed(Wanted(name), none, placed))
        for own in fine.of_group[group.number]:
            path, ranked = name + JOINT + one_level(fine.names[own.number]), fine.members(own)
            while (key := key_of(path)) in taken or key[-1] in key[:-1]:
                path += GENERAL
            taken.add(key)
            found.append(Seed(_theme(grouped, path, ranked.tolist(), keywords[own]), ranked, none))
    return found


def start(corpus: Corpus, book: BookState, found: list[Seed]) -> Iterator[CodedAlike]:
    """Yield the texts that each theme starts from."""
    n_each = max(MIN_STARTING, N_STARTING // max(1, sum(len(seed.ranked) > 0 for seed in found)))
    for theme, ranked, _ in found:
        if len(ranked := ranked[: int(np.ceil(TYPICAL_SHARE * len(ranked)))]):
            chosen = ranked[:: -(-len(ranked) // n_each)]
            yield CodedAlike(corpus.keys_of(chosen), (book.tree.find(theme.name),))


def _theme(grouped: GroupedTexts, name: str, typical: list[int], keywords: list[str]) -> Wanted:
    """Its examples are its most typical texts, and its keywords."""
    texts = [grouped.embedded.read_texts[text] for text in typical[:N_EXAMPLES]]
    examples = [text[:MAX_DESCRIPTION_CHARACTERS] for text in texts] + [", ".join(keywords)]
    return Wanted(name, examples=listed(examples))


def _path(name: str) -> str:
    """Return a group's name, in which a ">" makes a parent only if it can."""
    try:
        return checked_path(name)
    except InputError:
        return one_level(name)
