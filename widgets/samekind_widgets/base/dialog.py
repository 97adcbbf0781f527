"""A modal dialog, for questions such as whether to replace a file."""

from collections.abc import Callable, Mapping
from itertools import count

import traitlets

from samekind_widgets.base.part import Part


class Dialog(Part):
    """Hidden until `ask` is called."""

    question = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__({"reply": self._reply})
        self._choices: Mapping[str, Callable[[], object]] = {}
        self._serials = count(1)

    def ask(self, title: str, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        """Offer a button for each choice, and Cancel. It returns at once.

        The chosen one is called later, on the kernel's thread, so it should only queue work.
        """
        self._choices = choices
        serial = next(self._serials)
        self.question = {"serial": serial, "title": title, "text": text, "choices": list(choices)}

    def _reply(self, serial: int, choice: str | None) -> None:
        if serial == self.question.get("serial"):
            self.question = {}
            if choice is not None:
                self._choices[choice]()
