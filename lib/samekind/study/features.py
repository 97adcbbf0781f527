"""What is computed from a study's distinct texts. No answer changes any of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind import tasks
from samekind.active import Geometry
from samekind.arrays import Flags, Floats, Ints, Matrix, unit
from samekind.features import language, novelty
from samekind.features.graph import neighbour_graph
from samekind.features.space import Space
from samekind.features.words import WordCounts
from samekind.study.names import Keywords
from samekind.study.settings import Settings


@dataclass(frozen=True, eq=False)
class Features:
    """Texts arrive in stages. The first stage defines the space, and later ones are put in it."""

    texts: list[str]
    settings: Settings
    #: One row per text; None where the words alone are used.
    vectors: Matrix | None
    links: Ints | None
    #: The stage before, whose texts are the first of these.
    earlier: "Features | None" = None

    @property
    def stages(self) -> list["Features"]:
        return [*(self.earlier.stages if self.earlier else []), self]

    @cached_property
    def words(self) -> WordCounts:
        tasks.announce("Counting words")
        return WordCounts.of(self.texts)

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.words.without(language.stop_words(self.settings.languages)))

    @cached_property
    def geometry(self) -> Geometry:
        if self.earlier is None:
            points = self._space.points
            tasks.announce("Finding each text's neighbours")
            return Geometry(points, neighbour_graph(points))
        old = self.earlier.geometry
        if len(old) == len(self.texts):
            return old
        vectors = None if self.vectors is None else self.vectors[len(old) :]
        points = np.vstack([old.points, self.place(self.texts[len(old) :], vectors)])
        return Geometry(points, neighbour_graph(points, old.graph), old)

    def place(self, texts: Sequence[str], vectors: Matrix | None) -> Floats:
        """Return the points of other texts."""
        first = self.stages[0]
        return first._space.place(vectors, first.words.count(texts))

    def unlike(self, vectors: Matrix | None, points: Floats) -> Flags:
        """Mark other texts, given by their vectors and points, that are unlike all of these."""
        if self.settings.model is None:
            return novelty.unlike(self.geometry.points, points)
        # The space keeps only the words that the corpus has, which makes strangers look familiar.
        return novelty.unlike(unit(np.asarray(self.vectors)), unit(np.asarray(vectors)))

    @cached_property
    def _space(self) -> Space:
        return Space(self.vectors, self.words.counts, self.links, self.settings.random_state)
