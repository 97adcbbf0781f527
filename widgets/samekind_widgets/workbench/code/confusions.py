"""List the themes that the model confuses, that overlap, or that are very small."""

from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code.book_part import BookPart


class Confusions(BookPart):
    def handlers(self) -> Handlers:
        tree = self.screen.tree
        return {"review": self.screen.review.visit, "merge": tree.merge, "remove": tree.remove}

    def show(self) -> None:
        with self.book.reading() as coded:
            is_quick = coded.embedded.is_all_sampled
        # The check counts the exported rows, which takes minutes past the working sample.
        problems = self.book.check_themes().to_dict("records") if is_quick else []
        self.state = {"pairs": self.book.confusions().to_dict("records"), "problems": problems}
