"""The cards on which she codes: one text each, and the next one made ready while she reads."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from samekind.codebooks import columns, frames
from samekind.codebooks.auditing import Audit
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.pooling import authors
from samekind.codebooks.state import BookState
from samekind.corpus.arguments import texts_at
from samekind.study.codebook import Codebook
from samekind.study.events.codebooks import SetThemes, ThemeEdit
from samekind.study.events.codes import CodeTexts, SkipTexts
from samekind.study.session import Session

# One for each of the keys 1 to 9.
N_OPTIONS = 9
# Among her first codes each changes much, so the next card waits for it.
N_BEFORE_AHEAD = 5


class Option(NamedTuple):
    #: The theme's full name.
    name: str
    ticked: bool
    #: The words that speak for it most; "" where the text is one clause.
    clause: str


@dataclass(frozen=True)
class Card:
    """A text to code, with its likeliest themes."""

    row: int
    text: str = field(repr=False)
    options: list[Option]
    #: Whether the ticks are her own earlier code, and no suggestion.
    is_hers: bool = False
    #: The number of an audit's texts that are left, with this one; 0 if no audit drew it.
    audit_left: int = 0
    #: The themes that each other coder gave it.
    theirs: dict[str, list[str]] = field(default_factory=dict)


class Deck:
    """Deals a codebook's cards.

    `work_ahead` prepares the card after the open one, so that `code` need not wait for the learner.
    That card is made without the open one's code, and so is never one of its neighbours.
    """

    def __init__(self, book: Codebook) -> None:
        self.book = book
        self._open: Card | None = None
        self._ahead: Card | None = None
        #: The length of the log when those two were right.
        self._dealt_at = -1

    def card(self) -> Card | None:
        """Return the open card; None if no text is left. Editing the themes keeps its text."""
        with self.book._reading() as (session, book):
            if self._dealt_at != len(session.log):
                card = self._undone(session, book) or self._kept(session, book)
                self._deal(session, card or _next_card(session, book, None))
            return self._open

    @property
    def ahead(self) -> Card | None:
        """The card that will follow the one that `card` last returned, once it is made."""
        return self._ahead

    def work_ahead(self) -> None:
        with self.book._reading() as (session, book):
            is_current = self._dealt_at == len(session.log) and self._ahead is None
            # An audit's last card has none after it, so that she does not code on unawares.
            goes_on = self._open is not None and self._open.audit_left != 1
            if is_current and self._open and goes_on and len(book.hers) >= N_BEFORE_AHEAD:
                self._ahead = _next_card(session, book, _text_at(session, self._open.row))

    def open(self, row: int) -> None:
        """Put any row's text on the card."""
        with self.book._reading() as (session, book):
            self._deal(session, _card(session.coded(book), _text_at(session, row)))

    def code(self, row: int, themes: Iterable[str] | None, new: Iterable[str] = ()) -> bool:
        """Code the open card's text, as `Codebook.code` does, also with `new` themes, in one step.

        For another `row` it returns False, since a key can set out before the next card comes.
        """
        study, id = self.book._study, self.book._id
        with study._changing() as session:
            if (card := self.card()) is None or card.row != row:
                return False
            book = session.replay.book(id)
            if themes is not None and (wanted := [frames.Wanted.checked(name) for name in new]):
                adding, grown = SetThemes.adding(book, *wanted), book.copy()
                adding.apply(grown, entry := len(session.log) + 1, session.replay.positions)
                themes = [*themes, *(one.name for one in wanted)]
                code = CodeTexts.of(session, grown, row, themes, as_of=entry)
                session.record([adding], then=[code])
            else:
                session.record([CodeTexts.of(session, book, row, themes)])
            self._open = None
            # After a new theme, or a step from another kernel, that card is out of date.
            if self._ahead is not None and len(session.log) == self._dealt_at + 1:
                self._deal(session, self._ahead)
        return True

    def _deal(self, session: Session, card: Card | None) -> None:
        self._open, self._ahead, self._dealt_at = card, None, len(session.log)

    def _undone(self, session: Session, book: BookState) -> Card | None:
        """Return the card of the code that was just undone, with her ticks."""
        if not session.log.redoable:
            return None
        event = session.log.entries[session.log.redoable[-1] - 1].event
        if not isinstance(event, CodeTexts | SkipTexts) or event.book != book.id or event.author:
            return None
        if len(texts := session.replay.positions.of(event.keys)) != 1:
            return None
        given = set(event.theme_ids) if isinstance(event, CodeTexts) else None
        return _card(session.coded(book), texts[0], given, Audit(session, book).to_code)

    def _kept(self, session: Session, book: BookState) -> Card | None:
        """Return the open card anew, if only themes have been edited since it was dealt."""
        since = [entry.event for entry in session.log.entries[self._dealt_at :]]
        if self._open is None or not all(isinstance(event, ThemeEdit) for event in since):
            return None
        text, drawn = _text_at(session, self._open.row), Audit(session, book).to_code
        return _card(session.coded(book), text, None, drawn)


def _text_at(session: Session, row: int) -> int:
    return int(texts_at(session.embedded.corpus, [row])[0])


def _next_card(session: Session, book: BookState, after: int | None) -> Card | None:
    coded = session.coded(book)
    drawn = [text for text in Audit(session, book).to_code if text != after]
    texts = drawn or coded.next_texts(None, 1, after)
    return _card(coded, texts[0], None, drawn) if texts else None


def _card(
    coded: CodedTexts, text: int, given: set[str] | None = None, drawn: Iterable[int] = ()
) -> Card:
    """Return a text's card, with the `given` themes ticked or else with those that it has now."""
    book, tree, corpus = coded.book, coded.book.tree, coded.embedded.corpus
    found, names = coded.of(np.array([text])), list(tree.full_names.values())
    ticked = (
        tree.innermost(found.decisions)[0] if given is None else np.isin(coded.ids, list(given))
    )
    offered = np.flatnonzero(ticked | np.isin(coded.ids, tree.learnt))
    # While all themes have a key, each keeps its own from card to card.
    if len(offered) > N_OPTIONS:
        order = np.lexsort([-found.probabilities[0, offered], ~ticked[offered]])
        offered = offered[order][: max(N_OPTIONS, ticked.sum())]
    clauses = columns.clauses(coded, np.array([text]), offered)[0]
    card = Card(
        int(corpus.first_row[text]),
        corpus.as_typed(text),
        [Option(names[i], bool(ticked[i]), c) for i, c in zip(offered, clauses, strict=True)],
        given is not None or (text in book.hers and book.hers[text].whole),
        len(left) if text in (left := set(drawn)) else 0,
        {
            author: [name for id, name in tree.full_names.items() if id in code.yes]
            for author in authors(book)
            if (code := book.codes[author].get(text))
        },
    )
    # An audit is of her own judgement, which another coder's should not sway.
    return replace(card, theirs={}) if card.audit_left else card
