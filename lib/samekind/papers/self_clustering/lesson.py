"""One reader's way through self-clustering: the state that the notebook shows and changes."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy.stats import entropy

from samekind._util.arrays import Floats
from samekind.errors import InputError, InputWarning
from samekind.models import SelfClustering
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.training import Callback, Epoch
from samekind.models.self_clustering.criteria import CRITERIA
from samekind.models.self_clustering.rule import Curves
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import MappedLesson
from samekind.papers.common.picture import Picture, cluster_names
from samekind.papers.self_clustering.experiments import run_experiments
from samekind.papers.self_clustering.plan import Plan
from samekind.papers.self_clustering.specimens import Specimens
from samekind.papers.self_clustering.tables import findings
from samekind.study import Study

#: Each criterion as an argument of `set`.
SWITCHES = {name.lower().replace("-", "_"): name for name in CRITERIA}


class Lesson(MappedLesson):
    """Open data, train, and overrule the choice of k or of the criteria.

    Attributes:
        data: What was last opened.
        model: The `SelfClustering`, with the plan's settings.
    """

    data: Specimens

    def __init__(self, plan: Plan, random_state: int = 0) -> None:
        super().__init__(random_state)
        self.plan = plan
        self.model: SelfClustering = plan.model().set_params(random_state=random_state)
        check_settings(self.model)
        self._curves: Curves | None = None

    def open(self, data: Specimens, _n_clusters: None = None) -> None:
        """Start again on these data."""
        with self._changing():
            self.data, self._picture, self._curves = data, None, None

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
            self._take_picture()

    def set(self, k: int | None = None, **switches: bool) -> None:
        """Cluster with `k`, or switch a criterion (such as `bic=False`) and let them choose."""
        wanted = self.values() | switches
        if not (criteria := tuple(name for key, name in SWITCHES.items() if wanted[key])):
            raise InputError("At least one criterion must choose. Tick another first.")
        with self._changing(trained=k is not None):
            self.model.set_params(criteria=criteria)
            if self.trained:
                self.model.recluster(k)
                self._take_picture()

    def values(self) -> dict[str, int]:
        """What `set` sets."""
        with self._lock:
            used = self.model.criteria
            switches: dict[str, int] = {key: name in used for key, name in SWITCHES.items()}
            return switches | ({"k": self.model.n_clusters_} if self.ready else {})

    def study(self, **more: Any) -> Study:
        """Return a study on the learnt codes, with the chosen k. `more` is for `Study`."""
        with self._changing(trained=True):
            data, codes, k = self.data, self.model.embedding_, self.model.n_clusters_
        # A study reads its texts' words, and a file's path would give its label away.
        texts = (data if data.labels is None else replace(data, file_names=None)).shown
        return self._study(texts, codes, k, **more)

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no data sets, run it on those that are open."""
        return findings(run_experiments(self.plan, getattr(self, "data", None), client))

    def curves(self) -> tuple[pd.DataFrame, "pd.Series[float]", int, int] | None:
        """The curves so far, how often each k is chosen, the choice, and the number of repeats.

        The curves have the columns criterion, k, mean, spread and used.
        """
        if (curves := self._curves) is None:
            return None
        criteria, frame = self.model.criteria, curves.frame()
        frame["used"] = frame["criterion"].isin(criteria)
        return frame, curves.shares(criteria), curves.choice(criteria), len(curves.values)

    def mixture(self) -> tuple[pd.DataFrame, Floats, Floats] | None:
        """The map, and the means and covariances of the mixture on it."""
        with self._lock:
            if not self.ready or (texts := self.texts()) is None:
                return None
            return texts, self.model.means_, self.model.covariances_

    def scores(self) -> pd.DataFrame | None:
        """One row: k and, if labels are known, their number and the scores in percent."""
        with self._lock:
            if not self.ready:
                return None
            row: dict[str, float] = {"k": self.model.n_clusters_}
            if self.data.n_classes is not None:
                row["known labels"] = self.data.n_classes
            row |= {name: 100 * x for name, x in self.data.scores(self.model.labels_).items()}
            return pd.DataFrame([row], pd.Index([self.data.name], name="data"))

    def _take_picture(self) -> None:
        model = self.model
        names = cluster_names(self.data, model.labels_, model.n_clusters_)
        doubt = entropy(model.assignment_, axis=1)
        picture = Picture.of(self.data.shown, model.labels_, names, model.positions_, doubt)
        self._picture = replace(picture, positions=model.positions_)
