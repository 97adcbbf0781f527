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
from samekind.papers.dcisr.plan import ON_WRONG_LINKS, Plan, on_wrong_links
from samekind.papers.dcisr.wrong_links import with_wrong_links


def run_experiments(plan: Plan, data: Collection | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    collections = plan.labelled(data, Collection.named)

    def methods(one: Collection) -> list[Method[Collection]]:
        return _methods(plan, one) + (_misled(plan, one) if one is collections[0] else [])

    return run_grid(collections, methods, range(plan.n_seeds), client)


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    others = {
        "k-means": Method("k-means", {"restarts": KMEANS_RESTARTS}, _run_kmeans),
        "Study": study_cell(plan.questions, reads="words"),
    }
    return [
        others.get(name) or cell(name, plan.model(name, data), run_model) for name in plan.methods
    ]


def _misled(plan: Plan, data: Collection) -> list[Method[Collection]]:
    return [
        cell(on_wrong_links(name, n), plan.model(name, data), partial(_run_misled, n))
        for n in plan.wrong_links
        for name in plan.methods
        if name in ON_WRONG_LINKS
    ]


def _run_misled(percent: int, model: Any, trial: Trial[Collection]) -> list[Row]:
    links = with_wrong_links(trial.data, percent / 100, trial.seed, model.n_neighbours).links
    return [row | {"wrong links": percent} for row in run_model(model, trial, links)]


def _run_kmeans(trial: Trial[Collection]) -> list[Row]:
    data, started = trial.data, time.process_time()
    assert data.n_classes is not None
    found = kmeans(normalize(data.matrix), data.n_classes, np.random.default_rng(trial.seed))
    return [percent_scores(data, found.labels_) | {"CPU seconds": time.process_time() - started}]
