"""Each way to merge a log's training queries."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import normalize

from samekind._util.arrays import Floats, Ints, Matrix, with_short_indices
from samekind.evaluation.cjwle.recognition import merging_scores
from samekind.evaluation.cjwle.split import MapSettings, Split
from samekind.features import encoders, language
from samekind.features.projection import leading
from samekind.features.vectors import sentence_vectors
from samekind.models import bag_of_words
from samekind.models.blocks.maps import directions, many_means
from samekind.models.blocks.training import Callback


@dataclass(frozen=True, eq=False)
class Merging:
    #: Of each training query.
    labels: Ints
    vectors: Matrix
    weights: Floats | None = None

    def scores(self, split: Split) -> dict[str, float]:
        return merging_scores(split, self.labels, self.weights)


@dataclass(frozen=True)
class Merger:
    """A method with all its settings. `model` is its unfitted network, if it has one."""

    name: str
    model: Any
    maps: MapSettings
    encoder: str

    def merge(self, split: Split, n_clusters: int, callback: Callback | None = None) -> Merging:
        """As in the paper, k-means makes the clusters, whichever method made the vectors."""
        weights = None
        if self.model is None:
            vectors = self._vectors(split)
        else:
            model = clone(self.model).set_params(n_clusters=n_clusters, random_state=split.seed)
            model.fit(split.maps(self.maps), callback=callback)
            vectors, weights = model.embedding_, getattr(model, "weights_", None)
        # Not a model's own labels, even if k-means made them: all methods get the same seed.
        random = np.random.default_rng(split.seed)
        labels = many_means(vectors.__getitem__, vectors.shape[0], n_clusters, random)
        return Merging(labels, vectors, weights)

    def _vectors(self, split: Split) -> Matrix:
        match self.name:
            case "M" | "G":
                settings = self.maps if self.name == "G" else replace(self.maps, rate=0.0)
                return directions(split.maps(settings)[:])
            case "VP":
                return _unit_rows(split.spread(self.maps))
            case "SVD":
                return leading(_unit_rows(split.vectors), split.seed)
            case "sentences" if self.encoder == encoders.TFIDF:
                return leading(bag_of_words(split.texts).matrix, split.seed)
            case "sentences":
                model = encoders.choose(self.encoder, language.languages(split.texts))
                return sentence_vectors(split.texts, model).vectors.astype(np.float32)
        return _unit_rows(split.vectors)


def _unit_rows(clicks: sparse.csr_array) -> sparse.csr_array:
    return with_short_indices(normalize(clicks))
