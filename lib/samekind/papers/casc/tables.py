"""The CASC paper's table, chart and claims, from the rows that `Plan.run` returns."""

from functools import partial

import numpy as np
import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.casc.experiments import BASELINES, MEANS, PAPERS, UNTRAINED, WITH, WITHOUT
from samekind.papers.common.findings import Findings
from samekind.papers.common.summary import bars_of, side_by_side, written
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    Finding,
    Rule,
    above_zero,
    beats,
    by_seed,
    judged,
    weakest,
)

OF_PAPER = ("precision", "recall", "F1")
FIGURES = (*OF_PAPER, "ACC", "NMI", WITH, WITHOUT)


def findings(results: pd.DataFrame) -> Findings:
    runs = results.reindex(columns=["data", "method", *FIGURES])
    # A study's sentence vectors may come from the cache, so its time is not comparable.
    runs.loc[runs["method"].str.startswith("Study"), WITH] = np.nan
    tables = {
        f"Scores on {name}": rows.groupby("method", sort=False)[list(FIGURES)].agg(written)
        for name, rows in runs.groupby("data", sort=False)
    }
    times = bars_of(runs, [WITH, WITHOUT])
    figure = None if times.empty else bar_figure(times, "seconds")
    tables[CLAIMS_TITLE] = judged(results, CLAIMS, own=())
    short = runs.rename(columns={WITHOUT: "seconds"})
    return Findings(results, tables, figure, side_by_side(short, ["F1", "NMI", "seconds"], own=()))


def _is_fastest(runs: pd.DataFrame) -> Finding | None:
    own = by_seed(runs, PAPERS, WITHOUT)
    return weakest(above_zero(by_seed(runs, m, WITHOUT) - own, negligible=0) for m in BASELINES)


#: The paper's are judged with the paper's network.
CLAIMS: dict[str, Rule] = {
    "CASC beats both in precision, recall and F1": partial(beats, [PAPERS], BASELINES, OF_PAPER),
    "Spectral clustering beats k-means": partial(beats, ["spectral"], ["k-means"], OF_PAPER),
    "CASC is the fastest (seconds saved, once trained)": _is_fastest,
    "Ours: with our network, it beats both": partial(beats, ["CASC"], BASELINES, OF_PAPER),
    "Ours: training adds to our network": partial(beats, ["CASC"], [UNTRAINED], OF_PAPER),
    "Ours: our network beats mean vectors": partial(beats, ["CASC"], [MEANS], OF_PAPER),
}
