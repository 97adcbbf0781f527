"""Choose a click log: one by name, or a file with its items and their images."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from samekind import InputError
from samekind_widgets.data_picker import FITTED, typed_count
from samekind_widgets.file_picker import FilePicker
from samekind_widgets.part import button, row, set_shown
from samekind_widgets.status_line import StatusLine
from samekind_widgets.still import StillBox
from samekind_widgets.task_bar import TaskBar
from samekind_widgets.worker import Worker, unattended

ASKED = (
    "The log: a table of item, query and clicks",
    "The items, unless the log has their classes: a table of item and class",
    "If you have them: a folder of images named by item, or a .npy file of features",
)


class LogPicker(StillBox):
    """Calls `on_open(log, n_clusters)`. `n_clusters` is None where none was given."""

    def __init__(self, on_open: Callable[[Any, int | None], object], logs: Sequence[str]) -> None:
        self._on_open, self._summary = on_open, ""
        self.status, self.task = StatusLine(), TaskBar()
        self._worker = Worker(self.status.fail, not unattended())
        options = [*((name, name) for name in logs), ("your own log", None)]
        self.data_set = ipywidgets.Dropdown(options=options, description="Log", **FITTED)
        self.n_clusters = ipywidgets.Text(
            description="Merged queries", placeholder="one for each twenty", **FITTED
        )
        self.files = [FilePicker(Path.cwd(), lambda _: None, self.status.fail) for _ in ASKED]
        labelled = zip(map(ipywidgets.Label, ASKED), self.files, strict=True)
        own = ipywidgets.VBox([part for pair in labelled for part in pair])
        self.open_button = button(
            "Open", lambda: self._worker.submit(self._open_chosen), button_style="primary"
        )
        choice = row(self.data_set, self.n_clusters, self.open_button)
        super().__init__([choice, own, self.task, self.status])
        self.add_class("samekind-data")
        self.data_set.observe(lambda _: set_shown(own, not self.data_set.value), "value")
        set_shown(own, False)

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

        self.status.say("error")
        self.status.say("notes", f"Opening {Path(source).name}…")
        try:
            log = open_log(source, items, images, features)
            self._on_open(log, n_clusters)
            self._summary = log.summary
        finally:
            self.status.say("notes", self._summary)
        if any(source == name for _, name in self.data_set.options):
            self.data_set.value = source

    def wait(self) -> None:
        self._worker.wait()

    def stills(self) -> Iterable[Any]:
        return [self._summary]

    def _open_chosen(self) -> None:
        n_clusters = typed_count(self.n_clusters)
        log, items, looks = (one.chosen if one.path.value.strip() else None for one in self.files)
        with self.task.watching():
            if self.data_set.value is not None:
                self.load(self.data_set.value, n_clusters=n_clusters)
            elif log is None:
                raise InputError("Choose the log's file, type its path, or upload it.")
            elif looks is not None and looks.suffix.lower() == ".npy":
                self.load(log, items, features=looks, n_clusters=n_clusters)
            else:
                self.load(log, items, images=looks, n_clusters=n_clusters)
