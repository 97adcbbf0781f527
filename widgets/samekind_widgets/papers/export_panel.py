"""Write a lesson's result to a file of the reader's choosing."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from samekind_widgets.base.export_bar import ExportBar
from samekind_widgets.base.part import row
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.still import StillBox


class ExportPanel(StillBox):
    """Calls `export(name)`, which returns where it wrote.

    Under papermill it does so at once, into `folder`, if one is given.
    """

    def __init__(
        self, export: Callable[[Path], Path], name: str, folder: str | None = None
    ) -> None:
        self._export, self._outcome = export, ""
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        self.bar = ExportBar(
            name, lambda typed: self._worker.submit(partial(self._write, Path(typed)))
        )
        super().__init__([row(self.bar, self.status)])
        if unattended() and folder is not None:
            self._write(Path(folder, name))

    def wait(self) -> None:
        self._worker.wait()

    def stills(self) -> Iterable[Any]:
        return [self._outcome]

    def _write(self, path: Path) -> None:
        self.status.say("error")
        self.status.say("done")
        self._outcome = f"Exported to {self._export(path)}."
        self.status.say("done", self._outcome)
