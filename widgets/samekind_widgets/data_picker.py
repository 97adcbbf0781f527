"""Choose what a paper's notebook runs on: a data set by name, or a file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError
from samekind.corpus import read_table
from samekind.corpus.columns import find_text_column
from samekind.corpus.pictures import files_in
from samekind.corpus.readers.files import DOCUMENTS, TABLES
from samekind_widgets.file_picker import IMAGES, FilePicker
from samekind_widgets.part import FITTED, row, set_shown
from samekind_widgets.picker import Picker


class DataPicker(Picker):
    """Calls `on_open(collection, n_clusters)`. `n_clusters` is None where none was given.

    `read` stands in for `Collection.of`, and is also offered sounds and images. Without
    `counted`, it does not ask for `n_clusters`.
    """

    def __init__(
        self,
        on_open: Callable[[Any, int | None], object],
        data_sets: Sequence[str],
        *,
        read: Callable[..., Any] | None = None,
        counted: bool = True,
    ) -> None:
        super().__init__(on_open, data_sets)
        self._read = read
        endings = (*TABLES, *DOCUMENTS, *((".wav", *IMAGES) if read else ()))
        self.file = FilePicker(Path.cwd(), self._on_file, self.status.fail, endings)
        self.text_column = ipywidgets.Dropdown(description="Texts are in", **FITTED)
        self.label_column = ipywidgets.Dropdown(description="Known labels are in", **FITTED)
        self._own.children = (self.file, row(self.text_column, self.label_column))
        set_shown(self.n_clusters, counted)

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

        read = partial(self._read or Collection.of, source, text_column, label_column, **more)
        self._hand_over(source, read, n_clusters)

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

    def _open_own(self, n_clusters: int | None) -> None:
        if self.file.chosen is None:
            raise InputError("Choose a file, type its path, or upload one.")
        columns = self.text_column.value, self.label_column.value
        self.load(self.file.chosen, *columns, n_clusters, **self._more())
