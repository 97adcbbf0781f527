"""What all figures share: colours, a layout that suits light and dark pages, and escaping."""

import html
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

# The first ones are from Okabe and Ito's and Paul Tol's sets for colour-blind readers.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#AA4499"),
    *("#44AA99", "#882255", "#6F63C4", "#DDCC77", "#117733", "#EE8866", "#8C6D4F", "#99CCDD"),
    *("#CC3355", "#8899AA", "#AACC44", "#C5A3E8"),
)
GREY = "#808080"
PALE = "#C4C4C4"
GRID = "rgba(128, 128, 128, 0.2)"
#: A word on an axis is cut to this length.
WORD_CHARACTERS = 24

LAYOUT: dict[str, Any] = {
    "template": "none",
    "paper_bgcolor": "rgba(0, 0, 0, 0)",
    "plot_bgcolor": "rgba(0, 0, 0, 0)",
    "font": {"family": "system-ui, sans-serif", "size": 12},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
}


# plotly's toolbar has a button that uploads the chart, texts and all.
CONFIG: dict[str, Any] = {
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["sendChartToCloud", "select2d", "lasso2d", "autoScale2d"],
    "displaylogo": False,
    "responsive": True,
}


def colour(group: int) -> str:
    """Texts outside the groups, whose numbers are below 0, are pale grey."""
    return PALE if group < 0 else PALETTE[group % len(PALETTE)]


def ramp(n: int) -> list[str]:
    """Viridis, which colour-blind readers can order, without the ends that a page would hide."""
    return sample_colorscale("Viridis", np.linspace(0.15, 0.92, n).tolist())


def cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"


def literal(text: str) -> str:
    """Keep plotly from reading a text as its HTML or, between dollar signs, as TeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")
