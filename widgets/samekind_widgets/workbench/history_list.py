"""Every answer and edit, newest first. Any answer can be changed."""

from functools import partial
from typing import TYPE_CHECKING, Any

import traitlets

from samekind._util.display import cut
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.screen import Screen

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

TEXT_CHARACTERS = 240
FIELDS = ("step", "action", "what", "effect", "answer", "contradicts")


class _List(Part):
    steps = traitlets.List(traitlets.Dict()).tag(sync=True)


class HistoryPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.list = _List({"change": partial(bench.take_step, self.study.change_answer)})
        self.children = [self.list]

    def draw(self) -> None:
        steps = self.study.history[::-1].reset_index().to_dict("records")
        self.list.steps = list(map(_line, steps))


def _line(step: dict[Any, Any]) -> dict[str, Any]:
    texts = [cut(text, TEXT_CHARACTERS) for text in (step["left_text"], step["right_text"]) if text]
    return {name: step[name] for name in FIELDS} | {"texts": texts}
