"""A panel that slides over the side of a step's screen, such as the history."""

from collections.abc import Callable

import ipywidgets
import traitlets

from samekind_widgets.base.part import Part, close_all, set_shown
from samekind_widgets.workbench.screen import Screen


class _Title(Part):
    title = traitlets.Unicode().tag(sync=True)


class Drawer(ipywidgets.VBox):  # type: ignore[misc]
    """Shows one panel at a time, whose `draw` the workbench calls. Escape shuts it."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change, self._title = on_change, _Title({"shut": self.shut})
        #: The panel on show, if one is.
        self.panel: Screen | None = None
        self._panels: set[Screen] = set()
        super().__init__([self._title], layout={"display": "none"})
        self.add_class("samekind-drawer")

    def show(self, title: str, panel: Screen) -> None:
        self.panel, self._title.title = panel, title
        self._panels.add(panel)
        self.children = [self._title, panel]
        set_shown(self, True)
        self._on_change()

    def shut(self) -> None:
        if self.panel is not None:
            self.panel, self._title.title = None, ""
            set_shown(self, False)
            self._on_change()

    def close(self) -> None:
        close_all(getattr(self, "_panels", ()))
        super().close()

    def toggle(self, title: str, panel: Screen) -> None:
        if self.panel is panel:
            self.shut()
        else:
            self.show(title, panel)
