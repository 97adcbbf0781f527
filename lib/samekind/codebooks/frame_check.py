"""Find the themes of a frame that are tiny, nearly the same, or overlapping."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learning import CodedTexts
from samekind.errors import count

# A theme is tiny below this share of the respondents who answered, and always below this number.
TINY_SHARE, TINY_NUMBER = 0.005, 3
# Two themes overlap if this share of the smaller one's respondents have both.
OVERLAP = 0.7
# Synonyms reach this cosine, but so do pairs such as "Lost card" and "Stolen card". So the themes
# must also share this part of the smaller one's respondents.
SAME_COSINE, SAME_OVERLAP = 0.7, 0.5


class Problem(NamedTuple):
    problem: str
    theme: str
    #: The theme that it is like or overlaps; "" for a tiny one.
    other: str
    why: str
    #: The call of `Codebook` that would mend it.
    edit: str


def problems(final: FinalThemes) -> pd.DataFrame:
    """Return the problems of the themes that have none under them, by the exported rows."""
    coded, tree = final.coded, final.coded.book.tree
    holders = coded.embedded.corpus.by_respondent
    holds = holders.any(final.decisions)[holders.any(coded.answered)]
    leaves = [i for i, id in enumerate(tree.ids) if not tree.children(id)]
    least = max(TINY_NUMBER, TINY_SHARE * len(holds))
    found = list(_pairs(coded, holds, leaves, least))
    for theme in (theme for theme in leaves if holds[:, theme].sum() < least):
        name, n = tree.names[theme], int(holds[:, theme].sum())
        why = f"It has {count(n, 'respondent')} of {len(holds):,}."
        found.append(Problem("tiny", name, "", why, f"remove_theme({name!r})"))
    return pd.DataFrame(found, columns=Problem._fields)


def _pairs(coded: CodedTexts, holds: Flags, leaves: list[int], least: float) -> Iterator[Problem]:
    tree, likeness = coded.book.tree, _likeness(coded)
    both = holds.T.astype(np.float32) @ holds
    for small, large in combinations(sorted(leaves, key=lambda theme: both[theme, theme]), 2):
        name, other = tree.names[small], tree.names[large]
        of_small, of_large = both[small, large] / both.diagonal()[[small, large]].clip(1)
        merge = f"merge_themes({other!r}, {name!r})"
        if likeness[small, large] >= (SAME_COSINE if of_small >= SAME_OVERLAP else 1):
            yield Problem("nearly the same", name, other, "Their names say the same.", merge)
        elif of_small > OVERLAP and both[small, small] >= least:
            why = f"{of_small:.0%} of its respondents have the other, and {of_large:.0%} in turn."
            edit = merge if of_large > OVERLAP else f"move_theme({name!r}, {other!r})"
            yield Problem("overlapping", name, other, why, edit)


def _likeness(coded: CodedTexts) -> Floats:
    """Return the cosines of the names: 1 for the same words, and 0 under different parents."""
    themes, embed = list(coded.book.tree), coded.learner.features.embed
    likeness = np.zeros((len(themes), len(themes)), np.float32)
    if themes and embed is not None and not coded.book.is_names:
        vectors = embed([theme.name for theme in themes]).astype(np.float32)
        likeness = (vectors @ vectors.T).clip(max=0.99)
    keys = np.array([" ".join(sorted(theme.name.casefold().split())) for theme in themes])
    parents = np.array([theme.parent or "" for theme in themes])
    return np.where(keys[:, None] == keys, 1, likeness) * (parents[:, None] == parents)
