"""The card that asks a pair question or a group question."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from samekind import Choice, Question
from samekind._util.display import cut
from samekind.figures import colour
from samekind_widgets.base.part import Part

# Enough to judge a text by. A whole book would stall the page.
MAX_CHARACTERS = 5_000
EXAMPLE_CHARACTERS = 200


class QuestionCard(Part):
    """Calls `on_answer(id, reply)` or `on_undo()`, then waits for the next `show`.

    The reply is True, False or None or, to a `Choice`, a group, "none" or None. With `on_redo`
    and `on_switch`, the card also offers to redo, and to switch between the kinds of question.
    """

    # One trait, so that the page never pairs one question's id with another's texts.
    card = traitlets.Dict().tag(sync=True)
    # By key, the question that follows each answer to that card, where it is known.
    ahead = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        on_answer: Callable[[str, Any], None],
        on_undo: Callable[[], None],
        on_redo: Callable[[], None] | None = None,
        on_switch: Callable[[], None] | None = None,
    ) -> None:
        optional = {"redo": on_redo, "switch": on_switch}
        offered = {action: handler for action, handler in optional.items() if handler}
        super().__init__(
            {"answer": lambda id, same: on_answer(id, same), "undo": on_undo, **offered}
        )
        self._offered = list(offered)
        #: The title to show above a text, by the name of its open-end.
        self.titles: Mapping[str, str] = {}

    def show(
        self,
        question: Question | Choice | None,
        n_answers: int,
        last_step: str = "",
        *,
        can_undo: bool | None = None,
        can_redo: bool = False,
    ) -> None:
        card: dict[str, Any] = {
            # It always changes, which tells the page that its answer was received.
            "turn": self.card.get("turn", 0) + 1,
            "answers": n_answers,
            "last": last_step,
            "offered": self._offered,
            "undo": n_answers > 0 if can_undo is None else can_undo,
            "redo": can_redo,
        }
        if question is not None:
            card |= self._choice(question) if isinstance(question, Choice) else self._pair(question)
        self.card = card

    def show_ahead(self, after: Mapping[bool, Question | None]) -> None:
        """Give the question that follows a yes or a no to the card on show."""
        known = {"y" if same else "n": self._pair(own) for same, own in after.items() if own}
        self.ahead = {"turn": self.card["turn"], **known}

    def _pair(self, question: Question) -> dict[str, Any]:
        left, right = map(shortened, (question.left_text, question.right_text))
        over = [self.titles.get(own) for own in (question.left_open_end, question.right_open_end)]
        return {"id": question.id, "left": left, "right": right, "why": question.why, "over": over}

    def _choice(self, question: Choice) -> dict[str, Any]:
        groups = zip(question.groups, question.names, question.examples, strict=True)
        options = [
            {"group": n, "name": name, "colour": colour(n), "text": cut(text, EXAMPLE_CHARACTERS)}
            for n, name, text in groups
        ]
        return {
            "id": question.id,
            "left": shortened(question.text),
            "options": options,
            "why": "The model is unsure about this text. These are its likeliest groups.",
            "over": [self.titles.get(question.open_end)],
        }


def shortened(text: str) -> str:
    text = text.strip().encode(errors="replace").decode()
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " […]"
