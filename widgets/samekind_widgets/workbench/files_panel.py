"""The report, next month's rows, and pooling answers with a colleague."""

from pathlib import Path
from typing import Any, Protocol

import ipywidgets

from samekind import InputError
from samekind_widgets.base.file_picker import FilePicker
from samekind_widgets.base.part import button, heading, row
from samekind_widgets.base.status import StatusLine


class FileActions(Protocol):
    def report(self, name: str, by: Any) -> None: ...
    def add(self, file: Path, text_column: str | None) -> None: ...
    def export_answers(self, name: str) -> None: ...
    def import_answers(self, file: Path) -> None: ...


class FilesPanel(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, stem: str, actions: FileActions, status: StatusLine) -> None:
        self._status = status
        wide = {"flex": "1 1 120px", "width": "auto", "min_width": "0"}
        self.report_name = ipywidgets.Text(f"{stem}_report.html", layout=wide)
        self.by = ipywidgets.Dropdown(layout=wide, tooltip="Against").add_class("samekind-by")
        self.rows = FilePicker(Path.cwd(), lambda _: None, status.fail).add_class("samekind-add")
        self.column = ipywidgets.Text(placeholder="Its text column, if not clear", layout=wide)
        self.answers_name = ipywidgets.Text(f"{stem}_answers.csv", layout=wide)
        self.answers = FilePicker(Path.cwd(), lambda _: None, status.fail)

        def report() -> None:
            actions.report(self.report_name.value.strip(), self.by.value)

        def add() -> None:
            if file := self._chosen(self.rows):
                actions.add(file, self.column.value.strip() or None)

        def take_in() -> None:
            if file := self._chosen(self.answers):
                actions.import_answers(file)

        self.write, self.add = button("Write report", report), button("Add rows", add)
        self.save = button(
            "Save answers", lambda: actions.export_answers(self.answers_name.value.strip())
        )
        self.take_in = button("Import answers", take_in)
        super().__init__(
            [
                heading("Report", "One HTML file with the sizes, map, keywords and examples."),
                row(self.report_name, self.by, self.write),
                heading(
                    "More rows", "Answers and groups stay. Texts that fit no group are listed."
                ),
                self.rows,
                row(self.column, self.add),
                heading("Pool answers", "Save yours for a colleague, or take in theirs."),
                row(self.answers_name, self.save),
                self.answers,
                row(self.take_in),
            ]
        )

    def show(self, columns: list[Any]) -> None:
        options = (("Against no column", None), *((f"Against {name}", name) for name in columns))
        if options != self.by.options:
            self.by.options = options
            self.by.index = 0

    def _chosen(self, picker: FilePicker) -> Path | None:
        if picker.chosen is None:
            self._status.fail(InputError("Choose or upload a file first."))
        return picker.chosen
