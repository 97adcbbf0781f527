"""The CASC paper's experiments as cells of a grid."""

import time
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from samekind._util.arrays import Floats, Ints, normalise, unit
from samekind.errors import InputError
from samekind.evaluation.metrics import matched_scores
from samekind.models import CASC
from samekind.models.blocks.spectral import spectral_clusters
from samekind.models.casc.segmenting import Segmented, listed, segmented
from samekind.papers.casc.plan import MEANS, PADDED, VARIANTS, Plan
from samekind.papers.common.cells import cell, percent_scores, study_cell
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial, run_grid

# Few, since each goes over tens of thousands of columns.
RESTARTS = 3
#: The settings that the word vectors depend on.
OF_WORDS = ("dictionary", "stop_words", "dimensions", "word_epochs", "random_state", "device")
WITH, WITHOUT = "CPU seconds", "CPU seconds without training"


def run_experiments(plan: Plan, data: Collection | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    collections = plan.labelled(data, Collection.named)
    for collection in collections:
        texts_of(collection)
    return run_grid(collections, partial(_methods, plan), range(plan.n_seeds), client)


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
    matched = matched_scores(data.known_labels or (), labels)
    return {name: 100 * x for name, x in matched.items()} | percent_scores(data, labels)


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    study = study_cell(plan.questions, measure, reads=plan.study_reads)
    return [
        study if name == "Study" else cell(name, plan.model(data, name), partial(_run, name))
        for name in plan.methods
    ]


@lru_cache(maxsize=1)
def _words(data: Collection, dictionary: tuple[str, ...], stop_words: tuple[str, ...]) -> Segmented:
    """The methods of one data set run in a row, and cutting takes longer than some of them."""
    return Segmented(segmented(texts_of(data), dictionary, stop_words))


def _run(name: str, model: CASC, trial: Trial[Collection]) -> list[Row]:
    """Training is skip-gram for all, and the autoencoder for CASC. Segmenting is not timed."""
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
    """Rows are scaled to length 1, or the clusters would be of long texts and of short ones."""
    random = np.random.default_rng(seed)
    if name == MEANS:
        return spectral_clusters(normalise(unit(matrices.sum(axis=1))), n_clusters, random)
    flat = unit(matrices.reshape(len(matrices), -1))
    if name in {"spectral", PADDED}:
        return spectral_clusters(flat, n_clusters, random)
    return KMeans(n_clusters, n_init=RESTARTS, random_state=seed).fit_predict(flat)
