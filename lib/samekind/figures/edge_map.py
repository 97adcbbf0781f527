"""The map of texts as the paper notebooks draw it, with edge and centre texts marked."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import PALE
from samekind.figures.style import GREY
from samekind.figures.text_map import hover_text, map_figure

EDGE_COLOUR = "#E8112D"
CENTRE_COLOUR = "#111111"


def edge_map_figure(texts: pd.DataFrame, pair: Sequence[int] = (), height: int = 480) -> go.Figure:
    """Draw the map with the papers' marks: edge texts red, centre texts bold and black.

    `texts` has the columns text, x, y, group, group_name, edge and central.
    """
    figure = map_figure(texts.assign(hover=texts["text"].map(hover_text)), pair, height)
    plain, edge, centre, asked = figure.data
    plain.marker.opacity = 0.45  # so that a red point stands out of a reddish cluster
    size = plain.marker.size
    edge.update(name="edge text", marker={"symbol": "circle", "color": EDGE_COLOUR, "size": size})
    centre.name = "centre text"
    centre.marker = {"color": CENTRE_COLOUR, "size": size + 9, "line": {"width": 2, "color": PALE}}
    asked.update(line_color=GREY, marker_color=GREY)
    return figure
