"""The C-JWLE paper's tables and claims, from the rows that `Plan.run` returns."""

from functools import partial
from itertools import pairwise

import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.cjwle.experiments import (
    GRID_NEIGHBOURS,
    NETWORKS,
    PLAIN,
    UNWEIGHTED,
    VIEWS,
    grid_line,
)
from samekind.papers.common.findings import (
    Findings,
    bars_of,
    of_methods,
    side_by_side,
    stacked,
    written,
)
from samekind.papers.common.verdicts import CLAIMS_TITLE, Finding, Rule, above_zero, beats, judged

SCORES = ("accuracy", "NMI")
# Below this rho, the paper finds that more neighbours help.
LOW_RATE = 0.5
GRID_LINES = {grid_line(n): n for n in GRID_NEIGHBOURS}


def findings(results: pd.DataFrame) -> Findings:
    every = results.reindex(columns=list(dict.fromkeys([*results.columns, "sweep", "value"])))
    runs, swept = every[every["sweep"].isna()], every[every["sweep"].notna()]
    in_grid = swept["sweep"].isin(GRID_LINES)
    tables = {
        "From clicks to the click map": stacked(of_methods(runs, VIEWS), SCORES),
        "The six networks": stacked(of_methods(runs, list(NETWORKS)), SCORES),
        "Plain baselines (ours)": stacked(of_methods(runs, PLAIN), SCORES),
        "Telling noisy queries from clean ones": stacked(
            runs, ["AUC of the weights", "AUC of the totals"]
        ),
        "Sweeps: accuracy": _sweeps(swept[~in_grid]),
        "Figure 4: accuracy by rho and K'": _grid(swept[in_grid]),
        CLAIMS_TITLE: judged(every, CLAIMS, own=()),
    }
    figure = bar_figure(bars_of(runs, SCORES), "%")
    return Findings(results, tables, figure, side_by_side(runs, SCORES, own=()))


def _sweeps(swept: pd.DataFrame) -> pd.DataFrame:
    if swept.empty:
        return pd.DataFrame()
    points = swept.groupby(["data", "sweep", "method", "value"], sort=False)
    cells = points["accuracy"].agg(written).reset_index()
    cells["cell"] = cells["value"].map("{:g}: ".format) + cells["accuracy"]
    listed = cells.groupby(["data", "sweep", "method"], sort=False)["cell"].agg("; ".join)
    return listed.rename("value: accuracy").to_frame()


def _grid(swept: pd.DataFrame) -> pd.DataFrame:
    if swept.empty:
        return pd.DataFrame()
    table = swept.pivot_table("accuracy", "sweep", "value", aggfunc=written, sort=False)
    table = table.rename(index=GRID_LINES, columns="rho = {:g}".format)
    return table.rename_axis(index="K'", columns=None)


def _beats(better: str, *worse: str) -> Rule:
    return lambda runs: beats(better, *worse, by=["accuracy"])(runs[runs["sweep"].isna()])


def _steps(sweep: str, signs: tuple[int, int], runs: pd.DataFrame) -> Finding | None:
    """Whether accuracy goes up (1) or down (-1) from each value of a sweep to the next."""
    return _along(runs[runs["sweep"] == sweep].pivot_table("accuracy", "seed", "value"), signs)


def _rises_with_neighbours(runs: pd.DataFrame) -> Finding | None:
    low = runs[runs["sweep"].isin(GRID_LINES) & (runs["value"] < LOW_RATE)]
    curve = low.assign(k=low["sweep"].map(GRID_LINES)).pivot_table("accuracy", "seed", "k")
    return _along(curve, (1, 1))


def _along(curve: pd.DataFrame, signs: tuple[int, int]) -> Finding | None:
    steps = zip(signs, pairwise(curve.columns), strict=False)
    return above_zero(*(sign * (curve[b] - curve[a]) for sign, (a, b) in steps))


CLAIMS: dict[str, Rule] = {
    "VP beats V": _beats("VP", "V"),
    "M beats V": _beats("M", "V"),
    "G beats V, VP and M": _beats("G", "V", "VP", "M"),
    "Accuracy falls as NI grows": partial(_steps, "NI", (-1, -1)),
    "It rises with rho, short of 1": partial(_steps, "rho", (1, -1)),
    "Below a rho of 0.5, it rises with K'": _rises_with_neighbours,
    "It rises with T, at equal training": partial(_steps, "T", (1, 1)),
    "The weights help: C-JWLE beats itself unweighted": _beats("C-JWLE", UNWEIGHTED),
    "C-JWLE beats C-JULE": _beats("C-JWLE", "C-JULE"),
    "C-JULE beats JULE": _beats("C-JULE", "JULE"),
    "C-DEPICT beats VGG": _beats("C-DEPICT", "VGG"),
}
