"""Pool answers with a colleague: download one's own, and import theirs."""

from pathlib import Path
from typing import TYPE_CHECKING

from samekind_widgets.base.part import button, heading, row
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class PoolPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.picker = bench.file_picker(self._import)
        self.children = [
            heading("Yours", "A table of the pairs that you answered, for a colleague's study."),
            row(button("Download my answers", self._download)),
            heading("Theirs", "Import the file that your colleague downloaded. You can undo it."),
            self.picker,
        ]

    @queued
    def _download(self) -> str:
        return self.bench.save_as("answers.csv", self.study.export_answers)

    @queued
    def _import(self, file: Path) -> str:
        n_new = self.study.import_answers(file)
        return self.study.last_step if n_new else "The study has all of these answers already."
