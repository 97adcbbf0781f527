"""The workbench's header: the study's name, the three steps, undo, redo and the history."""

import threading
from typing import Any

import traitlets

from samekind_widgets.base.part import Handlers, Part


class Header(Part):
    """Calls turn(step), undo(), redo(), history(), dismiss() for Escape, and leave().

    Its script also handles the keys and the focus of the whole workbench.
    """

    #: name, about, steps, step, undo, redo, history and leave.
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, handlers: Handlers, **state: Any) -> None:
        super().__init__(handlers, state=state)
        self._showing = threading.Lock()

    def show(self, **changes: Any) -> None:
        with self._showing:
            self.state = self.state | changes
