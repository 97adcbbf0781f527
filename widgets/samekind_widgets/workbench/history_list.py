"""Every answer and edit, newest first. An answer can be changed, and a code leads to its texts."""

from functools import partial
from typing import TYPE_CHECKING, Any

import traitlets

from samekind._util.display import cut
from samekind.corpus import Corpus
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.code.grid import Query
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

TEXT_CHARACTERS = 240
FIELDS = ("step", "action", "what", "effect", "answer", "contradicts")


class _List(Part):
    steps = traitlets.List(traitlets.Dict()).tag(sync=True)


class HistoryPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        change = partial(bench.take_step, self.study.change_answer)
        self.list = _List({"change": change, "open": self._open})
        self.children = [self.list]

    def draw(self) -> None:
        with self.study.held():
            steps = self.study.history[::-1].reset_index().to_dict("records")
            coded = {step: keys for step, (_, keys) in self.study.coded_by_step().items()}
            corpus = self.study.corpus
        self.list.steps = [_line(step, coded.get(step["step"], ()), corpus) for step in steps]

    @queued
    def _open(self, step: int) -> None:
        if found := self.study.coded_by_step().get(step):
            self.bench.drawer.shut()
            self.bench.list_responses(found[0], Query(only=found[1], about=f"of step {step}"))


def _line(step: dict[Any, Any], coded: tuple[str, ...], corpus: Corpus) -> dict[str, Any]:
    texts = [text for text in (step["left_text"], step["right_text"]) if text]
    if len(coded) == 1 and coded[0] in corpus.position:
        texts = [corpus.as_typed(corpus.position[coded[0]])]
    shown = {"texts": [cut(text, TEXT_CHARACTERS) for text in texts], "opens": bool(coded)}
    return {name: step[name] for name in FIELDS} | shown
