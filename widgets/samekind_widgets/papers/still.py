"""Widgets that leave plain figures and tables behind when no person is there to see them."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import ipywidgets
import plotly.graph_objects as go
from IPython.display import display

from samekind.figures.style import CONFIG
from samekind_widgets.base.worker import unattended


class StillBox(ipywidgets.VBox):  # type: ignore[misc]
    """Under papermill it is displayed as its `stills`, since a widget dies with its kernel."""

    @cached_property
    def closing(self) -> ExitStack:
        """What to undo when it is closed, such as its subscriptions."""
        return ExitStack()

    def close(self) -> None:
        self.closing.close()
        super().close()

    def stills(self) -> Iterable[Any]:
        """Return what it now shows: strings, plotly figures, or anything that IPython displays."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        if not unattended():
            display(self._repr_mimebundle_(), raw=True)
            return
        for still in self.stills():
            if isinstance(still, go.Figure):
                # A map's hover labels would put every text in the file, unseen by its reader.
                still.update_traces({"hovertext": None, "hovertemplate": None}, _has_hover_texts)
                still.show("plotly_mimetype", config=CONFIG)
            elif isinstance(still, str):
                print(still)
            else:
                display(still)


class SideBySide(StillBox):
    """Sets widgets in columns of one width, or one under another in a narrow page."""

    def __init__(self, *parts: StillBox) -> None:
        self._parts = parts
        super().__init__([in_columns(*parts)])

    def stills(self) -> Iterable[Any]:
        return [still for part in self._parts for still in part.stills()]


def in_columns(*parts: ipywidgets.Widget) -> ipywidgets.HBox:
    for part in parts:
        part.layout.flex, part.layout.min_width = "1 1 340px", "0"
    return ipywidgets.HBox(parts, layout={"flex_flow": "row wrap"})


def _has_hover_texts(trace: Any) -> bool:
    return trace.hovertext is not None
