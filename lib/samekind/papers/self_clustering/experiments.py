"""The self-clustering paper's experiments: the presets, and what is measured in each run."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from samekind._util.arrays import Ints
from samekind.errors import InputWarning
from samekind.models import SelfClustering
from samekind.models.self_clustering.baselines import BASELINES, baseline_labels
from samekind.papers.common.collection import Collection
from samekind.papers.common.experiments import (
    BasePlan,
    Reading,
    cell,
    cost,
    percent_scores,
    study_cell,
)
from samekind.papers.common.grid import Method, Row, Trial
from samekind.papers.self_clustering.specimens import SUBSET, Specimens

METHOD = "SelfClustering"
# It looks at no data, and shows how much of a score comes from the choice of data sets.
GUESS = "always 10"
KNOWN = (METHOD, *BASELINES, GUESS, "Study")
SUBSETS = "subsets"
#: As a data set, each stands for these subsets of the text sets. The rule was fixed on the second.
SUBSET_NUMBERS = {SUBSETS: range(20), "tuning_subsets": range(100, 130)}


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = KNOWN
    #: The numbers of simulated answers at which the question engine's groups are counted.
    questions: tuple[int, ...] = (50, 200)
    study_reads: Reading = "meaning"

    def __post_init__(self) -> None:
        self._check(KNOWN, [SelfClustering])

    def model(self) -> SelfClustering:
        return self._configured(SelfClustering(), METHOD)

    def _data_sets(self) -> list[Specimens]:
        sets = {name: [f"{SUBSET}{n}" for n in numbers] for name, numbers in SUBSET_NUMBERS.items()}
        return [Specimens.named(one) for name in self.data_sets for one in sets.get(name, [name])]

    def _cells(self, data: Specimens) -> list[Method[Any]]:
        most = self.model().max_clusters
        own: dict[str, Method[Any]] = {
            METHOD: cell(METHOD, self.model(), _run_method),
            GUESS: Method(GUESS, {}, _guess),
            "Study": study_cell(self.questions, _measure, reads=self.study_reads, told_k=False),
        }
        return [
            own.get(name)
            or Method(name, {"max_clusters": most}, partial(_run_baseline, name, most))
            for name in self.methods
        ]


Plan.presets = {
    "smoke": Plan(
        settings={METHOD: {"max_clusters": 20, "n_repeats": 2, "map_size": 2000, "n_jobs": 1}},
        questions=(20,),
        study_reads="words",
    ),
    "quick": Plan(settings={METHOD: {"n_repeats": 10}}),
    "paper": Plan(data_sets=("20ng_15", "mnist", "urbansound8k", SUBSETS), n_seeds=10),
}


def _measure(data: Collection, labels: Ints) -> Row:
    counts = {"true k": data.n_classes, "k": len(np.unique(labels[labels >= 0]))}
    return counts | percent_scores(data, labels)


def _run_method(model: SelfClustering, trial: Trial[Specimens]) -> list[Row]:
    """Fit once, and add a row for each criterion left out of the choice of k."""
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
