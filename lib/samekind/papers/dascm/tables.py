"""The DASCM paper's tables and claims, from the rows that `Plan.run` returns."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import pandas as pd

from samekind.papers.common.findings import (
    Findings,
    bars_of,
    by_data_set,
    of_methods,
    stacked,
    written,
)
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    METRICS,
    Finding,
    Rule,
    above_zero,
    beats,
    best_of,
    by_seed,
    judged,
    marked,
)
from samekind.papers.dascm.experiments import (
    BASELINES,
    BY_BUDGET,
    EQUAL_QUESTIONS,
    LITERAL,
    STUDIES,
    VARIANTS,
    WITHOUT_ADDITIONS,
)
from samekind.papers.dascm.figures import budget_figure

#: The paper's own data sets, of those that can be had.
OWN = ("bbc", "acm", "citeseer", "rcv1_10k")
#: What the paper splits DASCM's cost into.
PHASES = ("representation", "selection", "answers", "clustering")
# The paper's leads in NMI over its best baseline at b = 1,000, on the data that can be had.
PUBLISHED_LEADS = {"bbc": 12.3, "acm": 10.65, "citeseer": 4.68, "rcv1_10k": 5.77}
PUBLISHED_B = 1000
# Our reading of "a small share" of the time, in percent.
SMALL_SHARE = 5
WRITTEN = "DASCM-written"


def completed(results: pd.DataFrame) -> pd.DataFrame:
    """Add, as empty columns, any that only some methods fill."""
    some = ["b", "questions", "unasked ACC", "unasked ACC before"]
    some += [f"{phase} seconds" for phase in PHASES]
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *some])))


def runs_of(results: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Return the runs of these methods, in their order. Of those with several b, the largest."""
    has_several = results["method"].isin(BY_BUDGET)
    kept = results[~has_several | (results["b"] == results.loc[has_several, "b"].max())]
    return of_methods(kept, methods)


def plain_verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """Judge the claims on the runs that lack our additions."""
    if not results["method"].isin(WITHOUT_ADDITIONS).any():
        return pd.DataFrame()
    runs = of_methods(results, [*BASELINES, *WITHOUT_ADDITIONS])
    return judged(runs.assign(method=runs["method"].str.replace("-plain", "")), CLAIMS, OWN)


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    published = PUBLISHED_LEADS.get(runs["data"].iloc[0])
    if published is None or runs["b"].max() != PUBLISHED_B:
        return None
    own = by_seed(runs_of(runs, ["DASCM"]), "DASCM", "NMI")
    return above_zero(own - best_of(runs, BASELINES, "NMI") - published)


def _beats(better: str, *worse: str, by: Sequence[str] = METRICS) -> Rule:
    return lambda runs: beats(better, *worse, by=by)(runs_of(runs, [better, *worse]))


def _curve(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return a row for each seed and a column for each b."""
    return runs[runs["method"] == "DASCM"].pivot_table(metric, "seed", "b")


def _rises(runs: pd.DataFrame) -> Finding | None:
    curves = [_curve(runs, metric) for metric in METRICS]
    return above_zero(*(c[b] - c[a] for c in curves for a, b in pairwise(c.columns)))


def _levels_off(runs: pd.DataFrame) -> Finding | None:
    if (curve := _curve(runs, "NMI")).shape[1] < 3:
        return None
    slopes = [100 * (curve[b] - curve[a]) / (b - a) for a, b in pairwise(map(int, curve.columns))]
    return above_zero(slopes[0] - slopes[-1], negligible=0)


def _selection_is_cheap(runs: pd.DataFrame) -> Finding | None:
    dascm = runs_of(runs, ["DASCM"])
    total = dascm[[f"{phase} seconds" for phase in PHASES]].sum(axis=1)
    return above_zero(SMALL_SHARE - 100 * dascm["selection seconds"] / total)


CLAIMS: dict[str, Rule] = {
    "NMI is above every baseline's (lead)": _beats("DASCM", *BASELINES, by=["NMI"]),
    "The lead is as large as published (excess)": _leads_as_published,
    "DASCM beats SDEC (least gain in ACC, NMI, ARI)": _beats("DASCM", "SDEC"),
    "ADC does poorly: DEC beats it (least gain)": _beats("DEC", "ADC"),
    "Scores rise with b (least step)": _rises,
    "They level off (fall in NMI per 100 pairs)": _levels_off,
    "DASCM beats -a (least gain)": _beats("DASCM", "DASCM-a"),
    "DASCM beats -r (least gain)": _beats("DASCM", "DASCM-r"),
    f"Selection takes little time (points under {SMALL_SHARE}%)": _selection_is_cheap,
}
#: What the paper does not ask, judged in the same way.
CHECKS: dict[str, Rule] = {
    "DASCM beats -r at equal questions (least gain)": _beats("DASCM", EQUAL_QUESTIONS),
    "Retraining adds to the written answers (ACC)": _beats("DASCM", WRITTEN, by=["ACC"]),
    "Retraining helps texts never asked about (ACC)": _beats("DASCM", WRITTEN, by=["unasked ACC"]),
}


def overview(results: pd.DataFrame) -> pd.DataFrame:
    """Return the ACC of every method at every b, with the number of seeds that it has run under."""
    order = [*BASELINES, f"{LITERAL}-a", LITERAL, *WITHOUT_ADDITIONS, "DASCM-a", WRITTEN]
    order = list(dict.fromkeys([*order, "DASCM", *VARIANTS, *STUDIES]))
    runs = of_methods(results.sort_values("b", kind="stable"), order)
    runs = runs.assign(b=[f"{b:,.0f}" if b > 0 else "" for b in runs["b"]])
    cells = runs.groupby(["method", "b", "data"], sort=False)["ACC"].agg(
        lambda scores: f"{written(scores)} ({len(scores)})"
    )
    rows = pd.MultiIndex.from_frame(runs[["method", "b"]].drop_duplicates())
    names = sorted(results["data"].unique(), key=lambda name: name not in OWN)
    table = pd.DataFrame(cells.unstack("data")).reindex(rows, columns=names).fillna("")
    return table.rename(columns=partial(marked, own=OWN)).rename_axis(columns=None)


def findings(results: pd.DataFrame) -> Findings:
    """Return the tables that these results can fill. Cells are mean ± deviation."""
    given, results = results, completed(results)
    compared = runs_of(results, [*BASELINES, "DASCM"])
    found = {f"Comparison: {name}": by_data_set(compared, ["method"], name) for name in METRICS}
    curve = budget_runs(results)
    found |= {
        "DASCM by the number of yes pairs, b": stacked(curve, [*METRICS, "questions"], "b"),
        "ACC on the texts never asked about": _unasked(
            runs_of(results, [WRITTEN, "DASCM", "DASCM-r", "DASCM-target", "DASCM-plain"])
        ),
        "Ablations and variants": stacked(
            runs_of(results, ["DASCM-a", "DASCM", *VARIANTS]), [*METRICS, "questions"]
        ),
        "Cost of DASCM in CPU seconds": _cost(runs_of(results, ["DASCM"])),
        "ACC beside the question engine, at equal numbers of questions": _beside_study(results),
        CLAIMS_TITLE: judged(results, CLAIMS, OWN),
        f"{CLAIMS_TITLE}, without our additions": plain_verdicts(results),
        "Our own checks": judged(results, CHECKS, OWN),
    }
    figure = None if (bars := bars_of(curve, METRICS, "b")).empty else budget_figure(bars)
    return Findings(given, found, figure, overview(results))


def budget_runs(results: pd.DataFrame) -> pd.DataFrame:
    """DASCM at every b, with the ablation -a as b = 0."""
    runs = results[results["method"].isin(["DASCM-a", "DASCM"])]
    return runs.astype({"b": int}).sort_values("b", kind="stable")


def _unasked(runs: pd.DataFrame) -> pd.DataFrame:
    names = {"unasked ACC before": "before the answers", "unasked ACC": "after them"}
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
