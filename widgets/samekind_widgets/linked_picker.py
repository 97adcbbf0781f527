"""Choose texts, and a file of the links between them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from samekind_widgets.data_picker import DataPicker
from samekind_widgets.file_picker import FilePicker
from samekind_widgets.part import FITTED, row


class LinkedDataPicker(DataPicker):
    """A `DataPicker` whose `load` also takes `links` and `id_column`."""

    def __init__(
        self, on_open: Callable[[Any, int | None], object], data_sets: Sequence[str]
    ) -> None:
        super().__init__(on_open, data_sets)
        self.links = FilePicker(Path.cwd(), lambda _: None, self.status.fail)
        self.id_column = ipywidgets.Dropdown(description="They name texts by", **FITTED)
        note = ipywidgets.Label("Links, if you have any: a table with one on each row")
        self._own.children += (note, self.links, row(self.id_column))

    def _offer(self, columns: list[tuple[str, Any]]) -> None:
        super()._offer(columns)
        self.id_column.options = [("row, counting from 0", None), *columns]
        self.id_column.index = 0

    def _more(self) -> dict[str, Any]:
        links = self.links.given
        return {"links": links, "id_column": self.id_column.value} if links else {}
