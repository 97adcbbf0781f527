"""Figures of scores: by method, and as training goes on."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.display import colour
from samekind.figures.style import GRID, LAYOUT, literal

BAR_HEIGHT = 14


def bar_figure(bars: pd.DataFrame, unit: str) -> go.Figure:
    """Draw the columns mean and spread: by data set (panel), method (row) and figure (bar)."""
    panels, figures = (bars[column].unique().tolist() for column in ("data", "figure"))
    titles = [literal(str(name)) for name in panels]
    figure = make_subplots(cols=len(panels), shared_yaxes=True, subplot_titles=titles)
    for (panel, name), rows in bars.groupby(["data", "figure"], sort=False):
        figure.add_bar(
            x=rows["mean"].tolist(),
            y=rows["method"].tolist(),
            error_x={"array": rows["spread"].fillna(0).tolist(), "thickness": 1, "width": 0},
            orientation="h",
            name=name,
            marker={"color": colour(figures.index(name))},
            legendgroup=name,
            showlegend=panel == panels[0],
            row=1,
            col=1 + panels.index(panel),
        )
    height = 140 + BAR_HEIGHT * (len(figures) + 1) * bars["method"].nunique()
    figure.update_layout(
        LAYOUT, height=height, showlegend=True, margin={"r": 12, "t": 28, "b": 100}
    )
    figure.update_layout(legend={"yref": "container", "y": 0})
    figure.update_xaxes(title=unit, gridcolor=GRID)
    figure.update_yaxes(title={"text": "method", "standoff": 8}, col=1)
    return figure.update_yaxes(autorange="reversed", automargin=True, ticklabelstandoff=6)


def line_figure(lines: pd.DataFrame, x_title: str, y_title: str, height: int = 270) -> go.Figure:
    """Draw each column against the index."""
    traces = [
        go.Scatter(
            x=lines.index.tolist(), y=lines[name].tolist(), name=name, line={"color": colour(i)}
        )
        for i, name in enumerate(lines)
    ]
    layout = {
        "height": height,
        "showlegend": True,
        "margin": {"l": 56, "r": 12, "t": 28, "b": 40},
        "xaxis": {"title": {"text": x_title}, "showgrid": False, "zeroline": False},
        "yaxis": {"title": {"text": y_title}, "gridcolor": GRID, "zeroline": False},
    }
    return go.Figure(traces, LAYOUT | layout)
