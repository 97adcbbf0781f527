"""One reader's way through C-JWLE: the state that the notebook's widgets show and change."""

import difflib
import os
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Floats
from samekind.corpus import tidy
from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError, tell
from samekind.features.projection import leading
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.training import Callback, Epoch
from samekind.papers.cjwle import listing
from samekind.papers.cjwle.experiments import merger, run_experiments
from samekind.papers.cjwle.merging import Merging
from samekind.papers.cjwle.plan import KNOWN, Plan, cluster_count
from samekind.papers.cjwle.split import Split
from samekind.papers.cjwle.tables import findings
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import MappedLesson
from samekind.papers.common.picture import Picture
from samekind.study import Study
from samekind.study.output.export import checked_target, write_table

# The method that the paper lists C-JWLE's clusters against.
RIVAL = "C-JULE"
MERGING = [name for name in KNOWN if name != "raw"]


class Lesson(MappedLesson):
    """Open a log, look at a query's map, train, browse the merged queries, and export them.

    Attributes:
        data: The log that was last opened.
        split: Its training part.
        chosen: The training query that is looked at. At first, one that is often clicked.
        method: What `train` merges the queries by. `RIVAL` is trained beside it.
    """

    data: ClickLog
    split: Split

    def __init__(self, plan: Plan, random_state: int = 0) -> None:
        super().__init__(random_state)
        self.plan, self.maps, self.method = plan, plan.maps, "C-JWLE"
        self._mergings: dict[str, Merging] = {}
        self._scores: dict[str, dict[str, float]] = {}
        self._weights: Floats | None = None
        self._wanted = plan.n_clusters

    def open(self, log: ClickLog, n_clusters: int | None = None) -> None:
        """Start again on this log. `n_clusters` is the number of merged queries."""
        wanted = replace(self.plan, n_clusters=n_clusters or self.plan.n_clusters).n_clusters
        split = Split(log, self.plan.split, self.random_state)
        split.maps(self.maps)
        totals = split.vectors.sum(axis=1)
        with self._changing():
            self.data, self.split, self._picture, self._mergings = log, split, None, {}
            self.n_clusters, self._weights = cluster_count(wanted, len(totals)), None
            self._wanted = wanted
            self.chosen = int(np.argsort(-totals, kind="stable")[len(totals) // 20])

    def set(self, query: str | None = None, method: str | None = None, **maps: Any) -> None:
        """Choose a query by its rough text, or set the method or the maps of the next training."""
        check_settings(settings := replace(self.maps, **maps))
        if method is not None and method not in MERGING:
            raise InputError(f"{method!r} merges nothing. Choose from: {', '.join(MERGING)}.")
        if query is not None:
            self._check_open()
            texts = self.split.texts
            if not (near := difflib.get_close_matches(tidy(query), texts, 1, 0.5)):
                raise InputError(f"No query is like {query!r}. Try {texts[self.chosen]!r}.")
            self.chosen = texts.index(near[0])
        self.maps, self.method = settings, method or self.method
        self._changed()

    def values(self) -> dict[str, Any]:
        """What `set` sets."""
        with self._lock:
            query = self.split.texts[self.chosen] if hasattr(self, "split") else ""
        return {"query": query, "method": self.method} | asdict(self.maps)

    def train(self, callback: Callback | None = None) -> None:
        """Stopping keeps what the method has learnt, and leaves out the rival."""
        stopped = False

        def watch(name: str, epoch: Epoch) -> bool:
            nonlocal stopped
            if epoch.weights is not None:
                self._weights = epoch.weights
                self._changed()
            stopped = bool(callback and callback(replace(epoch, phase=f"{name}: {epoch.phase}")))
            return stopped

        with self._training():
            self._weights, mergings = None, {}
            for name in dict.fromkeys([self.method, RIVAL]):
                if not stopped:
                    way = replace(merger(self.plan, name), maps=self.maps)
                    mergings[name] = way.merge(self.split, self.n_clusters, partial(watch, name))
            self._mergings, first = mergings, next(iter(mergings.values()))
            self._scores = {name: merging.scores(self.split) for name, merging in mergings.items()}
            self._weights, vectors = first.weights, first.vectors
            dense = leading(vectors, 0) if sparse.issparse(vectors) else vectors
            names = listing.leaders(self.split, first.labels)
            self._picture = Picture.of(self.split.texts, first.labels, names, np.asarray(dense))
        self._lay_out()

    def study(self, **more: Any) -> Study:
        """Return a study of the training queries, on the learnt vectors. `more` is for `Study`."""
        with self._changing(trained=True):
            picture = self._picture
        assert picture is not None
        return self._study(picture.texts, picture.embedding, self.n_clusters, **more)

    def known_labels(self) -> list[int | None] | None:
        if (groups := self.data.groups) is None:
            return None
        return [None if group < 0 else group for group in groups[self.split.queries].tolist()]

    def merged_queries(self, study: Study | None = None) -> pd.DataFrame:
        """Every query of the log with its merged query: as trained, or as answered in a study."""
        with self._changing(trained=True):
            split, merging = self.split, next(iter(self._mergings.values()))
        if study is not None and study.history.empty:  # it has only grouped the vectors anew
            study = None
        if study is not None and study.to_frame().iloc[:, 0].tolist() != split.texts:
            raise InputError("The workbench shows another log's queries. Start it again.")
        labels = merging.labels if study is None else study.labels
        return listing.merged_queries(split, labels, merging.weights)

    def export(self, path: str | os.PathLike[str], study: Study | None = None) -> Path:
        """Write `merged_queries` as .xlsx, .csv, .tsv or .parquet."""
        target = checked_target(path, protected=self.data.sources)
        write_table(self.merged_queries(study), target, tell)
        return target

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no logs, run it on the one that is open."""
        plan = replace(self.plan, n_clusters=self._wanted)
        return findings(run_experiments(plan, getattr(self, "data", None), client))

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

    def clusters(self) -> dict[str, listing.Cluster] | None:
        """By method, the cluster that has the chosen query."""
        with self._lock:
            if not self.ready:
                return None
            split, mergings, chosen = self.split, self._mergings, self.chosen
        return {name: listing.cluster_of(split, m.labels, chosen) for name, m in mergings.items()}

    def scores(self) -> pd.DataFrame | None:
        """By method, in percent, whichever scores the log allows."""
        rows = self._scores if self.ready else {}
        frame = 100 * pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")
        return None if frame.empty else frame
