"""Sliders, boxes and checkboxes that set values of a lesson, and follow them."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets

from samekind_widgets.base.part import row
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.following_figure import Subject
from samekind_widgets.papers.still import StillBox


class Controls(StillBox):
    """A change of an input calls `apply(name=value)`. The inputs show what `read()` has for them.

    For example: `Controls(lesson, lesson.set, lesson.values, k=IntSlider(description="k"))`.
    """

    def __init__(
        self,
        subject: Subject,
        apply: Callable[..., object],
        read: Callable[[], Mapping[str, Any]],
        **inputs: ipywidgets.Widget,
    ) -> None:
        self._apply, self._read, self.inputs = apply, read, inputs
        # The subject's values as last read, and the inputs' as last set or passed on.
        self._shown: Mapping[str, Any] = {}
        self._known: dict[str, Any] = {}
        # The thread that is putting values in, whose changes are not the reader's.
        self._follower: int | None = None
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        super().__init__([row(*inputs.values()), self.status])
        self.add_class("samekind-controls")
        for name, widget in inputs.items():
            widget.style.description_width = "initial"
            if widget.has_trait("continuous_update"):
                widget.continuous_update = False
            widget.observe(partial(self._on_change, name), "value")
        self.closing.callback(subject.subscribe(partial(self._worker.submit, self._follow)))
        self._follow()

    def wait(self) -> None:
        self._worker.wait()

    def stills(self) -> Iterable[Any]:
        return ["; ".join(f"{one.description}: {one.value}" for one in self.inputs.values())]

    def _on_change(self, name: str, change: dict[str, Any]) -> None:
        if change["new"] != self._known.get(name) and self._follower != threading.get_ident():
            self._known[name] = change["new"]
            self._worker.submit(partial(self._set, name, change["new"]))

    def _set(self, name: str, value: Any) -> None:
        self.status.say("error")
        try:
            self._apply(**{name: value})
        finally:
            self._shown = {}  # so that a value that was refused is put back
            self._worker.submit(self._follow)

    def _options(self) -> Mapping[str, Sequence[Any]]:
        """Return the options of any inputs whose options change."""
        return {}

    def _follow(self) -> None:
        """Touch only inputs whose value has changed, since the reader may be holding another."""
        values = {name: value for name, value in self._read().items() if name in self.inputs}
        options, self._follower = self._options(), threading.get_ident()
        try:
            for name, value in values.items():
                widget = self.inputs[name]
                if has_others := name in options and list(widget.options) != options[name]:
                    widget.options = options[name]
                if has_others or name not in self._shown or value != self._shown[name]:
                    if widget.has_trait("max"):
                        widget.min, widget.max = min(widget.min, value), max(widget.max, value)
                    self._known[name] = widget.value = value
        finally:
            self._shown, self._follower = values, None
