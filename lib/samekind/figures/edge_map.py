"""The map of the paper notebooks: a point per text, with edge and centre texts marked."""

import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import PALE, PALETTE, colour, cut
from samekind.figures.style import LABEL_SIZE, LAYOUT, literal

# The browser redraws every point at each change, which takes over half a second at this many.
MAX_POINTS = 20_000
MAX_NAMES = 30
NAME_CHARACTERS = 26
HOVER_CHARACTERS = 200
HOVER_WIDTH = 50
# The room that a name takes, as shares of the map's width (a character) and height (a line).
CHARACTER_WIDTH = 0.016
LINE_HEIGHT = 0.06
EDGE_COLOUR = "#E8112D"
CENTRE_COLOUR = "#111111"
KEY_LINE = 26


def hover_text(text: str) -> str:
    return "<br>".join(map(literal, textwrap.wrap(cut(text, HOVER_CHARACTERS), HOVER_WIDTH)))


def named_hover(texts: pd.DataFrame) -> list[str]:
    """Return each text under its group's name, which the map may have no room to write."""
    pairs = zip(texts["group_name"], texts["text"], strict=True)
    return [f"<b>{hover_text(name)}</b><br>{hover_text(text)}" for name, text in pairs]


def edge_map_figure(texts: pd.DataFrame, pair: Sequence[int] = (), height: int = 480) -> go.Figure:
    """Draw texts by group, with edge texts in red and centre texts in black.

    `texts` has the columns text, x, y, group, group_name, edge and central. `pair` holds the index
    labels of two texts to join. A large frame is sampled, but marked texts are always drawn.
    """
    sample = texts if len(texts) <= MAX_POINTS else texts.sample(MAX_POINTS, random_state=0)
    size = float(np.clip(220 / np.sqrt(len(sample)), 3, 13))
    # Translucent, so that a red point stands out in a reddish cluster.
    plain = {"size": size, "opacity": 0.75} | group_colours(sample)
    bold = {"color": CENTRE_COLOUR, "size": size + 9, "line": {"width": 2, "color": PALE}}
    ends = {"symbol": "circle-open", "size": size + 12, "color": EDGE_COLOUR, "line": {"width": 3}}
    joined = {"mode": "lines+markers", "line": {"color": EDGE_COLOUR, "width": 3}}
    traces = [
        _trace(sample, "texts", plain, showlegend=False),
        _trace(texts[texts["edge"]], "edge text", {"color": EDGE_COLOUR, "size": size}),
        _trace(texts[texts["central"]], "centre text", bold),
        _trace(texts.loc[list(pair)], "being asked", ends, **joined),
    ]
    layout = {
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 24, "b": 24},
        # Below the map, since in a narrow page it would run into the toolbar.
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
        "xaxis": fixed_axis(texts["x"]),
        "yaxis": fixed_axis(texts["y"]),
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#fff", "font": {"color": "#111"}},
        "annotations": _names(texts),
        "showlegend": True,
    }
    return go.Figure(traces, LAYOUT | layout)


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


def fixed_axis(values: "pd.Series[float]") -> dict[str, Any]:
    """Return an axis with a fixed range, so that only new positions reset the zoom."""
    low, high = float(values.min()), float(values.max())
    margin = 0.04 * (high - low) or 1
    return {"visible": False, "range": [low - margin, high + margin], "uirevision": f"{low} {high}"}


def _trace(texts: pd.DataFrame, name: str, marker: dict[str, Any], **more: Any) -> go.Scattergl:
    return go.Scattergl(
        x=texts["x"].to_numpy(np.float32),
        y=texts["y"].to_numpy(np.float32),
        hovertext=named_hover(texts),
        hovertemplate="%{hovertext}<extra></extra>",
        name=name,
        marker=marker,
        **{"mode": "markers"} | more,
    )


def group_colours(texts: pd.DataFrame) -> dict[str, Any]:
    """Return marker colours as integers on a stepped scale, which draws faster than names."""
    palette, n = [*PALETTE, PALE], len(PALETTE) + 1
    codes = (texts["group"] % len(PALETTE)).mask(texts["group"] < 0, len(PALETTE))
    return {
        "color": codes.to_numpy(np.uint8),
        "colorscale": [((i + end) / n, c) for i, c in enumerate(palette) for end in (0, 1)],
        "cmin": -0.5,
        "cmax": n - 0.5,
    }


def _names(texts: pd.DataFrame) -> list[dict[str, Any]]:
    """Write the names on the groups, largest first, leaving out any that would cover another."""
    positions, names = texts[["x", "y"]].to_numpy(), texts["group_name"]
    low, span = positions.min(axis=0), np.ptp(positions, axis=0)
    annotations: list[dict[str, Any]] = []
    taken: list[tuple[float, float, float]] = []
    for members in sorted(texts.groupby("group").indices.values(), key=len, reverse=True):
        points = positions[members]
        spot = points[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]
        name = cut(names.iloc[members[0]], NAME_CHARACTERS)
        x, y = (spot - low) / np.where(span > 0, span, 1)
        half = CHARACTER_WIDTH * sum(1 + (east_asian_width(c) in "WF") for c in name) / 2
        centre = float(np.clip(x, half, 1 - half))
        if any(
            abs(centre - a) < half + width and abs(y - b) < LINE_HEIGHT for a, b, width in taken
        ):
            continue
        taken.append((centre, y, half))
        annotations.append(
            {
                "x": float(low[0] + centre * span[0]),
                "y": float(spot[1]),
                "text": literal(name),
                "showarrow": False,
                "yshift": 20,
                "font": {"size": LABEL_SIZE - 1, "color": "#111"},
                "bgcolor": "rgba(255, 255, 255, 0.75)",
            }
        )
        if len(annotations) == MAX_NAMES:
            break
    return annotations
