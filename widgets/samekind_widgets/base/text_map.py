"""A plotly map of texts, for a notebook of one's own."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind.figures import hover_text, map_figure
from samekind.figures.lasso import inside
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import Handlers


class TextMap(LiveFigure):
    """Calls `on_lasso(rows)` and `on_click(row)`, with labels of the frame's index."""

    def __init__(
        self,
        on_lasso: Callable[[pd.Index], None] | None = None,
        on_click: Callable[[Any], None] | None = None,
    ) -> None:
        handlers: Handlers = {"lasso": self._lassoed, "click": self._clicked}
        super().__init__(handlers=handlers if on_lasso or on_click else None)
        self._on_lasso, self._on_click = on_lasso, on_click
        self._texts: pd.Series[str] | None = None
        self._hover: list[str] = []
        self._drawn: tuple[pd.Index, Floats] = (pd.Index([]), np.empty((0, 2)))

    def show_texts(
        self,
        texts: pd.DataFrame,
        positions: Floats,
        pair: Sequence[int] = (),
        *,
        lit: Sequence[int] | pd.Index = (),
        colour_by: "pd.Series[Any] | None" = None,
    ) -> None:
        """Show a frame like `Study.distinct`. The other arguments are those of `map_figure`."""
        if self._texts is None or not self._texts.equals(texts["text"]):
            self._texts, self._hover = texts["text"], list(map(hover_text, texts["text"]))
        placed = texts.assign(x=positions[:, 0], y=positions[:, 1], hover=self._hover)
        self._drawn = (texts.index, positions)
        self.show(map_figure(placed, pair, lit=lit, colour_by=colour_by))

    def _lassoed(self, outline: list[list[float]]) -> None:
        """Go by the outline and not by the points in it, which on a large map are a sample."""
        rows, positions = self._drawn
        if self._on_lasso is not None:
            self._on_lasso(rows[inside(positions, np.array(outline))])

    def _clicked(self, spot: list[float]) -> None:
        rows, positions = self._drawn
        if self._on_click is not None:
            self._on_click(rows[np.abs(positions - spot).sum(axis=1).argmin()])
