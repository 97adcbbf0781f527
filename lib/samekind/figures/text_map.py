"""The map: a point per text, coloured by group."""

import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from samekind.figures.style import GREY, LAYOUT, PALE, PALETTE, cut, literal, ramp

# The browser redraws every point at each change, which takes over half a second at this many.
MAX_POINTS = 20_000
MAX_NAMES = 30
# With more central texts than this, their marks shrink so as not to hide the other texts.
MANY_MARKS = 60
NAME_CHARACTERS = 26
KEY_CHARACTERS = 18
HOVER_CHARACTERS = 200
HOVER_WIDTH = 50
# The room that a name takes, as shares of the map's width (a character) and height (a line).
CHARACTER_WIDTH = 0.0115
LINE_HEIGHT = 0.04
PAIR_COLOUR = "#E8112D"
DIMMED = 0.2


def hover_text(text: str) -> str:
    return "<br>".join(map(literal, textwrap.wrap(cut(text, HOVER_CHARACTERS), HOVER_WIDTH)))


def map_figure(
    texts: pd.DataFrame,
    pair: Sequence[int] = (),
    height: int = 530,
    *,
    lit: Sequence[int] | pd.Index = (),
    colour_by: "pd.Series[Any] | None" = None,
) -> go.Figure:
    """Draw a frame with the columns x, y, hover, group, group_name, central and edge.

    `hover` comes from `hover_text`. `pair` holds the index labels of two texts to join, and `lit`
    those of texts to light up. `colour_by`, on the same index, is categorical or holds shares. Of
    a large frame a sample is drawn, but the marked texts always are.
    """
    sample, found = (_sample(part) for part in (texts, texts[texts.index.isin(lit)]))
    size = float(np.clip(220 / np.sqrt(len(sample)), 3, 10))
    edge, central = texts[texts["edge"]], texts[texts["central"]]
    extra = 5 * min(1, MANY_MARKS / max(len(central), 1))
    ring = {"symbol": "circle-open", "size": size + 2 + extra / 2, "color": GREY}
    outline = {"width": 0.5 + extra / 5, "color": "#222"}
    bold = {"symbol": "diamond", "size": size + extra, "line": outline}
    ends = {"symbol": "circle-open", "size": size + 12, "color": PAIR_COLOUR, "line": {"width": 3}}
    plain = {"size": size, "opacity": DIMMED if len(found) else 0.8}
    bright = {"size": max(size + 2, 8), "line": {"width": 1, "color": "#222"}}
    ring["opacity"] = bold["opacity"] = DIMMED if len(found) else 1
    traces = [
        _trace(sample, "texts", plain | _colours(sample, colour_by, True), showlegend=False),
        _trace(edge, "doubtful", ring),
        _trace(central, "central", bold | _colours(central, colour_by)),
        _trace(
            texts.loc[list(pair)],
            "being asked",
            ends,
            mode="lines+markers",
            line={"color": PAIR_COLOUR, "width": 2},
        ),
        _trace(found, "listed", bright | _colours(found, colour_by), showlegend=False),
    ]
    layout = {
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 24, "b": 24},
        # Below the map, since in a narrow page it would run into the toolbar.
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
        "xaxis": _axis(texts["x"]),
        "yaxis": _axis(texts["y"]),
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#fff", "font": {"color": "#111"}},
        "annotations": _names(texts),
        "showlegend": True,
    }
    return go.Figure(traces, LAYOUT | layout)


def _axis(values: "pd.Series[float]") -> dict[str, Any]:
    """The range is fixed, so marks never shift the map. Only new positions reset the zoom."""
    low, high = float(values.min()), float(values.max())
    margin = 0.04 * (high - low) or 1
    return {"visible": False, "range": [low - margin, high + margin], "uirevision": f"{low} {high}"}


def _sample(texts: pd.DataFrame) -> pd.DataFrame:
    return texts if len(texts) <= MAX_POINTS else texts.sample(MAX_POINTS, random_state=0)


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


def _colours(
    texts: pd.DataFrame, by: "pd.Series[Any] | None", with_key: bool = False
) -> dict[str, Any]:
    """Small integers on a stepped scale, which the browser draws far faster than colour names."""
    ticks: dict[int, str] = {}
    if by is None:
        palette = [*PALETTE, PALE]
        codes = (texts["group"] % len(PALETTE)).mask(texts["group"] < 0, len(PALETTE))
    elif isinstance(by.dtype, pd.CategoricalDtype):
        codes, ticks = by.cat.codes.loc[texts.index], dict(enumerate(by.cat.categories))
        palette = ramp(len(ticks)) if by.cat.ordered else list(PALETTE[: len(ticks)])
    else:
        codes, palette = (by.loc[texts.index].clip(0, 1) * 10).round(), ramp(11)
        ticks = {step: f"{step / 10:.0%}" for step in range(0, 11, 2)}
    n = len(palette)
    key = {
        "tickvals": list(ticks) or [0],
        "ticktext": [literal(cut(str(name), KEY_CHARACTERS)) for name in ticks.values()] or [""],
        "thickness": 10,
        "outlinewidth": 0,
        "xpad": 2,
        "tickfont": {"size": 11},
    }
    return {
        "color": codes.to_numpy(np.uint8),
        "colorscale": [((i + end) / n, c) for i, c in enumerate(palette) for end in (0, 1)],
        "cmin": -0.5,
        "cmax": n - 0.5,
        "showscale": with_key and bool(ticks),
        "colorbar": key,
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
                "yshift": 14,
                "font": {"size": 11, "color": "#111"},
                "bgcolor": "rgba(255, 255, 255, 0.75)",
            }
        )
        if len(annotations) == MAX_NAMES:
            break
    return annotations
