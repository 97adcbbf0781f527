"""The order in which texts, rows and respondents mention their names."""

from collections.abc import Sequence

import numpy as np

from samekind._util.arrays import Flags
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.names.learner import NameFit
from samekind.corpus.holders import Holders

#: For each text or holder, the positions of its themes in the tree, the first mention first.
Order = list[list[int]]


def of_texts(coded: CodedTexts, texts: Sequence[str], holds: Flags) -> Order:
    """Order the themes that the texts hold.

    A theme that was not matched, as one from a code or a rule may be, takes the place of the
    text's first leftover, or else the last place.
    """
    fit, tree, order = coded.fit, coded.book.tree, []
    assert isinstance(fit, NameFit)
    columns = [coded.ids.index(id) for id in tree.learnt]
    for text, own in zip(texts, tree.innermost(holds), strict=True):
        themes = np.flatnonzero(own).tolist()
        if themes[1:]:
            found = sorted(fit.mentions(text), key=lambda own: (own.is_name, -own.start))
            starts = {columns[own.theme]: own.start for own in found if own.theme >= 0}
            left = min((own.start for own in found if not own.is_name), default=len(text))
            themes = [theme for _, theme in sorted((starts.get(t, left), t) for t in themes)]
        order.append(themes)
    return order


def of_holders(order: Order, holders: Holders) -> Order:
    """Join the orders of each holder's texts, which come as the open-ends do."""
    found: Order = [[] for _ in range(holders.n)]
    for holder, text in zip(holders.holders.tolist(), holders.texts.tolist(), strict=True):
        found[holder] += [theme for theme in order[text] if theme not in found[holder]]
    return found


def first_mentions(coded: CodedTexts, holds: Flags, holders: Holders) -> Flags:
    """Return holders by themes: each one's first mention, and its parents."""
    tree, order = coded.book.tree, of_texts(coded, coded.embedded.read_texts, holds)
    above = np.array([np.isin(coded.ids, tree.above(id)) for id in coded.ids], dtype=bool)
    with_none = np.vstack([above, np.zeros(len(coded.ids), dtype=bool)])
    return with_none[[own[0] if own else -1 for own in of_holders(order, holders)]]
