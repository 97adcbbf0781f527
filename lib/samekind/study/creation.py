"""Make the events that begin a codebook, from whichever source it is given."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from samekind._util.arrays import Ints
from samekind.codebooks import found_themes, frames
from samekind.codebooks.coded_columns import RowCode
from samekind.codebooks.earlier_codes import codes_of_units, read_earlier
from samekind.codebooks.learners import learnt_themes
from samekind.codebooks.names.detecting import is_list_of_names
from samekind.codebooks.state import GROUPS, BookState
from samekind.codebooks.tree import ThemeTree
from samekind.coding import sentiment_themes
from samekind.corpus import Columns, Corpus
from samekind.corpus.arguments import checked_name
from samekind.errors import InputError, Message, count
from samekind.study.events import Event
from samekind.study.events.codebooks import AddCodebook, Books
from samekind.study.events.codes import CodeTexts, MarkTheme
from samekind.study.session import Session

SENTIMENT = "Sentiment"


def add_codebook(
    session: Session,
    name: Any,
    themes: Any,
    several: Any,
    from_groups: Any,
    from_column: Any,
    from_subgroups: bool,
    open_ends: Any,
    names: Any,
) -> BookState:
    """Record a new codebook. The call that began one returns it again, as when a cell is rerun."""
    if not (name := checked_name(name, "A codebook's name")):
        raise InputError("A codebook needs a name, such as 'Topics'.")
    if not isinstance(names, bool | None):
        raise InputError(
            f"names is True, False or None, not {names!r:.80}. The list goes in themes."
        )
    from_groups = from_groups or from_subgroups
    if from_groups and not (themes is None and from_column is None):
        raise InputError(
            f"With {'from_subgroups' if from_subgroups else 'from_groups'}, leave out themes and "
            "from_column. Add themes afterwards."
        )
    corpus = session.embedded.corpus
    tags = tags_of(corpus, open_ends)
    wanted = [] if themes is None else frames.wanted_themes(themes, session.note)
    seeded = found_themes.seeds(session.grouped, from_subgroups) if from_groups else []
    rows = None
    if from_column is not None:
        rows, wanted = read_earlier(corpus, from_column, tags, wanted, session.note)
    elif from_groups:
        wanted = [seed.theme for seed in seeded]
    tree = frames.checked_tree(wanted)
    first = AddCodebook(
        frames.new_id(),
        name,
        bool(several),
        tuple(tree),
        from_subgroups=from_subgroups,
        open_ends=tags,
    )
    old = session.replay.book_named(name)
    if old and names in (None, old.is_names) and _began_so(session, old, first, from_groups):
        session.note(f"The study has the codebook “{old.name}” already. It goes on as you left it.")
        if rows is not None:
            _take_new_codes(session, old, rows)
        return old
    first.checked(session)
    is_found = (
        names is None
        and not from_groups
        and is_list_of_names(session.embedded, learnt_themes(tree), tags)
    )
    first = replace(first, is_names=bool(names or is_found))
    book, events = _state_after(session, first), list[Event]()
    if rows is not None:
        events = [_from_column(session, book, rows, 0)]
    elif from_groups:
        starting = tuple(found_themes.start(corpus, book, seeded))
        events = [CodeTexts(book.id, starting, 0, author=GROUPS)]
        for theme, _, placed in (seed for seed in seeded if len(seed.placed)):
            texts = corpus.keys_of(placed)
            events.append(MarkTheme(book.id, book.tree.find(theme.name), theme.name, texts))
    book = _recorded(session, first, events)
    if is_found:
        said = f"“{name}” was taken for a list of names: it goes by their spelling, not by meaning."
        way_out = "To go by meaning, undo this and give names=False."
        session.note(Message(said, "list_of_names", way_out=way_out))
    return book


def add_sentiment(session: Session) -> BookState:
    """Record the ready codebook for sentiment, unless the study has it."""
    if old := session.replay.sentiment_book:
        return old
    ready = sentiment_themes(session.embedded.settings.languages)
    wanted = [frames.Wanted(theme.name, theme.description, theme.examples) for theme in ready]
    themes = tuple(frames.checked_tree(wanted))
    first = AddCodebook(frames.new_id(), SENTIMENT, False, themes, is_sentiment=True)
    if session.embedded.settings.model is None:
        session.note(
            "Without a language model, sentiment goes by a few words and by your codes. Code fifty "
            "texts or more before you rely on it."
        )
    return _recorded(session, first.checked(session), [])


def answers(session: Session, open_ends: Any) -> Ints:
    """Return the texts of these open-ends, except non-answers and those set aside."""
    corpus = session.embedded.corpus
    return np.flatnonzero(corpus.under(tags_of(corpus, open_ends)) & session.replay.left_out.are_in)


def tags_of(corpus: Corpus, open_ends: Any) -> tuple[str, ...] | None:
    """Return the tags of the open-ends that the user named. None is for all."""
    if open_ends is None:
        return None
    return tuple(sorted({corpus.open_end(own).tag for own in Columns(open_ends=open_ends).worded}))


def _take_new_codes(session: Session, book: BookState, rows: list[RowCode | None]) -> None:
    """Take in the cells of a column whose texts are not coded yet."""
    texts = session.embedded.corpus.text_of_unit.tolist()
    rows = [
        None if text < 0 or text in book.manual_codes else own
        for text, own in zip(texts, rows, strict=True)
    ]
    if any(rows):
        event = _from_column(session, book, rows, len(session.log))
        session.record([event])
        session.note(f"It took in the column's codes of {count(len(event.keys), 'more text')}.")


def _from_column(
    session: Session, book: BookState, rows: list[RowCode | None], as_of: int
) -> CodeTexts:
    coded = codes_of_units(session.embedded.corpus, book, rows, session.note)
    return CodeTexts(book.id, coded, as_of)


def _recorded(session: Session, first: AddCodebook, others: list[Event]) -> BookState:
    wanted = None if first.is_names else session.embedded.settings.second
    second = session.second.for_codebook(wanted)
    session.record([replace(first, second=second)], then=others)
    return session.replay.book(first.book)


def _state_after(session: Session, event: AddCodebook) -> BookState:
    books: Books = {}
    event.replay_on(books, len(session.log) + 1, session.replay.positions)
    return books[event.book]


def _began_so(session: Session, book: BookState, asked: AddCodebook, from_groups: Any) -> bool:
    """Return whether a codebook began as it is asked for now. The groups may have changed since."""
    first = next(e.event for e in session.log.of_kind(AddCodebook) if e.event.book == book.id)
    if any(
        getattr(first, own) != getattr(asked, own)
        for own in ("several", "from_subgroups", "open_ends")
    ):
        return False
    if from_groups:
        return GROUPS in book.codes
    then, now = (frames.themes_frame(ThemeTree(event.themes)) for event in (first, asked))
    return then.equals(now)
