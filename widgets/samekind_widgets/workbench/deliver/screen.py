"""The screen of Deliver."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from samekind import InputError
from samekind.deliver.findings import Findings, Request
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
    """The findings of one codebook or of the groups. The files have what she chose here."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.request = Request()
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
        self.request = overview.still_possible(self.study, self.request)
        self.files.show(subjects)
        view = self.tabs.views[self.tabs.chosen]
        try:
            subject = self.study if self.subject is None else self.study.codebook(self.subject)
            view.show(Findings(subject.results, self.request))
        except InputError as error:  # such as a column of weights with a gap
            view.show_problem(str(error))

    @queued
    def ask_for(self, /, **changes: Any) -> None:
        """Change fields of the request. Columns are given by their names as strings."""
        named = {str(name): name for name in self.study.columns}
        for field in changes.keys() & {"weight", "rating"}:
            changes[field] = named.get(changes[field])
        if "by" in changes:
            changes["by"] = [named[own] for own in changes["by"] if own in named] or None
            changes["period"] = None
        self.request = replace(self.request, **changes)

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
