"""Every answer and edit, newest first. Any answer can be changed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
import traitlets

from samekind.figures.style import cut
from samekind_widgets.base.part import Part, script, styles
from samekind_widgets.workbench.screen import Screen

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

TEXT_CHARACTERS = 240


class HistoryList(Part):
    """Calls `on_change(step, same)`."""

    _esm = script(__file__)
    _css = styles(__file__)

    steps = traitlets.List(traitlets.Dict()).tag(sync=True)

    def __init__(self, on_change: Callable[[int, bool | None], None]) -> None:
        super().__init__({"change": lambda step, same: on_change(step, same)})

    def show(self, history: pd.DataFrame) -> None:
        """Show a frame like `Study.history`."""
        self.steps = [
            {
                name: step[name]
                for name in ("step", "action", "what", "effect", "answer", "contradicts")
            }
            | {
                "texts": [
                    cut(step[side], TEXT_CHARACTERS)
                    for side in ("left_text", "right_text")
                    if step[side]
                ]
            }
            for step in history[::-1].reset_index().to_dict("records")
        ]


class HistoryPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.list = HistoryList(partial(bench.take_step, self.study.change_answer))
        self.children = [self.list]

    def draw(self) -> None:
        self.list.show(self.study.history)
