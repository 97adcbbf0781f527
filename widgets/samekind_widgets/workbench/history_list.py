"""Every answer and edit, newest first. Any answer can be changed."""

from collections.abc import Callable

import pandas as pd
import traitlets

from samekind.figures.style import cut
from samekind_widgets.base.part import Part, script, styles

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
