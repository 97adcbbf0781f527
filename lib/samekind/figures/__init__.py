"""Plain functions from arrays and frames to plotly figures."""

from samekind._util.display import colour
from samekind.figures.progress import progress_figure

__all__ = ["colour", "progress_figure"]
