"""The state of the CASC notebook."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from samekind._util.arrays import Floats
from samekind.figures.network import Block, Layer
from samekind.models import CASC
from samekind.models.blocks.training import Callback
from samekind.models.words import tfidf
from samekind.papers.casc.experiments import PAPERS, Plan, measure, texts_of
from samekind.papers.casc.tables import findings
from samekind.papers.common.choices import SEED, Setting
from samekind.papers.common.collection import Collection
from samekind.papers.common.exercises import effect_of, worked
from samekind.papers.common.lesson import DocumentLesson, when_ready
from samekind.papers.common.runs import Picture, cluster_names

KEYWORDS = 8
# Of the chosen document: the words whose neighbours are listed, and those in the heat maps.
LISTED_WORDS, DRAWN_WORDS = 6, 24
NEAREST_WORDS = 6


class Lesson(DocumentLesson):
    """Open texts, train, and follow the `chosen` document through the stages."""

    paper = "casc"
    tabulate = staticmethod(findings)
    offered = (
        Setting("network", "Network", {"ours": "words", "the paper's": "paper"}),
        Setting("steps", "Steps", (0, 100, 300, 1200, 3000, 10_000)),
        Setting("n_words", "Words read", (4, 8, 16, 32, 64, 128, 256, 512)),
        Setting("code_size", "Code size", (2, 4, 8, 16, 32, 64, 128)),
        SEED,
    )
    exercises = (
        worked(
            "The network reads 256 words, each as 100 numbers. What shape is the matrix of a "
            "document of 400 words?",
            ("100 × 100", "256 × 100", "400 × 100", "400 × 256"),
            "256 × 100",
            "It has a row for each of the first 256 words. The rest are not read.",
        ),
        effect_of("Steps: 0", "steps", 0),
        effect_of("Words read: 4", "n_words", 4),
    )

    plan: Plan
    data: Collection
    model: CASC

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        data = data.masked(self._mask)
        model = self._counted(self.plan.model(data), data, n_clusters)
        words = model.words(texts_of(data))
        with self._changing():
            self.model, self._words, self.chosen = model, words, 0
            self._start_on(data)

    def train(self, callback: Callback | None = None) -> None:
        with self._training():
            model = self.model.fit(self.data.texts, callback=callback)
            # Keywords are among the words that the model read, so that they follow its dictionary.
            counter = CountVectorizer(analyzer=list, vocabulary=model.vocabulary_)
            weights = tfidf(counter.transform(self._words))
            self._read = replace(self.data, matrix=weights, vocabulary=model.vocabulary_)
            names = cluster_names(self._read, model.labels_, model.n_clusters)
            picture = Picture.of(self.data.shown, model.labels_, names, model.embedding_)
            self._keep(self.runs.place(picture))
        self._lay_out()

    def words(self) -> pd.DataFrame | None:
        """The chosen document, and the words that are read in it."""
        with self._lock:
            if not hasattr(self, "data"):
                return None
            n = self.chosen
            rows = {"text": self.data.shown[n], "words": " / ".join(self._words[n])}
        return pd.Series(rows, name=f"document {self.data.ids[n]}").rename_axis("").to_frame()

    @when_ready
    def nearest_words(self) -> pd.DataFrame | None:
        """Return the chosen document's first words, each with its nearest words."""
        if (matrices := self.matrices()) is None:
            return None
        lexicon, first = self.model.lexicon, list(dict.fromkeys(matrices[0]))[:LISTED_WORDS]
        nearest = {word: ", ".join(lexicon.nearest(word, NEAREST_WORDS)) for word in first}
        return pd.Series(nearest, name="nearest words").rename_axis("word").to_frame()

    @when_ready
    def matrices(self) -> tuple[list[str], Floats, Floats] | None:
        """Return the chosen document's first words, their vectors, and the reconstruction."""
        words, matrix, copy = self.model.reconstruct(self._words[self.chosen])
        return (words[:DRAWN_WORDS], matrix[:DRAWN_WORDS], copy[:DRAWN_WORDS]) if words else None

    @when_ready
    def clusters(self) -> pd.DataFrame:
        """Each cluster's size and keywords."""
        labels, k = self.model.labels_, self.model.n_clusters
        keywords = cluster_names(self._read, labels, k, KEYWORDS)
        columns = {"documents": np.bincount(labels, minlength=k), "keywords": keywords}
        return pd.DataFrame(columns).rename_axis("cluster")

    @when_ready
    def scores(self) -> pd.DataFrame | None:
        """One row of scores in percent, if labels are known."""
        row = measure(self.data, self.model.labels_)
        return pd.DataFrame([row], pd.Index([self.data.name], name="data")) if row else None

    def _configured(self, model: CASC) -> CASC:
        """Apply the user's settings, and the plan's number of filters for the chosen network."""
        if network := self._choices.chosen.get("network"):
            planned = self.plan.model(self.data, PAPERS if network == "paper" else "CASC")
            model.set_params(filters=planned.filters)
        return self._choices.apply(model)

    def _blocks(self, model: CASC) -> list[Block]:
        matrix, code = (model.n_words, model.dimensions), Layer("z", (model.code_size,), "code")
        clusters = Layer("", (model.n_clusters,), "clusters")
        if model.network == "paper":
            # Each convolution has a stride of 2.
            halved = [[math.ceil(side / n) for side in matrix] for n in (2, 4)]
            pictures = [Layer("", (model.filters, *sides)) for sides in halved]
            encoder = Block("Encoder", [*pictures, code], "two convolutions in two dimensions")
            decoding = "the encoder's weights"
            cutting = Block("Spectral clustering", [clusters], reads="z")
        else:
            filtered = Layer("", (model.n_words, model.filters))
            hidden = Layer("h", (model.n_words, model.code_size), "hidden")
            encoder = Block("Encoder", [filtered, filtered, hidden], "convolutions along the words")
            decoding = "a deconvolution"
            cutting = Block("Spectral clustering", [code, clusters], "z is h's mean row.", "h")
        return [
            Block("Skip-gram", [Layer("x", matrix, "matrix")], "a row for each word"),
            encoder,
            Block("Decoder", [Layer("x̂", matrix, "copy")], decoding),
            cutting,
        ]
