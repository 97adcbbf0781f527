"""The state of the self-clustering notebook."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy.stats import entropy

from samekind._util.arrays import Floats
from samekind.errors import InputError, InputWarning
from samekind.figures.network import Block, Layer, dense
from samekind.models import SelfClustering
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.training import Callback, Epoch
from samekind.models.self_clustering.criteria import CRITERIA
from samekind.models.self_clustering.reduction import n_kept
from samekind.models.self_clustering.rule import Curves
from samekind.papers.common.choices import SEED, Setting
from samekind.papers.common.exercises import CLUSTERS, effect_of, worked
from samekind.papers.common.experiments import percent_scores
from samekind.papers.common.handover import SourceTable
from samekind.papers.common.lesson import BaseLesson, when_ready
from samekind.papers.common.runs import Picture, Run, cluster_names
from samekind.papers.self_clustering.experiments import Plan
from samekind.papers.self_clustering.specimens import Specimens
from samekind.papers.self_clustering.tables import findings

#: Each criterion as an argument of `set`.
SWITCHES = {name.lower().replace("-", "_"): name for name in CRITERIA}


class Lesson(BaseLesson):
    """Open data, train, and overrule the choice of k or of the criteria."""

    paper = "self_clustering"
    tabulate = staticmethod(findings)
    offered = (
        Setting("max_clusters", "Largest k", (10, 15, 20, 30, 40, 60)),
        Setting("n_repeats", "Repeats", (1, 2, 5, 10, 20, 50)),
        Setting("steps", "Steps", (0, 100, 500, 2000)),
        SEED,
    )
    exercises = (
        worked(
            "A point lies at a mean distance of 1 from its own cluster, and of 4 from the next. "
            "What is its silhouette?",
            ("-0.75", "0.25", "0.75", "3"),
            "0.75",
            "It is (b - a) / max(a, b) = (4 - 1) / 4.",
        ),
        effect_of("Largest k: 10", "max_clusters", 10, CLUSTERS),
        effect_of("Steps: 0", "steps", 0),
    )

    plan: Plan
    data: Specimens
    model: SelfClustering

    def __init__(self, plan: Plan, random_state: int = 0, mask: Any = False) -> None:
        super().__init__(plan, random_state, mask)
        self.model = plan.model().set_params(random_state=random_state)
        check_settings(self.model)
        self._curves: Curves | None = None

    def open(self, data: Specimens, _n_clusters: None = None) -> None:
        """Start again on these data."""
        with self._changing():
            self.model = self.plan.model().set_params(random_state=self._first_seed)
            self._curves = None
            self._start_on(data.masked(self._mask))

    def train(self, callback: Callback | None = None) -> None:
        def watch(epoch: Epoch) -> bool | None:
            if epoch.phase == "mixtures":
                self._curves = self.model.curves_
                self._changed()
            return callback(epoch) if callback else None

        # The figure of the curves tells of a choice at a bound.
        with self._training(), warnings.catch_warnings(action="ignore", category=InputWarning):
            self._curves = None
            self._curves = self.model.fit(self.data.inputs, callback=watch).curves_
            self.runs.lined_up(self.model.positions_)
            self._take_picture()
        self._add_before()

    def set(self, k: int | None = None, **switches: bool) -> None:
        """Cluster with `k`, or switch a criterion (such as `bic=False`) and let them choose."""
        self._check_open()
        wanted = self.values() | switches
        if not (criteria := tuple(name for key, name in SWITCHES.items() if wanted[key])):
            raise InputError("At least one criterion must choose. Tick another first.")
        with self._changing(trained=k is not None):
            self._choices.choose(self.model, {"criteria": criteria})
            self.model.set_params(criteria=criteria)
            if self.trained:
                self._trained_with = self._trained_with | {"criteria": criteria}
                self.model.recluster(k)
                self._take_picture("another k")

    def values(self) -> dict[str, int]:
        """Return the present arguments of `set`."""
        with self._lock:
            used = self.model.criteria
            switches: dict[str, int] = {key: name in used for key, name in SWITCHES.items()}
            return switches | ({"k": self.model.n_clusters_} if self.ready else {})

    def curves(self) -> tuple[pd.DataFrame, "pd.Series[float]", int, int] | None:
        """The curves so far, how often each k is chosen, the choice, and the number of repeats.

        The curves have the columns criterion, k, mean, spread and used.
        """
        if (curves := self._curves) is None:
            return None
        criteria, frame = self.model.criteria, curves.frame()
        frame["used"] = frame["criterion"].isin(criteria)
        return frame, curves.shares(criteria), curves.choice(criteria), len(curves.values)

    @when_ready
    def mixture(self) -> tuple[pd.DataFrame | None, Floats, Floats]:
        """The map, and the means and covariances of the mixture on it."""
        return self.texts(), self.model.means_, self.model.covariances_

    @when_ready
    def scores(self) -> pd.DataFrame:
        """One row: k and, if labels are known, their number and the scores in percent."""
        row: dict[str, float] = {"k": self.model.n_clusters_}
        if self.data.n_classes is not None:
            row["known labels"] = self.data.n_classes
        row |= percent_scores(self.data, self.model.labels_)
        return pd.DataFrame([row], pd.Index([self.data.name], name="data"))

    def _take_picture(self, stage: str = "") -> None:
        model = self.model
        names = cluster_names(self.data, model.labels_, model.n_clusters_)
        doubt = entropy(model.assignment_, axis=1)
        picture = Picture.of(self.data.shown, model.labels_, names, model.positions_, doubt)
        beside = f"Run {self.n_trainings}" if stage else None
        self._keep(replace(picture, positions=model.positions_), stage, beside)

    def _vectors(self, run: Run) -> Floats:
        return self.model.embedding_

    def _table(self) -> SourceTable:
        data = self.data
        if data.file_names is None or data.labels is None:
            return SourceTable.of(data)
        # A study reads its texts' words, and a file's path would give its label away.
        return SourceTable.of(replace(data, file_names=None), file=data.file_names)

    def _blocks(self, model: SelfClustering) -> list[Block]:
        n_inputs, widths = self.data.matrix.shape[1], list(model.layers)
        n_read = n_kept(self.data.matrix, model.n_components)
        reduced = [Layer("x", (n_read,), "after SVD")] * (n_read < n_inputs)
        sizes = f"of each k from {model.min_clusters} to {model.max_clusters}, on the map"
        return [
            Block("Input", [Layer("", (n_inputs,), "features"), *reduced]),
            Block("Encoder", dense(widths, "z", "code")),
            Block("Decoder", dense([*widths[-2::-1], n_read], "x̂"), "It only trains the encoder."),
            Block("t-SNE", [Layer("", (2,), "map")], reads="z"),
            Block("Mixtures", [Layer("", (len(CRITERIA),), "criteria")], sizes),
        ]
