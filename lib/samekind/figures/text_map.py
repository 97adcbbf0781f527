"""The map: a point per text, coloured by group."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from samekind.figures.style import GREY, LAYOUT, PALETTE, literal

# The browser redraws every point at each change, which takes over half a second at this many.
MAX_POINTS = 20_000
MAX_NAMES = 30
NAME_CHARACTERS = 26
HOVER_CHARACTERS = 200
HOVER_WIDTH = 50
# The room that a name takes, as shares of the map's width (a character) and height (a line).
CHARACTER_WIDTH = 0.0115
LINE_HEIGHT = 0.04
PAIR_COLOUR = "#E8112D"


def hover_text(text: str) -> str:
    return "<br>".join(map(literal, textwrap.wrap(_cut(text, HOVER_CHARACTERS), HOVER_WIDTH)))


def map_figure(texts: pd.DataFrame, pair: Sequence[int] = (), height: int = 520) -> go.Figure:
    """Draw a frame with the columns x, y, hover, group, group_name, central and edge.

    `hover` comes from `hover_text`, and `pair` holds the index labels of two texts to join. Of a
    large frame a sample is drawn, but the marked texts always are.
    """
    sample = texts if len(texts) <= MAX_POINTS else texts.sample(MAX_POINTS, random_state=0)
    size = float(np.clip(220 / np.sqrt(len(sample)), 3, 10))
    edge, central = texts[texts["edge"]], texts[texts["central"]]
    ring = {"symbol": "circle-open", "size": size + 5, "color": GREY}
    bold = {"symbol": "diamond", "size": size + 5, "line": {"width": 1.5, "color": "#222"}}
    ends = {"symbol": "circle-open", "size": size + 12, "color": PAIR_COLOUR, "line": {"width": 3}}
    traces = [
        _trace(
            sample, "texts", {"size": size, "opacity": 0.8} | _colours(sample), showlegend=False
        ),
        _trace(edge, "doubtful", ring),
        _trace(central, "central", bold | _colours(central)),
        _trace(
            texts.loc[list(pair)],
            "being asked",
            ends,
            mode="lines+markers",
            line={"color": PAIR_COLOUR, "width": 2},
        ),
    ]
    layout = {
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 28, "b": 4},
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "annotations": _names(texts),
    }
    return go.Figure(traces, LAYOUT | layout)


def _trace(texts: pd.DataFrame, name: str, marker: dict[str, Any], **more: Any) -> go.Scattergl:
    return go.Scattergl(
        x=texts["x"].to_numpy(np.float32),
        y=texts["y"].to_numpy(np.float32),
        hovertext=texts["hover"].tolist(),
        customdata=texts["group"].to_numpy(np.int32),
        hovertemplate="<b>Group %{customdata}</b><br>%{hovertext}<extra></extra>",
        name=name,
        marker=marker,
        **{"mode": "markers"} | more,
    )


def _colours(texts: pd.DataFrame) -> dict[str, Any]:
    """Small integers on a stepped scale, which the browser draws far faster than colour names."""
    last = len(PALETTE) - 1
    return {
        "color": (texts["group"] % len(PALETTE)).to_numpy(np.uint8),
        "colorscale": [(i / last, colour) for i, colour in enumerate(PALETTE)],
        "cmin": 0,
        "cmax": last,
    }


def _names(texts: pd.DataFrame) -> list[dict[str, Any]]:
    """Write the names on the groups, largest first, leaving out any that would cover another."""
    low, span = texts[["x", "y"]].min().to_numpy(), np.ptp(texts[["x", "y"]].to_numpy(), axis=0)
    annotations: list[dict[str, Any]] = []
    taken: list[tuple[float, float, float]] = []
    for _, group in sorted(texts.groupby("group"), key=lambda item: -len(item[1])):
        points = group[["x", "y"]].to_numpy()
        spot = points[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]
        name = _cut(group["group_name"].iloc[0], NAME_CHARACTERS)
        x, y = (spot - low) / np.where(span > 0, span, 1)
        # A Chinese character is three bytes long and about two letters wide.
        half = CHARACTER_WIDTH * (len(name) + len(name.encode())) / 4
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
                "yshift": 14,
                "font": {"size": 11, "color": "#111"},
                "bgcolor": "rgba(255, 255, 255, 0.75)",
            }
        )
        if len(annotations) == MAX_NAMES:
            break
    return annotations


def _cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"
