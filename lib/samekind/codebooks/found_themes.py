"""Begin a codebook from what was found: the groups, or the groups with their sub-groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Ints
from samekind.codebooks.drafting import GENERAL, described, theme_name
from samekind.codebooks.frames import Wanted, listed
from samekind.codebooks.state import BookState, CodedAlike
from samekind.codebooks.tree import JOINT, key_of, one_level
from samekind.corpus import Corpus
from samekind.groups.grouped import GroupedTexts
from samekind.groups.names import MIN_TEXTS

# This many texts of all themes together give a codebook its start, but no fewer than 5 of each.
N_STARTING = 600
MIN_STARTING = 5
# They are spread over this share of a theme's texts, its most typical.
TYPICAL_SHARE = 0.8


class Seed(NamedTuple):
    theme: Wanted
    #: The texts that it starts from, the most typical first. A parent leaves that to its themes.
    ranked: Ints
    #: The texts that the user moved to its group.
    placed: Ints


def seeds(grouped: GroupedTexts, with_subgroups: bool) -> list[Seed]:
    """Return a theme for each group and, if wanted, under it one for each of its sub-groups.

    Each keeps its group's name, and is described as a drafted theme is.
    """
    found = list(_named(grouped, with_subgroups))
    drafted = described(grouped.embedded, {seed.theme.name: seed.ranked for seed in found})
    for i, seed in enumerate(found):
        if own := drafted.get(seed.theme.name):
            # A description is exported, and that of so few texts could identify their authors.
            description = own.description if len(own.texts) >= MIN_TEXTS else ""
            found[i] = seed._replace(theme=Wanted(own.name, description, listed(own.examples)))
    return found


def _named(grouped: GroupedTexts, with_subgroups: bool) -> Iterator[Seed]:
    groups, fine, none = grouped.groups, grouped.fine, np.zeros(0, dtype=np.intp)
    names = [theme_name(group.name) for group in groups]
    taken = set(map(key_of, names))
    for group, name in zip(groups, names, strict=True):
        placed = np.intersect1d(grouped.grouping.members(group), grouped.placed)
        if not (with_subgroups and fine.of_group[group.number][1:]):
            yield Seed(Wanted(name), grouped.ranked(group), placed)
            continue
        yield Seed(Wanted(name), none, placed)
        for own in fine.of_group[group.number]:
            path = name + JOINT + one_level(fine.names[own.number])
            while (key := key_of(path)) in taken or key[-1] in key[:-1]:
                path += GENERAL
            taken.add(key)
            yield Seed(Wanted(path), fine.members(own), none)


def start(corpus: Corpus, book: BookState, found: list[Seed]) -> Iterator[CodedAlike]:
    """Yield the texts that each theme starts from."""
    n_each = max(MIN_STARTING, N_STARTING // max(1, sum(len(seed.ranked) > 0 for seed in found)))
    for theme, ranked, _ in found:
        if len(ranked := ranked[: int(np.ceil(TYPICAL_SHARE * len(ranked)))]):
            chosen = ranked[:: -(-len(ranked) // n_each)]
            yield CodedAlike(corpus.keys_of(chosen), (book.tree.find(theme.name),))
