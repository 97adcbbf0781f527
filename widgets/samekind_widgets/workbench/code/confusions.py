"""The pairs of themes that are taken for each other."""

from typing import TYPE_CHECKING

from samekind_widgets.workbench.code.book_part import BookPart

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen


class Confusions(BookPart):
    def __init__(self, screen: "CodeScreen") -> None:
        super().__init__(screen, {"review": screen.review.visit, "merge": screen.tree.merge})

    def show(self) -> None:
        self.state = {"pairs": self.book.confusions().to_dict("records")}
