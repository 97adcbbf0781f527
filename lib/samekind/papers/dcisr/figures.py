"""The figures of the DCISR paper."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from samekind._util.display import colour
from samekind.figures.edge_map import CENTRE_COLOUR, edge_map_figure
from samekind.figures.style import GREY, LAYOUT, literal

INNER = ("H₁", "H₂", "H₃", "H₄", "D₁", "D₂", "D₃", "X̂ᵈ")
OUTER = ("S₁", "S₂", "S₃", "S₄", "Dˢ₁", "Dˢ₂", "Dˢ₃", "X̂ˢ")
ARROW = {"axref": "x", "ayref": "y", "standoff": 21, "startstandoff": 21}
ARROW |= {"arrowsize": 0.7, "arrowhead": 2}


def branches_figure(weights: Mapping[str, float]) -> go.Figure:
    """Draw the two branches. An arrow is as thick as its share, by `lambda1` and `lambda2`."""
    figure = go.Figure(layout=LAYOUT)
    end = len(INNER) + 1

    def arrow(start: tuple[float, float], to: tuple[float, float], share: float, hue: str) -> None:
        if share:
            places = {"ax": start[0], "ay": start[1], "x": to[0], "y": to[1]}
            look = {"arrowwidth": 1 + 3 * share, "arrowcolor": hue}
            figure.add_annotation(**ARROW | places | look)

    arrow((0, 0.5), (1, 0), 1, colour(0))
    arrow((0, 0.5), (1, 1), 1, colour(1))
    for x in range(1, end):
        share = weights["lambda1" if x < len(INNER) / 2 else "lambda2"]
        reader = (x + 1, 0.0 if x + 1 < end else 0.5)
        arrow((x, 0), reader, share, colour(0))
        arrow((x, 1), reader, 1 - share, colour(1))
        arrow((x, 1), (x + 1, 1), x + 1 < end, colour(1))
    layers = list(range(1, end))
    for name, xs, y, texts, hue in [
        ("graph network: each layer averages over the links", layers, 1.0, OUTER, colour(1)),
        ("autoencoder: each layer reads a mix of both", layers, 0.0, INNER, colour(0)),
        ("the words, and their copy", [0, end], 0.5, ("X", "X̂"), GREY),
    ]:
        marker = {"size": 38, "symbol": "square", "color": hue, "opacity": 0.3}
        figure.add_scatter(
            x=xs, y=[y] * len(xs), text=texts, name=name, mode="markers+text", marker=marker
        )
    encoder, decoder = weights["lambda1"], weights["lambda2"]
    captions = {2: f"encoder: λ₁ = {encoder:g}", 4: "code", 6.5: f"decoder: λ₂ = {decoder:g}"}
    for middle, text in captions.items():
        figure.add_annotation(x=middle, y=-0.35, text=text, showarrow=False)
    figure.update_layout(height=250, margin={"l": 4, "r": 4, "t": 28, "b": 4}, hovermode=False)
    figure.update_layout(showlegend=True, dragmode=False)
    figure.update_xaxes(visible=False, range=[-0.5, end + 0.5])
    return figure.update_yaxes(visible=False, range=[-0.5, 1.3])


def linked_map_figure(shown: tuple[pd.DataFrame, int, Sequence[int]]) -> go.Figure:
    """The map of texts, with lines from one of them to those that it is linked to."""
    texts, chosen, linked = shown
    figure = edge_map_figure(texts.assign(central=False), height=440)
    start, *ends = texts.loc[[chosen, *linked], ["x", "y"]].to_numpy(float)
    x, y = np.reshape([(start, end, (np.nan, np.nan)) for end in ends], (-1, 2)).T
    line = {"color": GREY, "width": 1.5}
    figure.add_scattergl(x=x, y=y, name="its links", mode="lines", line=line, hoverinfo="skip")
    marker = {"size": 14, "color": CENTRE_COLOUR, "line": {"width": 2, "color": "#fff"}}
    name = literal(f"document {texts['document'][chosen]}")
    return figure.add_scattergl(
        x=start[:1], y=start[1:], name=name, mode="markers", marker=marker
    ).update_traces(hoverinfo="skip", selector=-1)
