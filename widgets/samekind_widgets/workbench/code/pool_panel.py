"""Pool codes with a colleague: exchange them as tables, and see where the two differ."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

from samekind import Codebook, InputError
from samekind.codebooks import agreement
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.code import grid_codes, screens
from samekind_widgets.workbench.code.grid import Query
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen


class _Pool(Part):
    authors = traitlets.List(traitlets.Dict()).tag(sync=True)


class PoolPanel(Screen):
    def __init__(self, screen: "CodeScreen") -> None:
        super().__init__(screen.bench)
        self._screen, self._author = screen, ""
        self.pool = _Pool({"download": self._download, "name": self._name, "settle": self._settle})
        self.picker = self.bench.file_picker(self.import_codes)
        self.children = [self.pool, self.picker]

    def draw(self) -> None:
        with self.study.held():
            books = [self._screen.deck.book] if self.study.codebooks else []
            self.pool.authors = [_compared(b, own) for b in books for own in b.state.other_authors]

    @queued
    def import_codes(self, file: Path) -> str:
        if not self._author:
            raise InputError("Type your colleague's name first, and choose the file again.")
        n_new = self._screen.deck.book.import_codes(file, self._author)
        return self.study.last_step if n_new else "The codebook has all of these codes already."

    def _name(self, author: str) -> None:
        self._author = author.strip()

    @queued
    def _download(self) -> str:
        return self.bench.save_as("codes.csv", self._screen.deck.book.export_codes)

    @queued
    def _settle(self, author: str) -> None:
        self._screen.grid.turn_to(Query({"coder": grid_codes.differing(author)}))
        self.bench.drawer.shut()


def _compared(book: Codebook, author: str) -> dict[str, Any]:
    state = book.state
    return {
        "author": author,
        "codes": len(state.codes[author]),
        "shared": len(state.codes[author].keys() & state.manual_codes.keys()),
        "unsettled": len(agreement.unsettled(state, author)),
        "agreement": screens.agreement_table(book, author),
    }
