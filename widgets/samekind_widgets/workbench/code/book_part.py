"""The base class of the parts of Code."""

from typing import TYPE_CHECKING, Any

from samekind import Codebook
from samekind_widgets.workbench.screen import ScreenPart

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen  # noqa: F401

#: The tabs that have the card and the grid.
CARD, GRID = "Code texts", "All responses"


class BookPart(ScreenPart["CodeScreen"]):
    """Shows and edits one aspect of the open codebook."""

    @property
    def book(self) -> Codebook:
        return self.screen.deck.book

    def show(self) -> None:
        """Send the page the state. The study is held."""

    def done(self, **fields: Any) -> str:
        """Tell the page to clear its form, whose content was accepted. Return the last step."""
        self.send(fields)
        return self.study.last_step
