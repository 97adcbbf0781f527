"""A file name and a button."""

from collections.abc import Callable

import ipywidgets

from samekind_widgets.base.part import button


class ExportBar(ipywidgets.HBox):  # type: ignore[misc]
    def __init__(self, file_name: str, on_export: Callable[[str], None]) -> None:
        self.file_name = ipywidgets.Text(
            file_name, tooltip=".xlsx, .csv, .tsv or .parquet", layout={"width": "220px"}
        )
        self.button = button(
            "Export", lambda: on_export(self.file_name.value.strip()), button_style="primary"
        )
        super().__init__([self.file_name, self.button])
        self.add_class("samekind-export")
