"""The map of texts, on a plain canvas: it needs no WebGL, and its names keep off the points."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import traitlets

from samekind import InputError
from samekind._util.arrays import Flags, Floats
from samekind._util.display import PALE, cut
from samekind.corpus.variables.bands import BLANK, MAX_POINTS, OTHER, bands
from samekind.figures.colouring import Colouring
from samekind.figures.lasso import inside
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.places import Place

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

HOVER_CHARACTERS = 280
Rows = Sequence[Place] | pd.Index


class MapPanel(Part):
    """Calls `on_lasso(rows)` and `on_click(row)`, with labels of the index of `Study.distinct`.

    A click on a name calls `on_name(row, finer)`, with one of the texts that it stands for.
    The panel fills a column of fixed height.
    """

    # Three traits, so that an answer sends only what it changed.
    points = traitlets.Bytes().tag(sync=True)
    colouring = traitlets.Dict().tag(sync=True)
    marks = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        bench: "Workbench",
        on_lasso: Callable[[pd.Index], None] | None = None,
        *,
        on_click: Callable[[Any], None],
        on_name: Callable[[Any, bool], None],
    ) -> None:
        super().__init__(
            {
                "lasso": self._lassoed,
                "click": lambda point: on_click(self._row(point)),
                "name": lambda point, finer: on_name(self._row(point), finer),
                "hover": self._hovered,
                "colour": self._choose,
                "lay_out": bench.map_layout.lay_out,
            }
        )
        self.add_class("samekind-map-box")
        self._bench, self._study = bench, bench.study
        self._on_lasso = on_lasso
        self._chosen = ""
        self._drawn: tuple[pd.Series[str], Floats] = (pd.Series([], dtype=str), np.empty((0, 2)))

    def show(
        self,
        texts: pd.DataFrame,
        colourings: Mapping[str, Callable[[], Colouring]],
        asked: Rows = (),
        lit: Rows = (),
        among: Flags | None = None,
    ) -> None:
        """Show `Study.distinct`. Call it from `draw`, with the study held.

        Args:
            texts: The frame.
            colourings: What the user may colour by, such as "theme". The first is the default, and
                the input's columns are offered after them. Only the chosen one is called.
            asked: The rows on the card, which are ringed.
            lit: Rows to light up, while the others fade.
            among: Mask of the texts to draw. Left out, all are.
        """
        is_final = self._bench.map_layout.is_final
        if (positions := self._bench.map_layout.positions(texts)) is None:
            return
        offered = dict(colourings)
        for name in self._study.typed_columns.names_beside(self._study.text_columns):
            own = f"{name} (column)" if name in offered else name
            offered[own] = partial(self._by_column, name)
        chosen = self._chosen if self._chosen in offered else next(iter(offered))
        try:
            colouring = offered[chosen]()
        except InputError:
            self._choose("")
            raise
        if among is not None:
            texts, positions, colouring = texts[among], positions[among], colouring.only(among)
        self._drawn = (texts["text"], positions)
        with self.hold_sync():
            self.points = positions.astype("<f4").tobytes()
            self.colouring = {
                **_packed(colouring.categories),
                "colours": colouring.palette(),
                "named": colouring.named,
                "finer": None if colouring.finer is None else _packed(colouring.finer),
                "offered": list(offered),
                "chosen": chosen,
            }
            self.marks = {
                "asked": np.flatnonzero(texts.index.isin(asked)).tolist(),
                "lit": np.flatnonzero(texts.index.isin(lit)).astype("<i4").tobytes(),
                "method": self._bench.map_layout.method,
                "final": is_final,
                "lasso": self._on_lasso is not None,
            }

    def _by_column(self, name: str) -> Colouring:
        """A text that is in several rows takes the colour of its first."""
        by_row = bands(self._study.typed_columns[name], most=MAX_POINTS).by_row()
        corpus = self._study.corpus
        own = by_row.iloc[corpus.row_of_unit[corpus.first_unit]]
        return Colouring(own, {BLANK: PALE, OTHER: PALE}, named=False)

    def _choose(self, by: str) -> None:
        self._chosen = by
        self._bench.redraw()

    def _lassoed(self, outline: list[list[float]]) -> None:
        texts, positions = self._drawn
        if self._on_lasso is not None:
            self._on_lasso(texts.index[inside(positions, np.array(outline))])

    def _row(self, point: int) -> Any:
        return self._drawn[0].index[[point]].tolist()[0]

    def _hovered(self, point: int) -> None:
        if point < len(texts := self._drawn[0]):
            self.send({"point": point, "text": cut(texts.iloc[point], HOVER_CHARACTERS)})


def _packed(categories: "pd.Series[Any]") -> dict[str, Any]:
    codes = categories.cat.codes.to_numpy("<i4").tobytes()
    return {"codes": codes, "names": list(map(str, categories.cat.categories))}
