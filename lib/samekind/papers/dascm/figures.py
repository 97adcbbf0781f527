"""The figures of the DASCM paper."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from samekind._util.display import colour, cut
from samekind.figures.edge_map import EDGE_COLOUR, edge_map_figure, fixed_axis
from samekind.figures.progress import progress_figure
from samekind.figures.style import GREY, GRID, LABEL_SIZE, LAYOUT, WORD_CHARACTERS, literal

# A text that got a yes is drawn this share of the way to its centre text.
PULL = 0.8


def asking_figure(shown: tuple[pd.DataFrame, Sequence[int]]) -> go.Figure:
    """Draw the map with the open question, and a trail behind each text that a yes has placed."""
    texts, pair = shown
    places, joins = texts[["x", "y"]].to_numpy(float, copy=True), texts["joins"].to_numpy()
    placed = np.flatnonzero((joins >= 0) & ~texts["central"])
    starts = places[placed]
    places[placed] += PULL * (places[joins[placed]] - starts)
    edge = (texts["edge"] | texts.index.isin(pair)) & ~texts["central"] & (joins < 0)
    figure = edge_map_figure(texts.assign(x=places[:, 0], y=places[:, 1], edge=edge), pair, 580)
    # The axes stay as they were, or the whole map would shift when an outer text moves.
    figure.update_layout(xaxis=fixed_axis(texts["x"]), yaxis=fixed_axis(texts["y"]))
    x, y = np.stack([starts, places[placed], np.nan * starts], axis=1).reshape(-1, 2).T
    line = {"color": GREY, "width": 2, "dash": "dot"}
    look = {"mode": "lines", "line": line, "hoverinfo": "skip"}
    return figure.add_scattergl(x=x, y=y, name="moved by a yes", **look)


def gains_figure(figures: pd.DataFrame) -> go.Figure:
    """Draw each score's gain since the first run, so that small changes are visible."""
    figure = progress_figure(figures, 260, LABEL_SIZE)
    if "ACC" in figures:
        for line, (name, scores) in zip(figure.data, figures.items(), strict=True):
            hover = f"{name} %{{y:+.1f}} points after %{{x}}<extra></extra>"
            line.update(y=(100 * (scores - scores.iloc[0])).tolist(), hovertemplate=hover)
        figure.update_yaxes(title_text="points gained", tickformat="+~g", autorangeoptions=None)
    return figure


def pairing_figure(texts: pd.DataFrame, edges: Sequence[int]) -> go.Figure:
    """Join each of these edge texts, labels of the frame's index, to every centre text."""
    figure = edge_map_figure(texts)
    starts = texts.loc[list(edges), ["x", "y"]].to_numpy()
    ends = texts.loc[texts["central"], ["x", "y"]].to_numpy()
    gap = (np.nan, np.nan)
    x, y = np.reshape([(start, end, gap) for start in starts for end in ends], (-1, 2)).T
    line = {"color": GREY, "width": 1}
    figure.add_scattergl(
        x=x, y=y, name="possible question", mode="lines", line=line, hoverinfo="skip"
    )
    ring = {"symbol": "circle-open", "size": 18, "color": EDGE_COLOUR, "line": {"width": 2}}
    x, y = starts.T
    look = {"mode": "markers", "marker": ring, "hoverinfo": "skip"}
    return figure.add_scattergl(x=x, y=y, name="example", **look)


def target_words_figure(weights: pd.DataFrame) -> go.Figure:
    """Draw the weights `before` and `after` of each word of the index."""
    places, figure = list(range(len(weights))), go.Figure(layout=LAYOUT)
    for i, (when, name) in enumerate({"before": "before: X", "after": "after: Y"}.items()):
        figure.add_bar(x=places, y=weights[when].tolist(), name=name, marker_color=colour(i))
    words = [literal(cut(word, WORD_CHARACTERS)) for word in weights.index]
    figure.update_layout(height=320, margin={"l": 48, "r": 12, "t": 28, "b": 12})
    figure.update_xaxes(title="word", tickvals=places, ticktext=words, automargin=True)
    return figure.update_yaxes(title="weight", gridcolor=GRID)


def budget_figure(curve: pd.DataFrame) -> go.Figure:
    """Draw the columns mean and spread against b: a panel per figure, a line per data set."""
    metrics = curve["figure"].unique().tolist()
    figure = make_subplots(cols=len(metrics), subplot_titles=metrics)
    for i, (name, runs) in enumerate(curve.groupby("data", sort=False)):
        for column, metric in enumerate(metrics, start=1):
            points = runs[runs["figure"] == metric]
            figure.add_scatter(
                x=points["b"].tolist(),
                y=points["mean"].tolist(),
                error_y={"array": points["spread"].fillna(0).tolist(), "thickness": 1},
                name=literal(str(name)),
                mode="lines+markers",
                line={"color": colour(i)},
                legendgroup=str(i),
                showlegend=column == 1,
                row=1,
                col=column,
            )
    figure.update_layout(LAYOUT, height=380, showlegend=True, legend={"y": 1.1})
    figure.update_layout(margin={"l": 48, "r": 12, "t": 68, "b": 44})
    figure.update_xaxes(title="yes pairs, b", showgrid=False, zeroline=False)
    figure.update_yaxes(title="score", automargin=True, col=1)
    return figure.update_yaxes(gridcolor=GRID, ticksuffix="%")
