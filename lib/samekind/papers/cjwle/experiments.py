"""The C-JWLE paper's experiments: the presets, the sweeps, and what is measured in each run."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from itertools import product
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind import models
from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError, some
from samekind.models.blocks.settings import check_settings, whole
from samekind.papers.cjwle.logs import GridLog, named_log
from samekind.papers.cjwle.merging import Merger, recognition_accuracy
from samekind.papers.cjwle.split import MapSettings, Split, SplitSettings
from samekind.papers.common.experiments import BasePlan, Settings
from samekind.papers.common.grid import SWEPT, Method, Row, Trial, run_grid

#: k-means on the raw clicks, on those propagated, on the click matrix, and on the click map.
VIEWS = ("V", "VP", "M", "G")
#: Ours: C-JWLE with every weight 1. The paper's C-JULE also has another loss and other labels.
UNWEIGHTED = "C-JWLE-unweighted"
NETWORKS: dict[str, tuple[Any, dict[str, Any]]] = {
    "VGG": (models.VGG, {}),
    "JULE": (models.JULE, {}),
    "DEPICT": (models.DEPICT, {}),
    "C-JULE": (models.JULE, {"architecture": "shallow"}),
    "C-DEPICT": (models.DEPICT, {"architecture": "shallow"}),
    "C-JWLE": (models.CJWLE, {}),
    UNWEIGHTED: (models.CJWLE, {"weighted": False}),
}
#: Ours: no merging, and k-means on a truncated SVD of the clicks or on the queries' meaning.
PLAIN = ("raw", "SVD", "sentences")
KNOWN = (*VIEWS, *NETWORKS, *PLAIN)
#: By the paper's name: the method that is run, the setting, and its values.
SWEEPS: dict[str, tuple[str, str, tuple[float, ...]]] = {
    "NI": ("G", "n_sub_classes", (5, 10, 30)),
    "rho": ("G", "rate", (0.2, 0.8, 1.0)),
    "K'": ("G", "n_neighbours", (2, 5, 15)),
    "kernel": ("C-JWLE", "kernel_size", (3, 5, 7)),
    "depth": ("C-JWLE", "depth", (1, 3, 5)),
    "beta": ("C-JWLE", "beta", (0.01, 0.1, 1.0)),
    "gamma": ("C-JWLE", "gamma", (0.0001, 0.001, 0.1)),
    "T": ("C-JWLE", "rounds", (1, 2, 4)),
    "grid": ("G", "rate", (0.2, 0.5, 0.8, 1.0)),
}
#: Figure 4: the sweep "grid" is run at each of these K'.
GRID_NEIGHBOURS = (5, 10, 15)
# K is scaled to a log of fewer than 10,000 queries, up to the paper's.
QUERIES_PER_CLUSTER, MOST_CLUSTERS = 20, 500

Part = TypeVar("Part", MapSettings, SplitSettings)
# The methods of one log and seed run in a row, and share its features and maps.
_split = lru_cache(maxsize=1)(Split)


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run. `settings` also has entries for "maps" and for "split"."""

    methods: tuple[str, ...] = KNOWN
    #: Names of `SWEEPS`, each run on the first log.
    sweeps: tuple[str, ...] = ()
    #: The paper's K. None: one for each twenty queries, up to 500.
    n_clusters: int | None = whole(None, least=2)
    #: For the queries' sentence vectors, as in a `Study`.
    encoder: str = "auto"

    def __post_init__(self) -> None:
        self._check(KNOWN, [kind for kind, _ in NETWORKS.values()], ("maps", "split"))
        if unknown := set(self.sweeps) - SWEEPS.keys():
            raise InputError(
                f"There is no sweep {some(unknown)}. Choose from: {', '.join(SWEEPS)}."
            )
        _ = self.maps, self.split

    @property
    def maps(self) -> MapSettings:
        return self._part(MapSettings, "maps")

    @property
    def split(self) -> SplitSettings:
        return self._part(SplitSettings, "split")

    def model(self, method: str) -> Any:
        """Return the unfitted network of a method; None if it is k-means or nothing."""
        if method not in NETWORKS:
            return None
        kind, variant = NETWORKS[method]
        return self._configured(kind(), method, "C-JWLE" * (method == UNWEIGHTED), variant)

    def merger(self, method: str) -> Merger:
        if (model := self.model(method)) is not None:
            check_settings(model)
        return Merger(method, model, self.maps, self.encoder)

    def run(self, data: ClickLog | None = None, client: Any = None) -> pd.DataFrame:
        """Run the experiments as any plan does, with a further row for each value of a sweep."""
        logs, seeds = self._labelled(data and GridLog(data)), range(self.n_seeds)
        results = run_grid(logs, self._cells, seeds, client)
        if not self.sweeps:
            return results
        points = [point for name in self.sweeps for point in _points(self, name)]
        swept = run_grid(logs[:1], lambda _: [_cell(self, p[2]) for p in points], seeds, client)
        swept[list(SWEPT)] = [point[:2] for point in points] * self.n_seeds
        return pd.concat([results, swept], ignore_index=True)

    def _data_sets(self) -> list[GridLog]:
        return [GridLog(named_log(name)) for name in self.data_sets]

    def _cells(self, data: GridLog) -> list[Method[GridLog]]:
        n_held_out = self.split.test_share * np.bincount(data.labels).max()
        if len(data.log.class_names) < 2 or n_held_out < 1:
            raise InputError(
                f"{data.name} leaves no items to recognise. The experiments need two classes, and "
                "a test_share that holds out at least one item."
            )
        return [_cell(self, self.merger(name)) for name in self.methods]

    def _part(self, kind: type[Part], name: str) -> Part:
        given, takes = self.settings.get(name, {}), asdict(kind())
        if unknown := given.keys() - takes.keys():
            raise InputError(f"{name} has no setting {some(unknown)}. It has: {', '.join(takes)}.")
        check_settings(part := kind(**given))
        return part


def grid_line(n_neighbours: int) -> str:
    """Return what the column sweep calls one line of Figure 4."""
    return f"rho at K' = {n_neighbours}"


def cluster_count(wanted: int | None, n_queries: int) -> int:
    return min(n_queries, wanted or min(MOST_CLUSTERS, max(2, n_queries // QUERIES_PER_CLUSTER)))


def _small(filters: int, epochs: int) -> Settings:
    """Return small settings that give each network a similar number of epochs."""
    depict = {"pretrain_epochs": epochs, "epochs": epochs // 2}
    jule = {"epochs": max(1, epochs // 2)}
    return {
        "all": {"filters": filters},
        "VGG": {"epochs": epochs},
        "C-JWLE": {"rounds": epochs, "epochs": 1},
        **dict.fromkeys(("JULE", "C-JULE"), jule),
        **dict.fromkeys(("DEPICT", "C-DEPICT"), depict),
    }


Plan.presets = {
    "smoke": Plan(
        settings=_small(4, 2)
        | {
            "maps": {"n_sub_classes": 4, "n_neighbours": 2},
            "split": {"max_queries": 300, "visual": "pixels"},
        },
        sweeps=("rho",),
        encoder="tfidf",
    ),
    "quick": Plan(
        settings=_small(16, 5)
        | {"maps": {"n_sub_classes": 10, "n_neighbours": 5}, "split": {"max_queries": 2000}},
    ),
    "paper": Plan(
        data_sets=("clicks_movielens", "clicks_manynames_zh", "simulated_mnist"),
        n_seeds=10,
        sweeps=tuple(SWEEPS),
    ),
}


def _points(plan: Plan, sweep: str) -> Iterator[tuple[str, float, Merger]]:
    """Yield each point of a sweep: its line's name, its value, and the method with that value."""
    name, setting, values = SWEEPS[sweep]
    way = plan.merger(name)
    lines = {sweep: way}
    if sweep == "grid":
        lines = {grid_line(n): _changed(way, n_neighbours=n) for n in GRID_NEIGHBOURS}
    for (line, start), value in product(lines.items(), values):
        changes = {setting: value}
        if sweep == "T":  # every T shares out the same epochs, or more rounds would train longer
            each = max(1, round(way.model.rounds * way.model.epochs / max(values)))
            changes["epochs"] = each * max(values) // value
        yield line, value, _changed(start, **changes)


def _changed(way: Merger, **settings: Any) -> Merger:
    if way.model is None:
        return replace(way, maps=replace(way.maps, **settings))
    return replace(way, model=clone(way.model).set_params(**settings))


def _cell(plan: Plan, way: Merger) -> Method[GridLog]:
    settings = asdict(way.maps) | asdict(plan.split) | {"encoder": way.encoder}
    settings |= {} if way.model is None else way.model.get_params()
    settings["n_clusters"] = plan.n_clusters
    settings.pop("random_state", None)
    if way.name == "raw":
        settings = {"test_share": plan.split.test_share}
    return Method(way.name, settings, partial(_run, plan, way))


def _run(plan: Plan, way: Merger, trial: Trial[GridLog]) -> list[Row]:
    split = _split(trial.data.log, plan.split, trial.seed)
    _ = split.stand_ins  # so that no method's time has the visual features in it
    if way.name == "raw":
        return [{"accuracy": 100 * recognition_accuracy(split, None)}]
    started = time.process_time()
    merging = way.merge(split, cluster_count(plan.n_clusters, len(split.queries)))
    row: Row = {"queries": len(split.queries), "K": len(set(merging.labels))}
    row["CPU seconds"] = time.process_time() - started
    found = merging.scores(split)
    return [{name: 100 * x for name, x in found.items()} | row]
