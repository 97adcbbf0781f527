"""The self-clustering paper's tables and claims, from the rows that `run_experiments` returns."""

import numpy as np
import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.models.self_clustering.baselines import BASELINES
from samekind.models.self_clustering.criteria import CRITERIA
from samekind.papers.common.findings import Finding, Findings, Rule, judged
from samekind.papers.self_clustering.plan import METHOD, SUBSETS
from samekind.papers.self_clustering.specimens import SUBSET

LEFT_OUT = [f"without {name}" for name in CRITERIA]
FIGURES = {
    "Runs in which k is right (%)": "right",
    "Runs in which k is within one (%)": "within one",
    "Mean k": "k",
    "Mean error of k": "error",
    "ACC": "ACC",
    "NMI": "NMI",
}


def findings(results: pd.DataFrame) -> Findings:
    """Every run counts, the worst included: how often a method goes wrong is the point."""
    error, of_subsets = (
        (results["k"] - results["true k"]).abs(),
        results["data"].str.startswith(SUBSET),
    )
    runs = results.assign(
        error=error, right=100 * (error == 0), **{"within one": 100 * (error <= 1)}
    )
    runs["data"] = runs["data"].mask(of_subsets, SUBSETS)
    compared = runs[~runs["method"].isin(LEFT_OUT)]
    ablated = runs[runs["method"].isin([METHOD, *LEFT_OUT])]
    tables = {title: _means(compared, name) for title, name in FIGURES.items() if name in runs}
    tables["Mean k"].loc["true k"] = _means(runs, "true k").iloc[0]
    parts = {name: _means(ablated, name) for name in ("right", "within one", "k", "error")}
    tables["Leaving one criterion out"] = pd.concat(parts, names=["figure"])
    tables["k on each subset"] = _by_subset(results[of_subsets & ~results["method"].isin(LEFT_OUT)])
    tables["The paper's claims"] = judged(runs, CLAIMS)
    errors = compared.groupby(["data", "method"], sort=False)["error"].agg(
        mean="mean", spread="std"
    )
    figure = bar_figure(errors.reset_index().assign(figure="error of k"), "clusters")
    return Findings(results, {title: t for title, t in tables.items() if not t.empty}, figure)


def _means(runs: pd.DataFrame, figure: str) -> pd.DataFrame:
    table = runs.pivot_table(figure, "method", "data", sort=False).rename_axis(columns=None)
    return table.map(lambda x: "" if pd.isna(x) else f"{x:.1f}")


def _by_subset(runs: pd.DataFrame) -> pd.DataFrame:
    table = runs.pivot_table("k", ["data", "true k"], "method", sort=False)
    return table.rename_axis(columns=None).map(lambda k: f"{k:.3g}")


def _errors(runs: pd.DataFrame, methods: list[str]) -> "pd.Series[float]":
    return runs.groupby("method")["error"].mean().reindex(methods)


def _is_best(runs: pd.DataFrame) -> Finding | None:
    errors = _errors(runs, [METHOD, *BASELINES])
    if errors.isna().any():
        return None
    own, best = errors[METHOD], errors.drop(METHOD)
    return Finding(bool(own < best.min()), f"{own:.1f}; {best.idxmin()} {best.min():.1f}")


def _needs_all(runs: pd.DataFrame) -> Finding | None:
    rises = _errors(runs, LEFT_OUT) - _errors(runs, [METHOD]).iloc[0]
    return None if rises.isna().any() else Finding(bool(rises.min() > 0), f"{rises.min():+.1f}")


def _last_matters_most(runs: pd.DataFrame) -> Finding | None:
    *others, last = _errors(runs, LEFT_OUT)
    gap = last - np.max(others)
    return None if np.isnan(gap) else Finding(bool(gap > 0), f"{gap:+.1f}")


CLAIMS: dict[str, Rule] = {
    "Its k is nearer than every baseline's (mean error)": _is_best,
    "Each criterion helps (least rise in error without one)": _needs_all,
    "Calinski-Harabasz matters most (rise beyond the next)": _last_matters_most,
}
