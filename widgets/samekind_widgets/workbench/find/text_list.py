"""A list of texts to read, tick, and move or set aside."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

import pandas as pd
import traitlets

from samekind._util.display import cut
from samekind.figures import colour
from samekind_widgets.base.part import Handlers, Part
from samekind_widgets.workbench.places import Place, from_page

PAGE = 50
LINE_CHARACTERS = 400

_serials = count(1)
#: A group, or the name of a new one.
Target = int | str | None


@dataclass(frozen=True, eq=False)
class Selection:
    title: str = ""
    #: Labels in the index of `Study.distinct`.
    rows: pd.Index = field(default_factory=lambda: pd.Index([], dtype=int))
    ticked: Literal["all", "none"] = "none"
    #: The first text as it was typed, where the list is of that text and its neighbours.
    whole: str = ""
    serial: int = field(default_factory=lambda: next(_serials))
    #: A line under the title.
    about: str = ""
    #: The number of the group or of the sub-group, where the list is of one.
    group: int | None = None
    subgroup: int | None = None
    #: Returns the list as it is now, where a step can change it.
    renewed: Callable[[], "Selection"] | None = None


class TextList(Part):
    """Calls `on_move(rows, to, followers)`, and the `handlers` open(row), back(), rename(group,
    name), split(group) and promote(subgroup).

    `to` is -2 for setting aside.
    """

    listing = traitlets.Dict().tag(sync=True)

    def __init__(
        self, on_move: Callable[[list[Place], Target, bool], None], handlers: Handlers
    ) -> None:
        super().__init__({"move": self._move, "page": self._page, **handlers})
        self._on_move = on_move
        self._selection, self._texts = Selection(), pd.DataFrame()
        #: By serial: how many texts are listed, and whether the doubtful come first.
        self._pages: dict[int, tuple[int, bool]] = {}
        #: By serial: the texts that the page has been sent, and so may have ticked.
        self._sent: dict[int, set[Place]] = {}
        self._groups: list[tuple[int, str]] = []
        self._titles: dict[str, str] = {}

    def show(self, selection: Selection, texts: pd.DataFrame, titles: dict[str, str]) -> None:
        """`texts` is like `Study.distinct`. `titles` has those of the open-ends to name."""
        self._texts = texts.loc[selection.rows[selection.rows.isin(texts.index)]]
        named = texts[texts["group"] >= 0].drop_duplicates("group")
        named = named.sort_values("group_name", key=lambda names: names.str.lower())
        self._groups = list(zip(named["group"].tolist(), named["group_name"], strict=True))
        self._selection, self._titles = selection, titles
        self._send_listing()

    def _page(self, more: bool, doubtful_first: bool) -> None:
        n_listed, _ = self._pages.get(self._selection.serial, (PAGE, False))
        self._pages[self._selection.serial] = (n_listed + more * PAGE, doubtful_first)
        self._send_listing()

    def _move(
        self, serial: int, everything: bool, toggled: list[Any], to: Target, followers: bool
    ) -> None:
        """Move the ticked rows. The page sends all or none, and the exceptions in `toggled`."""
        if serial == self._selection.serial:
            rows = self._texts.index
            ticked = rows[rows.isin(list(map(from_page, toggled))) != everything].tolist()
            self._on_move(ticked, to, followers)

    def _send_listing(self) -> None:
        texts, selection = self._texts, self._selection
        n_listed, doubtful_first = self._pages.get(selection.serial, (PAGE, False))
        if doubtful_first:
            texts = texts.sort_values("confidence", kind="stable")
        listed, sent = texts.head(n_listed), self._sent.setdefault(selection.serial, set())
        places, records = listed.index.tolist(), listed.reset_index().to_dict("records")
        sent.update(places)
        fields = ("serial", "title", "about", "whole", "ticked", "group", "subgroup")
        self.listing = {name: getattr(selection, name) for name in fields} | {
            # It always changes, so that the page redraws and a refused name is put back.
            "turn": self.listing.get("turn", 0) + 1,
            "total": len(texts),
            "doubtful_first": doubtful_first,
            "groups": self._groups,
            "items": list(map(self._item, places, records)),
            "gone": [place for place in sent if place not in texts.index],
        }

    def _item(self, place: Place, text: dict[Any, Any]) -> dict[str, Any]:
        sure = "confirmed" if text["confirmed"] else f"{text['confidence']:.0%} sure"
        return {
            "row": place,
            "text": cut(text["text"], LINE_CHARACTERS),
            "open_end": self._titles.get(text.get("open_end", ""), ""),
            "colour": colour(text["group"]),
            "group": text["group_name"],
            "about": sure + (f" · {text['copies']:,} rows" if text["copies"] > 1 else ""),
        }
