"""The whole job without code: open a file or a study, and work on it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import Study
from samekind.lab import open_study
from samekind_widgets.base.part import style_sheet
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Job, Worker, unattended
from samekind_widgets.workbench.start_panel import StartPanel
from samekind_widgets.workbench.workbench import Workbench


class App(ipywidgets.VBox):  # type: ignore[misc]
    """A file chooser above a `Workbench`. Studies are kept in the current folder.

    The arguments are those of `Workbench`, for a study to show at first.
    """

    def __init__(
        self,
        study: Study | None = None,
        labels: str | Iterable[Any] | None = None,
        *,
        background: bool | None = None,
    ) -> None:
        self._folder = Path.cwd()
        self._background = not unattended() if background is None else background
        self.status, self.task = StatusLine(), TaskBar()
        self._worker = Worker(self.status.fail, self._background)
        self.start = StartPanel(self._folder, self.load, self._submit, self.status)
        self.workbench: Workbench | None = None
        self._head = ipywidgets.VBox([style_sheet(__file__), self.start, self.task, self.status])
        super().__init__([self._head.add_class("samekind-start")])
        if study is not None:
            self._show(study, labels)

    @property
    def study(self) -> Study | None:
        """The study that is open now."""
        return None if self.workbench is None else self.workbench.study

    def load(self, file: str | os.PathLike[str], **settings: Any) -> None:
        """Open a study file, or a file of texts with the settings of `Study`, in the background."""
        self._submit(lambda: self._show(open_study(Path(file), self._folder, **settings), None))

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        self._worker.wait()
        if self.workbench is not None:
            self.workbench.wait()

    def _submit(self, job: Job) -> None:
        def act() -> None:
            self.status.say("error")
            with self.task.watching():
                job()

        self._worker.submit(act)

    def _show(self, study: Study, labels: str | Iterable[Any] | None) -> None:
        old, self.workbench = self.workbench, Workbench(study, labels, background=self._background)
        self.children = [self._head, self.workbench]
        self.status.say("notes")
        self.start.fold()
        if old is not None:
            old.close()
