"""The map of texts, with its tools: search, colours, the method of layout, and redrawing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from samekind import Study
from samekind._util.arrays import Floats
from samekind.corpus.binning import bands
from samekind.figures import hover_text, map_figure
from samekind.figures.lasso import inside
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import Handlers, button, row
from samekind_widgets.base.status import TaskBar
from samekind_widgets.base.worker import Worker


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


BY_GROUP, BY_CONFIDENCE = -1, -2


class MapPanel(ipywidgets.VBox):  # type: ignore[misc]
    """Lays the map out on `worker`, and calls `on_change` when it should be drawn again."""

    def __init__(
        self,
        study: Study,
        text_map: TextMap,
        worker: Worker,
        on_search: Callable[[str, bool], None],
        on_change: Callable[[], None],
    ) -> None:
        self._study, self._map, self._worker = study, text_map, worker
        self._on_change = on_change
        self._laid_out: tuple[pd.Series[str], Floats] | None = None
        self._bands: tuple[tuple[int, int], pd.Series[Any]] | None = None
        narrow = {"width": "auto", "flex": "none"}
        self.search = ipywidgets.Text(
            placeholder="Search",
            continuous_update=False,
            layout={"flex": "2 1 60px", "width": "60px"},
        ).add_class("samekind-search")
        self.meaning = ipywidgets.Dropdown(
            options={"by word": False, "by meaning": True}, layout=narrow, tooltip="Search"
        )
        self.colour = ipywidgets.Dropdown(
            options=self._colourings(),
            layout={"flex": "1 1 90px", "width": "90px"},
            tooltip="Colour by",
        ).add_class("samekind-colour")
        self.method = ipywidgets.Dropdown(
            options=["t-SNE", "UMAP"], layout=narrow, tooltip="Layout"
        )
        self.redraw = button(
            "Redraw",
            partial(self.lay_out, learnt=True),
            tooltip="Draw each group's texts together, starting from this map",
        )
        self.task = TaskBar()
        tools = row(self.search, self.meaning, self.colour, self.method, self.redraw)
        tools.add_class("samekind-map-tools")
        super().__init__([tools, text_map, self.task.add_class("samekind-map-task")])
        for control in (self.search, self.meaning):
            control.observe(lambda _: on_search(self.search.value, self.meaning.value), "value")
        self.colour.observe(lambda _: on_change(), "value")
        self.method.observe(lambda _: self.lay_out(), "value")

    def lay_out(self, learnt: bool = False) -> None:
        # Not a partial, which the worker could not tell from one that is waiting already.
        self._worker.submit(self._lay_out_learnt if learnt else self._lay_out)

    def positions(self, texts: pd.DataFrame) -> Floats | None:
        """Return the map, with any texts added since put in; None before one is laid out."""
        if self._laid_out is None:
            return None
        known, positions = self._laid_out
        n = min(len(known), len(texts))
        differs = known.to_numpy()[:n] != texts["text"].to_numpy()[:n]
        n = int(differs.argmax()) if differs.any() else n
        if n < len(texts):
            positions = self._study.positions(quick=True, start=positions[:n] if n else None)
            self._laid_out = (texts["text"], positions)
        return positions[: len(texts)]

    def show(self, texts: pd.DataFrame, pair: Sequence[int], lit: pd.Index) -> Callable[[], None]:
        """Read what is needed from the study, and return what draws it."""
        if (colourings := self._colourings()) != self.colour.options:
            self.colour.options = colourings
        positions = self.positions(texts)
        positions = self._study.positions(quick=True) if positions is None else positions
        colour_by = self._colour_by(texts)
        return partial(self._map.show_texts, texts, positions, pair, lit=lit, colour_by=colour_by)

    def _lay_out_learnt(self) -> None:
        self._lay_out(learnt=True)

    def _lay_out(self, learnt: bool = False) -> None:
        with self.task.watching():
            with self._study.held():
                texts = self._study.distinct
                start = self.positions(texts) if learnt else None
            positions = self._study.positions(method=self.method.value, learnt=learnt, start=start)
            n = min(len(texts), len(positions))  # rows may have come or gone meanwhile
            self._laid_out = (texts["text"].iloc[:n], positions[:n])
        self._on_change()

    def _colourings(self) -> tuple[tuple[str, int], ...]:
        columns = enumerate(self._study.columns)
        others = ((f"Colour: {name}", i) for i, name in columns if name != self._study.text_column)
        return (("Colour: group", BY_GROUP), ("Colour: confidence", BY_CONFIDENCE), *others)

    def _colour_by(self, texts: pd.DataFrame) -> "pd.Series[Any] | None":
        """A text that is in several rows takes the colour of its first."""
        if (choice := self.colour.value) in (BY_GROUP, BY_CONFIDENCE, None):
            return texts["confidence"] if choice == BY_CONFIDENCE else None
        key = (choice, len(self._study.labels))
        if self._bands is None or self._bands[0] != key:
            try:
                self._bands = (key, bands(self._study.to_frame().iloc[:, choice]))
            except ValueError:
                self.colour.value = BY_GROUP
                raise
        return self._bands[1].loc[texts.index]
