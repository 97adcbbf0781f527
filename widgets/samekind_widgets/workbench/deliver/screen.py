"""The screen of Deliver."""

from typing import TYPE_CHECKING, Any

from samekind import InputError
from samekind.deliver.findings import Findings
from samekind_widgets.base.part import style_sheet
from samekind_widgets.workbench.deliver import overview
from samekind_widgets.workbench.deliver.files_bar import FilesBar
from samekind_widgets.workbench.deliver.next_wave import NextWave
from samekind_widgets.workbench.deliver.shares import Shares
from samekind_widgets.workbench.deliver.tables import Tables
from samekind_widgets.workbench.screen import Screen, queued
from samekind_widgets.workbench.tabs import Tabs

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class DeliverScreen(Screen):
    """The findings of one codebook or of the groups. The choices made here are saved."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        #: The codebook whose findings are on show, or None for the groups.
        self.subject: str | None = None
        self._subjects: list[str | None] = []
        self.files, self.shares, self.tables = FilesBar(self), Shares(self), Tables(self)
        self.next_wave = NextWave(self)
        views = {"Shares and quotes": self.shares, "Tables": self.tables}
        self.tabs = Tabs({**views, "Next month": self.next_wave}, self._open)
        self.children = [style_sheet(__file__), self.files, self.tabs]
        self.add_class("samekind-deliver")

    def show_card(self) -> None:
        """All is shown here and not in `draw`, so that a slow table has progress and Cancel."""
        subjects = overview.subjects(self.study)
        if self.subject not in subjects or subjects[0] not in self._subjects:
            self.subject = subjects[0]
        self._subjects = subjects
        self.files.show(subjects)
        view = self.tabs.views[self.tabs.chosen]
        try:
            subject = self.study if self.subject is None else self.study.codebook(self.subject)
            view.show(Findings(subject.results, self.study.delivery))
        except InputError as error:  # such as a column of weights with a gap
            view.show_problem(str(error))

    @queued
    def ask_for(self, /, **choices: Any) -> None:
        """Save choices of `Study.set_delivery`. The page sends "" for none."""
        self.study.set_delivery(**{key: None if own == "" else own for key, own in choices.items()})

    @queued
    def choose(self, subject: str | None) -> None:
        self.subject = subject

    def go_to_code(self, view: str) -> None:
        """Show a view of Code, for the codebook that is on show here."""
        bench, name = self.bench, self.subject
        bench.turn_to("Code")
        bench.submit(lambda: bench.screens["Code"].visit(name, view))

    @queued
    def _open(self, name: str) -> None:
        self.tabs.choose(name)
