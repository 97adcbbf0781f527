"""Figures of one training: its losses, and where its time went."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.display import colour
from samekind.figures.style import GRID, LAYOUT


def loss_figure(history: Sequence[Mapping[str, Any]], height: int = 270) -> go.Figure:
    """Draw a model's `history_`, with a panel for each phase: their losses differ in scale."""
    history = [row for row in history if row.keys() - {"phase", "epoch"}]
    phases = [pd.DataFrame(list(rows)) for _, rows in groupby(history, lambda row: row["phase"])]
    titles = [epochs.pop("phase").iloc[0] for epochs in phases]
    figure = make_subplots(cols=max(1, len(phases)), subplot_titles=titles)
    terms: list[str] = []
    for column, epochs in enumerate(phases, start=1):
        for term in epochs.columns.drop("epoch"):
            is_new = term not in terms
            terms += [term] * is_new
            figure.add_scatter(
                x=list(range(1, len(epochs) + 1)),
                y=epochs[term].tolist(),
                name=f"{term} loss",
                mode="lines+markers",
                marker={"size": 4},
                line={"color": colour(terms.index(term))},
                legendgroup=term,
                showlegend=is_new,
                row=1,
                col=column,
            )
    figure.update_layout(LAYOUT, height=height, showlegend=True, dragmode=False)
    figure.update_layout(margin={"l": 48, "r": 12, "t": 64, "b": 36}, legend={"y": 1.2})
    figure.update_xaxes(title={"text": "epoch", "standoff": 4}, showgrid=False, zeroline=False)
    figure.update_yaxes(title={"text": "loss", "standoff": 4}, automargin=True, col=1)
    return figure.update_yaxes(gridcolor=GRID, zeroline=False)


def cost_figure(seconds: "pd.Series[float]") -> go.Figure:
    """Draw a bar for each phase's CPU seconds, with its share of the whole."""
    bars = go.Bar(
        x=seconds.tolist(),
        y=seconds.index.tolist(),
        orientation="h",
        text=[f"{spent:.2f} s, {spent / seconds.sum():.1%}" for spent in seconds],
        marker={"color": colour(0)},
        hoverinfo="skip",
    )
    layout = {
        "height": 80 + 36 * len(seconds),
        "margin": {"l": 110, "r": 12, "t": 8, "b": 44},
        "xaxis": {"title": {"text": "CPU seconds"}, "gridcolor": GRID},
        "yaxis": {
            "title": {"text": "phase", "standoff": 8},
            "autorange": "reversed",
            "automargin": True,
        },
    }
    return go.Figure(bars, LAYOUT | layout)
