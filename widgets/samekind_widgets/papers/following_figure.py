"""A figure or a table that is drawn again whenever what it shows has changed."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import ipywidgets
import plotly.graph_objects as go
from IPython.display import HTML

from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import set_shown
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.still import StillBox

# Seconds before a redraw, in which quick changes collect.
REDRAW_DELAY = 0.3


class Subject(Protocol):
    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]: ...


class _Following(StillBox):
    def __init__(
        self,
        subject: Subject,
        read: Callable[[], Any],
        draw: Callable[[Any], Any],
        absent: str,
        view: ipywidgets.Widget,
    ) -> None:
        self._read, self._draw, self._absent, self._view = read, draw, absent, view
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, True, REDRAW_DELAY)
        super().__init__([self.status, view])
        if not unattended():
            self.closing.callback(subject.subscribe(lambda: self._worker.submit(self._show)))
            self._worker.submit(self._show)

    def wait(self) -> None:
        self._worker.wait()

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


class FollowingFigure(_Following):
    """Shows `draw(read())` after each change of `subject`, or `absent` while that is None.

    `on_click` is given the x and y of a point that the reader clicks.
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
            self.plot.show(drawn)
        self.figure = drawn


class FollowingTable(_Following):
    """The same for HTML. `draw` must escape the users' texts, as `samekind.figures.tables` does."""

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
