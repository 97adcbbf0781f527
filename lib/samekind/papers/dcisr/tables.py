"""The DCISR paper's tables and claims, from the rows that `run_experiments` returns."""

from functools import partial

import numpy as np
import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.common.findings import Finding, Findings, Rule, beats, judged, score
from samekind.papers.common.summary import METRICS, bars_of, by_data_set, of_methods, stacked
from samekind.papers.dcisr.plan import ABLATED, BASELINES, PLAIN, STRUCTURAL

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
        "The paper's claims": judged(results, CLAIMS),
    }
    filled = {title: table for title, table in tables.items() if not table.empty}
    figure = bar_figure(bars_of(compared if ablated.empty else ablated, METRICS), "%")
    return Findings(results, filled, figure)


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    best = {m: np.max([score(runs, name, m) for name in BASELINES]) for m in METRICS}
    leads = np.array([100 * (score(runs, "DCISR", m) / best[m] - 1) for m in METRICS])
    if runs["data"].iloc[0] != "cora" or np.isnan(leads).any():
        return None
    holds = bool(np.all(leads >= list(PUBLISHED_LEADS.values())))
    return Finding(holds, ", ".join(f"{lead:+.1f}%" for lead in leads))


def _graphs_help(runs: pd.DataFrame) -> Finding | None:
    with_graph, without = ([score(runs, m, "NMI") for m in ms] for ms in (STRUCTURAL, PLAIN[1:]))
    gap = np.mean(with_graph) - np.mean(without)
    return None if np.isnan(gap) else Finding(bool(gap > 0), f"{gap:+.1f}")


def _beats(better: str, *worse: str) -> Rule:
    return partial(beats, better.split(), worse, METRICS)


CLAIMS: dict[str, Rule] = {
    "DCISR beats every baseline": _beats("DCISR", *BASELINES),
    "On Cora, by 12.76%, 21.97% and 29.46%": _leads_as_published,
    "Graph baselines beat the other deep ones (mean NMI)": _graphs_help,
    "SDCMS beats SDCN and AGCN": _beats("SDCMS", "SDCN", "AGCN"),
    "DCISR beats -S": _beats("DCISR", "DCISR-S"),
    "DCISR beats -H": _beats("DCISR", "DCISR-H"),
    "-S beats -H": _beats("DCISR-S", "DCISR-H"),
    "DCISR beats -C": _beats("DCISR", "DCISR-C"),
    "DCISR beats -Sen and -Sde": _beats("DCISR", "DCISR-Sen", "DCISR-Sde"),
    "-Sen and -Sde beat -S": _beats("DCISR-Sen DCISR-Sde", "DCISR-S"),
}
