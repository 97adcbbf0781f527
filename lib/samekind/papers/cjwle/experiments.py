"""The C-JWLE paper's experiments as cells of a grid."""

import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError
from samekind.models.blocks.settings import check_settings
from samekind.papers.cjwle.logs import GridLog, named_log
from samekind.papers.cjwle.merging import Merger, recognition_accuracy
from samekind.papers.cjwle.plan import GRID_NEIGHBOURS, SWEEPS, Plan, cluster_count, grid_line
from samekind.papers.cjwle.split import Split
from samekind.papers.common.grid import SWEPT, Method, Row, Trial, run_grid

# The methods of one log and seed run in a row, and share its features and maps.
_split = lru_cache(maxsize=1)(Split)


def run_experiments(plan: Plan, log: ClickLog | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per log, method and seed, and one per value of a sweep. Scores are in percent.

    `log` is what a plan that names no logs runs on. `client` is a Dask client or a scheduler's
    address.
    """
    logs = plan.labelled(
        None if log is None else GridLog(log), lambda name: GridLog(named_log(name))
    )
    for known in (one.log for one in logs):
        if (
            len(known.class_names) < 2
            or plan.split.test_share * np.bincount(known.classes).max() < 1
        ):
            raise InputError(
                f"{known.name} leaves no items to recognise. The experiments need two classes, and "
                "a test_share that holds out at least one item."
            )
    methods = [_cell(plan, merger(plan, name)) for name in plan.methods]
    results = run_grid(logs, lambda _: methods, range(plan.n_seeds), client)
    if not plan.sweeps:
        return results
    points = [point for name in plan.sweeps for point in _points(plan, name)]
    cells = [_cell(plan, way) for *_, way in points]
    swept = run_grid(logs[:1], lambda _: cells, range(plan.n_seeds), client)
    swept[list(SWEPT)] = [point[:2] for point in points] * plan.n_seeds
    return pd.concat([results, swept], ignore_index=True)


def merger(plan: Plan, name: str) -> Merger:
    if (model := plan.model(name)) is not None:
        check_settings(model)
    return Merger(name, model, plan.maps, plan.encoder)


def _points(plan: Plan, sweep: str) -> Iterator[tuple[str, float, Merger]]:
    """Yield each point of a sweep: its line's name, its value, and the method with that value."""
    name, setting, values = SWEEPS[sweep]
    way = merger(plan, name)
    lines = {sweep: way}
    if sweep == "grid":
        lines = {grid_line(n): _changed(way, n_neighbours=n) for n in GRID_NEIGHBOURS}
    for (line, start), value in product(lines.items(), values):
        changes = {setting: value}
        if sweep == "T":  # every T shares out the same epochs, or more rounds would train longer
            n_epochs = max(values) * max(
                1, round(way.model.rounds * way.model.epochs / max(values))
            )
            changes["epochs"] = n_epochs // value
        yield line, value, _changed(start, **changes)


def _changed(way: Merger, **settings: Any) -> Merger:
    if way.model is None:
        return replace(way, maps=replace(way.maps, **settings))
    return replace(way, model=clone(way.model).set_params(**settings))


def _cell(plan: Plan, way: Merger) -> Method[GridLog]:
    settings = asdict(way.maps) | asdict(plan.split) | {"encoder": way.encoder}
    settings |= ({} if way.model is None else way.model.get_params()) | {
        "n_clusters": plan.n_clusters
    }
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
