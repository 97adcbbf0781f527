"""What is computed from a study's distinct texts. No answer changes any of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints, Matrix, unit
from samekind.active import Followers, Geometry
from samekind.features import language, novelty
from samekind.features.graph import Voters, neighbour_graph
from samekind.features.space import Space
from samekind.features.words import WordCounts
from samekind.study.names import Keywords
from samekind.study.settings import Settings

#: The engine works on this many texts. They come in the order of their hashes, so the first ones
#: are a random sample.
WORKING_SAMPLE = 30_000
N_LEADERS = 7
BLOCK = 10_000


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

    @property
    def n_working(self) -> int:
        """How many texts the geometry has. The others are followers."""
        return min(len(self.texts), WORKING_SAMPLE)

    @cached_property
    def words(self) -> WordCounts:
        """Those of the working sample or, since links join any two texts, of all linked ones."""
        tasks.announce("Counting words")
        return WordCounts.of(self.texts[: self.n_working] if self.links is None else self.texts)

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.words.without(language.stop_words(self.settings.languages)))

    @cached_property
    def geometry(self) -> Geometry:
        if self.earlier is None:
            points = self._space.points[: self.n_working]
            tasks.announce("Finding each text's neighbours")
            return Geometry(points, neighbour_graph(points))
        old = self.earlier.geometry
        if len(old) == self.n_working:
            return old
        points = np.vstack([old.points, self._placed(np.arange(len(old), self.n_working))])
        return Geometry(points, neighbour_graph(points, old.graph), old)

    @cached_property
    def followers(self) -> Followers:
        nobody = Followers(np.empty((N_LEADERS, 0), np.int32), np.empty((N_LEADERS, 0), np.float32))
        parts = [self.earlier.followers if self.earlier else nobody]
        new = np.arange(self.n_working + len(parts[0]), len(self.texts))
        voters = Voters(self.geometry.blend, N_LEADERS, len(new))
        for start in tasks.each(range(0, len(new), BLOCK), "Placing the other texts"):
            leaders, weights = voters.of(self._placed(new[start : start + BLOCK]))
            parts.append(Followers(leaders.T.astype(np.int32), weights.T))
        return Followers(
            np.hstack([part.leaders for part in parts]), np.hstack([part.weights for part in parts])
        )

    def points(self, texts: Ints) -> Floats:
        """Return the points of these texts. Those of followers are not kept, but made again."""
        known = self.geometry.points
        points, follows = known[np.minimum(texts, len(known) - 1)], texts >= len(known)
        if follows.any():
            points[follows] = self._placed(texts[follows])
        return points

    def place(self, texts: Sequence[str], vectors: Matrix | None) -> Floats:
        """Return the points of other texts."""
        first = self.stages[0]
        return first._space.place(vectors, first.words.count(texts))

    def unlike(self, vectors: Matrix | None, points: Floats) -> Flags:
        """Mark other texts, given by their vectors and points, that are unlike all of these."""
        if self.settings.model is None:
            return novelty.unlike(self.geometry.points, points)
        # The space keeps only the words that the corpus has, which makes strangers look familiar.
        known = np.asarray(self.vectors)[: self.n_working]
        return novelty.unlike(unit(known), unit(np.asarray(vectors)))

    def _placed(self, texts: Ints) -> Floats:
        if texts.max() < len(fitted := self.stages[0]._space.points):
            return fitted[texts]
        vectors = None if self.vectors is None else self.vectors[texts]
        return self.place([self.texts[text] for text in texts], vectors)

    @cached_property
    def _space(self) -> Space:
        counts = self.words.counts
        vectors = None if self.vectors is None else self.vectors[: counts.shape[0]]
        return Space(vectors, counts, self.links, self.settings.random_state)
