"""The map of texts."""

from collections.abc import Sequence

import pandas as pd

from samekind.arrays import Floats
from samekind.figures import hover_text, map_figure
from samekind_widgets.live_figure import LiveFigure


class TextMap(LiveFigure):
    def __init__(self) -> None:
        super().__init__()
        self._texts: pd.Series[str] | None = None
        self._hover: list[str] = []

    def show_texts(self, texts: pd.DataFrame, positions: Floats, pair: Sequence[int] = ()) -> None:
        """Show a frame like `Study.distinct`, joining the two rows in `pair`."""
        if self._texts is None or not self._texts.equals(texts["text"]):
            self._texts, self._hover = texts["text"], list(map(hover_text, texts["text"]))
        self.show(
            map_figure(texts.assign(x=positions[:, 0], y=positions[:, 1], hover=self._hover), pair)
        )
