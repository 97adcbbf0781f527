"""The pairs of themes that are taken for each other."""

from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code.book_part import BookPart


class Confusions(BookPart):
    def handlers(self) -> Handlers:
        return {"review": self.screen.review.visit, "merge": self.screen.tree.merge}

    def show(self) -> None:
        self.state = {"pairs": self.book.confusions().to_dict("records")}
