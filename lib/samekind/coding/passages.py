"""The clause of a text that carries each theme, and its sentiment."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samekind._util.arrays import Flags, Floats, Ints, unit
from samekind.coding.features import Reading
from samekind.coding.inputs import Texts
from samekind.coding.learner import Fit
from samekind.coding.sentiment import MIXED, ready_name

# Texts at a time.
BLOCK = 2_000
# How much a clause's words count, beside its vector.
WORD_WEIGHT = 0.5
# How much the clause counts towards a theme's sentiment, beside the whole text.
CLAUSE_SHARE = 0.5
#: In place of a sentiment's number, where a text does not have the theme.
ABSENT = -1


class Passages:
    """Matches clauses to what a theme's strings say, and to what sets its texts apart."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._views = fit, fit.learner.views

    def spans(self, texts: Texts) -> NDArray[np.int32]:
        """Return texts by themes by (start, end), in characters, whether a theme holds or not."""
        spans = np.zeros((len(texts), len(self._views.themes), 2), np.int32)
        for start in range(0, len(texts) if self._views.themes else 0, BLOCK):
            rows = np.arange(start, min(len(texts), start + BLOCK))
            reading = Reading(self._views.features, texts[rows])
            scores, clauses = self._scores(reading), reading.clauses
            own = np.split(scores, clauses.starts[1:-1])
            best = clauses.starts[:-1, None] + np.array([part.argmax(axis=0) for part in own])
            spans[rows] = np.array(clauses.spans)[best]
        return spans

    def _scores(self, reading: Reading) -> Floats:
        features = self._views.features
        tfidf = features.tfidf(features.words.count(reading.clauses.strings))
        scores = WORD_WEIGHT * (tfidf @ self._words.T)
        if features.embed is not None:
            # Centred on the texts' mean, so that the sample's clauses need not be read.
            vectors = unit(reading.raw_clauses - features.mean("raw_first"))
            scores += vectors @ self._directions.T
        return scores

    @cached_property
    def _contrast(self) -> Floats:
        """Themes by pool texts: the weights that take a theme's mean, less the mean of all."""
        chances = self._fit.on_pool.probabilities
        return (chances - chances.mean(axis=0)).T

    @cached_property
    def _directions(self) -> Floats:
        return unit(unit(self._contrast @ self._views.pool_rows.first) + self._views.cues.first)

    @cached_property
    def _words(self) -> Floats:
        learnt = self._contrast @ self._views.pool_rows.tfidf
        named = self._views.cues.tfidf.toarray()
        return unit(unit(learnt) + named)


def theme_sentiments(topics: Fit, sentiment: Fit, texts: Texts, held: Flags) -> Ints:
    """Return, texts by themes, the number of a theme of `sentiment`, or ABSENT where not `held`.

    A text's only theme has the text's sentiment. One of several is judged on its clause and the
    whole text together, and is never mixed: such a text is mixed because its themes differ.
    """
    found = np.full(held.shape, ABSENT)
    rows, themes = held.nonzero()
    if not len(rows) or not sentiment.learner.themes:
        return found
    features = sentiment.learner.features
    spans = Passages(topics).spans(texts)[rows, themes]
    distinct, which = np.unique(np.column_stack([rows, spans]), axis=0, return_inverse=True)
    strings = [texts.texts[row][start:end] for row, start, end in distinct]
    clauses = sentiment.predict(
        replace(texts[distinct[:, 0]], texts=strings, vectors=None)
    ).probabilities[which]
    numbers = features.positions_of(texts)
    whole = sentiment.predict(texts).probabilities
    whole[numbers >= 0] = sentiment.of(numbers[numbers >= 0]).probabilities
    chances = CLAUSE_SHARE * clauses + (1 - CLAUSE_SHARE) * whole[rows]
    chances[:, [ready_name(theme) == MIXED for theme in sentiment.learner.themes]] = 0
    alone = held.sum(axis=1)[rows, None] == 1
    found[rows, themes] = np.where(alone, whole[rows], chances).argmax(axis=1)
    return found
