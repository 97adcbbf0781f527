"""The whole job without code: a start page, and the workbench of the study that she opens."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError, Study
from samekind.lab import studies
from samekind.lab.intake import Findings
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.part import row, set_shown, style_sheet
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Job, Worker, unattended
from samekind_widgets.workbench.address import Address
from samekind_widgets.workbench.connection import Connection
from samekind_widgets.workbench.start.home import Home
from samekind_widgets.workbench.start.setup import Setup
from samekind_widgets.workbench.workbench import Workbench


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
        self._worker, self._address = Worker(self.status.fail, self._background), Address()
        self.home = Home(self._folder, self.offer, self.status.fail)
        self.setup = Setup(self._submit, self._start, self.go_home)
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

    def load(self, file: str | os.PathLike[str], **settings: Any) -> None:
        """Open a study file, or a file of texts with the settings of `Study`, in the background.

        A study that the file has already is brought up to date, which Undo takes back.
        """
        self._submit(lambda: self._show(studies.open_study(Path(file), self._folder, **settings)))

    def offer(self, file: str | os.PathLike[str], **settings: Any) -> None:
        """Open a file as the start page does: nothing is begun or changed until she says so."""
        self._submit(partial(self._offer, Path(file), settings))

    def go_home(self) -> None:
        """Show the start page."""
        self._address.study = ""
        self._turn_to(self.home)
        self._submit(self.home.refresh)

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        self._worker.wait()
        if self.workbench is not None:
            self.workbench.wait()

    def _submit(self, job: Job) -> None:
        def act() -> None:
            self.status.say("error")
            self.status.say("done")
            outcome = "Cancelled."
            with self.task.watching():
                job()
                outcome = ""
            self.status.say("done", outcome)

        self._worker.submit(act)

    def _offer(self, file: Path, settings: dict[str, Any]) -> None:
        if not file.exists():
            raise InputError(f"There is no file or folder “{file}”. Check the path.")
        if file.suffix == studies.SUFFIX:
            return self._resume(file)
        try:
            self.setup.show(file, **settings)
        finally:
            if self.setup.file.get("name") == file.name:
                self._turn_to(self.setup)
        return None

    def _start(self, found: Findings, drops_repeats: bool, settings: dict[str, Any]) -> None:
        def begin() -> None:
            study = studies.begin(found.corpus, self._folder, found.question, **settings)
            study.notes[:] = [note for note in study.notes if not found.covers(note)]
            if drops_repeats:
                found.set_repeats_aside(study)
            self._show(study)

        earlier = studies.Earlier.of(found.corpus, self._folder, **settings)
        if earlier is None:
            return self._starting(begin)
        choices: dict[str, Job] = {"Begin anew": begin}
        text = ["Resume goes on with it as it is. Begin anew makes a second study beside it."]
        if earlier.changes:
            choices["Update"] = lambda: self._show(earlier.updated())
            update = "Update brings it in line, keeps your answers and codes, and can be undone."
            text = [*earlier.changes, "", f"{update} {text[0]}"]
        choices["Resume"] = partial(self._resume, earlier.path)
        return self.dialog.ask(
            f"These texts have a study already: “{earlier.path.stem}”",
            "\n".join(text),
            {k: partial(self._submit, partial(self._starting, job)) for k, job in choices.items()},
        )

    def _starting(self, job: Callable[[], object]) -> None:
        self.setup.busy = True
        try:
            job()
        finally:
            self.setup.busy = False

    def _resume(self, path: Path) -> None:
        self._show(Study.open(path))

    def _show(self, study: Study, labels: str | Iterable[Any] | None = None) -> None:
        old = self.workbench
        if labels is None and old is not None and _is_same(old.study, study):
            labels = old.labels
        self.workbench = Workbench(
            study,
            labels,
            background=self._background,
            on_leave=self.go_home,
            on_undo_update=partial(self._undo_update, study),
        )
        self.children = [*self._always, self.workbench]
        self._turn_to(self.workbench)
        if (path := study.path) is not None:
            is_inside = path.is_relative_to(self._folder)
            self._address.study = str(path.relative_to(self._folder) if is_inside else path)
        if old is not None:
            old.close()

    def _undo_update(self, study: Study) -> None:
        self._show(studies.undo_update(study))
        assert self.workbench is not None
        self.workbench.status.say("notes", "Undone: the study is as it was before the update.")

    def _turn_to(self, page: ipywidgets.Widget) -> None:
        for own in filter(None, (self.home, self.setup, self.workbench)):
            set_shown(own, own is page)
        set_shown(self._front, page is not self.workbench)


def _is_same(study: Study, other: Study) -> bool:
    """Return whether labels of the one's rows are also the other's."""
    return study.path == other.path and len(study.labels) == len(other.labels)
