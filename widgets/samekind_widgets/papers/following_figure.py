"""A figure or a table that is drawn again whenever what it shows has changed."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import ipywidgets
import plotly.graph_objects as go
from IPython.display import HTML

from samekind.figures.network import network_html
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import set_shown
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.still import StillBox, Subject

if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson

# Seconds before a redraw, in which quick changes collect.
REDRAW_DELAY = 0.3
# Up to this many points, a map is drawn quickly enough without WebGL.
MAX_PLAIN_POINTS = 3000


class Following(StillBox):
    """Puts `draw(read())` in a view after each change of `subject`."""

    def __init__(
        self,
        subject: Subject,
        read: Callable[[], Any],
        draw: Callable[[Any], Any],
        absent: str,
        view: ipywidgets.Widget,
    ) -> None:
        self._read, self._draw, self._absent, self._view = read, draw, absent, view
        self._worker = Worker(self.status.fail, True, REDRAW_DELAY)
        super().__init__([self.status, view])
        if not unattended():
            self._after_changes(subject, self._show)
            self._worker.submit(self._show)

    def stills(self) -> Iterable[Any]:
        return [self._absent if (content := self._read()) is None else self._draw(content)]

    def _show(self) -> None:
        content = self._read()
        drawn = None if content is None else self._draw(content)
        self.status.say("error")
        self.status.say("notes", self._absent if drawn is None else "")
        set_shown(self._view, drawn is not None)
        self._put(drawn)

    def _put(self, drawn: Any) -> None:
        raise NotImplementedError


class FollowingFigure(Following):
    """Shows `draw(read())` after each change of `subject`, or `absent` while that is None.

    `on_click` is given the x and y of a point that the user clicks.
    """

    def __init__(
        self,
        subject: Subject,
        read: Callable[[], Any],
        draw: Callable[[Any], go.Figure],
        absent: str = "This figure appears once the model is trained.",
        on_click: Callable[[float, float], object] | None = None,
    ) -> None:
        handlers = None if on_click is None else {"click": lambda spot: on_click(*spot)}
        self.plot = LiveFigure(handlers=handlers)
        #: What it shows now.
        self.figure: go.Figure | None = None
        super().__init__(subject, read, draw, absent, self.plot)

    def _put(self, drawn: go.Figure | None) -> None:
        if drawn is not None and drawn.to_json() != (self.figure and self.figure.to_json()):
            self.plot.show(without_webgl(drawn))
        self.figure = drawn


class FollowingTable(Following):
    """Shows HTML after each change of `subject`. `draw` must escape the users' texts."""

    def __init__(
        self,
        subject: Subject,
        read: Callable[[], Any],
        draw: Callable[[Any], str],
        absent: str = "This table appears once the model is trained.",
    ) -> None:
        self.table = ipywidgets.HTML()
        super().__init__(subject, read, lambda content: HTML(draw(content)), absent, self.table)

    def _put(self, drawn: Any) -> None:
        self.table.value = "" if drawn is None else drawn.data


class NetworkDiagram(FollowingTable):
    """A lesson's network, with the sizes that its next training will have."""

    def __init__(self, lesson: "BaseLesson") -> None:
        super().__init__(lesson, lesson.network, network_html, "The diagram needs open data.")


def without_webgl(figure: go.Figure) -> go.Figure:
    """Return a small map as SVG.

    A browser gives a page about 16 WebGL contexts, and blanks the oldest map to make one more. A
    map takes two, and the open notebooks share the page.
    """
    maps = [trace for trace in figure.data if trace.type == "scattergl" and trace.x is not None]
    if not maps or max(len(trace.x) for trace in maps) > MAX_PLAIN_POINTS:
        return figure
    traces = [trace.to_plotly_json() for trace in figure.data]
    plain = [trace | {"type": trace["type"].replace("scattergl", "scatter")} for trace in traces]
    return go.Figure(plain, figure.layout)
