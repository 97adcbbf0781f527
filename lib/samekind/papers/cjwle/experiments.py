"""The C-JWLE paper's experiments as cells of a grid."""

import time
from dataclasses import asdict, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError
from samekind.models.blocks.settings import check_settings
from samekind.papers.cjwle.logs import GridLog, named_log
from samekind.papers.cjwle.merging import Merger, recognition_accuracy
from samekind.papers.cjwle.plan import SWEEPS, Plan, cluster_count
from samekind.papers.cjwle.split import Split
from samekind.papers.common.grid import Method, Row, Trial, run_grid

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
    points = [(name, value) for name in plan.sweeps for value in SWEEPS[name][2]]
    swept = run_grid(logs[:1], lambda _: [_swept(plan, *point) for point in points], [0], client)
    swept[["sweep", "value"]] = points
    return pd.concat([results, swept], ignore_index=True)


def merger(plan: Plan, name: str) -> Merger:
    if (model := plan.model(name)) is not None:
        check_settings(model)
    return Merger(name, model, plan.maps, plan.encoder)


def _swept(plan: Plan, sweep: str, value: float) -> Method[GridLog]:
    name, setting, _ = SWEEPS[sweep]
    way = merger(plan, name)
    if way.model is None:
        return _cell(plan, replace(way, maps=replace(way.maps, **{setting: value})))  # type: ignore[arg-type]
    return _cell(plan, replace(way, model=clone(way.model).set_params(**{setting: value})))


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
