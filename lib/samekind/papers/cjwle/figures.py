"""The figures of the C-JWLE paper."""

import base64
import html
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.arrays import Floats
from samekind._util.display import colour, cut
from samekind.figures.edge_map import MAX_POINTS, edge_map_figure
from samekind.figures.style import GRID, LAYOUT, literal
from samekind.figures.tables import CELL_CHARACTERS, untypeset

TITLES = {
    "V": "V: clicks on each item",
    "VP": "VP: propagated to like items",
    "M": "M: summed by sub-class",
    "G": "G: propagated between and within",
}
THUMBNAIL = 56
SMALLEST, LARGEST = 2.5, 14


def views_figure(shown: tuple[Mapping[str, Floats], Sequence[str]]) -> go.Figure:
    """Draw one query four ways. `shown` also has the class of each of a map's rows."""
    views, classes = shown
    titles = list(TITLES.values())
    figure = make_subplots(2, 2, subplot_titles=titles, row_heights=[1, 2], vertical_spacing=0.2)
    for column, name in enumerate(("V", "VP"), start=1):
        items = np.flatnonzero(clicks := views[name])
        x, y = np.repeat(items, 3), np.outer(clicks[items], [0, 1, np.nan]).ravel()
        line = {"color": colour(0), "width": 1.5}
        figure.add_scatter(x=x, y=y, name=name, mode="lines", line=line, row=1, col=column)
    scale = {"colorscale": "Blues", "zmin": 0, "showscale": False}
    hover = "%{z:.2f} clicks<extra></extra>"
    for column, name in enumerate(("M", "G"), start=1):
        figure.add_heatmap(z=views[name], hovertemplate=hover, row=2, col=column, **scale)
    figure.update_layout(LAYOUT, height=600, showlegend=False, dragmode=False)
    figure.update_layout(margin={"l": 56, "r": 12, "t": 28, "b": 44})
    figure.update_xaxes(title_standoff=4, showgrid=False, zeroline=False)
    figure.update_xaxes(title_text="item, class by class", range=[0, len(views["V"])], row=1)
    figure.update_xaxes(title_text="sub-class", row=2)
    figure.update_yaxes(title="clicks", gridcolor=GRID, rangemode="tozero", row=1)
    ticks = [literal(cut(name, 14)) for name in classes]
    figure.update_yaxes(title="class", tickvals=list(range(len(classes))), ticktext=ticks, row=2)
    figure.update_yaxes(autorange="reversed", automargin=True, row=2)
    return figure.update_yaxes(showgrid=False, zeroline=False, row=2)


def weights_figure(weights: pd.DataFrame) -> go.Figure:
    """Draw a histogram of the column weight for each `kind` of query."""
    edges = np.linspace(0, max(float(weights["weight"].max()), 1), 31)
    middles, figure = (edges[1:] + edges[:-1]) / 2, go.Figure(layout=LAYOUT)
    for i, (kind, rows) in enumerate(weights.groupby("kind")):
        counts = np.histogram(rows["weight"], edges)[0]
        figure.add_bar(x=middles, y=counts, name=str(kind), marker_color=colour(i))
    figure.update_layout(height=270, barmode="stack", margin={"l": 56, "r": 12, "t": 28, "b": 40})
    return figure.update_xaxes(title="weight").update_yaxes(title="queries", gridcolor=GRID)


def query_map_figure(shown: tuple[pd.DataFrame, int]) -> go.Figure:
    """The map of queries, each as large as its weight, with the chosen one ringed."""
    queries, chosen = shown
    others = queries.drop(chosen)
    queries = pd.concat(
        [queries.loc[[chosen]], others.sample(min(len(others), MAX_POINTS - 1), random_state=0)]
    )
    figure = edge_map_figure(queries.assign(central=False), [chosen])
    sizes = np.clip(6 * np.sqrt(queries["weight"].to_numpy(float)), SMALLEST, LARGEST)
    plain, edge, _, ringed = figure.data[:4]
    plain.marker.update(size=sizes, opacity=0.7, line_width=0)
    edge.update(name="edge query", marker={"size": sizes[queries["edge"]], "line": {"width": 0}})
    ringed.update(name="chosen", mode="markers")
    return figure


def clusters_html(clusters: Mapping[str, Any]) -> str:
    """Set clusters side by side, by method: each one's queries under its most clicked items."""
    columns = []
    for method, (n_queries, queries, items) in clusters.items():
        listed = "".join(
            f"<li>{_text(query)} <small>({clicks:,})</small></li>" for query, clicks in queries
        )
        columns.append(
            f'<div style="flex: 1; min-width: 0"><b>{_text(method)}</b>: {n_queries:,} queries'
            f"<div>{' '.join(_item(*item) for item in items)}</div>"
            f'<ul style="line-height: 1.4">{listed}</ul></div>'
        )
    return untypeset(f'<div style="display: flex; gap: 24px">{"".join(columns)}</div>')


def _text(text: str) -> str:
    return html.escape(cut(text, CELL_CHARACTERS))


def _item(caption: str, image: Any) -> str:
    if image is None:
        return f"<small>{_text(caption)};</small>"
    image.thumbnail((2 * THUMBNAIL, 2 * THUMBNAIL))
    image.save(content := io.BytesIO(), "PNG")
    source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    style = f"height: {THUMBNAIL}px; margin: 4px 0; image-rendering: pixelated"
    return f'<img src="{source}" alt="{_text(caption)}" title="{_text(caption)}" style="{style}">'
