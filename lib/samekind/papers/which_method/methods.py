"""The methods that are compared, and how each clusters one view of the texts."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from samekind import models
from samekind._util.arrays import Ints, Matrix, with_short_indices
from samekind.errors import InputWarning
from samekind.features.encoders import TFIDF
from samekind.models.blocks.assignment import kmeans
from samekind.models.blocks.settings import whole
from samekind.models.blocks.training import Callback
from samekind.papers.common.experiments import TINY, BasePlan, autoencoder_of
from samekind.study import Study

#: What a method reads: TF-IDF weights, sentence vectors, or (CASC alone) the words in order.
WORDS, SENTENCES, SEQUENCES = "words", "sentences", "word sequences"
KMEANS, ENGINE = "k-means", "engine"
#: The papers' methods, and the strongest baselines on DASCM's and DCISR's pages that ask nothing.
NETWORKS = ("DEC", "DASCM", "GAE", "DCISR", "SelfClustering", "CASC")
#: The quick ones come first.
KNOWN = (KMEANS, ENGINE, *NETWORKS)


@dataclass(frozen=True)
class Sample:
    """The texts that the methods are fitted to."""

    texts: list[str]
    views: Mapping[str, Matrix]
    n_clusters: int
    seed: int
    #: Autoencoders by view and settings, each trained once for the methods that start from it.
    pretrained: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which methods to compare."""

    methods: tuple[str, ...] = KNOWN
    #: As for a `Study`. With "tfidf" there are no sentence vectors, and nothing is downloaded.
    encoder: str = "auto"
    #: The methods are fitted to a random sample of at most this many texts.
    max_texts: int = whole(1500, least=2)

    def __post_init__(self) -> None:
        self._check(KNOWN, [getattr(models, name) for name in NETWORKS])

    def candidates(self) -> dict[str, tuple[str, str]]:
        """Return each method and what it reads, by a name such as "DEC on words"."""
        views = [WORDS] if self.encoder == TFIDF else [WORDS, SENTENCES]
        return {
            f"{method} on {view}": (method, view)
            for method in self.methods
            for view in ([SEQUENCES] if method == "CASC" else views)
        }

    def cluster(self, method: str, view: str, sample: Sample, callback: Callback) -> Ints:
        """Return the sample's clusters. No method is given a label or an answer."""
        rows = sample.texts if view == SEQUENCES else sample.views[view]
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            if method == ENGINE:
                return self.engine(sample.texts, view, sample.n_clusters, sample.seed)
            if method == KMEANS:
                unit = with_short_indices(normalize(rows)) if view == WORDS else normalize(rows)
                return kmeans(unit, sample.n_clusters, np.random.default_rng(sample.seed)).labels_
            model = self._configured(getattr(models, method)(random_state=sample.seed), method)
            if "n_clusters" in model.get_params():
                model.set_params(n_clusters=sample.n_clusters)
            start = {}
            if isinstance(model, models.DEC):
                start["pretrained"] = _pretrained(model, view, sample, callback)
            return model.fit(rows, callback=callback, **start).labels_

    def engine(self, texts: list[str], view: str, n_clusters: int | None, seed: int) -> Ints:
        """Return the first groups of the question engine, which can choose their number."""
        encoder = TFIDF if view == WORDS else self.encoder
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return Study(texts, encoder=encoder, n_clusters=n_clusters, random_state=seed).labels


def _pretrained(model: Any, view: str, sample: Sample, callback: Callback) -> Any:
    autoencoder = autoencoder_of(model)
    if (key := repr([view, autoencoder.get_params()])) not in sample.pretrained:
        sample.pretrained[key] = autoencoder.fit(sample.views[view], callback=callback)
    return sample.pretrained[key]


_DASCM_LAYERS = {"layers": models.DASCM().layers}
Plan.presets = {
    "smoke": Plan(
        encoder=TFIDF,
        settings={
            **dict.fromkeys(("DEC", "DASCM"), TINY),
            "GAE": {"epochs": 10},
            "DCISR": {"layers": (64, 32, 8), "epochs": 10, "optimiser": "adam"},
            "SelfClustering": {"steps": 100, "max_clusters": 10, "n_repeats": 1, "n_jobs": 1},
            "CASC": {"dimensions": 24, "n_words": 48, "steps": 60, "code_size": 24},
        },
    ),
    "quick": Plan(
        settings={
            "DEC": _DASCM_LAYERS,
            "DCISR": {"layers": (128, 128, 512, 10), "epochs": 50, "optimiser": "adam"},
            "SelfClustering": {"n_repeats": 3, "n_jobs": 1},
            "CASC": {"steps": 600},
        }
    ),
    "paper": Plan(max_texts=10_000),
}
