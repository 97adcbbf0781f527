"""The DASCM paper's tables, from the rows that `run_experiments` returns."""

from functools import partial

import pandas as pd

from samekind.evaluation.dascm.claims import verdicts
from samekind.evaluation.dascm.plan import BASELINES, STUDIES, VARIANTS
from samekind.evaluation.dascm.selection import METRICS, PHASES, completed, runs_of
from samekind.evaluation.findings import Findings
from samekind.evaluation.summary import bars_of, by_data_set, stacked, written
from samekind.figures.dascm import budget_figure


def findings(results: pd.DataFrame) -> Findings:
    curve = budget_curve(results)
    return Findings(results, tables(results), None if curve.empty else budget_figure(curve))


def tables(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the tables that these results can fill, by title. Cells are mean ± deviation."""
    results = completed(results)
    compared = runs_of(results, [*BASELINES, "DASCM"])
    found = {f"Comparison: {name}": by_data_set(compared, ["method"], name) for name in METRICS}
    curve = budget_runs(results)
    found |= {
        "DASCM by the number of yes pairs, b": stacked(curve, [*METRICS, "questions"], "b"),
        "ACC on the texts never asked about": _unasked(runs_of(results, ["DASCM", "DASCM-r"])),
        "Ablations and variants": stacked(
            runs_of(results, ["DASCM-a", "DASCM", *VARIANTS]), [*METRICS, "questions"]
        ),
        "Cost of DASCM in CPU seconds": _cost(runs_of(results, ["DASCM"])),
        "ACC beside the question engine, at equal numbers of questions": _beside_study(results),
        "The paper's claims": verdicts(results),
    }
    return {title: table for title, table in found.items() if not table.empty}


def budget_runs(results: pd.DataFrame) -> pd.DataFrame:
    """DASCM at every b, with the ablation -a as b = 0."""
    runs = results[results["method"].isin(["DASCM-a", "DASCM"])]
    return runs.astype({"b": int}).sort_values("b", kind="stable")


def budget_curve(results: pd.DataFrame) -> pd.DataFrame:
    """Return the columns data, b, metric, mean and spread."""
    curve = bars_of(budget_runs(completed(results)), METRICS, "b")
    return curve.rename(columns={"figure": "metric"})


def _unasked(runs: pd.DataFrame) -> pd.DataFrame:
    names = {"unasked ACC before": "before the answers", "unasked ACC": "after retraining"}
    return stacked(runs.rename(columns=names), names.values())


def _cost(runs: pd.DataFrame) -> pd.DataFrame:
    columns = {f"{phase} seconds": phase for phase in PHASES}
    by_set = runs.rename(columns=columns).groupby("data", sort=False)[list(PHASES)]
    return by_set.agg(partial(written, decimals=2)).T.rename_axis(index="phase", columns=None)


def _beside_study(results: pd.DataFrame) -> pd.DataFrame:
    studies = results[results["method"].isin(STUDIES)]
    if studies.empty:
        return pd.DataFrame()
    runs = pd.concat([budget_runs(results).assign(method="DASCM"), studies.astype({"b": int})])
    runs = runs.sort_values("b", kind="stable").rename(columns={"b": "DASCM's b"})
    return by_data_set(runs, ["DASCM's b", "method"], "ACC")
