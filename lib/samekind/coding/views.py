"""The learner's inputs for one list of themes: the texts' rows, the pool and the prior."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints, unit
from samekind.coding import refining, wording
from samekind.coding.cues import Cues
from samekind.coding.features import Reading, SampleFeatures
from samekind.coding.frame import Frame
from samekind.coding.inputs import Texts, Theme
from samekind.coding.kernels import Rows
from samekind.coding.priors import OneThemePrior, Prior, SeveralThemesPrior
from samekind.coding.sentiment.ready import are_tones, ready_name
from samekind.coding.sentiment.tone import Tone
from samekind.features.graph import neighbour_graph

# The pool is the sample's first POOL texts, which are a random part of it, and the likeliest others
# of each theme. The next text is chosen from it, so the wait does not grow with the corpus.
POOL = 5_000
POOL_PER_THEME = 10
# The number of texts that are read or predicted at a time.
BLOCK = 4_000


class ThemeViews:
    """Cache of everything that depends on the features and the themes, but not on the codes."""

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme], several: bool) -> None:
        self.features, self.themes = features, themes
        # A lone theme has no rival, so it is learnt as a yes or a no.
        self.one_theme = not several and len(themes) > 1
        # The rows of coded texts beyond the sample, and each one's place by its text's number.
        self._beyond: tuple[dict[int, int], Rows] | None = None

    @cached_property
    def frame(self) -> Frame:
        tasks.announce("Comparing the texts with the themes")
        return Frame(self.features, self.themes, not self.one_theme)

    @property
    def cues(self) -> Cues:
        return self.frame.cues

    @cached_property
    def tone(self) -> Tone | None:
        is_ready = self.one_theme and any(map(ready_name, self.themes))
        return Tone(self.features, self.themes) if is_ready else None

    def read(self, texts: Texts) -> Rows:
        """Return the rows of any texts."""
        return self._rows_of(Reading(self.features, texts))

    def _rows_of(self, reading: Reading) -> Rows:
        nothing = np.empty((len(reading), 0), np.float32)
        rows = Rows(
            first=reading.first,
            second=nothing,
            blend=reading.blend,
            tfidf=reading.tfidf,
            compact=nothing,
            cues=nothing,
            asked=reading.asked,
            terms=reading.tfidf,
            peaks=nothing,
            clauses=np.empty(len(reading), object),
        )
        if not self.themes:  # nothing to learn, so no need of the second encoder
            return rows
        cues = self.frame.of(reading)
        if self.tone is not None:
            cues = self.tone.cues(reading, cues)
        rows = replace(rows, second=reading.second, cues=cues)
        if self.one_theme:
            return replace(rows, compact=reading.compact)
        return replace(rows, terms=reading.grams, peaks=reading.peaks, clauses=reading.clause_lists)

    def rows(self, texts: Ints, keep: bool = True) -> Rows:
        """Return the rows of numbered texts. Those beyond the sample are read once, if kept."""
        inside = texts < len(self.features)
        if inside.all():
            return self._sample[texts]
        beyond = self._kept_beyond(texts[~inside]) if keep else self._read(texts[~inside])
        order = np.argsort(np.argsort(~inside, kind="stable"))
        return Rows.joined([self._sample[texts[inside]], beyond])[order]

    def _read(self, texts: Ints) -> Rows:
        return self.read(self.features.texts(texts))

    def _kept_beyond(self, texts: Ints) -> Rows:
        places, rows = self._beyond or ({}, self._sample[:0])
        if new := [text for text in texts.tolist() if text not in places]:
            parts = [self._read(np.array(new[i : i + BLOCK])) for i in range(0, len(new), BLOCK)]
            places = places | {text: len(rows) + i for i, text in enumerate(new)}
            rows = Rows.joined([rows, *parts])
            self._beyond = (places, rows)
        return rows[np.array([places[text] for text in texts.tolist()])]

    @cached_property
    def _sample(self) -> Rows:
        return self._rows_of(self.features.sample)

    @cached_property
    def pool(self) -> Ints:
        likeliest = np.argsort(-self._sample.cues[POOL:], axis=0, kind="stable")[:POOL_PER_THEME]
        return np.union1d(np.arange(min(POOL, len(self.features))), POOL + likeliest)

    @cached_property
    def pool_rows(self) -> Rows:
        return self._sample if len(self.pool) == len(self.features) else self._sample[self.pool]

    @cached_property
    def pool_graph(self) -> sparse.csr_array:
        if len(self.pool) == len(self.features):
            return self.features.geometry.graph
        return neighbour_graph(unit(self.features.geometry.points[self.pool]))

    @cached_property
    def whitening(self) -> Floats:
        return refining.whitening(self.pool_rows)

    @cached_property
    def exclusive(self) -> Flags:
        """Mask of the themes whose names say that they rule out all others."""
        return np.array([wording.role(theme) is wording.Role.EXCLUSIVE for theme in self.themes])

    @cached_property
    def prior(self) -> Prior:
        if self.one_theme:
            return OneThemePrior.of(self._sample, self.cues.has_cues, are_tones(self.themes))
        return SeveralThemesPrior.of(self._sample, self.cues.wordless)
