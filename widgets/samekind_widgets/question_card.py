"""Two texts and the question "same kind?", answered by keys or buttons."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from samekind import Question

# Enough to judge a text by. A whole book would stall the page.
MAX_CHARACTERS = 5_000


class QuestionCard(anywidget.AnyWidget):
    """Calls `on_answer(question_id, same)` or `on_undo()`, then waits for the next `show`."""

    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")

    # One trait, so that the page never pairs one question's id with another's texts.
    card = traitlets.Dict().tag(sync=True)

    def __init__(
        self, on_answer: Callable[[str, bool | None], None], on_undo: Callable[[], None]
    ) -> None:
        super().__init__()
        self._on_answer = on_answer
        self._on_undo = on_undo
        self.on_msg(self._receive)

    def show(self, question: Question | None, n_answers: int) -> None:
        # The turn changes even where nothing else does, which tells the page that it was heard.
        card: dict[str, Any] = {"turn": self.card.get("turn", 0) + 1, "answers": n_answers}
        if question is not None:
            left, right = map(_shortened, (question.left_text, question.right_text))
            card |= {"id": question.id, "left": left, "right": right}
        self.card = card

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if message["action"] == "undo":
            self._on_undo()
        else:
            self._on_answer(message["id"], message["same"])


def _shortened(text: str) -> str:
    text = text.strip().encode(errors="replace").decode()
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " […]"
