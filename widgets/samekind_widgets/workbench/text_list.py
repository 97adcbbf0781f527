"""A list of texts to read, tick, and move or set aside."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import pandas as pd
import traitlets

from samekind.figures import colour
from samekind.figures.style import cut
from samekind_widgets.base.part import Part, script, styles

PAGE = 100
LINE_CHARACTERS = 300

_serials = count(1)


@dataclass(frozen=True, eq=False)
class Selection:
    title: str = "Lasso texts on the map, click one, search, or show a group."
    #: Labels in the index of `Study.distinct`.
    rows: pd.Index = field(default_factory=lambda: pd.Index([], dtype=int))
    ticked: Literal["all", "first", "none"] = "none"
    #: The first text as it was typed, where the list is of that text and its neighbours.
    whole: str = ""
    serial: int = field(default_factory=lambda: next(_serials))

    @property
    def is_blank(self) -> bool:
        return self.title == Selection.title


class TextList(Part):
    """Calls `on_move(rows, to, followers)`, `on_open(row)` and `on_clear()`.

    `to` is -2 for setting aside. Where she has unticked texts, none may follow those that move.
    """

    _esm = script(__file__)
    _css = styles(__file__)

    listing = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        on_move: Callable[[list[int], int | str | None, bool], None],
        on_open: Callable[[int], None],
        on_clear: Callable[[], None],
    ) -> None:
        super().__init__(
            {"move": self._move, "open": on_open, "clear": on_clear, "page": self._page}
        )
        self._on_move = on_move
        self._selection, self._texts = Selection(), pd.DataFrame()
        self._n_listed, self._doubtful_first = PAGE, False
        self._groups: list[tuple[int, str]] = []

    def show(self, selection: Selection, texts: pd.DataFrame, groups: pd.DataFrame) -> None:
        """`texts` and `groups` are like `Study.distinct` and `Study.groups`."""
        if selection is not self._selection:
            self._n_listed, self._doubtful_first = PAGE, False
        self._texts = texts.loc[selection.rows[selection.rows.isin(texts.index)]]
        named = groups[groups["group"] >= 0].sort_values(
            "name", key=lambda names: names.str.lower()
        )
        self._groups = list(zip(named["group"].tolist(), named["name"], strict=True))
        self._selection = selection
        self._send_listing()

    def _page(self, more: bool, doubtful_first: bool) -> None:
        self._n_listed, self._doubtful_first = self._n_listed + more * PAGE, doubtful_first
        self._send_listing()

    def _move(
        self, serial: int, everything: bool, toggled: list[int], to: int | str | None
    ) -> None:
        """Ticks come as all or none but for those `toggled`, since the page lists only some."""
        if serial == self._selection.serial:
            rows = self._texts.index
            ticked = rows[rows.isin(toggled) != everything].tolist()
            self._on_move(ticked, to, not (everything and toggled))

    def _send_listing(self) -> None:
        texts, selection = self._texts, self._selection
        if self._doubtful_first:
            texts = texts.sort_values("confidence", kind="stable")
        self.listing = {
            "serial": selection.serial,
            "title": selection.title,
            "whole": selection.whole,
            "ticked": selection.ticked,
            "total": len(texts),
            "doubtful_first": self._doubtful_first,
            "groups": self._groups,
            "items": [
                {
                    "row": text["row"],
                    "text": cut(text["text"], LINE_CHARACTERS),
                    "colour": colour(text["group"]),
                    "group": text["group_name"],
                    "about": (
                        "confirmed" if text["confirmed"] else f"{text['confidence']:.0%} sure"
                    )
                    + (f", {text['copies']:,} rows" if text["copies"] > 1 else ""),
                }
                for text in texts.head(self._n_listed).reset_index().to_dict("records")
            ],
        }
