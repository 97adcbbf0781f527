"""The figures of the self-clustering paper."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.arrays import Floats
from samekind._util.display import colour
from samekind.errors import count
from samekind.figures.edge_map import EDGE_COLOUR, edge_map_figure
from samekind.figures.style import GREY, GRID, LAYOUT
from samekind.models.self_clustering.structure import LEAST_STRUCTURE

BETTER = {"BIC": "lower", "AIC": "lower"}
#: By whether the choice is at a bound, and whether its clusters are loose.
DOUBTS = {
    (True, True): "<br>At a bound, and no clear clusters",
    (True, False): "<br>At a bound: do not trust it",
    (False, True): "<br>No clear clusters: do not trust it",
}
# An ellipse is drawn at this many standard deviations, which holds 86% of its component.
DEVIATIONS = 2


def curves_figure(shown: tuple[pd.DataFrame, "pd.Series[float]", int, int]) -> go.Figure:
    """Draw each criterion against k, the summed curve that decides, and how steady its peak is."""
    curves, shares, choice, n_repeats = shown
    names = curves["criterion"].unique().tolist()
    titles = [f"{name}<br>({BETTER.get(name, 'higher')} is better)" for name in names]
    verdict = f"k = {choice}, after {count(n_repeats, 'repeat')}"
    by_k = curves[curves["used"]].reindex(columns=["k", "height", "structure"]).groupby("k")
    is_loose = by_k["structure"].mean().get(choice, np.nan) <= LEAST_STRUCTURE
    verdict += DOUBTS.get((choice in shares.index[[0, -1]], is_loose), "")
    titles = [*titles[:2], verdict, *titles[2:], "How steady the choice is"]
    figure = make_subplots(2, 3, subplot_titles=titles, vertical_spacing=0.3)
    for i, (_, curve) in enumerate(curves.groupby("criterion", sort=False)):
        place = {"row": 1 + i // 2, "col": 1 + i % 2}
        hue = colour(i) if curve["used"].all() else GREY
        k, mean, spread = (curve[column].to_numpy() for column in ("k", "mean", "spread"))
        band = {"x": [*k, *k[::-1]], "y": [*(mean + spread), *(mean - spread)[::-1]]}
        look = {"fill": "toself", "fillcolor": hue, "opacity": 0.25, "mode": "none"}
        figure.add_scatter(hoverinfo="skip", **band | look | place)
        figure.add_scatter(x=k, y=mean, name=names[i], mode="lines", line={"color": hue}, **place)
    summed, bold = by_k["height"].sum(min_count=1), {"color": EDGE_COLOUR, "width": 3}
    figure.add_scatter(x=summed.index, y=summed, name="sum", mode="lines", line=bold, row=1, col=3)
    figure.add_bar(x=shares.index, y=shares, name="chosen", marker_color=GREY, row=2, col=3)
    figure.add_vline(choice, line={"color": EDGE_COLOUR, "width": 1, "dash": "dot"})
    figure.update_layout(LAYOUT, height=520, showlegend=False, dragmode=False)
    figure.update_layout(margin={"l": 48, "r": 12, "t": 56, "b": 40})
    figure.update_xaxes(title={"text": "k", "standoff": 2}, showgrid=False, zeroline=False)
    figure.update_yaxes(gridcolor=GRID, zeroline=False)
    figure.update_yaxes(title={"text": "criterion", "standoff": 4}, automargin=True, col=1)
    figure.update_yaxes(side="right", automargin=True, col=3)
    figure.update_yaxes(title="the sum that decides", row=1, col=3)
    return figure.update_yaxes(title="resamplings", tickformat=".0%", range=[0, 1], row=2, col=3)


def ellipse(mean: Floats, covariance: Floats) -> Floats:
    """Return points round a two-dimensional Gaussian, at `DEVIATIONS`."""
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return mean + DEVIATIONS * circle @ np.linalg.cholesky(covariance).T


def mixture_figure(shown: tuple[pd.DataFrame, Floats, Floats]) -> go.Figure:
    """Draw the map with an ellipse for each component."""
    texts, means, covariances = shown
    figure = edge_map_figure(texts)
    for group, component in enumerate(zip(means, covariances, strict=True)):
        x, y = ellipse(*component).T
        line = {"color": colour(group), "width": 1.5}
        figure.add_scattergl(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
    return figure
