"""Review one theme, a page of texts at a time."""

from samekind_widgets.base.part import Handlers
from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.places import question
from samekind_widgets.workbench.screen import queued

# One text for each of the keys 1 to 9.
PAGE = 9


class Review(BookPart):
    _theme, _start = "", 0
    _order: screens.Order = "doubtful"
    #: The number of pages that the user has confirmed, so that none is confirmed twice.
    _page = 0

    def handlers(self) -> Handlers:
        return {"open": self.visit, "mark": self._mark, "card": self.screen.read}

    def show(self) -> None:
        themes = screens.palette(self.book)
        if self._theme not in themes.index:
            self._theme, self._start = next(iter(themes.index[themes["given"] == 1]), ""), 0
        texts = []
        if self._theme:
            page = screens.review_page(self.book, self._theme, self._order, PAGE, self._start)
            texts = page.assign(text=page["text"].map(shortened)).reset_index().to_dict("records")
        if len(self.study.open_ends) > 1:
            texts = [own | {"asked": question(self.study, own["unit"])} for own in texts]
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
        self.screen.tabs.choose("Review")

    @queued
    def _mark(self, page: int, theme: str, yes: list[int], no: list[int]) -> str:
        if page != self._page:
            return self.study.last_step
        self._page += 1
        if self._order == "yours":  # the user's yeses stand as they are, and stay in the list
            self._start, yes = self._start + len(yes), []
        if not (yes or no):
            return ""
        place = self.study.corpus.place
        self.book.mark(theme, list(map(place, yes)), list(map(place, no)))
        return self.study.last_step
