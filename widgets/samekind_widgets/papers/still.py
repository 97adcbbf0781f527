"""The base of the lessons' widgets, which become static output under papermill."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any, Protocol

import ipywidgets
import plotly.graph_objects as go
from IPython.display import display

from samekind.figures.style import CONFIG
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended


class Subject(Protocol):
    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]: ...


class StillBox(ipywidgets.VBox):  # type: ignore[misc]
    """The base of the notebooks' widgets. It runs jobs on a worker, and shows their errors.

    Under papermill it is displayed as its `stills`, since a widget dies with its kernel.
    """

    #: The boxes inside it, which it waits for, closes and shows as stills.
    parts: Sequence["StillBox"] = ()

    @cached_property
    def status(self) -> StatusLine:
        return StatusLine()

    @cached_property
    def _worker(self) -> Worker:
        return Worker(self.status.fail, not unattended())

    @cached_property
    def closing(self) -> ExitStack:
        """Clean-up actions for `close`, such as ending subscriptions."""
        return ExitStack()

    def close(self) -> None:
        self.closing.close()
        for part in self.parts:
            part.close()
        super().close()

    def wait(self) -> None:
        """Block until its jobs, and those of its parts, have ended."""
        self._worker.wait()
        for part in self.parts:
            part.wait()

    def stills(self) -> Iterable[Any]:
        """Return its present content as strings, plotly figures or other displayable objects."""
        return [still for part in self.parts for still in part.stills()]

    def _act(self, action: Callable[..., object], *arguments: Any) -> None:
        """Queue a job that the user asked for. It clears the last error."""

        def act() -> None:
            self.status.say("error")
            action(*arguments)

        self._worker.submit(act)

    def _after_changes(self, subject: Subject, job: Callable[[], object]) -> None:
        """Queue a job after each change of the subject, until this box is closed."""
        self.closing.callback(subject.subscribe(partial(self._worker.submit, job)))

    def _ipython_display_(self) -> None:
        if not unattended():
            display(self._repr_mimebundle_(), raw=True)
            return
        for still in self.stills():
            if isinstance(still, go.Figure):
                # A map's hover labels would put every text in the file, unseen by its user.
                still.update_traces({"hovertext": None, "hovertemplate": None}, _has_hover_texts)
                still.show("plotly_mimetype", config=CONFIG)
            elif isinstance(still, str):
                print(still)
            else:
                display(still)


class SideBySide(StillBox):
    """Sets widgets in columns of one width, or one under another in a narrow page."""

    def __init__(self, *parts: StillBox) -> None:
        self.parts = parts
        super().__init__([in_columns(*parts)])


def in_columns(*parts: ipywidgets.Widget) -> ipywidgets.HBox:
    for part in parts:
        part.layout.flex, part.layout.min_width = "1 1 340px", "0"
    return ipywidgets.HBox(parts, layout={"flex_flow": "row wrap"})


def _has_hover_texts(trace: Any) -> bool:
    return trace.hovertext is not None
