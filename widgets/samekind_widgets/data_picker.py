"""Choose what a paper's notebook runs on: a data set by name, or a file."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind import InputError
from samekind.corpus import read_table
from samekind.corpus.columns import find_text_column
from samekind_widgets.file_picker import FilePicker
from samekind_widgets.part import button, row, set_shown
from samekind_widgets.status_line import StatusLine
from samekind_widgets.still import StillBox
from samekind_widgets.worker import Worker, unattended

if TYPE_CHECKING:
    from samekind.evaluation.collection import Collection


class DataPicker(StillBox):
    """Calls `on_open(collection, n_clusters)`. `n_clusters` is None where none was given."""

    def __init__(
        self, on_open: Callable[["Collection", int | None], object], data_sets: Sequence[str]
    ) -> None:
        self._on_open = on_open
        self._summary = ""
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        fitted = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}
        self.data_set = ipywidgets.Dropdown(
            options=[*((name, name) for name in data_sets), ("your own file", None)],
            description="Data",
            **fitted,
        )
        self.file = FilePicker(Path.cwd(), self._on_file, self.status.fail)
        self.text_column = ipywidgets.Dropdown(description="Texts are in", **fitted)
        self.label_column = ipywidgets.Dropdown(description="Known labels are in", **fitted)
        self.n_clusters = ipywidgets.Text(
            description="Clusters", placeholder="as many as the labels", **fitted
        )
        self.open_button = button(
            "Open", lambda: self._worker.submit(self._open_chosen), button_style="primary"
        )
        self._own = ipywidgets.VBox([self.file, row(self.text_column, self.label_column)])
        choice = row(self.data_set, self.n_clusters, self.open_button)
        super().__init__([choice, self._own, self.status])
        self.add_class("samekind-data")
        self.data_set.observe(lambda _: set_shown(self._own, not self.data_set.value), "value")
        set_shown(self._own, not self.data_set.value)

    def load(
        self,
        source: str | Path,
        text_column: Any = None,
        label_column: Any = None,
        n_clusters: int | None = None,
    ) -> None:
        """Open a data set's name or a file's path, now and on this thread."""
        from samekind.evaluation.collection import Collection

        self.status.say("error")
        self.status.say("notes", f"Opening {Path(source).name}…")
        try:
            data = Collection.of(source, text_column, label_column)
            self._on_open(data, n_clusters)
            self._summary = data.summary
        finally:
            self.status.say("notes", self._summary)
        if any(source == name for _, name in self.data_set.options):
            self.data_set.value = source

    def wait(self) -> None:
        self._worker.wait()

    def stills(self) -> Iterable[Any]:
        return [self._summary]

    def _on_file(self, file: Path) -> None:
        self._worker.submit(partial(self._list_columns, file))

    def _list_columns(self, file: Path) -> None:
        self.status.say("error")
        self.text_column.options = self.label_column.options = []
        frame = read_table(file, None, None, lambda _: None)
        columns = [(str(name), name) for name in frame]
        self.text_column.options = [("Choose a column…", None), *columns]
        self.label_column.options = [("no column", None), *columns]
        self.text_column.index = self.label_column.index = 0
        with suppress(InputError):
            self.text_column.index = 1 + find_text_column(frame, None)

    def _open_chosen(self) -> None:
        typed = self.n_clusters.value.strip()
        if typed and not typed.isdecimal():
            raise InputError(f"Clusters is {typed!r}. Give a whole number, or leave it empty.")
        n_clusters = int(typed) if typed else None
        if self.data_set.value is not None:
            self.load(self.data_set.value, n_clusters=n_clusters)
        elif self.file.chosen is None:
            raise InputError("Choose a file, type its path, or upload one.")
        else:
            self.load(self.file.chosen, self.text_column.value, self.label_column.value, n_clusters)
