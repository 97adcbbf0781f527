"""The layout that all figures share, for light and dark pages, and escaping of text."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

GREY = "#808080"
GRID = "rgba(128, 128, 128, 0.2)"
#: A word on an axis is cut to this length.
WORD_CHARACTERS = 24
#: In pixels: large enough for a projected lesson.
LABEL_SIZE = 16

_ROOMY = {"automargin": True}
LAYOUT: dict[str, Any] = {
    # Not a dict, which plotly would merge into its default template.
    "template": go.layout.Template(layout={"xaxis": _ROOMY, "yaxis": _ROOMY}),
    "paper_bgcolor": "rgba(0, 0, 0, 0)",
    "plot_bgcolor": "rgba(0, 0, 0, 0)",
    "font": {"family": "system-ui, sans-serif", "size": LABEL_SIZE},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
}


# plotly's toolbar has a button that uploads the chart, texts and all.
CONFIG: dict[str, Any] = {
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["sendChartToCloud", "select2d", "lasso2d", "autoScale2d"],
    "displaylogo": False,
    "responsive": True,
}


def ramp(n: int) -> list[str]:
    """Return `n` colours of Viridis, without the ends that a light or dark page would hide."""
    return sample_colorscale("Viridis", np.linspace(0.15, 0.92, n).tolist())


def literal(text: str) -> str:
    """Keep plotly from reading a text as its HTML or, between dollar signs, as TeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")
