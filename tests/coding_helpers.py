"""Made-up feedback with known themes, and a stand-in encoder that knows their synonyms."""

import zlib
from functools import cache

import numpy as np

from samekind._util.arrays import unit
from samekind.active.geometry import Geometry
from samekind.coding import Codes, Learner, SampleFeatures, Texts, Theme
from samekind.features.graph import neighbour_graph
from samekind.features.space import Space
from samekind.features.words import WordCounts, words

TOPICS = {
    "price": ["price", "cost", "bill", "fee", "expensive"],
    "staff": ["staff", "waiter", "nurse", "manager", "team"],
    "parking": ["parking", "garage", "car", "lot", "driveway"],
    "weather": ["weather", "rain", "snow", "wind", "storm"],
}
FILLERS = [f"filler{i}" for i in range(40)]
THEMES = [Theme(name) for name in TOPICS]
_TOPIC_OF = {word: name for name, listed in TOPICS.items() for word in listed}


@cache
def _noise(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=48)


@cache
def _vector(word):
    return 0.5 * _noise(word) + (_noise(f"topic {_TOPIC_OF[word]}") if word in _TOPIC_OF else 0)


def embed(texts):
    return unit(np.array([sum(map(_vector, words(text)), 0.01 * _noise("")) for text in texts]))


def feedback(n, most=1, seed=0):
    """Return texts with a clause for each of 1 to `most` topics, and which topics those are."""
    generator = np.random.default_rng(seed)
    found = {}
    while len(found) < n:
        topics = generator.permutation(len(TOPICS))[: generator.integers(1, most + 1)]
        lists = [list(TOPICS.values())[topic] for topic in topics]
        clauses = [[*generator.choice(own, 2), *generator.choice(FILLERS, 2)] for own in lists]
        found[", ".join(map(" ".join, clauses))] = np.isin(range(len(TOPICS)), topics)
    return list(found), np.array(list(found.values()))


class Sample:
    """The first `n` texts are the working sample, and the others lie beyond it."""

    def __init__(self, texts, embed=embed, embed_second=None, n=None):
        self._embed, sample = embed, texts[:n]
        self._words, vectors = WordCounts.of(sample), embed and embed(sample)
        self._space = Space(vectors, self._words.counts, None, 0)
        geometry = Geometry(self._space.points, neighbour_graph(self._space.points))

        def beyond(numbers):
            return self.place([texts[number] for number in numbers])

        self.features = SampleFeatures(
            sample, geometry, vectors, self._words, embed, embed_second, beyond
        )

    def place(self, texts):
        vectors = self._embed and self._embed(texts)
        return Texts(texts, self._space.place(vectors, self._words.count(texts)), vectors)

    def learner(self, themes=THEMES, several=True):
        return Learner(self.features, themes, several)


def coded(truth, texts, weights=None):
    texts = np.array(texts, int)
    return Codes(texts, truth[texts].astype(np.int8), weights)


def asked(learner, truth, budget):
    """Return the fit after coding so many texts of the learner's choice."""
    texts = []
    for _ in range(budget):
        texts.append(learner.fit(coded(truth, texts)).next_text())
    return learner.fit(coded(truth, texts))
