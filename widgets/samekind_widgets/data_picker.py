"""Choose what a paper's notebook runs on: a data set by name, or a file."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError
from samekind.corpus import read_table
from samekind.corpus.columns import find_text_column
from samekind.corpus.files import TABLES
from samekind.corpus.pictures import files_in
from samekind_widgets.file_picker import FilePicker
from samekind_widgets.part import button, row, set_shown
from samekind_widgets.status_line import StatusLine
from samekind_widgets.still import StillBox
from samekind_widgets.worker import Worker, unattended

FITTED = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}


def typed_count(box: ipywidgets.Text) -> int | None:
    typed = box.value.strip()
    if typed and not typed.isdecimal():
        raise InputError(f"{box.description} is {typed!r}. Give a whole number, or leave it empty.")
    return int(typed) if typed else None


class DataPicker(StillBox):
    """Calls `on_open(collection, n_clusters)`. `n_clusters` is None where none was given.

    `read` stands in for `Collection.of`. Without `counted`, it does not ask for `n_clusters`.
    """

    def __init__(
        self,
        on_open: Callable[[Any, int | None], object],
        data_sets: Sequence[str],
        *,
        read: Callable[..., Any] | None = None,
        counted: bool = True,
    ) -> None:
        self._on_open, self._read = on_open, read
        self._summary = ""
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        self.data_set = ipywidgets.Dropdown(
            options=[*((name, name) for name in data_sets), ("your own file", None)],
            description="Data",
            **FITTED,
        )
        self.file = FilePicker(Path.cwd(), self._on_file, self.status.fail)
        self.text_column = ipywidgets.Dropdown(description="Texts are in", **FITTED)
        self.label_column = ipywidgets.Dropdown(description="Known labels are in", **FITTED)
        self.n_clusters = ipywidgets.Text(
            description="Clusters", placeholder="as many as the labels", **FITTED
        )
        self.open_button = button(
            "Open", lambda: self._worker.submit(self._open_chosen), button_style="primary"
        )
        self._own = ipywidgets.VBox([self.file, row(self.text_column, self.label_column)])
        choice = row(self.data_set, self.n_clusters, self.open_button)
        super().__init__([choice, self._own, self.status])
        self.add_class("samekind-data")
        set_shown(self.n_clusters, counted)
        self.data_set.observe(lambda _: set_shown(self._own, not self.data_set.value), "value")
        set_shown(self._own, not self.data_set.value)

    def load(
        self,
        source: str | Path,
        text_column: Any = None,
        label_column: Any = None,
        n_clusters: int | None = None,
        **more: Any,
    ) -> None:
        """Open a data set's name or a file's path, now and on this thread. `more` is for `read`."""
        from samekind.evaluation.collection import Collection

        self.status.say("error")
        self.status.say("notes", f"Opening {Path(source).name}…")
        try:
            data = (self._read or Collection.of)(source, text_column, label_column, **more)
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
        self._offer([])
        if file.is_dir() and self._read is not None and not files_in(file, set(TABLES)):
            return  # sounds, images and plain texts have no columns to choose from
        frame = read_table(file, None, None, lambda _: None)
        self._offer([(str(name), name) for name in frame])
        with suppress(InputError):
            self.text_column.index = 1 + find_text_column(frame, None)

    def _offer(self, columns: list[tuple[str, Any]]) -> None:
        self.text_column.options = [("Choose a column…", None), *columns]
        self.label_column.options = [("no column", None), *columns]
        self.text_column.index = self.label_column.index = 0

    def _more(self) -> dict[str, Any]:
        """What else was chosen with a file."""
        return {}

    def _open_chosen(self) -> None:
        n_clusters = typed_count(self.n_clusters)
        if self.data_set.value is not None:
            self.load(self.data_set.value, n_clusters=n_clusters)
        elif self.file.chosen is None:
            raise InputError("Choose a file, type its path, or upload one.")
        else:
            columns = self.text_column.value, self.label_column.value
            self.load(self.file.chosen, *columns, n_clusters, **self._more())
