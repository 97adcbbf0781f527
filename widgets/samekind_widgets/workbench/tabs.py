"""Panels of which one shows at a time. Plain buttons choose it, so the keyboard reaches them."""

from collections.abc import Callable
from functools import partial

import ipywidgets

from samekind_widgets.base.part import button, row, set_shown


class Tabs(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, panels: dict[str, ipywidgets.Widget], on_change: Callable[[], None]) -> None:
        self._panels, self._on_change = panels, on_change
        self.buttons = {name: button(name, partial(self.turn_to, name)) for name in panels}
        super().__init__([row(*self.buttons.values()).add_class("samekind-tabs"), *panels.values()])
        self._show(next(iter(panels)))

    def turn_to(self, name: str) -> None:
        self._show(name)
        self._on_change()

    def _show(self, name: str) -> None:
        self.current = name
        for other, panel in self._panels.items():
            set_shown(panel, other == name)
            self.buttons[other].button_style = "primary" if other == name else ""
