"""Several methods' clusters of the same texts, side by side."""

import math
from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.display import colour
from samekind.figures.edge_map import group_colours, named_hover
from samekind.figures.style import GRID, LAYOUT

COLUMNS, PANEL_HEIGHT = 4, 230
# Each panel draws at most this many texts.
MOST_POINTS = 500
ROW_HEIGHT = 28
METHOD_TITLE = {"text": "method", "standoff": 12}


def maps_figure(maps: Mapping[str, pd.DataFrame]) -> go.Figure:
    """Draw a small map for each method, from frames with x, y, text, group and group_name."""
    n_rows = math.ceil(len(maps) / COLUMNS)
    spacing = {"horizontal_spacing": 0.02, "vertical_spacing": 0.16 / n_rows}
    figure = make_subplots(n_rows, COLUMNS, subplot_titles=list(maps), **spacing)
    for i, texts in enumerate(maps.values()):
        drawn = texts.sample(min(len(texts), MOST_POINTS), random_state=0)
        figure.add_scatter(
            x=drawn["x"].to_numpy(),
            y=drawn["y"].to_numpy(),
            mode="markers",
            marker={"size": 6} | group_colours(drawn),
            hovertext=named_hover(drawn),
            hovertemplate="%{hovertext}<extra></extra>",
            row=1 + i // COLUMNS,
            col=1 + i % COLUMNS,
        )
    figure.update_layout(LAYOUT, height=PANEL_HEIGHT * n_rows, showlegend=False, dragmode=False)
    figure.update_layout(margin={"l": 4, "r": 4, "t": 30, "b": 4})
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


def agreement_figure(agreement: pd.DataFrame) -> go.Figure:
    """Shade each two methods by their adjusted Rand index."""
    names = agreement.index.tolist()
    scale = {"colorscale": "Blues", "zmin": 0, "zmax": 100, "showscale": False}
    cells = go.Heatmap(z=100 * agreement.to_numpy(), x=names, y=names, **scale)
    cells.update(texttemplate="%{z:.0f}", textfont_size=14, hoverinfo="skip", xgap=1, ygap=1)
    figure = go.Figure(cells, LAYOUT)
    figure.update_layout(height=220 + ROW_HEIGHT * len(names), dragmode=False, margin={"t": 8})
    figure.update_xaxes(title="ARI with this method, in percent", tickangle=-40, showgrid=False)
    return figure.update_yaxes(title=METHOD_TITLE, autorange="reversed", showgrid=False)


def scores_figure(scores: pd.DataFrame) -> go.Figure:
    """Draw the column agrees of each method, with a bar from low to high. All are in percent."""
    above, below = scores["high"] - scores["agrees"], scores["agrees"] - scores["low"]
    points = go.Scatter(
        x=scores["agrees"].tolist(),
        y=scores.index.tolist(),
        error_x={"array": above.tolist(), "arrayminus": below.tolist(), "width": 0},
        mode="markers",
        marker={"size": 12, "color": colour(0)},
    )
    figure = go.Figure(points, LAYOUT)
    figure.update_layout(height=80 + ROW_HEIGHT * len(scores), dragmode=False)
    figure.update_layout(margin={"l": 8, "r": 20, "t": 8, "b": 8})
    figure.update_xaxes(title="answers agreed with", range=[0, 100], ticksuffix="%", gridcolor=GRID)
    return figure.update_yaxes(title=METHOD_TITLE, autorange="reversed", gridcolor=GRID)
