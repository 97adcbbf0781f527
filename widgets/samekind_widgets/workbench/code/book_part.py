"""What the parts of Code share."""

from typing import TYPE_CHECKING, Any

import traitlets

from samekind import Codebook
from samekind_widgets.base.part import Handlers, Part

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen

#: The tab that has the card.
CARD = "Code texts"


class BookPart(Part):
    """Shows some of the screen's open codebook, and acts on it."""

    # One trait, so that the page never joins halves of two states.
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, screen: "CodeScreen", handlers: Handlers) -> None:
        super().__init__(handlers)
        self.screen, self.bench, self.study = screen, screen.bench, screen.study

    @property
    def book(self) -> Codebook:
        return self.screen.deck.book

    def show(self) -> None:
        """Send the page the state. The study is held."""

    def done(self, **fields: Any) -> str:
        """Tell the page to clear its form, whose content was accepted. Return the last step."""
        self.send(fields)
        return self.study.last_step
