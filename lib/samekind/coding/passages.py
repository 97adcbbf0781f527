"""Find the clause of a text that carries each theme."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samekind._util.arrays import Flags, Floats, unit
from samekind.coding.features import Reading
from samekind.coding.inputs import Texts
from samekind.coding.learner import Fit

# The number of texts that are read at a time.
BLOCK = 2_000
# How much a clause's words count, beside its vector.
WORD_WEIGHT = 1.0
# A clause loses this share of its best score for another theme of its text.
RIVALRY = 0.6


class Passages:
    """Matches clauses to what a theme's strings say, and to what sets its texts apart."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._views = fit, fit.learner.views

    def read(self, texts: Texts) -> Reading:
        return Reading(self._views.features, texts)

    def spans(self, texts: Texts, held: Flags) -> NDArray[np.int32]:
        """Return texts by themes by (start, end), in characters, whether a theme is held or not."""
        spans = np.zeros((len(texts), len(self._views.themes), 2), np.int32)
        for start in range(0, len(texts) if self._views.themes else 0, BLOCK):
            rows = np.arange(start, min(len(texts), start + BLOCK))
            reading = self.read(texts[rows])
            scores, clauses = self.scores(reading, held[rows]), reading.clauses
            own = np.split(scores, clauses.starts[1:-1])
            best = clauses.starts[:-1, None] + np.array([part.argmax(axis=0) for part in own])
            spans[rows] = np.array(clauses.spans)[best]
        return spans

    def scores(self, reading: Reading, held: Flags) -> Floats:
        """Return clauses by themes. The themes that a text holds compete for its clauses."""
        scores = self._likeness(reading)
        claims = np.repeat(held, np.diff(reading.clauses.starts), axis=0) * scores.clip(0)
        ranked = np.sort(np.pad(claims, ((0, 0), (1, 0))), axis=1)
        first, second = ranked[:, -1:], ranked[:, -2:-1]
        return scores - RIVALRY * np.where(claims == first, second, first)

    def _likeness(self, reading: Reading) -> Floats:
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
        chances = self._fit.rough_chances
        return (chances - chances.mean(axis=0)).T

    @cached_property
    def _directions(self) -> Floats:
        return unit(unit(self._contrast @ self._views.pool_rows.first) + self._views.cues.first)

    @cached_property
    def _words(self) -> Floats:
        learnt = self._contrast @ self._views.pool_rows.tfidf
        named = self._views.cues.tfidf.toarray()
        return unit(unit(learnt) + named)
