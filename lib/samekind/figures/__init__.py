"""Plain functions from arrays and frames to plotly figures."""

from samekind._util.display import colour
from samekind.figures.progress import progress_figure
from samekind.figures.text_map import hover_text, map_figure

__all__ = ["colour", "hover_text", "map_figure", "progress_figure"]
