"""A file name and a button."""

from collections.abc import Callable

import ipywidgets


class ExportBar(ipywidgets.HBox):  # type: ignore[misc]
    def __init__(self, file_name: str, on_export: Callable[[str], None]) -> None:
        self.file_name = ipywidgets.Text(file_name, tooltip=".xlsx, .csv, .tsv or .parquet")
        self.button = ipywidgets.Button(description="Export", button_style="primary")
        self.button.on_click(lambda _: on_export(self.file_name.value.strip()))
        super().__init__([self.file_name, self.button])
        self.add_class("samekind-export")
