"""Every axis that is drawn has a title. A map's axes mean nothing, and are hidden."""

import numpy as np
import pandas as pd
import pytest

from samekind.figures import progress_figure, scores, training
from samekind.figures.confusion import confusion_figure
from samekind.papers.casc import figures as casc
from samekind.papers.cjwle import figures as cjwle
from samekind.papers.dascm import figures as dascm
from samekind.papers.self_clustering import figures as self_clustering

ONE = np.eye(2)
MEANS = {"mean": [60.0, 70.0], "spread": 1.0}
CURVES = pd.concat(
    pd.DataFrame({"criterion": name, "k": [2, 3], "used": True} | MEANS) for name in "ABCD"
)
FIGURES = {
    "bars": lambda: scores.bar_figure(
        pd.DataFrame({"data": ["a", "b"], "figure": "ACC", "method": "DEC"} | MEANS), "%"
    ),
    "budget": lambda: dascm.budget_figure(
        pd.DataFrame({"data": "a", "figure": ["ACC", "NMI"], "b": 0} | MEANS)
    ),
    "confidence": lambda: progress_figure(pd.DataFrame({"confidence": [0.5], "moved": 3})),
    "confusion": lambda: confusion_figure(pd.DataFrame(ONE).rename_axis(index="a", columns="b")),
    "cost": lambda: training.cost_figure(pd.Series({"representation": 2.0})),
    "curves": lambda: self_clustering.curves_figure((CURVES, pd.Series({2: 0.2, 3: 0.8}), 3, 5)),
    "lines": lambda: scores.line_figure(pd.DataFrame({"ACC": [1, 2]}), "epoch", "%"),
    "loss": lambda: training.loss_figure([{"phase": "first", "epoch": 1, "KL": 0.5}]),
    "matrices": lambda: casc.matrices_figure((["late", "parcel"], ONE, ONE)),
    "scores": lambda: progress_figure(pd.DataFrame({"ACC": [0.5]})),
    "views": lambda: cjwle.views_figure(({"V": ONE[0], "VP": ONE[0], "M": ONE, "G": ONE}, "ab")),
    "weights": lambda: cjwle.weights_figure(pd.DataFrame({"weight": [0.5], "kind": "clean"})),
    "words": lambda: dascm.target_words_figure(pd.DataFrame({"before": 1, "after": 2}, ["late"])),
}


@pytest.mark.parametrize("name", FIGURES)
def test_each_axis_has_a_title_or_is_in_a_row_of_panels_whose_first_has(name):
    figure = FIGURES[name]()
    by_row = {}
    for axis in figure.select_yaxes():
        by_row.setdefault((axis.domain, axis.overlaying), axis)
    titles = [axis.title.text for axis in (*figure.select_xaxes(), *by_row.values())]

    assert len(titles) >= 2
    assert all(titles)


def test_a_columns_name_stays_text_as_an_axis_title():
    figure = confusion_figure(pd.DataFrame(ONE).rename_axis(columns="<b>$"))

    assert figure.layout.xaxis.title.text == "&lt;b&gt;&#36;"
