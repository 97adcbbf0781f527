"""A menu of a folder's entries. Unlike a dropdown, it chooses none as an arrow key passes it."""

from collections.abc import Callable

import traitlets

from samekind_widgets.base.part import Part


class FileMenu(Part):
    title = traitlets.Unicode().tag(sync=True)
    #: One with a "/" leads to another folder, and leaves the menu open.
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self) -> None:
        super().__init__({"choose": self._choose})
        self._actions: dict[str, Callable[[], object]] = {}

    def show(self, title: str, actions: dict[str, Callable[[], object]]) -> None:
        self._actions = actions
        with self.hold_sync():
            self.title, self.labels = title, list(actions)

    def _choose(self, label: str) -> None:
        if label in self._actions:
            self._actions[label]()
