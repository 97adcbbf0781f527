"""The map with its tools: search, colours, the method of layout, and redrawing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets
import pandas as pd

from samekind import Study
from samekind._util.arrays import Floats
from samekind.corpus.binning import bands
from samekind_widgets.part import button, row
from samekind_widgets.task_bar import TaskBar
from samekind_widgets.text_map import TextMap
from samekind_widgets.worker import Worker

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
