"""Choose what a paper's notebook runs on: a data set by name, or the user's own files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from samekind import InputError
from samekind.corpus import read_table
from samekind.corpus.columns import find_text_column
from samekind.corpus.pictures import files_in
from samekind.corpus.readers.files import DOCUMENTS, TABLES
from samekind_widgets.base.file_picker import IMAGES, FilePicker
from samekind_widgets.base.part import FITTED, button, row, set_shown, typed_number
from samekind_widgets.base.status import TaskBar
from samekind_widgets.papers.still import StillBox

# A menu's entry that names no data set or column. None would leave the menu blank.
UNNAMED = ""


def _chosen(menu: ipywidgets.Dropdown) -> Any:
    return None if menu.value == UNNAMED else menu.value


class Picker(StillBox):
    """Base class of the pickers: a menu of data sets, a number of clusters, and Open.

    A subclass fills `_own` with the inputs for the user's own files, and defines `_open_own`.
    """

    def __init__(
        self, on_open: Callable[[Any, int | None], object], data_sets: Sequence[str]
    ) -> None:
        self._on_open, self._summary = on_open, ""
        # How to read again each entry of the menu that has been loaded.
        self._loaded: dict[str, Callable[[], Any]] = {}
        self._opening_own = False
        self.task = TaskBar()
        options = [*((name, name) for name in data_sets), ("your own file", UNNAMED)]
        self.data_set = ipywidgets.Dropdown(options=options, description="Data", **FITTED)
        self.n_clusters = ipywidgets.Text(
            description="Clusters", placeholder="as many as the labels", **FITTED
        )
        start = partial(self._worker.submit, self._open_chosen)
        self.open_button = button("Open", start, button_style="primary")
        self._own = ipywidgets.VBox()
        choice = row(self.data_set, self.n_clusters, self.open_button)
        super().__init__([choice, self._own, self.task, self.status])
        self.add_class("samekind-data")
        self.data_set.observe(lambda _: self._on_other_data(), "value")
        set_shown(self._own, not self.data_set.value)

    def stills(self) -> Iterable[Any]:
        return [self._summary]

    def _hand_over(
        self, source: str | Path, read: Callable[[], Any], n_clusters: int | None
    ) -> None:
        self.status.say("error")
        self.status.say("notes", f"Opening {Path(source).name}…")
        try:
            self._on_open(data := read(), n_clusters)
            self._summary = data.summary
        finally:
            self.status.say("notes", self._summary)
        if self._opening_own:
            return
        if (entry := str(source)) not in dict(self.data_set.options).values():
            self.data_set.options = [(Path(source).name, entry), *self.data_set.options]
        self._loaded[entry], self.data_set.value = read, entry
        self.n_clusters.value = str(n_clusters or "")

    def _on_other_data(self) -> None:
        """Clear the number of clusters and any error, which applied to the previous data."""
        set_shown(self._own, not self.data_set.value)
        self.n_clusters.value = ""
        self.status.say("error")

    def _open_chosen(self) -> None:
        n_clusters = typed_number(self.n_clusters)
        with self.task.watching():
            if (entry := _chosen(self.data_set)) in self._loaded:
                self._hand_over(entry, self._loaded[entry], n_clusters)
            elif entry is not None:
                self.load(entry, n_clusters=n_clusters)
            else:
                self._opening_own = True
                try:
                    self._open_own(n_clusters)
                finally:
                    self._opening_own = False

    def _open_own(self, n_clusters: int | None) -> None:
        raise NotImplementedError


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
        from samekind.papers.common.collection import Collection

        read = partial(self._read or Collection.of, source, text_column, label_column, **more)
        self._hand_over(source, read, n_clusters)

    def _on_file(self, file: Path) -> None:
        self._on_other_data()
        self._act(self._list_columns, file)

    def _list_columns(self, file: Path) -> None:
        self._offer(pd.DataFrame())
        if file.is_dir() and self._read is not None and not files_in(file, set(TABLES)):
            return  # sounds, images and plain texts have no columns to choose from
        frame = read_table(file, None, None, lambda _: None)
        self._offer(frame)
        with suppress(InputError):
            self.text_column.index = 1 + find_text_column(frame, None)

    def _offer(self, frame: pd.DataFrame) -> None:
        columns = [(str(name), name) for name in frame]
        self.text_column.options = [("Choose a column…", UNNAMED), *columns]
        self.label_column.options = [("no column", UNNAMED), *columns]
        self.text_column.index = self.label_column.index = 0

    def _more(self) -> dict[str, Any]:
        """What else was chosen with a file."""
        return {}

    def _open_own(self, n_clusters: int | None) -> None:
        if self.file.given is None:
            raise InputError("Choose a file, type its path, or upload one.")
        columns = _chosen(self.text_column), _chosen(self.label_column)
        self.load(self.file.given, *columns, n_clusters, **self._more())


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

    def _offer(self, frame: pd.DataFrame) -> None:
        """Also list the id columns, and select the first, since links usually use ids."""
        from samekind.papers.common.collection import id_columns

        super()._offer(frame)
        columns = [(f"the column {name}", name) for name in id_columns(frame)]
        others = [(f"the column {n}", n) for n in frame if n not in dict(columns).values()]
        self.id_column.options = [*columns, ("row, counting from 0", UNNAMED), *others]
        self.id_column.index = 0

    def _more(self) -> dict[str, Any]:
        links = self.links.given
        return {"links": links, "id_column": _chosen(self.id_column)} if links else {}


#: What is asked for, and the files that are offered for it.
ASKED = {
    "The log: a table of item, query and clicks": TABLES,
    "The items, unless the log has their classes: a table of item and class": TABLES,
    "If you have them: a folder of images named by item, or a .npy file of features": (
        ".npy",
        *IMAGES,
    ),
}


class LogPicker(Picker):
    """Calls `on_open(log, n_clusters)`. `n_clusters` is None where none was given."""

    def __init__(self, on_open: Callable[[Any, int | None], object], logs: Sequence[str]) -> None:
        super().__init__(on_open, logs)
        self.n_clusters.description = "Merged queries"
        self.n_clusters.placeholder = "one for each twenty"
        self.files = [
            FilePicker(Path.cwd(), lambda _: None, self.status.fail, endings)
            for endings in ASKED.values()
        ]
        labelled = zip(map(ipywidgets.Label, ASKED), self.files, strict=True)
        self._own.children = tuple(part for pair in labelled for part in pair)

    def load(
        self,
        source: str | Path,
        items: Any = None,
        images: Any = None,
        features: Any = None,
        n_clusters: int | None = None,
    ) -> None:
        """Open a log's name or a file's path, now and on this thread."""
        from samekind.papers.cjwle import open_log

        self._hand_over(source, lambda: open_log(source, items, images, features), n_clusters)

    def _open_own(self, n_clusters: int | None) -> None:
        log, items, looks = (one.given for one in self.files)
        if log is None:
            raise InputError("Choose the log's file, type its path, or upload it.")
        kind = "features" if looks and looks.suffix.lower() == ".npy" else "images"
        self.load(log, items, n_clusters=n_clusters, **{kind: looks})
