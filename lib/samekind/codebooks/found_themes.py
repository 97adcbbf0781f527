"""Begin a codebook from what was found: the groups, or the groups with their sub-groups."""

from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Ints
from samekind.active import ASIDE
from samekind.codebooks.frames import (
    MAX_DESCRIPTION_CHARACTERS,
    Wanted,
    checked_path,
    listed,
)
from samekind.codebooks.state import GROUPS, BookState
from samekind.codebooks.tree import JOINT, key_of, one_level
from samekind.errors import InputError
from samekind.groups.grouping import most_typical_first
from samekind.study.events.codes import CodedAlike, CodeTexts, MarkTheme
from samekind.study.session import Session

N_EXAMPLES = 3
# So many texts of all themes together give a codebook its start, but no fewer than 5 of each.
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
    #: The texts that she put in its group.
    placed: Ints


def seeds(session: Session, with_subgroups: bool) -> list[Seed]:
    """Return a theme for each group and, if wanted, under it one for each of its sub-groups."""
    grouping, found, none = session.grouping, [], np.zeros(0, dtype=np.intp)
    groups = [group for group in grouping.groups if group.number != ASIDE]
    names = [_path(group.name) for group in groups]
    taken, keywords = set(map(key_of, names)), {}
    if with_subgroups:
        fine = session.subgrouping
        keywords = dict(zip(fine.subgroups, fine.keywords(), strict=True))
    for group, name in zip(groups, names, strict=True):
        members = grouping.members(group)
        placed = np.intersect1d(members, session.replay.placed)
        if not (with_subgroups and fine.of_group[group.number][1:]):
            ranked = most_typical_first(session.embedded, members, grouping.confidence)
            found.append(Seed(_theme(session, name, group.central, group.keywords), ranked, placed))
            continue
        found.append(Seed(Wanted(name), none, placed))
        for own in fine.of_group[group.number]:
            path, ranked = name + JOINT + one_level(fine.names[own.number]), fine.members(own)
            while (key := key_of(path)) in taken or key[-1] in key[:-1]:
                path += GENERAL
            taken.add(key)
            found.append(Seed(_theme(session, path, ranked.tolist(), keywords[own]), ranked, none))
    return found


def codes(session: Session, book: BookState, found: list[Seed]) -> list[CodeTexts | MarkTheme]:
    """Return a start from each theme's texts, and a yes for each text that she put in a group."""
    keys, n_learnt = session.embedded.corpus.keys, sum(len(seed.ranked) > 0 for seed in found)
    n_each, start, marks = max(MIN_STARTING, N_STARTING // max(1, n_learnt)), [], []
    for theme, ranked, placed in found:
        id = book.tree.find(theme.name)
        if len(ranked := ranked[: int(np.ceil(TYPICAL_SHARE * len(ranked)))]):
            chosen = ranked[:: -(-len(ranked) // n_each)]
            start.append(CodedAlike(tuple(keys[text] for text in chosen), (id,)))
        if len(placed):
            marks.append(MarkTheme(book.id, id, theme.name, tuple(keys[text] for text in placed)))
    return [CodeTexts(book.id, tuple(start), 0, author=GROUPS), *marks]


def _theme(session: Session, name: str, typical: list[int], keywords: list[str]) -> Wanted:
    """Its examples are its most typical texts, and its keywords."""
    texts = [session.embedded.read_texts[text] for text in typical[:N_EXAMPLES]]
    examples = [text[:MAX_DESCRIPTION_CHARACTERS] for text in texts] + [", ".join(keywords)]
    return Wanted(name, examples=listed(examples))


def _path(name: str) -> str:
    """Return a group's name, in which a ">" makes a parent only if it can."""
    try:
        return checked_path(name)
    except InputError:
        return one_level(name)
