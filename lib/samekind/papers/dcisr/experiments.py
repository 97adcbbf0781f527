"""The DCISR paper's experiments as cells of a grid."""

import time
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from samekind.models.blocks.assignment import KMEANS_RESTARTS, kmeans
from samekind.papers.common.cells import cell, percent_scores, run_model, study_cell
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial, run_grid
from samekind.papers.dcisr.plan import Plan


def run_experiments(plan: Plan, data: Collection | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    collections = plan.labelled(data, Collection.named)
    return run_grid(collections, partial(_methods, plan), range(plan.n_seeds), client)


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    others = {
        "k-means": Method("k-means", {"restarts": KMEANS_RESTARTS}, _run_kmeans),
        "Study": study_cell(plan.questions, reads="words"),
    }
    return [
        others.get(name) or cell(name, plan.model(name, data), run_model) for name in plan.methods
    ]


def _run_kmeans(trial: Trial[Collection]) -> list[Row]:
    data, started = trial.data, time.process_time()
    assert data.n_classes is not None
    found = kmeans(normalize(data.matrix), data.n_classes, np.random.default_rng(trial.seed))
    return [percent_scores(data, found.labels_) | {"CPU seconds": time.process_time() - started}]
