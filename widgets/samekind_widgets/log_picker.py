"""Choose a click log: one by name, or a file with its items and their images."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError
from samekind.corpus.readers.files import TABLES
from samekind_widgets.file_picker import IMAGES, FilePicker
from samekind_widgets.picker import Picker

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
        from samekind.evaluation.cjwle import open_log

        self._hand_over(source, lambda: open_log(source, items, images, features), n_clusters)

    def _open_own(self, n_clusters: int | None) -> None:
        log, items, looks = (one.given for one in self.files)
        if log is None:
            raise InputError("Choose the log's file, type its path, or upload it.")
        is_matrix = looks is not None and looks.suffix.lower() == ".npy"
        self.load(
            log, items, None if is_matrix else looks, looks if is_matrix else None, n_clusters
        )
