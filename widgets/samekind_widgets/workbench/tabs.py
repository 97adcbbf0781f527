"""A row of tabs, and the one view that is chosen."""

from collections.abc import Callable, Mapping

import ipywidgets
import traitlets

from samekind_widgets.base.part import Part, show_only


class _Bar(Part):
    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    chosen = traitlets.Unicode().tag(sync=True)


class Tabs(ipywidgets.VBox):  # type: ignore[misc]
    """Calls `on_choice(name)`, which must call `choose`. A view fills the height left."""

    def __init__(
        self, views: Mapping[str, ipywidgets.Widget], on_choice: Callable[[str], None]
    ) -> None:
        self.views, self.bar = views, _Bar({"choose": on_choice}, names=list(views))
        super().__init__([self.bar, *views.values()])
        self.add_class("samekind-tabbed")
        self.choose(next(iter(views)))

    @property
    def chosen(self) -> str:
        return self.bar.chosen

    def offer(self, names: list[str]) -> None:
        """Show only these tabs. If the chosen one is not among them, the first is chosen."""
        self.bar.names = names
        if self.chosen not in names:
            self.choose(names[0])

    def choose(self, name: str) -> None:
        self.bar.chosen = name
        show_only(self.views[name], self.views.values())
