"""The sentiment of each theme in each text, and in all the texts of a row or a respondent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.codebooks.final import FinalThemes
from samekind.coding import ABSENT, theme_sentiments
from samekind.coding.sentiment import MIXED, NEUTRAL
from samekind.corpus.holders import Holders

# Texts whose clauses are read at once.
BLOCK = 5_000


@dataclass(frozen=True, eq=False)
class Tones:
    themes: list[str]
    sentiments: list[str]
    #: The sentiments' identities, and the names that they began with.
    ids: list[str]
    first_names: list[str]
    #: Texts by learnt themes: the position of a sentiment, or ABSENT where the theme is.
    found: Ints

    @classmethod
    def of(cls, themes: FinalThemes, tone: FinalThemes) -> "Tones":
        """A text's only theme has the text's sentiment. One of several has that of its clause."""
        coded, tree, tones = themes.coded, themes.coded.book.tree, tone.coded.book.tree
        held = themes.decisions[:, [coded.ids.index(id) for id in tree.learnt]]
        given = tone.decisions[:, [tone.coded.ids.index(id) for id in tones.learnt]]
        found = np.full(held.shape, ABSENT, np.int16)
        for own in coded.book.kept:
            for theme, id in own.tones.items():
                if theme in tree.learnt_set and id in tones.learnt_set:
                    found[own.texts, tree.learnt.index(theme)] = tones.learnt.index(id)
        recoded = tone.coded.book.manual_codes.items()
        found[[text for text, code in recoded if code.knew >= coded.book.kept_before]] = ABSENT
        rows, sentiments = (given & (held.sum(axis=1) == 1)[:, None]).nonzero()
        found[rows, held[rows].argmax(axis=1) if len(rows) else []] = sentiments
        found[~held] = ABSENT
        texts = np.flatnonzero((held & (found == ABSENT)).any(axis=1))
        for block in np.array_split(texts, 1 + len(texts) // BLOCK):
            new = theme_sentiments(coded.fit, tone.coded.fit, coded.texts(block), held[block])
            found[block] = np.where(found[block] == ABSENT, new, found[block])
        return cls(
            [tree.full_names[id] for id in tree.learnt],
            [tones.full_names[id] for id in tones.learnt],
            list(tones.learnt),
            [tone.coded.book.first_names.get(id, "") for id in tones.learnt],
            found,
        )

    def of_holders(self, holders: Holders) -> pd.DataFrame:
        """Return each holder's sentiment for each theme; missing where they lack the theme.

        Where their texts differ, a neutral one gives way, and any other two make it mixed.
        """
        found = np.full((holders.n, len(self.themes)), ABSENT, np.int16)
        n_strong = np.zeros(found.shape, np.int16)
        # The neutral one first, so that any other replaces it.
        for tone in np.argsort([name != NEUTRAL for name in self.first_names], kind="stable"):
            found[has := holders.any(self.found == tone)] = tone
            n_strong += has & (self.first_names[tone] != NEUTRAL)
        if MIXED in self.first_names:
            found[n_strong > 1] = self.first_names.index(MIXED)
        names = pd.Index(self.sentiments)
        columns = (pd.Categorical.from_codes(own, names) for own in found.T)
        return pd.DataFrame(dict(zip(self.themes, columns, strict=True)), pd.RangeIndex(holders.n))
