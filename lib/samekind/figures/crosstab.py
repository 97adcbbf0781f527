"""Groups against the bands of another column."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from samekind.figures.style import LAYOUT, cut, literal

MAX_GROUPS = 40
ROW_HEIGHT = 24
LABEL_CHARACTERS = 36


def crosstab_figure(counts: pd.DataFrame) -> go.Figure:
    """Shade each group's share of each band. Of many groups, the first ones are drawn."""
    shares = (counts / counts.sum().clip(lower=1)).head(MAX_GROUPS)
    heatmap = go.Heatmap(
        z=shares.to_numpy(),
        customdata=counts.head(MAX_GROUPS).to_numpy(),
        texttemplate="%{z:.0%}",
        hovertemplate="%{customdata:,} rows, %{z:.1%} of this column<extra></extra>",
        colorscale="Blues",
        zmin=0,
        showscale=False,
        xgap=1,
        ygap=1,
    )
    layout = {
        "height": 130 + ROW_HEIGHT * len(shares),
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "xaxis": named_axis(shares.columns, str(counts.columns.name or "band")) | {"side": "top"},
        "yaxis": named_axis(shares.index, "group") | {"autorange": "reversed"},
    }
    return go.Figure([heatmap], LAYOUT | layout)


def named_axis(labels: pd.Index, title: str) -> dict[str, Any]:
    return {
        "title": {"text": literal(cut(title, LABEL_CHARACTERS)), "standoff": 8},
        "tickvals": list(range(len(labels))),
        "ticktext": [literal(cut(str(label), LABEL_CHARACTERS)) for label in labels],
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }
