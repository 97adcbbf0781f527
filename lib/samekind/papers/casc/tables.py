"""The CASC paper's table, chart and claims, from the rows that `Plan.run` returns."""

import numpy as np
import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.casc.experiments import BASELINES, MEANS, PAPERS, UNTRAINED, WITH, WITHOUT
from samekind.papers.common.findings import Findings, bars_of, side_by_side, written
from samekind.papers.common.verdicts import (
    CLAIMS_TITLE,
    Finding,
    above_zero,
    beats,
    by_seed,
    judged,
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
    return above_zero(*(by_seed(runs, m, WITHOUT) - own for m in BASELINES), negligible=0)


#: The paper's are judged with the paper's network.
CLAIMS = {
    "CASC beats both in precision, recall and F1": beats(PAPERS, *BASELINES, by=OF_PAPER),
    "Spectral clustering beats k-means": beats("spectral", "k-means", by=OF_PAPER),
    "CASC is the fastest (seconds saved, once trained)": _is_fastest,
    "Ours: with our network, it beats both": beats("CASC", *BASELINES, by=OF_PAPER),
    "Ours: training adds to our network": beats("CASC", UNTRAINED, by=OF_PAPER),
    "Ours: our network beats mean vectors": beats("CASC", MEANS, by=OF_PAPER),
}
