"""Review one theme, a page of texts at a time."""

from typing import TYPE_CHECKING

from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.screen import queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen

# One text for each of the keys 1 to 9.
PAGE = 9


class Review(BookPart):
    def __init__(self, screen: "CodeScreen") -> None:
        super().__init__(screen, {"open": self.visit, "mark": self._mark, "card": screen.read})
        self._theme, self._start = "", 0
        self._order: screens.Order = "doubtful"
        #: It counts the pages that the user has confirmed, so that none is confirmed twice.
        self._page = 0

    def show(self) -> None:
        themes = screens.palette(self.book)
        if self._theme not in themes.index:
            self._theme, self._start = next(iter(themes.index[themes["given"] == 1]), ""), 0
        texts = []
        if self._theme:
            page = screens.review_page(self.book, self._theme, self._order, PAGE, self._start)
            texts = page.assign(text=page["text"].map(shortened)).reset_index().to_dict("records")
        self.state = {
            "page": self._page,
            "themes": themes.index.tolist(),
            "theme": self._theme,
            "description": themes["description"].get(self._theme, ""),
            "order": self._order,
            "texts": texts,
        }

    @queued
    def visit(self, theme: str, order: screens.Order | None = None) -> None:
        self.turn_to(theme, order)

    def turn_to(self, theme: str, order: screens.Order | None = None) -> None:
        self._theme, self._order, self._start = theme, order or self._order, 0
        self.screen.tabs.choose("Review a theme")

    @queued
    def _mark(self, page: int, theme: str, yes: list[int], no: list[int]) -> str:
        if page != self._page:
            return self.study.last_step
        self._page += 1
        if self._order == "yours":  # the user's yeses stand as they are, and stay in the list
            self._start, yes = self._start + len(yes), []
        if not (yes or no):
            return ""
        self.book.mark(theme, yes, no)
        return self.study.last_step
