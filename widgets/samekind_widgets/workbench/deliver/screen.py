"""The screen of Deliver."""

from typing import TYPE_CHECKING, Any

from samekind import InputError
from samekind.deliver.document import Document
from samekind_widgets.base.part import style_sheet
from samekind_widgets.base.wording import in_screen_words
from samekind_widgets.workbench.deliver.columns import Columns
from samekind_widgets.workbench.deliver.files_bar import FilesBar
from samekind_widgets.workbench.deliver.next_wave import NextWave
from samekind_widgets.workbench.deliver.sections import Drivers, Findings, Tables
from samekind_widgets.workbench.deliver.shares import Shares
from samekind_widgets.workbench.deliver.to_do import ToDo
from samekind_widgets.workbench.screen import Screen, queued
from samekind_widgets.workbench.tabs import Tabs

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

#: Dims the earlier figures while new ones are computed, and after that is cancelled.
STALE = "samekind-stale"


class DeliverScreen(Screen):
    """Shows the `Document` that the files are made from. Every choice made here is saved."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._documents: dict[int, Document] = {}
        self.columns = Columns.of(self.study)
        self.files, self.to_do, self.shares = FilesBar(self), ToDo(self), Shares(self)
        self.findings, self.tables, self.drivers = Findings(self), Tables(self), Drivers(self)
        self.next_wave = NextWave(self)
        views = {
            "Shares and quotes": self.shares,
            "Findings": self.findings,
            "Tables": self.tables,
            "Score and drivers": self.drivers,
            "Next month": self.next_wave,
        }
        self.tabs = Tabs(views, self._open)
        self.children = [style_sheet(__file__), self.files, self.to_do, self.tabs]
        self.add_class("samekind-deliver")

    def show_card(self) -> None:
        """Everything is shown here, not in `draw`, so that a slow table has progress and Cancel."""
        self.columns = Columns.of(self.study)
        self.files.show()
        self.tabs.offer([name for name, view in self.tabs.views.items() if view.applies])
        self.add_class(STALE)
        for part in (self.to_do, self.tabs.views[self.tabs.chosen]):
            try:
                part.show(self._document)
            except InputError as error:  # such as a column of weights with a gap
                part.show_problem(in_screen_words(str(error)))
        self.remove_class(STALE)

    @queued
    def ask_for(self, /, **choices: Any) -> str:
        """Save choices of `Study.set_delivery`. The page sends "" for none."""
        revision = self.study.revision
        self.study.set_delivery(**{key: None if own == "" else own for key, own in choices.items()})
        return self.study.last_step if self.study.revision != revision else ""

    def go_to_code(self, codebook: str | None = None, view: str | None = None) -> None:
        bench = self.bench
        bench.turn_to("Code")
        bench.submit(lambda: bench.screens["Code"].visit(codebook, view))

    @property
    def _document(self) -> Document:
        """Cached until the next step, with all the figures that it has computed."""
        if (revision := self.study.revision) not in self._documents:
            self._documents = {revision: self.study.document}
        return self._documents[revision]

    @queued
    def _open(self, name: str) -> None:
        self.tabs.choose(name)
