"""Make the events that begin a codebook, from whichever source it is given."""

from typing import Any

from msgspec.structs import replace

from samekind.codebooks import found_themes, frames
from samekind.codebooks.coded_columns import RowCode
from samekind.codebooks.earlier_codes import codes_of_units, read_earlier
from samekind.codebooks.state import GROUPS, BookState
from samekind.codebooks.tree import ThemeTree
from samekind.coding import sentiment_themes
from samekind.corpus import Columns
from samekind.corpus.arguments import checked_name
from samekind.errors import InputError, count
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
) -> BookState:
    """Record a new codebook. The call that began one returns it again, as when a cell is rerun."""
    if not (name := checked_name(name, "A codebook's name")):
        raise InputError("A codebook needs a name, such as 'Topics'.")
    from_groups = from_groups or from_subgroups
    if from_groups and not (themes is None and from_column is None):
        raise InputError(
            f"With {'from_subgroups' if from_subgroups else 'from_groups'}, leave out themes and "
            "from_column. Add themes afterwards."
        )
    corpus, tags = session.embedded.corpus, None
    if open_ends is not None:
        tags = tuple(
            sorted({corpus.open_end(own).tag for own in Columns(open_ends=open_ends).worded})
        )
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
    if (old := session.replay.book_named(name)) and _began_so(session, old, first, from_groups):
        session.note(f"The study has the codebook “{old.name}” already. It goes on as you left it.")
        if rows is not None:
            _take_new_codes(session, old, rows)
        return old
    first.checked(session)
    book, events = _state_after(session, first), list[Event]()
    if rows is not None:
        events = [_from_column(session, book, rows, 0)]
    elif from_groups:
        starting = tuple(found_themes.start(corpus, book, seeded))
        events = [CodeTexts(book.id, starting, 0, author=GROUPS)]
        for theme, _, placed in (seed for seed in seeded if len(seed.placed)):
            texts = corpus.keys_of(placed)
            events.append(MarkTheme(book.id, book.tree.find(theme.name), theme.name, texts))
    return _recorded(session, first, events)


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
    second = session.second.for_codebook(session.embedded.settings.second)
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
