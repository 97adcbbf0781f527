"""The methods that merge a log's queries, and their scores."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from samekind._util.arrays import Floats, Ints, Matrix, membership, with_short_indices
from samekind.evaluation.metrics import scores
from samekind.features import encoders, language
from samekind.features.projection import leading
from samekind.features.vectors import sentence_vectors
from samekind.models import bag_of_words
from samekind.models.blocks.maps import directions, sampled_kmeans
from samekind.models.blocks.training import Callback
from samekind.papers.cjwle.split import MapSettings, Split


def merged_clicks(split: Split, labels: Ints) -> sparse.csr_array:
    """Equations 8 and 9: items by merged queries. `labels` are those of the training queries."""
    merging = membership(labels[split.stand_ins], labels.max() + 1)
    return sparse.csr_array((merging @ split.log.clicks).T)


def recognition_accuracy(split: Split, labels: Ints | None) -> float:
    """The share of the test items whose class a linear classifier tells from merged clicks.

    Without `labels`, it reads the clicks of every query of the log as they are.
    """
    clicks = split.log.clicks.T.tocsr() if labels is None else merged_clicks(split, labels)
    classes, features = split.log.classes, with_short_indices(normalize(clicks.sqrt()))
    classifier = LinearSVC(random_state=0).fit(features[split.train], classes[split.train])
    return float(classifier.score(features[split.test], classes[split.test]))


def merging_scores(split: Split, labels: Ints, weights: Floats | None = None) -> dict[str, float]:
    """Return, from 0 to 1, whichever scores the log allows.

    `accuracy` needs test items. `NMI` is against a simulated log's true groups, over its clean
    queries. Each `AUC` is the chance that a clean query is ranked above a noisy one.
    """
    found = {}
    if len(split.test) and len(np.unique(split.log.classes)) > 1:
        found["accuracy"] = recognition_accuracy(split, labels)
    if split.log.groups is not None:
        groups = split.log.groups[split.queries]
        clean = groups >= 0
        found["NMI"] = scores(groups[clean], labels[clean])["NMI"]
        if weights is not None:
            found["AUC of the weights"] = float(roc_auc_score(clean, weights))
            found["AUC of the totals"] = float(roc_auc_score(clean, split.vectors.sum(axis=1)))
    return found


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
        """Compute the method's vectors and cluster them by k-means, as the paper does."""
        weights = None
        if self.model is None:
            vectors = self._vectors(split)
        else:
            model = clone(self.model).set_params(n_clusters=n_clusters, random_state=split.seed)
            model.fit(split.maps(self.maps), callback=callback)
            vectors, weights = model.embedding_, getattr(model, "weights_", None)
        # Not a model's own labels, even if k-means made them: all methods get the same seed.
        random = np.random.default_rng(split.seed)
        labels = sampled_kmeans(vectors.__getitem__, vectors.shape[0], n_clusters, random)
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
