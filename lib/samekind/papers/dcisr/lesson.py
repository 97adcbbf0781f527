"""One reader's way through DCISR: the state that the notebook's widgets show and change."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import entropy

from samekind._util.arrays import Floats, Ints
from samekind.features.projection import leading, tsne_map
from samekind.models import DCISR
from samekind.models.blocks.graph import document_graph
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.training import Callback, Epoch
from samekind.papers.common.collection import Collection
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import MappedLesson
from samekind.papers.common.picture import Picture, cluster_names, row_at
from samekind.papers.dcisr.experiments import run_experiments
from samekind.papers.dcisr.plan import Plan
from samekind.papers.dcisr.tables import findings
from samekind.study import Study

LISTED_LINKS = 6


class Lesson(MappedLesson):
    """Open data, set the fusion, train, and look at a document's links.

    Attributes:
        data: What was last opened.
        model: The `DCISR` for those data, with the plan's settings.
        chosen: The document whose links are drawn. At first, the one that has most.
    """

    data: Collection
    model: DCISR

    def __init__(self, plan: Plan, random_state: int = 0) -> None:
        super().__init__(random_state)
        self.plan = plan
        self._fusion: dict[str, float] = {}
        self._raw_positions: Floats | None = None
        self._scores: dict[int, dict[str, float]] = {}

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        model = self._counted(self.plan.model("DCISR", data), data, n_clusters)
        graph = document_graph(data.matrix, data.links, model.n_neighbours)
        with self._changing():
            self.data, self.model, self._graph = data, model.set_params(**self._fusion), graph
            self._picture, self._raw_positions, self._scores = None, None, {}
            self.chosen = int(graph.sum(axis=1).argmax())

    def set(self, document: int | None = None, **fusion: float) -> None:
        """Choose a document, or set `lambda1` or `lambda2` for the next training."""
        self._check_open()
        check_settings(DCISR().set_params(**fusion))
        self._fusion |= fusion
        self._choose(self.chosen if document is None else document, len(self.data))

    def values(self) -> dict[str, float]:
        """What `set` sets."""
        model: DCISR = self.model if hasattr(self, "model") else DCISR()
        weights = {"lambda1": model.lambda1, "lambda2": model.lambda2} | self._fusion
        return weights | {"document": self.chosen}

    def choose_at(self, x: float, y: float) -> None:
        """Choose the document that is at this place, on either map."""
        frames = [shown[0] for shown in (self.learnt(), self.raw()) if shown]
        if frames:
            self.set(row_at(pd.concat(frames), x, y))

    def train(self, callback: Callback | None = None) -> None:
        def watch(epoch: Epoch) -> bool | None:
            if epoch.labels is not None and self.data.labels is not None:
                self._scores = self._scores | {epoch.number: self.data.scores(epoch.labels)}
                self._changed()
            return callback(epoch) if callback else None

        with self._training():
            data, model, self._scores = self.data, self.model.set_params(**self._fusion), {}
            model.fit(data.matrix, links=data.links, callback=watch)
            names = cluster_names(data, model.labels_, model.n_clusters)
            doubt = entropy(model.assignment_, axis=1)
            self._picture = Picture.of(data.shown, model.labels_, names, model.embedding_, doubt)
        self._lay_out()
        positions = tsne_map(leading(data.matrix, 0), self.random_state)
        with self._lock:
            self._raw_positions = positions if self.data is data else self._raw_positions
        self._changed()

    def study(self, **more: Any) -> Study:
        """Return a study on the learnt vectors and the links. `more` is for `Study`."""
        with self._changing(trained=True):
            data, model = self.data, self.model
        return self._study(data.shown, model.embedding_, model.n_clusters, links=data.links, **more)

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no data sets, run it on those that are open."""
        return findings(run_experiments(self.plan, getattr(self, "data", None), client))

    def scores(self) -> pd.DataFrame | None:
        """ACC, NMI and ARI in percent, by epoch."""
        return 100 * pd.DataFrame.from_dict(self._scores, orient="index") if self._scores else None

    def linked(self) -> Ints:
        """The chosen document's neighbours in the graph."""
        return self._graph[[self.chosen]].indices.astype(np.intp)

    def learnt(self) -> tuple[pd.DataFrame, int, Ints] | None:
        """The map of the codes, the chosen document and its neighbours."""
        with self._lock:
            return None if (texts := self.texts()) is None else (texts, self.chosen, self.linked())

    def raw(self) -> tuple[pd.DataFrame, int, Ints] | None:
        """The same, placed by the words alone."""
        with self._lock:
            if (learnt := self.learnt()) is None or (positions := self._raw_positions) is None:
                return None
        return learnt[0].assign(x=positions[:, 0], y=positions[:, 1]), *learnt[1:]

    def neighbourhood(self) -> pd.DataFrame | None:
        """The chosen document and its first neighbours, with their clusters."""
        if (learnt := self.learnt()) is None:
            return None
        texts, chosen, linked = learnt
        listed = texts.loc[[chosen, *linked[:LISTED_LINKS]], ["group_name", "text"]]
        return listed.rename(columns={"group_name": "cluster"}).rename_axis("document")
