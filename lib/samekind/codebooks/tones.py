"""The sentiment of each theme in each text, and in all the texts of a row or a respondent."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.final import FinalThemes
from samekind.coding import ABSENT, YES, Themed, ThemeSentiments
from samekind.coding.sentiment.by_theme import MAX_CORRECTIONS
from samekind.coding.sentiment.ready import MIXED, NEUTRAL
from samekind.corpus.holders import Holders

# Texts whose clauses are read at once.
BLOCK = 2_000


@dataclass(frozen=True, eq=False)
class Tones:
    """Each theme's sentiment: as the user set it, else as a wave kept it, else by the model.

    Its arrays are texts by learnt themes, and hold the position of a sentiment, or ABSENT.
    """

    topics: FinalThemes
    sentiment: FinalThemes

    @property
    def ids(self) -> list[str]:
        """The sentiments' identities."""
        return self.sentiment.coded.book.tree.learnt

    @cached_property
    def found(self) -> Ints:
        """The sentiments that are exported."""
        return np.where(self.manual == ABSENT, self.unedited, self.manual)

    def of(self, texts: Ints) -> Ints:
        """Return `found` for some texts, without reading the clauses of the others."""
        return np.where(self.manual[texts] == ABSENT, self._unedited(texts), self.manual[texts])

    @cached_property
    def unedited(self) -> Ints:
        """The sentiments without those that the user set, which may be taken back."""
        return self._unedited(np.arange(len(self._held)))

    def _unedited(self, texts: Ints) -> Ints:
        found = self.kept[texts]
        rows = np.flatnonzero((self._held[texts] & (found == ABSENT)).any(axis=1))
        for start in range(0, len(rows), BLOCK):
            block = rows[start : start + BLOCK]
            new = self._model.of(self._themed(texts[block]))
            found[block] = np.where(found[block] == ABSENT, new, found[block])
        return found

    @cached_property
    def kept(self) -> Ints:
        """The sentiments that earlier waves keep, except in texts whose sentiment was recoded."""
        found, book = np.full(self._held.shape, ABSENT, np.int16), self.sentiment.coded.book
        coded_at = np.full(len(found), -1)
        coded_at[list(book.manual_codes)] = [code.knew for code in book.manual_codes.values()]
        for texts, entry, toned in self.topics.coded.book.kept_tones:
            found[texts] = self._row(toned.by_theme.items())
            lapses = coded_at[texts] >= entry
            if (was := self._position(toned.whole)) != ABSENT:
                lapses |= self.whole[texts] != was
            found[texts[lapses]] = ABSENT
        return np.where(self._held, found, np.int16(ABSENT))

    @cached_property
    def whole(self) -> Ints:
        """Each text's sentiment as a whole."""
        found = np.full(len(self._held), ABSENT)
        texts, sentiments = self.sentiment.decisions[:, self._columns].nonzero()
        found[texts] = sentiments
        return found

    def of_holders(self, holders: Holders) -> pd.DataFrame:
        """Return each holder's sentiment for each theme; missing where they lack the theme."""
        themes, tones = self.topics.coded.book.tree, self.sentiment.coded.book.tree
        has = ((tone, holders.any(self.found == tone)) for tone in range(len(self.ids)))
        found = self._joined(has, (holders.n, len(themes.learnt)))
        names = pd.Index([tones.full_names[id] for id in self.ids])
        columns = {
            themes.full_names[id]: pd.Categorical.from_codes(own, names)
            for id, own in zip(themes.learnt, found.T, strict=True)
        }
        return pd.DataFrame(columns, pd.RangeIndex(holders.n))

    def _joined(self, has: Iterable[tuple[int, Flags]], shape: tuple[int, ...]) -> Ints:
        """Combine sentiments. Any other overrides neutral, and two others are mixed."""
        found, n_strong = np.full(shape, ABSENT, np.int16), np.zeros(shape, np.int16)
        first_names = self._first_names
        for tone, own in has:
            is_strong = first_names[tone] != NEUTRAL
            found[own & (is_strong | (found == ABSENT))] = tone
            n_strong += own & is_strong
        if MIXED in first_names:
            found[n_strong > 1] = first_names.index(MIXED)
        return found

    def _row(self, said: Iterable[tuple[str, str]]) -> Ints:
        """Return a text's sentiments, from themes and sentiments as they were before any edit."""
        book, by_theme = self.topics.coded.book, dict[str, list[int]]()
        for theme, sentiment in said:
            if (tone := self._position(sentiment)) != ABSENT:
                by_theme.setdefault(book.heir(theme), []).append(tone)
        has = np.zeros((len(self.ids), len(book.tree.learnt)), bool)
        for column, id in enumerate(book.tree.learnt):
            # A part of a split theme has that theme's, unless it has its own.
            uppers = takewhile(lambda upper: book.tree[upper].split, book.tree.above(id)[1:])
            has[next(filter(None, map(by_theme.get, [id, *uppers])), []), column] = True
        return self._joined(enumerate(has), has.shape[1:])

    def _position(self, sentiment: str) -> int:
        """Return where a sentiment is now, or ABSENT if it was removed or split."""
        id = self.sentiment.coded.book.heir(sentiment)
        return self.ids.index(id) if id in self.ids else ABSENT

    @cached_property
    def _held(self) -> Flags:
        coded = self.topics.coded
        return self.topics.decisions[:, [coded.ids.index(id) for id in coded.book.tree.learnt]]

    @cached_property
    def _first_names(self) -> list[str | None]:
        """The names that the ready sentiments began with."""
        return [self.sentiment.coded.book.first_names.get(id) for id in self.ids]

    @property
    def _columns(self) -> list[int]:
        return [self.sentiment.coded.ids.index(id) for id in self.ids]

    @cached_property
    def manual(self) -> Ints:
        """The sentiments that the user set."""
        by_text: dict[int, list[tuple[str, str]]] = {}
        for (text, theme), sentiment in self.topics.coded.book.manual_tones.items():
            by_text.setdefault(text, []).append((theme, sentiment))
        found = np.full(self._held.shape, ABSENT, np.int16)
        for text, said in by_text.items():
            found[text] = self._row(said)
        return np.where(self._held, found, np.int16(ABSENT))

    @cached_property
    def _model(self) -> ThemeSentiments:
        set_by_hand = (text for text, _ in self.topics.coded.book.manual_tones)
        texts = [text for text in dict.fromkeys(set_by_hand) if self.manual[text].max() != ABSENT]
        latest = np.array(texts[-MAX_CORRECTIONS:], np.intp)
        corrected = (self._themed(latest), self.manual[latest]) if texts else None
        return ThemeSentiments(self.topics.coded.fit, self.sentiment.coded.fit, corrected)

    def _themed(self, texts: Ints) -> Themed:
        coded, columns = self.sentiment.coded, self._columns
        chances = coded.all.probabilities[texts][:, columns]
        # An audit or an earlier wave may have given a text another sentiment than its likeliest.
        is_given = self.whole[texts, None] == np.arange(len(columns))
        chances = np.where(is_given, chances.max(axis=1, keepdims=True, initial=0) + 1e-4, chances)
        # A text with no sentiment at all has neutral themes.
        chances += 1e-6 * np.array([name == NEUTRAL for name in self._first_names], np.float32)
        is_coded = (coded.marks(texts)[:, columns] == YES).any(axis=1)
        return Themed(coded.texts(texts), self._held[texts], chances, is_coded)
