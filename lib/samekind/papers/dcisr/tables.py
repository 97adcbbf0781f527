"""The DCISR paper's tables and claims, from the rows that `run_experiments` returns."""

from functools import partial

import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.common.findings import Findings
from samekind.papers.common.summary import METRICS, bars_of, by_data_set, of_methods, stacked
from samekind.papers.common.verdicts import (
    Finding,
    Rule,
    above_zero,
    beats,
    best_of,
    by_seed,
    judged,
    of_our_formula,
    weakest,
)
from samekind.papers.dcisr.plan import ABLATED, BASELINES, PLAIN, STRUCTURAL

OWN = ("cora", "citeseer", "bbc")
# On Cora, in percent of the best baseline's score.
PUBLISHED_LEADS = {"ACC": 12.76, "NMI": 21.97, "ARI": 29.46}


def findings(results: pd.DataFrame) -> Findings:
    compared = results[~results["method"].isin(ABLATED)]
    ablated = (
        of_methods(results, [*ABLATED, "DCISR"]) if len(compared) < len(results) else results[:0]
    )
    tables = {f"Comparison: {name}": by_data_set(compared, ["method"], name) for name in METRICS}
    tables |= {
        "Ablations": stacked(ablated, METRICS),
        "The paper's claims": judged(results, CLAIMS, OWN),
    }
    filled = {title: table for title, table in tables.items() if not table.empty}
    figure = bar_figure(bars_of(compared if ablated.empty else ablated, METRICS), "%")
    return Findings(results, filled, figure)


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    if runs["data"].iloc[0] != "cora":
        return None
    return weakest(
        above_zero(100 * (by_seed(runs, "DCISR", m) / best_of(runs, BASELINES, m) - 1) - lead)
        for m, lead in PUBLISHED_LEADS.items()
    )


def _graphs_help(runs: pd.DataFrame) -> Finding | None:
    with_graph, without = (
        pd.concat([by_seed(runs, name, "NMI") for name in names], axis=1).mean(axis=1, skipna=False)
        for names in (STRUCTURAL, PLAIN[1:])
    )
    return above_zero(with_graph - without)


def _beats(better: str, *worse: str) -> Rule:
    return partial(beats, better.split(), worse, METRICS)


CLAIMS: dict[str, Rule] = {
    "DCISR beats every baseline": _beats("DCISR", *BASELINES),
    "On Cora, by 12.76%, 21.97% and 29.46% (excess)": _leads_as_published,
    "Graph baselines beat the other deep ones (mean NMI)": _graphs_help,
    "SDCMS beats SDCN and AGCN": of_our_formula(_beats("SDCMS", "SDCN", "AGCN")),
    "DCISR beats -S": _beats("DCISR", "DCISR-S"),
    "DCISR beats -H": _beats("DCISR", "DCISR-H"),
    "-S beats -H": _beats("DCISR-S", "DCISR-H"),
    "DCISR beats -C": _beats("DCISR", "DCISR-C"),
    "DCISR beats -Sen and -Sde": _beats("DCISR", "DCISR-Sen", "DCISR-Sde"),
    "-Sen and -Sde beat -S": _beats("DCISR-Sen DCISR-Sde", "DCISR-S"),
}
