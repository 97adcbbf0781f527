"""What the pickers of a paper's data share: a menu of sets, a number of clusters, and Open."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from samekind_widgets.part import FITTED, button, row, set_shown, typed_number
from samekind_widgets.status_line import StatusLine
from samekind_widgets.still import StillBox
from samekind_widgets.task_bar import TaskBar
from samekind_widgets.worker import Worker, unattended


class Picker(StillBox):
    """A kind of picker fills `_own`, which is shown for the reader's own files, and opens those."""

    def __init__(
        self, on_open: Callable[[Any, int | None], object], data_sets: Sequence[str]
    ) -> None:
        self._on_open, self._summary = on_open, ""
        self.status, self.task = StatusLine(), TaskBar()
        self._worker = Worker(self.status.fail, not unattended())
        options = [*((name, name) for name in data_sets), ("your own file", None)]
        self.data_set = ipywidgets.Dropdown(options=options, description="Data", **FITTED)
        self.n_clusters = ipywidgets.Text(
            description="Clusters", placeholder="as many as the labels", **FITTED
        )
        self.open_button = button(
            "Open", lambda: self._worker.submit(self._open_chosen), button_style="primary"
        )
        self._own = ipywidgets.VBox()
        choice = row(self.data_set, self.n_clusters, self.open_button)
        super().__init__([choice, self._own, self.task, self.status])
        self.add_class("samekind-data")
        self.data_set.observe(lambda _: set_shown(self._own, not self.data_set.value), "value")
        set_shown(self._own, not self.data_set.value)

    def wait(self) -> None:
        self._worker.wait()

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
        if any(source == name for _, name in self.data_set.options):
            self.data_set.value = source

    def _open_chosen(self) -> None:
        n_clusters = typed_number(self.n_clusters)
        with self.task.watching():
            if self.data_set.value is None:
                self._open_own(n_clusters)
            else:
                self.load(self.data_set.value, n_clusters=n_clusters)

    def _open_own(self, n_clusters: int | None) -> None:
        raise NotImplementedError
