"""Figures of quality against the number of answers."""

import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import colour
from samekind.figures.style import GRID, LAYOUT


def progress_figure(figures: pd.DataFrame, height: int = 220, font_size: int = 12) -> go.Figure:
    """Draw each column, a share, as a line over the index; a column `moved` as bars of counts."""
    answers = figures.index.tolist()
    traces: list[go.Scatter | go.Bar] = [
        go.Scatter(
            x=answers,
            y=figures[name].tolist(),
            name=f"{name} {figures[name].iloc[-1]:.1%}",
            mode="lines+markers",
            line={"color": colour(i), "width": 2},
            marker={"size": 5 if len(answers) < 30 else 1},
            hovertemplate=f"{name} %{{y:.1%}} after %{{x}}<extra></extra>",
        )
        for i, name in enumerate(figures.columns.drop("moved", errors="ignore"))
    ]
    last = max(10, answers[-1])
    layout = {
        "height": height,
        "font": LAYOUT["font"] | {"size": font_size},
        "margin": {"l": 48, "r": 12, "t": 28, "b": 36},
        "showlegend": True,
        "dragmode": False,
        "xaxis": {
            "title": {"text": figures.index.name or "answers", "standoff": 4},
            "range": [-0.03 * last, 1.03 * last],
            "showgrid": False,
            "zeroline": False,
        },
        "yaxis": {
            "title": {"text": "confidence" if "confidence" in figures else "score", "standoff": 4},
            "automargin": True,
            "tickformat": ".1~%",
            "gridcolor": GRID,
            "zeroline": False,
            # Round a single point, plotly's own range would reach to 200%.
            "autorangeoptions": {"clipmax": 1.02},
        },
    }
    if "moved" in figures:
        moved = figures["moved"].tolist()
        bars = go.Bar(
            x=answers,
            y=moved,
            yaxis="y2",
            name=f"texts moved {moved[-1]:,}",
            width=0.7,
            marker={"color": colour(1), "opacity": 0.5},
            hovertemplate="%{y} moved by answer %{x}<extra></extra>",
        )
        traces.append(bars)
        layout["margin"] = {"l": 48, "r": 40, "t": 28, "b": 36}
        layout["yaxis2"] = {
            "title": {"text": "texts moved", "standoff": 4},
            "automargin": True,
            "overlaying": "y",
            "side": "right",
            "range": [0, max(5, 1.1 * max(moved))],
            "showgrid": False,
            "zeroline": False,
            "tickmode": "auto",
        }
    return go.Figure(traces, LAYOUT | layout)
