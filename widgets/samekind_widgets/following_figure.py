"""A figure that is drawn again whenever what it shows has changed."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import plotly.graph_objects as go

from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.part import set_shown
from samekind_widgets.status_line import StatusLine
from samekind_widgets.still import StillBox
from samekind_widgets.worker import Worker, unattended

# Seconds before a redraw, in which quick changes collect.
REDRAW_DELAY = 0.3


class Subject(Protocol):
    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]: ...


class FollowingFigure(StillBox):
    """Shows `draw(read())` after each change of `subject`, or `absent` while that is None."""

    def __init__(
        self,
        subject: Subject,
        read: Callable[[], Any],
        draw: Callable[[Any], go.Figure],
        absent: str = "This figure appears once the model is trained.",
    ) -> None:
        self._read, self._draw, self._absent = read, draw, absent
        self.plot, self.status = LiveFigure(), StatusLine()
        #: What it shows now.
        self.figure: go.Figure | None = None
        self._worker = Worker(self.status.fail, True, REDRAW_DELAY)
        super().__init__([self.status, self.plot])
        if not unattended():
            self.closing.callback(subject.subscribe(lambda: self._worker.submit(self._show)))
            self._worker.submit(self._show)

    def wait(self) -> None:
        self._worker.wait()

    def stills(self) -> Iterable[Any]:
        return [self._absent if (content := self._read()) is None else self._draw(content)]

    def _show(self) -> None:
        content = self._read()
        figure = None if content is None else self._draw(content)
        self.status.say("error")
        self.status.say("notes", self._absent if figure is None else "")
        set_shown(self.plot, figure is not None)
        if figure is not None and figure.to_json() != (self.figure and self.figure.to_json()):
            self.plot.show(figure)
        self.figure = figure
