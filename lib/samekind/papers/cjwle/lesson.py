"""The state of the C-JWLE notebook."""

import difflib
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Floats
from samekind.corpus import tidy
from samekind.corpus.clicks import ClickLog
from samekind.deliver.export import checked_target, write_table
from samekind.errors import InputError, tell
from samekind.features.projection import leading
from samekind.figures.network import Block, Layer
from samekind.models import CJWLE
from samekind.models.blocks.settings import choice
from samekind.models.blocks.training import Callback, Epoch
from samekind.papers.cjwle import listing
from samekind.papers.cjwle.experiments import KNOWN, Plan, cluster_count
from samekind.papers.cjwle.logs import GridLog
from samekind.papers.cjwle.merging import Merging
from samekind.papers.cjwle.split import MapSettings, Split
from samekind.papers.cjwle.tables import findings
from samekind.papers.common.choices import OwnSettings, Setting
from samekind.papers.common.exercises import effect_of, worked
from samekind.papers.common.handover import SourceTable
from samekind.papers.common.lesson import BaseLesson, when_ready
from samekind.papers.common.runs import BEFORE, Known, Picture, Run
from samekind.study import Study

# The method that the paper lists C-JWLE's clusters against.
RIVAL = "C-JULE"
MERGING = [name for name in KNOWN if name != "raw"]
OFFERED = ("C-JWLE", "M", "SVD", "V", "VP", "G", "sentences", "C-DEPICT")


@dataclass(frozen=True)
class MergingSettings(MapSettings, OwnSettings):
    method: str = choice("C-JWLE", *MERGING)


class Lesson(BaseLesson):
    """Open a log, look at a query's map, train, browse the merged queries, and export them.

    Attributes:
        split: The training part of the log.
        chosen: The training query that is looked at. At first, one that is often clicked.
        model: An unfitted `CJWLE` with the settings that the method "C-JWLE" gets.
    """

    paper = "cjwle"
    tabulate = staticmethod(findings)
    offered = (
        Setting("method", "Merge by", dict(zip(OFFERED, OFFERED, strict=True))),
        Setting("weighted", "Weights", {"learnt": True, "all 1": False}),
        Setting("n_sub_classes", "NI", (1, 2, 3, 5, 10, 20, 30, 40)),
        Setting("rate", "ρ", [step / 10 for step in range(11)]),
        Setting("n_neighbours", "K′", (1, 2, 3, 5, 10, 15, 20)),
        Setting("rounds", "Rounds, T", range(1, 11)),
        Setting("beta", "β", (0.001, 0.01, 0.1, 1, 10)),
        Setting("gamma", "γ", (0, 0.0001, 0.001, 0.01, 0.1, 1)),
    )
    exercises = (
        worked(
            "A query has 10 clicks on one item and no others. At ρ = 0.8, how many does that item "
            "keep in VP?",
            ("0", "2", "8", "10"),
            "2",
            "It keeps the share 1 - ρ, and hands 8 to the items that look most like it.",
        ),
        effect_of("Weights: all 1", "weighted", False, "accuracy"),
        effect_of("Merge by: V", "method", "V", "NMI"),
    )

    plan: Plan
    data: ClickLog
    split: Split
    model: CJWLE

    def __init__(self, plan: Plan, random_state: int = 0, mask: Any = False) -> None:
        self.own_settings = MergingSettings(**asdict(plan.maps))
        super().__init__(plan, random_state, mask)
        self.model = plan.model("C-JWLE")
        self._stopped, self._planned_clusters = False, plan.n_clusters
        self._mergings: dict[str, Merging] = {}
        self._scores: dict[str, dict[str, float]] = {}
        self._weights: Floats | None = None

    @property
    def maps(self) -> MapSettings:
        """The settings of the click maps that are drawn, and of the next training."""
        values = self._choices.values(self.model)
        return MapSettings(**{name: values[name] for name in asdict(MapSettings())})

    @property
    def method(self) -> str:
        """The method that `train` merges the queries by."""
        return self._choices.chosen.get("method", "C-JWLE")

    def open(self, log: ClickLog, n_clusters: int | None = None) -> None:
        """Start again on this log. `n_clusters` is the number of merged queries."""
        plan = replace(self.plan, n_clusters=n_clusters or self._planned_clusters)
        originals = log.queries
        if self._mask and log.sources:  # the user's own file
            queries, names = ([*map(self._mask, own)] for own in (log.queries, log.class_names))
            log = replace(log, queries=queries, class_names=names)
        split = Split(log, self.plan.split, self._first_seed)
        split.maps(plan.maps)
        totals = split.vectors.sum(axis=1)
        with self._changing():
            self.split, self._mergings, self.model = split, {}, plan.model("C-JWLE")
            self.n_clusters, self._weights = cluster_count(plan.n_clusters, len(totals)), None
            self.plan, self._originals = plan, originals
            self.chosen = int(np.argsort(-totals, kind="stable")[len(totals) // 20])
            self._start_on(log, _true_groups(split))

    def set(self, query: str | None = None, method: str | None = None) -> None:
        """Choose a query by its rough text, or the method of the next training."""
        self._check_open()
        self._choices.choose(self.model, {} if method is None else {"method": method})
        if query is not None:
            texts = self.split.texts
            if not (near := difflib.get_close_matches(tidy(query), texts, 1, 0.5)):
                raise InputError(f"No query is like {query!r}. Try {texts[self.chosen]!r}.")
            self.chosen = texts.index(near[0])
        self._changed()

    def values(self) -> dict[str, Any]:
        """Return the chosen query."""
        with self._lock:
            return {"query": self.split.texts[self.chosen] if hasattr(self, "split") else ""}

    def train(self, callback: Callback | None = None) -> None:
        """Train the chosen method, and then `RIVAL` unless training was stopped."""
        self._train(dict.fromkeys([self.method, RIVAL]), callback)

    def try_settings(self, callback: Callback | None = None) -> None:
        """Train the method alone."""
        self._train([self.method], callback)

    def _train(self, methods: Iterable[str], callback: Callback | None) -> None:
        stopped = False

        def watch(name: str, epoch: Epoch) -> bool:
            nonlocal stopped
            if epoch.weights is not None:
                self._weights = epoch.weights
                self._changed()
            stopped = bool(callback and callback(replace(epoch, phase=f"{name}: {epoch.phase}")))
            return stopped

        with self._training():
            self._weights, maps, mergings = None, self.maps, dict[str, Merging]()
            for name in methods:
                if not stopped:
                    own = {"model": self.model} if name == "C-JWLE" else {}
                    way = replace(self.plan.merger(name), maps=maps, **own)
                    mergings[name] = way.merge(self.split, self.n_clusters, partial(watch, name))
                    self._stopped = stopped if len(mergings) == 1 else self._stopped
            self._mergings, (name, first) = mergings, next(iter(mergings.items()))
            self._scores = {name: merging.scores(self.split) for name, merging in mergings.items()}
            self._weights = first.weights
            picture = self.runs.place(self._picture_of(first))
            self._keep(picture, scores=self._scores[name], weights=first.weights)
        self._lay_out()

    def merged_queries(self, study: Study | None = None) -> pd.DataFrame:
        """Every query of the log with its merged query: in `exported_run`, or in a study."""
        with self._reading():
            split, run = self.split, self.exported_run()
        if study is not None and not study.can_undo:  # it may be of an earlier training
            study = None
        if study is not None and study.to_frame().iloc[:, 0].tolist() != split.texts:
            raise InputError("The workbench shows another log's queries. Start it again.")
        labels = run.picture.labels if study is None else study.labels
        return listing.merged_queries(split, self._originals, labels, run.weights)

    def export_name(self) -> str:
        return "merged_queries.csv"

    def export(self, path: str | os.PathLike[str], study: Study | None = None) -> Path:
        """Write `merged_queries` as .xlsx, .csv, .tsv or .parquet."""
        self._check_open()
        target = checked_target(path, protected=self.data.sources)
        write_table(self.merged_queries(study), target, tell)
        return target

    def views(self) -> tuple[dict[str, Floats], list[str]] | None:
        """The chosen query as V, VP, M and G, and the class of each of a map's rows."""
        with self._lock:
            if not hasattr(self, "split"):
                return None
            split, chosen = self.split, self.chosen
        return listing.views(split, self.maps, chosen)

    def weights(self) -> pd.DataFrame | None:
        """The weights so far, and each query's `kind`: in a simulated log, clean or noisy."""
        with self._lock:
            if (weights := self._weights) is None:
                return None
            known = self.known_labels()
        kinds = "queries" if known is None else ["noisy" if g is None else "clean" for g in known]
        return pd.DataFrame({"weight": weights, "kind": kinds})

    def queries(self) -> tuple[pd.DataFrame, int] | None:
        """The map, with a column of weights, and the chosen query."""
        with self._lock:
            if (texts := self.texts()) is None:
                return None
            return texts.assign(weight=1.0 if self._weights is None else self._weights), self.chosen

    @when_ready
    def clusters(self) -> dict[str, listing.Cluster]:
        """By method, the cluster that has the chosen query."""
        split, mergings, chosen = self.split, self._mergings, self.chosen
        return {name: listing.cluster_of(split, m.labels, chosen) for name, m in mergings.items()}

    @when_ready
    def scores(self) -> pd.DataFrame | None:
        """By method, in percent, whichever scores the log allows."""
        frame = 100 * pd.DataFrame.from_dict(self._scores, orient="index").rename_axis("method")
        return None if frame.empty else frame

    def _picture_of(self, merging: Merging) -> Picture:
        vectors = merging.vectors
        dense = leading(vectors, 0) if sparse.issparse(vectors) else np.asarray(vectors)
        names = listing.leaders(self.data, self.data.queries, merging.labels[self.split.stand_ins])
        return Picture.of(self.split.texts, merging.labels, names, dense)

    def _before(self, n_clusters: int) -> Run:
        merging = self.plan.merger("V").merge(self.split, self.n_clusters)
        picture, scores = self._picture_of(merging), merging.scores(self.split)
        return Run(BEFORE, "k-means on the raw clicks, V", picture, scores)

    def _shown(self) -> list[str]:
        return self.split.texts

    def _remarks(self) -> list[str]:
        return ["stopped early"] * self._stopped

    def _conditions(self) -> list[Any]:
        return [GridLog(self.data).fingerprint, self.plan.settings, self.n_clusters]

    def _table(self) -> SourceTable:
        return SourceTable.of_columns({"query": self.split.texts}, self.data.sources)

    def _blocks(self, model: CJWLE) -> list[Block]:
        shape = (len(np.unique(self.data.classes)), self.maps.n_sub_classes)
        side = f"{model.kernel_size} × {model.kernel_size}"
        convolved = [Layer("", (model.filters,), "filters")] * model.depth
        return [
            Block("Click map", [Layer("G", shape, "classes × NI")]),
            Block("Convolutions", convolved, f"of {side}"),
            Block("Dense layer", [Layer("z", (model.code_size,), "features")]),
            Block("Classifier", [Layer("o", (self.n_clusters,))], "learns k-means' labels, y"),
            Block("Weight", [Layer("w", (1,))], "falls as the query's loss rises"),
        ]


def _true_groups(split: Split) -> Known | None:
    """Return a simulated log's true groups, each named by its most clicked query."""
    if (groups := split.log.groups) is None:
        return None
    return Known(groups[split.queries], listing.leaders(split.log, split.log.queries, groups))
