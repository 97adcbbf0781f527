"""The DASCM paper's tables and claims, from the rows that `run_experiments` returns."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from samekind.papers.common.findings import (
    Finding,
    Findings,
    Rule,
    beats,
    judged,
)
from samekind.papers.common.summary import (
    METRICS,
    bars_of,
    by_data_set,
    mean,
    of_methods,
    stacked,
    written,
)
from samekind.papers.dascm.figures import budget_figure
from samekind.papers.dascm.plan import BASELINES, STUDIES, VARIANTS

#: What the paper splits DASCM's cost into.
PHASES = ("representation", "selection", "answers", "clustering")
# The paper's leads in NMI over its best baseline at b = 1,000, on the data that can be had.
PUBLISHED_LEADS = {"bbc": 12.3, "acm": 10.65, "citeseer": 4.68, "rcv1_10k": 5.77}
PUBLISHED_B = 1000
# Our reading of "a small share" of the time, in percent.
SMALL_SHARE = 5


def completed(results: pd.DataFrame) -> pd.DataFrame:
    """Add, empty, the columns that only some of the methods fill."""
    some = ["b", "questions", "unasked ACC", "unasked ACC before"]
    some += [f"{phase} seconds" for phase in PHASES]
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *some])))


def runs_of(results: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Return the runs of these methods, in their order. Of DASCM, those at the largest b."""
    is_dascm = results["method"] == "DASCM"
    kept = results[~is_dascm | (results["b"] == results.loc[is_dascm, "b"].max())]
    return of_methods(kept, methods)


def verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """One row per claim. It holds if it does on every data set on which it can be checked."""
    return judged(results, CLAIMS)


def _score(runs: pd.DataFrame, method: str, metric: str) -> float:
    return mean(runs_of(runs, [method])[metric])


def _lead(runs: pd.DataFrame) -> float:
    """NaN unless DASCM and every baseline were run."""
    best = np.max([_score(runs, name, "NMI") for name in BASELINES])
    return _score(runs, "DASCM", "NMI") - best


def _leads(runs: pd.DataFrame) -> Finding | None:
    return None if np.isnan(lead := _lead(runs)) else Finding(lead > 0, f"{lead:+.1f}")


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    published, lead = PUBLISHED_LEADS.get(runs["data"].iloc[0]), _lead(runs)
    if published is None or np.isnan(lead) or runs["b"].max() != PUBLISHED_B:
        return None
    return Finding(lead >= published, f"{lead:+.1f} for {published:+g}")


def _beats(better: str, worse: str, runs: pd.DataFrame) -> Finding | None:
    return beats([better], [worse], METRICS, runs_of(runs, [better, worse]))


def _curve(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["method"] == "DASCM"].groupby("b")[list(METRICS)].agg(mean)


def _rises(runs: pd.DataFrame) -> Finding | None:
    if len(curve := _curve(runs)) < 2:
        return None
    least = np.diff(curve.to_numpy(), axis=0).min()
    return Finding(bool(least > 0), f"{least:+.1f}")


def _levels_off(runs: pd.DataFrame) -> Finding | None:
    if len(curve := _curve(runs)) < 3:
        return None
    first, *_, last = 100 * np.diff(curve["NMI"].to_numpy()) / np.diff(curve.index)
    return Finding(bool(last < first), f"{first:+.1f}, then {last:+.1f}")


def _selection_is_cheap(runs: pd.DataFrame) -> Finding | None:
    if (dascm := runs_of(runs, ["DASCM"])).empty:
        return None
    total = dascm[[f"{phase} seconds" for phase in PHASES]].sum(axis=1)
    share = mean(100 * dascm["selection seconds"] / total)
    return Finding(share < SMALL_SHARE, f"{share:.1f}%")


CLAIMS: dict[str, Rule] = {
    "NMI is above every baseline's (lead)": _leads,
    "The lead is as large as published": _leads_as_published,
    "DASCM beats SDEC (least gain in ACC, NMI, ARI)": partial(_beats, "DASCM", "SDEC"),
    "ADC does poorly: DEC beats it (least gain)": partial(_beats, "DEC", "ADC"),
    "Scores rise with b (least step)": _rises,
    "They level off (NMI per 100 pairs)": _levels_off,
    "DASCM beats -a (least gain)": partial(_beats, "DASCM", "DASCM-a"),
    "DASCM beats -r (least gain)": partial(_beats, "DASCM", "DASCM-r"),
    f"Selection takes little time (under {SMALL_SHARE}%)": _selection_is_cheap,
}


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
