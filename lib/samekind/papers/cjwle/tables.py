"""The C-JWLE paper's tables and claims, from the rows that `run_experiments` returns."""

from functools import partial
from itertools import pairwise

import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.cjwle.plan import NETWORKS, PLAIN, VIEWS
from samekind.papers.common.findings import Findings
from samekind.papers.common.summary import bars_of, of_methods, stacked
from samekind.papers.common.verdicts import Finding, Rule, above_zero, beats, judged, weakest

SCORES = ("accuracy", "NMI")


def findings(results: pd.DataFrame) -> Findings:
    every = results.reindex(columns=list(dict.fromkeys([*results.columns, "sweep", "value"])))
    runs, swept = every[every["sweep"].isna()], every[every["sweep"].notna()]
    tables = {
        "From clicks to the click map": stacked(of_methods(runs, VIEWS), SCORES),
        "The six networks": stacked(of_methods(runs, list(NETWORKS)), SCORES),
        "Plain baselines (ours)": stacked(of_methods(runs, PLAIN), SCORES),
        "Telling noisy queries from clean ones": stacked(
            runs, ["AUC of the weights", "AUC of the totals"]
        ),
        "Sweeps: accuracy": _sweeps(swept),
        "The paper's claims": judged(every, CLAIMS, own=()),
    }
    filled = {title: table for title, table in tables.items() if not table.empty}
    return Findings(results, filled, bar_figure(bars_of(runs, SCORES), "%"))


def _sweeps(swept: pd.DataFrame) -> pd.DataFrame:
    if swept.empty:
        return pd.DataFrame()
    cells = swept.assign(
        cell=[f"{v:g}: {a:.1f}" for v, a in zip(swept["value"], swept["accuracy"], strict=True)]
    )
    listed = cells.groupby(["data", "sweep", "method"], sort=False)["cell"].agg("; ".join)
    return listed.rename("value: accuracy").to_frame()


def _beats(better: str, *worse: str) -> Rule:
    return lambda runs: beats([better], worse, ["accuracy"], runs[runs["sweep"].isna()])


def _steps(sweep: str, signs: tuple[int, int], runs: pd.DataFrame) -> Finding | None:
    """Whether accuracy goes up (1) or down (-1) from each value of a sweep to the next."""
    curve = runs[runs["sweep"] == sweep].pivot_table("accuracy", "seed", "value")
    steps = zip(signs, pairwise(curve.columns), strict=False)
    return weakest(above_zero(sign * (curve[b] - curve[a])) for sign, (a, b) in steps)


CLAIMS: dict[str, Rule] = {
    "VP beats V": _beats("VP", "V"),
    "M beats V": _beats("M", "V"),
    "G beats V, VP and M": _beats("G", "V", "VP", "M"),
    "Accuracy falls as NI grows": partial(_steps, "NI", (-1, -1)),
    "It rises with rho, short of 1": partial(_steps, "rho", (1, -1)),
    "It rises with T": partial(_steps, "T", (1, 1)),
    "C-JWLE beats C-JULE": _beats("C-JWLE", "C-JULE"),
    "C-JULE beats JULE": _beats("C-JULE", "JULE"),
    "C-DEPICT beats VGG": _beats("C-DEPICT", "VGG"),
}
