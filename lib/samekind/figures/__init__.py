"""Plain functions from arrays and frames to plotly figures."""

from samekind.figures.crosstab import crosstab_figure
from samekind.figures.progress import progress_figure
from samekind.figures.style import colour
from samekind.figures.text_map import hover_text, map_figure

__all__ = ["colour", "crosstab_figure", "hover_text", "map_figure", "progress_figure"]
