"""The screen of Code."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind import Codebook, InputError
from samekind.corpus.arguments import units_at
from samekind.evaluation import CodingProgress
from samekind.figures import progress_figure
from samekind.figures.colouring import Colouring
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import set_shown, show_only, style_sheet
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.audit import AuditView
from samekind_widgets.workbench.code.book_part import CARD, GRID, BookPart
from samekind_widgets.workbench.code.confusions import Confusions
from samekind_widgets.workbench.code.deck import Deck
from samekind_widgets.workbench.code.grid import Grid, Query
from samekind_widgets.workbench.code.model_panel import ModelPanel
from samekind_widgets.workbench.code.new_themes import NewThemes
from samekind_widgets.workbench.code.pool_panel import PoolPanel
from samekind_widgets.workbench.code.review import Review
from samekind_widgets.workbench.code.text_card import TextCard
from samekind_widgets.workbench.code.theme_form import ThemeForm
from samekind_widgets.workbench.code.theme_tree import ThemeTree
from samekind_widgets.workbench.map_panel import MapPanel
from samekind_widgets.workbench.screen import Screen, queued
from samekind_widgets.workbench.tabs import Tabs

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class CodeScreen(Screen):
    """One codebook at the side, and the card over the map, or another view of it in their place."""

    needs_all_texts = False

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        #: A deck for each codebook that there is, in the order in which the user last opened them.
        self._decks: dict[Codebook, Deck] = {}
        self._scores: dict[Codebook, CodingProgress] = {}
        self.form, self.review, self.card = ThemeForm(self), Review(self), TextCard(self)
        self.tree, self.grid = ThemeTree(self), Grid(self)
        self.map = MapPanel(bench, on_click=self._read_clicked, on_name=self._review_named)
        self.parts: dict[str, BookPart] = {
            CARD: self.card,
            GRID: self.grid,
            "Review": self.review,
            "New themes": NewThemes(self),
            "Confusions": Confusions(self),
            "Audit": AuditView(self),
        }
        coding = ipywidgets.VBox([self.card, self.map]).add_class("samekind-code-main")
        self.tabs = Tabs({**self.parts, CARD: coding}, lambda name: self.visit(view=name))
        self._columns = ipywidgets.HBox([self.tabs, self.tree.add_class("samekind-code-side")])
        self._work = ipywidgets.VBox([self._columns.add_class("samekind-code")])
        if bench.labels is not None:
            self._work.children = [self._columns, self.chart]
        self.children = [style_sheet(__file__), self.form, self._work.add_class("samekind-work")]
        for own in (self.form, self._work):
            set_shown(own, False)
        if (name := self.recalled("codebook")) in self.study.codebooks:
            view = self.recalled("view")
            self.visit(name, view if view in self.parts else None)

    @cached_property
    def chart(self) -> LiveFigure:
        return LiveFigure(toolbar=False)

    @cached_property
    def model(self) -> ModelPanel:
        return ModelPanel(self)

    @cached_property
    def pool(self) -> PoolPanel:
        return PoolPanel(self)

    @property
    def deck(self) -> Deck:
        """The deck of the open codebook."""
        if not (decks := self._followed()):
            raise InputError("There is no codebook yet. Begin one first.")
        return decks[-1]

    @queued
    def visit(self, name: str | None = None, view: str | None = None) -> None:
        """Show another codebook, another view, or both."""
        with self.study.held():
            if name is not None and self._followed():
                book = self.study.codebook(name)
                self._decks[book] = self._decks.pop(book)
        self.form.is_open = False
        self.tabs.choose(view or self.tabs.chosen)

    @queued
    def read(self, unit: int) -> None:
        """Put a response's text on the card."""
        self.deck.open(unit)
        self.tabs.choose(CARD)

    def list_texts(self, book: Codebook, query: Query) -> None:
        """Show some responses in a codebook's grid."""
        self._followed()
        self._decks[book], self.form.is_open = self._decks.pop(book), False
        self.grid.turn_to(query)

    def open_pool(self) -> None:
        self.bench.drawer.show("Code with a colleague", self.pool)

    def open_model(self) -> None:
        self.bench.drawer.show("A language model", self.model)

    def show_card(self) -> None:
        is_working = self._is_working
        show_only(self._work if is_working else self.form, (self._work, self.form))
        set_shown(self.tree, self.tabs.chosen != GRID)
        if self.tabs.chosen != GRID:
            self.grid.forget()
        (self.parts[self.tabs.chosen] if is_working else self.form).show()
        if is_working:
            self.remember(codebook=self.deck.book.name, view=self.tabs.chosen)
        # The map would show the model's theme for an audit's text.
        set_shown(self.map, not (self.card.state.get("card") or {}).get("audit"))

    def work_ahead(self) -> None:
        with self.study.held():
            if self._is_working and self.tabs.chosen == CARD and self.deck.is_current:
                self.deck.work_ahead()
                self.card.show()

    def draw(self) -> None:
        """Release the lock between parts, so that the next code waits for at most one."""
        for draw in (self.tree.show, self._draw_map, self.card.show_advice, self._draw_chart):
            with self.study.held():
                if not self._is_working or self.tabs.chosen == GRID:
                    return
                # Only the tree can be drawn without waiting for all texts to be read.
                if job := self.deck.book.pending:
                    self.tree.show()
                    self.bench.redraw_after(job)
                    return
                draw()

    @property
    def _is_working(self) -> bool:
        return bool(self._followed()) and not self.form.is_open

    def _followed(self) -> list[Deck]:
        """Return the decks of the present codebooks. A new one opens, unless it is sentiment."""
        with self.study.held():
            books = list(map(self.study.codebook, self.study.codebooks))
            decks = {book: deck for book, deck in self._decks.items() if book in books}
            for book in books:
                if book not in decks:
                    own = {book: Deck(book)}
                    decks = own | decks if book.state.is_sentiment else decks | own
            self._decks = decks
            return list(decks.values())

    def _draw_map(self) -> None:
        if self.tabs.chosen != CARD:
            return
        texts, card = self.study.distinct, self.card.state.get("card")
        colourings = {"theme": partial(screens.colouring, self.deck.book)}
        for book in (deck.book for deck in self._followed()[:-1]):
            name = f"{book.name} (codebook)" if book.name in ("theme", "group") else book.name
            colourings[name] = partial(screens.colouring, book)
        colourings["group"] = partial(Colouring.of_groups, texts)
        corpus = self.study.corpus
        asked = corpus.index(corpus.text_of_unit[[card["unit"]] if card else []])
        self.map.show(texts, colourings, asked)

    def _draw_chart(self) -> None:
        if (labels := self.bench.labels) is not None:
            if (book := self.deck.book) not in self._scores:
                self._scores[book] = CodingProgress(book, labels)
            self.chart.show(progress_figure(self._scores[book].frame(), height=150))

    def _read_clicked(self, place: Any) -> None:
        self.read(int(units_at(self.study.corpus, [place])[0]))

    @queued
    def _review_named(self, place: Any, _finer: bool) -> None:
        if isinstance(theme := screens.main_themes(self.deck.book).get(place), str):
            self.review.turn_to(theme)
