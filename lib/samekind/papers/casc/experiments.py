"""The CASC paper's experiments: the presets, and what is measured in each run."""

import time
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from sklearn.cluster import KMeans

from samekind._util.arrays import Floats, Ints, normalise, unit
from samekind.errors import InputError
from samekind.evaluation.metrics import matched_scores
from samekind.models import CASC
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.spectral import spectral_clusters
from samekind.models.casc.segmenting import Segmented, listed, segmented
from samekind.papers.common.collection import Collection
from samekind.papers.common.experiments import (
    BasePlan,
    Reading,
    Settings,
    cell,
    percent_scores,
    study_cell,
)
from samekind.papers.common.grid import Method, Row, Trial

#: The paper's two, on the raw word matrices.
BASELINES = ("k-means", "spectral")
#: Ours: spectral clustering of each document's mean word vector, to show what the network adds.
MEANS = "mean vectors"
#: Ours: `spectral` with zeros after a document's end, to show what they cost.
PADDED = "spectral-padded"
#: "CASC" has our network. These have the paper's, and ours before its first step.
PAPERS, UNTRAINED = "CASC-paper", "CASC-untrained"
VARIANTS: Settings = {PAPERS: {"network": "paper", "filters": 8}, UNTRAINED: {"steps": 0}}
KNOWN = (*BASELINES, PADDED, "CASC", *VARIANTS, MEANS, "Study")
# Few, since each goes over tens of thousands of columns.
RESTARTS = 3
#: The settings that the word vectors depend on.
OF_WORDS = ("dictionary", "stop_words", "dimensions", "word_epochs", "random_state", "device")
WITH, WITHOUT = "CPU seconds", "CPU seconds without training"


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = KNOWN
    #: The numbers of simulated answers at which the question engine is scored.
    questions: tuple[int, ...] = (0, 200)
    study_reads: Reading = "meaning"

    def __post_init__(self) -> None:
        self._check(KNOWN, [CASC])

    def model(self, data: Collection, method: str = "CASC") -> CASC:
        """Return a method's unfitted CASC. A baseline reads the words and vectors of "CASC"."""
        name = method if method in VARIANTS else "CASC"
        model = self._configured(CASC(data.n_classes), name, "CASC", VARIANTS.get(name))
        check_settings(model.set_params(n_clusters=model.n_clusters or 2))
        return model.with_words_listed()  # so that the cache is keyed by the words

    def _cells(self, data: Collection) -> list[Method[Collection]]:
        texts_of(data)  # refuses a set without texts before any run
        study = study_cell(self.questions, measure, reads=self.study_reads)
        return [
            study if name == "Study" else cell(name, self.model(data, name), partial(_run, name))
            for name in self.methods
        ]


Plan.presets = {
    "smoke": Plan(
        settings={"CASC": {"dimensions": 50, "n_words": 48, "steps": 200, "code_size": 24}},
        questions=(0, 20),
        study_reads="words",
    ),
    "quick": Plan(settings={"CASC": {"steps": 1200}}),
    "paper": Plan(data_sets=("zh_news", "bbc"), n_seeds=10),
}


def texts_of(data: Collection) -> list[str]:
    if data.texts is None:
        raise InputError(
            f"{data.name} was published without its texts. Choose a set that has them."
        )
    return data.texts


def measure(data: Collection, labels: Ints) -> Row:
    """Return precision, recall, F1, ACC, NMI and ARI in percent; nothing without labels."""
    if data.labels is None:
        return {}
    matched = matched_scores(data.labels[data.labels >= 0], labels[data.labels >= 0])
    return {name: 100 * x for name, x in matched.items()} | percent_scores(data, labels)


@lru_cache(maxsize=1)
def _words(data: Collection, dictionary: tuple[str, ...], stop_words: tuple[str, ...]) -> Segmented:
    """Segment a data set once for all its methods."""
    return Segmented(segmented(texts_of(data), dictionary, stop_words))


def _run(name: str, model: CASC, trial: Trial[Collection]) -> list[Row]:
    """Run one method. Training time covers skip-gram and the autoencoder, not segmentation."""
    texts = _words(trial.data, tuple(listed(model.dictionary)), tuple(listed(model.stop_words)))
    bare = CASC(2, steps=0, n_words=2, **{key: getattr(model, key) for key in OF_WORDS})
    vectors = trial.shared(bare, lambda fresh: fresh.fit(texts))
    if name == "CASC" or name in VARIANTS:
        seconds = model.fit(texts, pretrained=vectors).cpu_seconds_
        times = {WITH: sum(seconds.values()), WITHOUT: seconds["encoding"] + seconds["clustering"]}
        return [measure(trial.data, model.labels_) | times]
    # Zeros after a short text's end would make texts of one length look alike, so it is repeated.
    repeat = name not in {MEANS, PADDED}
    positions = vectors.lexicon.positions(texts, model.n_words, repeat)
    started = time.process_time()
    labels = _baseline(name, vectors.lexicon.matrices(positions), model.n_clusters, trial.seed)
    spent = time.process_time() - started
    times = {WITH: spent + vectors.cpu_seconds_["word vectors"], WITHOUT: spent}
    return [measure(trial.data, labels) | times]


def _baseline(name: str, matrices: Floats, n_clusters: int, seed: int) -> Ints:
    """Cluster by a baseline. Rows are normalised so that text length has no effect."""
    random = np.random.default_rng(seed)
    if name == MEANS:
        return spectral_clusters(normalise(unit(matrices.sum(axis=1))), n_clusters, random)
    flat = unit(matrices.reshape(len(matrices), -1))
    if name in {"spectral", PADDED}:
        return spectral_clusters(flat, n_clusters, random)
    return KMeans(n_clusters, n_init=RESTARTS, random_state=seed).fit_predict(flat)
