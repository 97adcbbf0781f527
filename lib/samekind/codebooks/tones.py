"""The sentiment of each theme in each text, and in all the texts of a row or a respondent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.codebooks.learning import CodedTexts
from samekind.coding import ABSENT, theme_sentiments
from samekind.coding.sentiment import MIXED, NEUTRAL
from samekind.corpus.holders import Holders

# Texts whose clauses are read at once.
BLOCK = 5_000


@dataclass(frozen=True, eq=False)
class Tones:
    themes: list[str]
    sentiments: list[str]
    #: The names that the sentiments began with.
    first_names: list[str]
    #: Texts by learnt themes: the position of a sentiment, or ABSENT where the theme is.
    found: Ints

    @classmethod
    def of(cls, coded: CodedTexts, tone: CodedTexts) -> "Tones":
        tree, tones, held = coded.book.tree, tone.book.tree, coded.all.decisions
        held = held[:, [coded.ids.index(id) for id in tree.learnt]]
        found, texts = np.full(held.shape, ABSENT, np.int16), np.flatnonzero(held.any(axis=1))
        for block in np.array_split(texts, 1 + len(texts) // BLOCK):
            found[block] = theme_sentiments(coded.fit, tone.fit, coded.texts(block), held[block])
        # Where a text has one theme, a sentiment that was coded for the text is that theme's.
        texts = np.array([text for text in tone.codes if held[text].sum() == 1], dtype=np.intp)
        rows, given = (
            tone.of(texts).decisions[:, [tone.ids.index(id) for id in tones.learnt]].nonzero()
        )
        found[texts[rows], held[texts[rows]].argmax(axis=1) if len(rows) else []] = given
        return cls(
            [tree.full_names[id] for id in tree.learnt],
            [tones.full_names[id] for id in tones.learnt],
            [tone.book.first_names.get(id, "") for id in tones.learnt],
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
