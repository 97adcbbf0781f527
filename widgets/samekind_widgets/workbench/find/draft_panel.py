"""A code frame drafted from the texts, broader or finer, from which a codebook can begin."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from samekind.codebooks.drafting import N_THEMES
from samekind.codebooks.tree import JOINT
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.code.screens import free_name
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

#: The most themes that a draft may have, from broad to fine.
SIZES = (6, 10, 14, N_THEMES, 30, 45)


class _Frame(Part):
    #: sizes and size; once it is drafted, also themes and about.
    draft = traitlets.Dict().tag(sync=True)


class DraftPanel(Screen):
    """The draft is made when it is asked for, so that it does not change while it is read."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._size = N_THEMES
        self._table, self._open_end = pd.DataFrame(), self.study.found_in
        self.frame = _Frame({"resize": self.redraft, "use": self._use})
        self.children = [self.frame]

    def show(self) -> None:
        self.bench.drawer.show("A drafted code frame", self)
        self.redraft(self._size)

    @queued
    def redraft(self, size: int) -> None:
        self._size, self._open_end = size, self.study.found_in
        self.frame.draft = shown = {"sizes": SIZES, "size": size}
        drafted: dict[str, Any] = {"themes": [], "about": "No draft was made."}
        try:
            self._table = table = self.study.propose_codebook(
                n_themes=size, open_ends=self._open_end
            )
            scope = f" It is for “{self._open_end}” alone." if self._open_end else ""
            themes = list(map(_theme, table.to_dict("records")))
            drafted = {"themes": themes, "about": table.attrs["about"] + scope}
        finally:
            self.frame.draft = shown | drafted

    @queued
    def _use(self, size: int) -> str | None:
        if size != self._size or self.bench.drawer.panel is not self:
            return None
        self.study.add_codebook(free_name(self.study), self._table, open_ends=self._open_end)
        self.bench.drawer.shut()
        self.bench.turn_to("Code")
        return self.study.last_step


def _theme(row: dict[Any, Any]) -> dict[str, Any]:
    parent, _, name = row["name"].rpartition(JOINT)
    return {"parent": parent, "name": name} | {
        own: row[own] for own in ("description", "examples", "share")
    }
