"""The CASC paper's table, chart and claims, from the rows that `run_experiments` returns."""

from functools import partial

import numpy as np
import pandas as pd

from samekind.figures.scores import bar_figure
from samekind.papers.casc.experiments import WITH, WITHOUT
from samekind.papers.casc.plan import BASELINES
from samekind.papers.common.findings import Finding, Findings, Rule, beats, judged, score
from samekind.papers.common.summary import bars_of, written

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
    return Findings(results, tables | {"The paper's claims": judged(results, CLAIMS)}, figure)


def _is_fastest(figure: str, runs: pd.DataFrame) -> Finding | None:
    own, best = score(runs, "CASC", figure), np.min([score(runs, m, figure) for m in BASELINES])
    return (
        None if np.isnan(own + best) else Finding(bool(own < best), f"{own:.1f} s to {best:.1f} s")
    )


CLAIMS: dict[str, Rule] = {
    "CASC beats both in precision, recall and F1": partial(beats, ["CASC"], BASELINES, OF_PAPER),
    "Spectral clustering beats k-means": partial(beats, ["spectral"], ["k-means"], OF_PAPER),
    "CASC is the fastest, without training": partial(_is_fastest, WITHOUT),
    "CASC is the fastest, with training": partial(_is_fastest, WITH),
}
