"""The rows with their groups, the report, and next month's rows."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from samekind.errors import count
from samekind_widgets.base.file_picker import FilePicker
from samekind_widgets.base.part import button, heading, row
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class FilesScreen(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._stem = "samekind" if self.study.path is None else self.study.path.stem
        self.children = [
            heading("Results", "Your rows with their groups, and a report in one HTML file."),
            row(button("Download the workbook", self._export), button("Report", self._report)),
            heading("More rows", "Answers and groups stay."),
            FilePicker(Path.cwd(), self._add, bench.status.fail),
        ]

    @queued
    def _export(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.bench.download(self.study.export(Path(folder) / f"{self._stem}_grouped.xlsx"))

    @queued
    def _report(self) -> None:
        positions = self.bench.map_layout.positions(self.study.distinct)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / f"{self._stem}_report.html"
            self.bench.download(self.study.report(file, positions=positions))

    @queued
    def _add(self, file: Path) -> str:
        n_rows = len(self.study.labels)
        self.study.add(file)
        return f"Added {count(len(self.study.labels) - n_rows, 'row')}."
