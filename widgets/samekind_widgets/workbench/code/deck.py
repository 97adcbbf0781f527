"""The cards for coding: one text each, with the next one prepared while the user reads."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from samekind import Codebook
from samekind.codebooks import choosing, columns
from samekind.codebooks.auditing import Audits
from samekind.codebooks.learning import CodedTexts
from samekind.corpus.arguments import texts_at

THEME_EDITS = {"set themes", "merge themes", "remove theme"}
# One for each of the keys 1 to 9.
N_OPTIONS = 9


class Option(NamedTuple):
    #: The theme's full name.
    name: str
    ticked: bool
    #: The clause that supports it most; "" where the text is one clause.
    clause: str
    #: Whether the user ticked it earlier. Any other tick is a suggestion.
    is_own: bool = False


@dataclass(frozen=True)
class Card:
    """A text to code, with its likeliest themes."""

    #: The text's first response, or passage.
    unit: int
    text: str = field(repr=False)
    options: list[Option]
    #: Whether the ticks are the user's own earlier code, and no suggestion.
    is_own: bool = False
    #: The number of an audit's texts that are left, with this one; 0 if no audit drew it.
    audit_left: int = 0
    #: The themes that each other coder gave it.
    theirs: dict[str, list[str]] = field(default_factory=dict)


class Deck:
    """Deals a codebook's cards.

    `work_ahead` prepares the card after the open one, so that `code` need not wait for the learner.
    Its text is the one that `Codebook.next_text` will then return.
    """

    def __init__(self, book: Codebook) -> None:
        self.book = book
        self._open: Card | None = None
        self._ahead: Card | None = None
        #: The study's revision when those two cards were made.
        self._dealt_at = -1

    def card(self) -> Card | None:
        """Return the open card; None if no text is left. Editing the themes keeps its text."""
        with self.book.dealing() as coded:
            if not self.is_current:
                text, given = self.book.undone or (self._next_text(coded), None)
                self._deal(
                    None if text is None else _card(coded, text, given, Audits(coded).to_code)
                )
            return self._open

    @property
    def ahead(self) -> Card | None:
        """The card that will follow the one that `card` last returned, once it is made."""
        return self._ahead

    def work_ahead(self) -> None:
        with self.book.dealing() as coded:
            if self._open and not self._ahead and self.is_current:
                last = _text_at(coded, self._open.unit)
                if (text := choosing.text_after(coded, last)) is not None:
                    self._ahead = _card(coded, text, None, {*Audits(coded).to_code} - {last})

    def open(self, unit: int) -> None:
        """Put any response's text on the card."""
        with self.book.dealing() as coded:
            self._deal(_card(coded, _text_at(coded, unit), None, Audits(coded).to_code))

    def code(self, unit: int, themes: Iterable[str] | None, new: Iterable[str] = ()) -> bool:
        """Code the open card's text, as `Codebook.code` does.

        For another `unit` it returns False, since a key can be pressed before the next card comes.
        """
        with self.book.study.held():
            if (card := self.card()) is None or card.unit != unit:
                return False
            ahead, revision = self._ahead, self._dealt_at
            self.book.code(self.book.study.corpus.place(unit), themes, new=new)
            # After a new theme, or a step from another kernel, that card is out of date.
            if ahead is not None and len(self.book.study.actions_since(revision)) == 1:
                self._deal(ahead)
        return True

    @property
    def is_current(self) -> bool:
        """Another author's run changes neither card, since the user may be reading either."""
        return self._dealt_at >= 0 and not self.book.study.actions_since(self._dealt_at)

    def _deal(self, card: Card | None) -> None:
        self._open, self._ahead, self._dealt_at = card, None, self.book.study.revision

    def _next_text(self, coded: CodedTexts) -> int | None:
        """Keep the open card's text if only themes have been edited since it was dealt."""
        if self._open and set(self.book.study.actions_since(self._dealt_at)) <= THEME_EDITS:
            return _text_at(coded, self._open.unit)
        return choosing.next_text(coded)


def _text_at(coded: CodedTexts, unit: int) -> int:
    corpus = coded.embedded.corpus
    return int(texts_at(corpus, [corpus.place(unit)])[0])


def _card(
    coded: CodedTexts, text: int, given: set[str] | None = None, drawn: Collection[int] = ()
) -> Card:
    """Return a text's card. It ticks the `given` themes, else the user's, else the model's.

    An audit measures the model, so its cards show nothing that the model or another coder thinks.
    """
    book, corpus, code = coded.book, coded.embedded.corpus, coded.book.manual_codes.get(text)
    own = None if code is None or code.by_program else code
    if given is None and own and own.whole:
        given = set(own.yes)
    unit, typed, is_own = int(corpus.first_unit[text]), corpus.as_typed(text), given is not None
    own_yeses = given if given is not None else set(own.yes if own else ())
    if text in drawn:
        names, learnt = book.tree.full_names, book.tree.learnt_set
        offered = ((id, id in own_yeses) for id in names if id in own_yeses or id in learnt)
        options = [Option(names[id], ticked, "", ticked) for id, ticked in offered]
        return Card(unit, typed, options, is_own, len(set(drawn)))
    theirs = {
        author: [name for id, name in book.tree.full_names.items() if id in other.yes]
        for author in book.other_authors
        if (other := book.codes[author].get(text))
    }
    own_names = {book.tree.full_names.get(id) for id in own_yeses}
    options = [o._replace(is_own=o.name in own_names) for o in _likeliest(coded, text, given)]
    return Card(unit, typed, options, is_own, 0, theirs)


def _likeliest(coded: CodedTexts, text: int, given: set[str] | None) -> list[Option]:
    tree, found = coded.book.tree, coded.of(np.array([text]))
    ticked = tree.innermost(found.decisions)[0] if given is None else np.isin(coded.ids, [*given])
    offered = np.flatnonzero(ticked | np.isin(coded.ids, tree.learnt))
    # While all themes have a key, each keeps its own from card to card.
    if len(offered) > N_OPTIONS:
        order = np.lexsort([-found.probabilities[0, offered], ~ticked[offered]])
        offered = offered[order][: max(N_OPTIONS, ticked.sum())]
    names, (clauses,) = tree.names, columns.clauses(coded, np.r_[text], offered)
    return [Option(names[i], bool(ticked[i]), c) for i, c in zip(offered, clauses, strict=True)]
