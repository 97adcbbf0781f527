"""The DASCM paper's tables and claims, from the rows that `Plan.run` returns."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import pandas as pd

from samekind.papers.common.findings import Findings
from samekind.papers.common.summary import (
    METRICS,
    bars_of,
    by_data_set,
    of_methods,
    stacked,
    written,
)
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    Finding,
    Rule,
    above_zero,
    beats,
    best_of,
    by_seed,
    judged,
    marked,
    weakest,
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


def completed(results: pd.DataFrame) -> pd.DataFrame:
    """Add, empty, the columns that only some of the methods fill."""
    some = ["b", "questions", "unasked ACC", "unasked ACC before"]
    some += [f"{phase} seconds" for phase in PHASES]
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *some])))


def runs_of(results: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Return the runs of these methods, in their order. Of those with several b, the largest."""
    has_several = results["method"].isin(BY_BUDGET)
    kept = results[~has_several | (results["b"] == results.loc[has_several, "b"].max())]
    return of_methods(kept, methods)


def verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """One row per claim, judged on the paper's own sets."""
    return judged(results, CLAIMS, OWN)


def plain_verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """The same, with the runs that lack our additions in the place of DASCM's."""
    if not results["method"].isin(WITHOUT_ADDITIONS).any():
        return pd.DataFrame()
    runs = of_methods(results, [*BASELINES, *WITHOUT_ADDITIONS])
    return verdicts(runs.assign(method=runs["method"].str.replace("-plain", "")))


def _leads(runs: pd.DataFrame) -> Finding | None:
    return beats(["DASCM"], BASELINES, ["NMI"], runs_of(runs, ["DASCM", *BASELINES]))


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    published = PUBLISHED_LEADS.get(runs["data"].iloc[0])
    if published is None or runs["b"].max() != PUBLISHED_B:
        return None
    own = by_seed(runs_of(runs, ["DASCM"]), "DASCM", "NMI")
    return above_zero(own - best_of(runs, BASELINES, "NMI") - published)


def _beats(better: str, worse: str, runs: pd.DataFrame) -> Finding | None:
    return beats([better], [worse], METRICS, runs_of(runs, [better, worse]))


def _retraining_helps(figure: str, runs: pd.DataFrame) -> Finding | None:
    pair = ["DASCM", "DASCM-written"]
    return beats(pair[:1], pair[1:], [figure], runs_of(runs, pair))


def _curve(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return a row for each seed and a column for each b."""
    return runs[runs["method"] == "DASCM"].pivot_table(metric, "seed", "b")


def _rises(runs: pd.DataFrame) -> Finding | None:
    curves = [_curve(runs, metric) for metric in METRICS]
    return weakest(above_zero(c[b] - c[a]) for c in curves for a, b in pairwise(c.columns))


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
    "NMI is above every baseline's (lead)": _leads,
    "The lead is as large as published (excess)": _leads_as_published,
    "DASCM beats SDEC (least gain in ACC, NMI, ARI)": partial(_beats, "DASCM", "SDEC"),
    "ADC does poorly: DEC beats it (least gain)": partial(_beats, "DEC", "ADC"),
    "Scores rise with b (least step)": _rises,
    "They level off (fall in NMI per 100 pairs)": _levels_off,
    "DASCM beats -a (least gain)": partial(_beats, "DASCM", "DASCM-a"),
    "DASCM beats -r (least gain)": partial(_beats, "DASCM", "DASCM-r"),
    f"Selection takes little time (points under {SMALL_SHARE}%)": _selection_is_cheap,
}
#: What the paper does not ask, judged in the same way.
CHECKS: dict[str, Rule] = {
    "DASCM beats -r at equal questions (least gain)": partial(_beats, "DASCM", EQUAL_QUESTIONS),
    "Retraining adds to the written answers (ACC)": partial(_retraining_helps, "ACC"),
    "Retraining helps texts never asked about (ACC)": partial(_retraining_helps, "unasked ACC"),
}


def findings(results: pd.DataFrame) -> Findings:
    curve = budget_curve(results)
    figure = None if curve.empty else budget_figure(curve)
    return Findings(results, tables(results), figure, overview(completed(results)))


def overview(results: pd.DataFrame) -> pd.DataFrame:
    """Return the ACC of every method at every b, with the number of seeds that it has run under."""
    order = [*BASELINES, f"{LITERAL}-a", LITERAL, *WITHOUT_ADDITIONS, "DASCM-a", "DASCM-written"]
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


def tables(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the tables that these results can fill, by title. Cells are mean ± deviation."""
    results = completed(results)
    compared = runs_of(results, [*BASELINES, "DASCM"])
    found = {f"Comparison: {name}": by_data_set(compared, ["method"], name) for name in METRICS}
    curve = budget_runs(results)
    found |= {
        "DASCM by the number of yes pairs, b": stacked(curve, [*METRICS, "questions"], "b"),
        "ACC on the texts never asked about": _unasked(
            runs_of(results, ["DASCM-written", "DASCM", "DASCM-r", "DASCM-target", "DASCM-plain"])
        ),
        "Ablations and variants": stacked(
            runs_of(results, ["DASCM-a", "DASCM", *VARIANTS]), [*METRICS, "questions"]
        ),
        "Cost of DASCM in CPU seconds": _cost(runs_of(results, ["DASCM"])),
        "ACC beside the question engine, at equal numbers of questions": _beside_study(results),
        CLAIMS_TITLE: verdicts(results),
        f"{CLAIMS_TITLE}, without our additions": plain_verdicts(results),
        "Our own checks": judged(results, CHECKS, OWN),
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
