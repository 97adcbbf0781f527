"""The app: a start page, and the workbench of the study that is opened."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError, Study
from samekind.errors import and_list
from samekind.lab import studies
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.part import Handlers, row, set_shown, show_only, style_sheet
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Job, Worker, unattended
from samekind_widgets.workbench.address import Address
from samekind_widgets.workbench.connection import Connection
from samekind_widgets.workbench.start.home import Home
from samekind_widgets.workbench.start.setup import Setup
from samekind_widgets.workbench.start.starting import Starter
from samekind_widgets.workbench.workbench import Workbench

REPLIES = (
    "The saved replies of language models are deleted too, for all studies, since they may quote "
    "these texts. Other studies keep the answers and codes that a model gave them."
)


class App(ipywidgets.VBox):  # type: ignore[misc]
    """A start page in front of a `Workbench`. Studies are kept in the current folder.

    The arguments are those of `Workbench`, for a study to show at first.
    """

    def __init__(
        self,
        study: Study | None = None,
        labels: str | Iterable[Any] | None = None,
        *,
        background: bool | None = None,
    ) -> None:
        self._folder = Path.cwd().resolve()
        self._background = not unattended() if background is None else background
        self.status, self.task, self.dialog = StatusLine(on_start_page=True), TaskBar(), Dialog()
        self._worker, self._address = Worker(self.status.fail, self._background), Address(self.go)
        managing: Handlers = {"rename": self._rename, "delete": self._ask_to_delete}
        self.home = Home(self._folder, self.offer, self.status.fail, managing)
        starter = Starter(self._folder, self.dialog, self._start)
        self.setup = Setup(self._submit, starter.start, self.go_home)
        self.workbench: Workbench | None = None
        footer = row(self.status, self.task).add_class("samekind-footer")
        self._front = ipywidgets.VBox([Connection(), self.home, self.setup, footer])
        self._front.add_class("samekind-frame").add_class("samekind-start")
        self._always = [style_sheet(__file__), self.dialog, self._address, self._front]
        super().__init__(self._always)
        self.add_class("samekind-app")
        self._turn_to(self.home)
        if study is None:
            self._submit(self.home.refresh)
        else:
            self._show(study, labels)

    @property
    def study(self) -> Study | None:
        """The study that is open now."""
        return None if self.workbench is None else self.workbench.study

    def offer(self, file: str | os.PathLike[str], **settings: Any) -> None:
        """Open a file as the start page does: no study is made or changed before Start."""
        self._submit(partial(self._offer, Path(file), settings))

    def go_home(self) -> None:
        """Show the start page."""
        self._turn_to(self.home, study="")
        self._submit(self.home.refresh)

    def go(self, place: Mapping[str, str]) -> None:
        """Go to a place in the address: a "study" with its choices, a "file", or neither."""
        self._submit(partial(self._go, dict(place)))

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        self._worker.wait()
        if self.workbench is not None:
            self.workbench.wait()

    def _submit(self, job: Job) -> None:
        """Queue a job of the start page. A sentence that it returns is said in the status line."""

        def act() -> None:
            self.status.say("error")
            self.status.say("done")
            outcome: object = "Cancelled."
            with self.task.watching():
                outcome = job()
            self.status.say("done", outcome if isinstance(outcome, str) else "")

        self._worker.submit(act)

    def _go(self, place: dict[str, str]) -> None:
        name, file, bench = place.pop("study", ""), place.pop("file", ""), self.workbench
        if bench is not None and name and bench.study.path == self._folder / name:
            bench.turn_to(place.get("step", "Find"))
            bench.wait_for_card()
            return self._turn_to_workbench()
        if file and self.setup.path == self._folder / file:
            return self._turn_to(self.setup, study="", file=file)
        self._turn_to(self.home, **({} if name or file else {"study": ""}))
        try:
            if name.endswith(studies.SUFFIX):
                self._show(Study.open(self._folder / name), choices=place)
            elif file:
                self._offer(self._folder / file, {})
        finally:
            if self._page is self.home:
                self.home.refresh()
        return None

    def _offer(self, file: Path, settings: dict[str, Any]) -> None:
        if not file.exists():
            raise InputError(f"There is no file or folder “{file}”. Check the path.")
        if file.suffix == studies.SUFFIX:
            return self._show(Study.open(file))
        try:
            self.setup.show(file, **settings)
        finally:
            if self.setup.file.get("name") == file.name:
                self._turn_to(self.setup, study="", file=self._relative(file))
        return None

    def _start(self, opened: Callable[[], Study]) -> None:
        """Show the study that a slow job returns. Meanwhile the file's page cannot be changed."""

        def start() -> None:
            self.setup.busy = True
            try:
                self._show(opened())
            finally:
                self.setup.busy = False

        self._submit(start)

    def _rename(self, path: str, name: str) -> None:
        def rename(old: Path) -> str:
            new = studies.rename(old, name)
            notebooks = (own.name for own in self._folder.glob("*.ipynb"))
            has_notebook = any(not own.endswith(".app.ipynb") for own in notebooks)
            hint = f" To open it from a notebook, set study_file to “{new.name}”."
            return f"“{old.stem}” is now called “{new.stem}”.{hint * has_notebook}"

        self._manage(path, rename)

    def _ask_to_delete(self, path: str) -> None:
        def delete(file: Path) -> str:
            studies.delete(file, self._folder)
            return f"“{file.stem}” is deleted."

        def ask() -> None:
            file = self.home.study_at(path)
            uploads = sorted({f"“{own.name}”" for own in studies.uploads_of(file, self._folder)})
            lost = ["your answers and codes in it", "the cached data about its texts"]
            lost += [f"the uploaded copy of {and_list(uploads)}"] if uploads else []
            text = f"This also deletes {and_list(lost)}. It cannot be undone. Your own files stay."
            self.dialog.ask(
                f"Delete the study “{file.stem}”?",
                f"{text}\n\n{REPLIES}" if studies.has_saved_replies() else text,
                {"Delete": partial(self._manage, path, delete)},
            )

        self._submit(ask)

    def _manage(self, path: str, change: Callable[[Path], str]) -> None:
        """Rename or delete a listed study's file, after closing the study if it is open."""

        def manage() -> str:
            file, bench = self.home.study_at(path), self.workbench
            if bench is not None and bench.study.path == file:
                self.workbench, self.children = None, self._always
                bench.close()
                bench.wait()
            try:
                return change(file)
            finally:
                self.home.refresh()

        self._submit(manage)

    def _show(
        self,
        study: Study,
        labels: str | Iterable[Any] | None = None,
        choices: Mapping[str, str] | None = None,
    ) -> None:
        old = self.workbench
        if labels is None and old is not None and _is_same(old.study, study):
            labels = old.labels
        self.workbench = bench = Workbench(
            study, labels, background=self._background, on_leave=self.go_home, choices=choices
        )
        bench.observe(self._on_choices, "choices")
        self.children = [*self._always, bench]
        self._turn_to_workbench()
        if old is not None:
            old.close()

    def _on_choices(self, _change: object) -> None:
        if self._page is self.workbench:
            self._turn_to_workbench()

    def _turn_to_workbench(self) -> None:
        if (bench := self.workbench) is not None:
            path = bench.study.path
            place = {} if path is None else {"study": self._relative(path)} | bench.choices
            self._turn_to(bench, **place)

    def _turn_to(self, page: ipywidgets.Widget, /, **place: str) -> None:
        """Show a page, and put its place in the address."""
        self._page, self._address.place = page, place
        set_shown(self._front, page is not self.workbench)
        show_only(page, filter(None, (self.home, self.setup, self.workbench)))

    def _relative(self, path: Path) -> str:
        path = path.resolve()
        return str(path.relative_to(self._folder) if path.is_relative_to(self._folder) else path)


def _is_same(study: Study, other: Study) -> bool:
    """Return whether the two have the same rows, so that known labels apply to both."""
    return study.path == other.path and study.labels.shape == other.labels.shape
