"""The state of the DCISR notebook."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import entropy

from samekind._util.arrays import Ints
from samekind.figures.network import Block, Layer, dense
from samekind.models import DCISR
from samekind.models.blocks.graph import document_graph
from samekind.models.blocks.settings import share
from samekind.models.blocks.training import Callback, Epoch
from samekind.papers.common.choices import SEED, OwnSettings, Setting, share_setting
from samekind.papers.common.collection import Collection
from samekind.papers.common.exercises import effect_of, worked
from samekind.papers.common.lesson import DocumentLesson
from samekind.papers.common.runs import BEFORE, Picture, cluster_names, row_at
from samekind.papers.dcisr.experiments import Plan, with_wrong_links
from samekind.papers.dcisr.tables import findings

TENTHS = [step / 10 for step in range(11)]
LISTED_LINKS = 6


@dataclass(frozen=True)
class LinkSettings(OwnSettings):
    #: The share of the links that are led to a random document before a training.
    wrong_links: float = share(0.0)


class Lesson(DocumentLesson):
    """Open data, set the fusion, train, and look at a document's links.

    Attributes:
        chosen: The document whose links are drawn. At first, the one that has most.
    """

    paper = "dcisr"
    tabulate = staticmethod(findings)
    offered = (
        share_setting("wrong_links", "Wrong links", 1),
        Setting("lambda1", "λ₁", TENTHS),
        Setting("lambda2", "λ₂", TENTHS),
        Setting("epochs", "Steps", (0, 10, 50, 100, 200, 500, 1000, 3000)),
        Setting("start", "Start from", {name: name for name in ("projection", "autoencoder")}),
        Setting("code_length", "Codes", {"of one length": 2.0, "as they are": None}),
        SEED,
    )
    own_settings = LinkSettings()
    exercises = (
        worked(
            "A document has three links, and so has each of its neighbours. What weight does its "
            "own row get in a graph layer?",
            ("0", "1/4", "1/3", "1"),
            "1/4",
            "With the link to itself each has four, so each weight is 1 / (√4 × √4).",
        ),
        effect_of("Wrong links: 50%", "wrong_links", 0.5),
        effect_of("Steps: 0", "epochs", 0),
    )

    plan: Plan
    data: Collection
    model: DCISR

    def __init__(self, plan: Plan, random_state: int = 0, mask: Any = False) -> None:
        super().__init__(plan, random_state, mask)
        self._scores: dict[int, dict[str, float]] = {}

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        data = data.masked(self._mask)
        model = self._counted(self.plan.model("DCISR", data), data, n_clusters)
        graph = document_graph(data.matrix, data.links, model.n_neighbours)
        with self._changing():
            self.model, self._graph, self._scores = model, graph, {}
            self.chosen = int(graph.sum(axis=1).argmax())
            self._start_on(data)

    def values(self) -> dict[str, Any]:
        """Return the chosen document and the next training's settings, for the diagram."""
        return (self.settings() or DCISR().get_params()) | super().values()

    def choose_at(self, x: float, y: float) -> None:
        """Choose the document that is at this place, on either map."""
        frames = [shown[0] for shown in (self.learnt(), self.raw()) if shown]
        if frames:
            self.set(self.data.ids[row_at(pd.concat(frames), x, y)])

    def train(self, callback: Callback | None = None) -> None:
        def watch(epoch: Epoch) -> bool | None:
            if epoch.labels is not None and self.data.labels is not None:
                self._scores = self._scores | {epoch.number: self.data.scores(epoch.labels)}
                self._changed()
            return callback(epoch) if callback else None

        with self._training():
            data, model, self._scores = self.data, self.model, {}
            if wrong := self._trained_with["wrong_links"]:
                data = with_wrong_links(data, wrong, self.random_state, model.n_neighbours)
            self._graph = document_graph(data.matrix, data.links, model.n_neighbours)
            model.fit(data.matrix, links=data.links, callback=watch)
            names = cluster_names(data, model.labels_, model.n_clusters)
            doubt = entropy(model.assignment_, axis=1)
            picture = Picture.of(data.shown, model.labels_, names, model.embedding_, doubt)
            self._keep(self.runs.place(picture))
        self._lay_out()

    def scores(self) -> pd.DataFrame | None:
        """ACC, NMI and ARI in percent, by epoch."""
        return 100 * pd.DataFrame.from_dict(self._scores, orient="index") if self._scores else None

    def linked(self) -> Ints:
        """The chosen document's neighbours in the latest training's graph, wrong links and all."""
        return self._graph[[self.chosen]].indices.astype(np.intp)

    def learnt(self) -> tuple[pd.DataFrame, int, Ints] | None:
        """The map of the codes, the chosen document and its neighbours."""
        with self._lock:
            if (texts := self.texts()) is None:
                return None
            return texts.assign(document=self.data.ids), self.chosen, self.linked()

    def raw(self) -> tuple[pd.DataFrame, int, Ints] | None:
        """Return the same as `learnt`, with positions from the words alone."""
        with self._lock:
            if (learnt := self.learnt()) is None or (before := self.runs.get(BEFORE)) is None:
                return None
        x, y = before.picture.positions.T
        return learnt[0].assign(x=x, y=y), *learnt[1:]

    def neighbourhood(self) -> pd.DataFrame | None:
        """The chosen document and its first neighbours, with their clusters."""
        if (learnt := self.learnt()) is None:
            return None
        texts, chosen, linked = learnt
        listed = texts.loc[[chosen, *linked[:LISTED_LINKS]], ["document", "group_name", "text"]]
        return listed.rename(columns={"group_name": "cluster"}).set_index("document")

    def _links(self) -> Ints | None:
        return self.data.links

    def _blocks(self, model: DCISR) -> list[Block]:
        n_words, widths = self.data.matrix.shape[1], list(model.layers)
        return [
            Block("Input", [Layer("X", (n_words,), "words")], "and the links, A"),
            Block("Encoders", dense(widths, "Z", "code"), "Each layer is there twice: H and S."),
            Block("Decoders", dense([*widths[-2::-1], n_words], "X̂"), "Likewise: D and Dˢ."),
            Block("Clusters", [Layer("Q", (model.n_clusters,))], "by distance to the centres", "Z"),
        ]
