"""The map: a point per text, coloured by group."""

import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import PALE, PALETTE, cut
from samekind.figures.style import GREY, LABEL_SIZE, LAYOUT, literal

# The browser redraws every point at each change, which takes over half a second at this many.
MAX_POINTS = 20_000
MAX_NAMES = 30
# With more central texts than this, their marks shrink so as not to hide the other texts.
MANY_MARKS = 60
NAME_CHARACTERS = 26
HOVER_CHARACTERS = 200
HOVER_WIDTH = 50
# The room that a name takes, as shares of the map's width (a character) and height (a line).
CHARACTER_WIDTH = 0.016
LINE_HEIGHT = 0.06
PAIR_COLOUR = "#E8112D"


def hover_text(text: str) -> str:
    return "<br>".join(map(literal, textwrap.wrap(cut(text, HOVER_CHARACTERS), HOVER_WIDTH)))


def named_hover(texts: pd.DataFrame) -> list[str]:
    """Return each text under its group's name, which the map may have no room to write."""
    pairs = zip(texts["group_name"], texts["text"], strict=True)
    return [f"<b>{hover_text(name)}</b><br>{hover_text(text)}" for name, text in pairs]


def map_figure(texts: pd.DataFrame, pair: Sequence[int] = (), height: int = 530) -> go.Figure:
    """Draw a frame with the columns x, y, hover, group, group_name, central and edge.

    `hover` comes from `hover_text`. `pair` holds the index labels of two texts to join. Of a large
    frame a sample is drawn, but the marked texts always are.
    """
    sample = texts if len(texts) <= MAX_POINTS else texts.sample(MAX_POINTS, random_state=0)
    size = float(np.clip(220 / np.sqrt(len(sample)), 3, 13))
    edge, central = texts[texts["edge"]], texts[texts["central"]]
    extra = 5 * min(1, MANY_MARKS / max(len(central), 1))
    ring = {"symbol": "circle-open", "size": size + 2 + extra / 2, "color": GREY}
    outline = {"width": 0.5 + extra / 5, "color": "#222"}
    bold = {"symbol": "diamond", "size": size + extra, "line": outline}
    ends = {"symbol": "circle-open", "size": size + 12, "color": PAIR_COLOUR, "line": {"width": 3}}
    joined = {"mode": "lines+markers", "line": {"color": PAIR_COLOUR, "width": 2}}
    traces = [
        _trace(
            sample,
            "texts",
            {"size": size, "opacity": 0.8} | group_colours(sample),
            showlegend=False,
        ),
        _trace(edge, "doubtful", ring),
        _trace(central, "central", bold | group_colours(central)),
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


def fixed_axis(values: "pd.Series[float]") -> dict[str, Any]:
    """The range is fixed, so marks never shift the map. Only new positions reset the zoom."""
    low, high = float(values.min()), float(values.max())
    margin = 0.04 * (high - low) or 1
    return {"visible": False, "range": [low - margin, high + margin], "uirevision": f"{low} {high}"}


def _trace(texts: pd.DataFrame, name: str, marker: dict[str, Any], **more: Any) -> go.Scattergl:
    return go.Scattergl(
        x=texts["x"].to_numpy(np.float32),
        y=texts["y"].to_numpy(np.float32),
        hovertext=texts["hover"].tolist(),
        hovertemplate="%{hovertext}<extra></extra>",
        name=name,
        marker=marker,
        **{"mode": "markers"} | more,
    )


def group_colours(texts: pd.DataFrame) -> dict[str, Any]:
    """Small integers on a stepped scale, which the browser draws far faster than colour names."""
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
