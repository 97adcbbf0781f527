"""The self-clustering paper's tables and claims, from the rows that `Plan.run` returns."""

import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.models.self_clustering.baselines import BASELINES
from samekind.models.self_clustering.criteria import CRITERIA
from samekind.models.self_clustering.structure import LEAST_STRUCTURE
from samekind.papers.common.findings import Findings
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    Finding,
    Rule,
    above_zero,
    by_seed,
    judged,
    marked,
    of_our_formula,
)
from samekind.papers.self_clustering.experiments import METHOD, SUBSETS
from samekind.papers.self_clustering.specimens import SUBSET

OWN = ("20ng_15", "mnist")
LEFT_OUT = [f"without {name}" for name in CRITERIA]
FIGURES = {
    "Runs in which k is right (%)": "right",
    "Runs in which k is within one (%)": "within one",
    "Mean k": "k",
    "Mean error of k": "error",
    "Runs that warn of no clear clusters (%)": "warns",
    "ACC": "ACC",
    "NMI": "NMI",
}


def findings(results: pd.DataFrame) -> Findings:
    """Return the tables. No run is trimmed, since the rate of failures is of interest."""
    error = (results["k"] - results["true k"]).abs()
    of_subsets = results["data"].str.startswith(SUBSET)
    runs = results.assign(error=error, right=100 * (error == 0))
    runs["within one"] = 100 * (error <= 1)
    # The subsets count as one data set, whose spread is over subsets as well as seeds.
    runs["seed"] = results.groupby(["data", "seed"]).ngroup()
    runs["data"] = runs["data"].mask(of_subsets, SUBSETS)
    if (structure := runs.get("structure")) is not None:
        runs["warns"] = (100 * (structure <= LEAST_STRUCTURE)).where(structure.notna())
    compared = runs[~runs["method"].isin(LEFT_OUT)]
    ablated = runs[runs["method"].isin([METHOD, *LEFT_OUT])]
    tables = {title: _means(compared, name) for title, name in FIGURES.items() if name in runs}
    tables["Mean k"].loc["true k"] = _means(runs, "true k").iloc[0]
    parts = {name: _means(ablated, name) for name in ("right", "within one", "k", "error")}
    tables["Leaving one criterion out"] = pd.concat(parts, names=["figure"])
    tables["k on each subset"] = _by_subset(results[of_subsets & ~results["method"].isin(LEFT_OUT)])
    tables[CLAIMS_TITLE] = judged(runs, CLAIMS, OWN)
    errors = compared.groupby(["data", "method"], sort=False)["error"]
    bars = errors.agg(mean="mean", spread="std").reset_index()
    figure = bar_figure(bars.assign(figure="error of k"), "clusters")
    return Findings(results, tables, figure, _overview(compared))


def _overview(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean k, and in brackets its mean error."""
    k = _means(runs, "k")
    table = (k + " (" + _means(runs, "error") + ")").where(k != "", "")
    table.loc["true k"] = _means(runs, "true k").iloc[0]
    if "warns" in runs:
        warned = runs.dropna(subset="warns").groupby("data")["warns"]
        table.loc["runs that warn"] = warned.agg(lambda w: f"{(w > 0).sum()} of {len(w)}")
    return table.rename(columns=lambda name: marked(name, OWN))


def _means(runs: pd.DataFrame, figure: str) -> pd.DataFrame:
    table = runs.pivot_table(figure, "method", "data", sort=False).rename_axis(columns=None)
    return table.map(lambda x: "" if pd.isna(x) else f"{x:.1f}")


def _by_subset(runs: pd.DataFrame) -> pd.DataFrame:
    table = runs.pivot_table("k", ["data", "true k"], "method", sort=False)
    return table.rename_axis(columns=None).map(lambda k: f"{k:.3g}")


def _nearer(better: list[str], worse: list[str]) -> Rule:
    def rule(runs: pd.DataFrame) -> Finding | None:
        errors = {name: by_seed(runs, name, "error") for name in [*better, *worse]}
        return above_zero(*(errors[w] - errors[b] for b in better for w in worse), negligible=0)

    return rule


CLAIMS: dict[str, Rule] = {
    "Its k is nearer than every baseline's (in clusters)": _nearer([METHOD], list(BASELINES)),
    "Each criterion helps": of_our_formula(_nearer([METHOD], LEFT_OUT)),
    "Calinski-Harabasz matters most": of_our_formula(_nearer(LEFT_OUT[:-1], LEFT_OUT[-1:])),
}
