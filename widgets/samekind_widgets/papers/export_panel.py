"""Write a lesson's result to a file of the user's choosing."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind._util.arguments import expanded
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.export_bar import ExportBar
from samekind_widgets.base.part import FITTED, row
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.runs_panel import RunChoice
from samekind_widgets.papers.still import StillBox

if TYPE_CHECKING:
    from samekind import Study
    from samekind.papers.common.lesson import BaseLesson
    from samekind_widgets.papers.learnt_workbench import LearntWorkbench

OUTDATED = "The clusters have changed since your last export."


class ExportPanel(StillBox):
    """Calls `export(name)`, which returns where it wrote. It asks before a file is replaced.

    `what()` names what was written. Under papermill it exports at once, if `folder` is given.
    """

    def __init__(
        self,
        export: Callable[[Path], Path],
        name: str,
        folder: str | None = None,
        what: Callable[[], str] = lambda: "the clusters",
    ) -> None:
        self._export, self._what, self._outcome = export, what, ""
        self.dialog = Dialog()
        self.bar = ExportBar(name, partial(self._act, self._ask))
        self.bar.file_name.layout.width = "320px"
        super().__init__([row(self.bar, self.status), self.dialog])
        if unattended() and folder is not None:
            self._write(Path(folder, name))

    @classmethod
    def of(
        cls,
        lesson: "BaseLesson",
        workbench: "LearntWorkbench | None" = None,
        folder: str | None = None,
    ) -> "ExportPanel":
        """Export the run that the user chooses. A workbench's corrections go with the latest."""

        def study() -> "Study | None":
            return workbench.study if workbench and lesson.exported_run() is lesson.run else None

        def what() -> str:
            if (corrected := study()) is not None and corrected.can_undo:
                return "the workbench's groups"
            return lesson.exported_run().title

        name, run = lesson.export_name(), lesson.run
        panel = cls(lambda path: lesson.export(path, study()), name, folder, what)
        menu = RunChoice(lesson, right=ipywidgets.Dropdown(description="Run", **FITTED))
        panel.parts, panel.children = (menu,), (menu, *panel.children)

        def follow() -> None:
            nonlocal name, run
            if panel.bar.file_name.value == name:  # the user has not typed one
                panel.bar.file_name.value = name = lesson.export_name()
            if lesson.run is not run:
                run = lesson.run
                panel.status.say("error")
                panel.status.say("done", panel._outcome and OUTDATED)

        panel.closing.callback(lesson.subscribe(follow))
        return panel

    def stills(self) -> Iterable[Any]:
        return [self._outcome]

    def _ask(self, typed: str) -> None:
        write = partial(self._write, path := Path(typed))
        if expanded(path).is_file():
            replace = {"Replace": partial(self._act, write)}
            self.dialog.ask(f"Replace {path.name}?", "A file of this name exists.", replace)
        else:
            write()

    def _write(self, path: Path) -> None:
        self.status.say("done")
        target = self._export(path)
        self._outcome = f"Exported {self._what()} to {target}."
        self.status.say("done", self._outcome)
