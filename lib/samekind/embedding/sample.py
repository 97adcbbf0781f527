"""A few of a study's texts in a space of their own, for use before the others are read."""

from samekind._util.arrays import Floats, Ints
from samekind.embedding import pipeline
from samekind.embedding.embedded import EmbeddedCorpus


class Sample:
    """It encodes what it needs, so it is the same whether or not the study has its vectors."""

    def __init__(self, embedded: EmbeddedCorpus, numbers: Ints) -> None:
        self._corpus, self._settings = embedded.corpus, embedded.settings
        self.texts, self.vectors = self.read(numbers)
        self.space = pipeline.reduce(self.texts, self.vectors, None, self._settings.random_state)
        self.geometry = pipeline.build_graph(self.space, self.space.fitted.points).geometry

    def read(self, numbers: Ints) -> tuple[list[str], Floats]:
        """Return any of the study's texts as they are read, and their vectors."""
        texts = self._settings.read([self._corpus.texts[text] for text in numbers])
        return texts, self._settings.encoded(texts).vectors
