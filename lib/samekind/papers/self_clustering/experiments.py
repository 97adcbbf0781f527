"""The self-clustering paper's experiments as cells of a grid."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.errors import InputWarning
from samekind.models import SelfClustering
from samekind.models.self_clustering.baselines import baseline_labels
from samekind.papers.common.cells import cell, cost, percent_scores, study_cell
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial, run_grid
from samekind.papers.self_clustering.plan import GUESS, METHOD, SUBSET_NUMBERS, Plan
from samekind.papers.self_clustering.specimens import SUBSET, Specimens


def run_experiments(plan: Plan, data: Specimens | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method and seed, with the k found. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    subsets = {name: [f"{SUBSET}{n}" for n in numbers] for name, numbers in SUBSET_NUMBERS.items()}
    names = tuple(one for name in plan.data_sets for one in subsets.get(name, [name]))
    found = replace(plan, data_sets=names).labelled(data, Specimens.named)
    return run_grid(found, partial(_methods, plan), range(plan.n_seeds), client)


def _methods(plan: Plan, _data: Specimens) -> list[Method[Any]]:
    most = plan.model().max_clusters
    own: dict[str, Method[Any]] = {
        METHOD: cell(METHOD, plan.model(), _run_method),
        GUESS: Method(GUESS, {}, _guess),
        "Study": study_cell(plan.questions, _measure, reads=plan.study_reads, told_k=False),
    }
    return [
        own.get(name) or Method(name, {"max_clusters": most}, partial(_run_baseline, name, most))
        for name in plan.methods
    ]


def _measure(data: Collection, labels: Ints) -> Row:
    counts = {"true k": data.n_classes, "k": len(np.unique(labels[labels >= 0]))}
    return counts | percent_scores(data, labels)


def _run_method(model: SelfClustering, trial: Trial[Specimens]) -> list[Row]:
    """The leave-one-out rows share the map and the repeats, and differ only in the choice."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        model.fit(trial.data.inputs)

    def row() -> Row:
        choice = {"k": model.n_clusters_, "confidence": 100 * model.confidence_}
        return _measure(trial.data, model.labels_) | choice | {"structure": model.structure_}

    rows, criteria = [row() | cost(model)], model.criteria
    for left_out in criteria if len(criteria) > 1 else ():
        model.set_params(criteria=[name for name in criteria if name != left_out]).recluster()
        rows.append({"method": f"without {left_out}"} | row())
    return rows


def _run_baseline(name: str, most: int, trial: Trial[Specimens]) -> list[Row]:
    return [_measure(trial.data, baseline_labels(name, trial.data.inputs, most, trial.seed))]


def _guess(trial: Trial[Specimens]) -> list[Row]:
    return [{"true k": trial.data.n_classes, "k": 10}]
