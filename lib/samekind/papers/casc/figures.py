"""The figures of the CASC paper."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.arrays import Floats
from samekind._util.display import cut
from samekind.figures.style import LAYOUT, WORD_CHARACTERS, literal


def matrices_figure(shown: tuple[list[str], Floats, Floats]) -> go.Figure:
    """Draw a document's matrix beside the autoencoder's copy, a row per word, on one scale."""
    words, *matrices = shown
    titles = ["the document's matrix", "its reconstruction"]
    figure = make_subplots(
        cols=2, shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.03
    )
    for column, matrix in enumerate(matrices, start=1):
        figure.add_heatmap(z=matrix, coloraxis="coloraxis", hoverinfo="z", row=1, col=column)
    most = float(np.quantile(np.abs(matrices[0]), 0.99))
    scale = {"colorscale": "RdBu", "cmin": -most, "cmax": most, "colorbar": {"thickness": 10}}
    figure.update_layout(LAYOUT, height=120 + 21 * len(words), coloraxis=scale, dragmode=False)
    figure.update_layout(margin={"r": 12, "t": 28, "b": 44})
    figure.update_xaxes(title="dimension of the word's vector", showgrid=False, zeroline=False)
    ticks = [literal(cut(word, WORD_CHARACTERS)) for word in words]
    figure.update_yaxes(autorange="reversed", automargin=True, showgrid=False, zeroline=False)
    figure.update_yaxes(title={"text": "word", "standoff": 8}, col=1)
    return figure.update_yaxes(tickvals=list(range(len(words))), ticktext=ticks)
