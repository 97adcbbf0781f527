"""The DCISR paper's tables and claims, from the rows that `Plan.run` returns."""

import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.common.findings import (
    Findings,
    bars_of,
    by_data_set,
    of_methods,
    side_by_side,
    stacked,
)
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    METRICS,
    Finding,
    above_zero,
    beats,
    best_of,
    by_seed,
    judged,
    of_our_formula,
)
from samekind.papers.dcisr.experiments import (
    ABLATED,
    BASELINES,
    PLAIN,
    STRUCTURAL,
    UNIT_CODES,
    UNTRAINED,
    on_wrong_links,
)

OWN = ("cora", "citeseer", "bbc")
# On Cora, in percent of the best baseline's score.
PUBLISHED_LEADS = {"ACC": 12.76, "NMI": 21.97, "ARI": 29.46}


def findings(results: pd.DataFrame) -> Findings:
    variants = [*ABLATED, UNIT_CODES, UNTRAINED]
    compared = results[~results["method"].isin(variants)]
    has_variants = len(compared) < len(results)
    ablated = of_methods(results, [*variants, "DCISR"]) if has_variants else results[:0]
    tables = {f"Comparison: {name}": by_data_set(compared, ["method"], name) for name in METRICS}
    tables |= {"Ablations": stacked(ablated, METRICS), CLAIMS_TITLE: judged(results, CLAIMS, OWN)}
    figure = bar_figure(bars_of(compared if ablated.empty else ablated, METRICS), "%")
    last = results.sort_values("method", key=lambda m: m.str.contains(","), kind="stable")
    return Findings(results, tables, figure, side_by_side(last, ["ACC"], OWN))


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    if runs["data"].iloc[0] != "cora":
        return None
    ratios = {m: by_seed(runs, "DCISR", m) / best_of(runs, BASELINES, m) for m in METRICS}
    return above_zero(*(100 * (ratios[m] - 1) - PUBLISHED_LEADS[m] for m in METRICS))


def _graphs_help(runs: pd.DataFrame) -> Finding | None:
    with_graph, without = (
        pd.concat([by_seed(runs, name, "NMI") for name in names], axis=1).mean(axis=1, skipna=False)
        for names in (STRUCTURAL, PLAIN[1:])
    )
    return above_zero(with_graph - without)


def _loses_less(runs: pd.DataFrame) -> Finding | None:
    """Whether DCISR loses less ACC than SDCN, at the largest share of wrong links that was run."""
    if (shares := runs.reindex(columns=["wrong links"])["wrong links"].dropna()).empty:
        return None
    own, other = (
        by_seed(runs, name, "ACC") - by_seed(runs, on_wrong_links(name, int(shares.max())), "ACC")
        for name in ("DCISR", "SDCN")
    )
    return above_zero(other - own)


CLAIMS = {
    "DCISR beats every baseline": beats("DCISR", *BASELINES),
    "On Cora, by 12.76%, 21.97% and 29.46% (excess)": _leads_as_published,
    "Graph baselines beat the other deep ones (mean NMI)": _graphs_help,
    "SDCMS beats SDCN and AGCN": of_our_formula(beats("SDCMS", "SDCN", "AGCN")),
    "DCISR beats -S": beats("DCISR", "DCISR-S"),
    "DCISR beats -H": beats("DCISR", "DCISR-H"),
    "-S beats -H": beats("DCISR-S", "DCISR-H"),
    "DCISR beats -C": beats("DCISR", "DCISR-C"),
    "DCISR beats -Sen and -Sde": beats("DCISR", "DCISR-Sen", "DCISR-Sde"),
    "-Sen and -Sde beat -S": beats(["DCISR-Sen", "DCISR-Sde"], "DCISR-S"),
    "Ours: training adds to DCISR's start": beats("DCISR", UNTRAINED),
    "Ours: DCISR beats unit-length codes alone": beats("DCISR", UNIT_CODES),
    "Ours: wrong links cost DCISR less than SDCN (ACC)": _loses_less,
}
