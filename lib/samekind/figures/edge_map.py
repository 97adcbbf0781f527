"""The map of texts as the paper notebooks draw it, with edge and centre texts marked."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import PALE, PALETTE, colour, cut
from samekind.figures.style import literal
from samekind.figures.text_map import NAME_CHARACTERS, map_figure, named_hover

EDGE_COLOUR = "#E8112D"
CENTRE_COLOUR = "#111111"
KEY_LINE = 26


def edge_map_figure(texts: pd.DataFrame, pair: Sequence[int] = (), height: int = 480) -> go.Figure:
    """Draw the map with the papers' marks: edge texts red, centre texts bold and black.

    `texts` has the columns text, x, y, group, group_name, edge and central.
    """
    figure = map_figure(texts.assign(hover=named_hover(texts)), pair, height)
    plain, edge, centre, asked = figure.data
    plain.marker.opacity = 0.75  # so that a red point stands out of a reddish cluster
    size = plain.marker.size
    edge.update(name="edge text", marker={"symbol": "circle", "color": EDGE_COLOUR, "size": size})
    centre.name = "centre text"
    centre.marker = {"color": CENTRE_COLOUR, "size": size + 9, "line": {"width": 2, "color": PALE}}
    asked.line.width = 3
    return figure


def with_key(figure: go.Figure, texts: pd.DataFrame) -> go.Figure:
    """List each group's colour and name under a map, unless the colours would repeat."""
    groups = texts.groupby("group_name")["group"].first()
    if len(groups) <= len(PALETTE):
        for name, group in groups.items():
            look = {"mode": "markers", "marker": {"color": colour(group), "size": 12}}
            figure.add_scatter(x=[None], name=literal(cut(str(name), NAME_CHARACTERS)), **look)
        # The key wraps at about two names to a line.
        figure.update_layout(height=figure.layout.height + KEY_LINE * len(groups) // 2)
    return figure
