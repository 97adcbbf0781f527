"""One reader's way through CASC: the state that the notebook's widgets show and change."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from samekind._util.arrays import Floats
from samekind.models import CASC
from samekind.models.blocks.training import Callback
from samekind.models.words import tfidf
from samekind.papers.casc.experiments import measure, run_experiments, texts_of
from samekind.papers.casc.plan import Plan
from samekind.papers.casc.tables import findings
from samekind.papers.common.collection import Collection
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import MappedLesson
from samekind.papers.common.picture import Picture, cluster_names
from samekind.study import Study

KEYWORDS = 8
# Of the chosen document: the words whose neighbours are listed, and those in the heat maps.
LISTED_WORDS, DRAWN_WORDS = 6, 24
NEAREST_WORDS = 6


class Lesson(MappedLesson):
    """Open texts, train, and follow one document through the stages.

    Attributes:
        data: What was last opened.
        model: The `CASC` for those data, with the plan's settings.
        chosen: The document that is followed.
    """

    data: Collection
    model: CASC

    def __init__(self, plan: Plan, random_state: int = 0) -> None:
        super().__init__(random_state)
        self.plan = plan

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        model = self._counted(self.plan.model(data), data, n_clusters)
        words = model.words(texts_of(data))
        with self._changing():
            self.data, self.model, self._words = data, model, words
            self._picture, self.chosen = None, 0

    def train(self, callback: Callback | None = None) -> None:
        with self._training():
            model = self.model.fit(self.data.texts, callback=callback)
            # Keywords are among the words that the model read, so that they follow its dictionary.
            counter = CountVectorizer(analyzer=list, vocabulary=model.vocabulary_)
            weights = tfidf(counter.transform(self._words))
            self._read = replace(self.data, matrix=weights, vocabulary=model.vocabulary_)
            names = cluster_names(self._read, model.labels_, model.n_clusters)
            self._picture = Picture.of(self.data.shown, model.labels_, names, model.embedding_)
        self._lay_out()

    def set(self, document: int) -> None:
        self._check_open()
        self._choose(document, len(self.data))

    def values(self) -> dict[str, int]:
        """What `set` sets."""
        return {"document": self.chosen}

    def study(self, **more: Any) -> Study:
        """Return a study on the learnt codes. `more` is for `Study`."""
        with self._changing(trained=True):
            texts, model = self.data.shown, self.model
        return self._study(texts, model.embedding_, model.n_clusters, **more)

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no data sets, run it on those that are open."""
        return findings(run_experiments(self.plan, getattr(self, "data", None), client))

    def words(self) -> pd.DataFrame | None:
        """The chosen document, and the words that are read in it."""
        with self._lock:
            if not hasattr(self, "data"):
                return None
            rows = {
                "text": self.data.shown[self.chosen],
                "words": " / ".join(self._words[self.chosen]),
            }
            return pd.Series(rows, name=f"document {self.chosen}").rename_axis("").to_frame()

    def nearest_words(self) -> pd.DataFrame | None:
        """Its first words, each with those whose vectors are most like its own."""
        with self._lock:
            if (matrices := self.matrices()) is None:
                return None
            lexicon, first = self.model.lexicon, list(dict.fromkeys(matrices[0]))[:LISTED_WORDS]
        nearest = {word: ", ".join(lexicon.nearest(word, NEAREST_WORDS)) for word in first}
        return pd.Series(nearest, name="nearest words").rename_axis("word").to_frame()

    def matrices(self) -> tuple[list[str], Floats, Floats] | None:
        """Its first words that have a vector, their rows of its matrix, and of the copy."""
        with self._lock:
            if not self.ready:
                return None
            words, matrix, copy = self.model.reconstruct(self._words[self.chosen])
        return (words[:DRAWN_WORDS], matrix[:DRAWN_WORDS], copy[:DRAWN_WORDS]) if words else None

    def clusters(self) -> pd.DataFrame | None:
        """Each cluster's size and keywords."""
        with self._lock:
            if not self.ready:
                return None
            labels, k = self.model.labels_, self.model.n_clusters
            keywords = cluster_names(self._read, labels, k, KEYWORDS)
        columns = {"documents": np.bincount(labels, minlength=k), "keywords": keywords}
        return pd.DataFrame(columns).rename_axis("cluster")

    def scores(self) -> pd.DataFrame | None:
        """One row of scores in percent, if labels are known."""
        with self._lock:
            if not self.ready or not (row := measure(self.data, self.model.labels_)):
                return None
            return pd.DataFrame([row], pd.Index([self.data.name], name="data"))
