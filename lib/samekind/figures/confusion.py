"""The confusion matrix of two groupings of the same rows."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import cut
from samekind.figures.style import LAYOUT, literal

# With more rows or columns than this, there is no room for the counts or the columns'
# names. The rows keep theirs, in a taller table, up to `MOST_ROWS`.
MOST_NAMED = 20
MOST_ROWS = 60
NAME_CHARACTERS = 16
TITLE_CHARACTERS = 36
ROW_HEIGHT, LOW_ROW_HEIGHT = 26, 16


def confusion_figure(counts: pd.DataFrame) -> go.Figure:
    """Shade each cell by its share of its row. The index and the columns have names."""
    is_small = max(counts.shape) <= MOST_NAMED
    axes: dict[str, Any] = {
        "xaxis": _axis(counts.columns) | {"tickangle": -45},
        "yaxis": _axis(counts.index) | {"autorange": "reversed"},
    }
    pairs = [[f"{y} in {x}" for x in axes["xaxis"]["ticktext"]] for y in axes["yaxis"]["ticktext"]]
    heatmap = go.Heatmap(
        z=counts.div(counts.sum(axis=1), axis=0).mask(counts == 0).to_numpy(),
        text=counts.astype(str).mask(counts == 0, "").to_numpy().tolist(),
        texttemplate="%{text}" if is_small else None,
        textfont={"size": 14},
        customdata=pairs,
        hovertemplate="%{text} of %{customdata}<extra></extra>",
        hoverongaps=False,
        colorscale=[(0, "#DEEBF7"), (1, "#08519C")],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=int(is_small),
        ygap=int(is_small),
    )
    layout = {
        "height": 170 + (ROW_HEIGHT if is_small else LOW_ROW_HEIGHT) * min(len(counts), MOST_ROWS),
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "dragmode": False,
        "font": LAYOUT["font"] | {"size": 15 if is_small else 13},
        "xaxis": axes["xaxis"] | {"showticklabels": is_small},
        "yaxis": axes["yaxis"] | {"showticklabels": len(counts) <= MOST_ROWS},
    }
    return go.Figure([heatmap], LAYOUT | layout)


def _axis(labels: pd.Index) -> dict[str, Any]:
    return {
        "title": {"text": literal(cut(str(labels.name), TITLE_CHARACTERS)), "standoff": 8},
        "tickvals": list(range(len(labels))),
        "ticktext": [literal(cut(str(label), NAME_CHARACTERS)) for label in labels],
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }
