"""Codes as a plain table, so that two people's can be pooled and compared."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.codebooks.coded_column import known_keys, names_in_cell
from samekind.codebooks.columns import SEPARATOR, YOU, joined
from samekind.codebooks.state import GROUPS, BookState
from samekind.coding import NO, UNSAID, YES, Marks
from samekind.corpus import Corpus, Source, read_table
from samekind.corpus.arguments import key_in
from samekind.corpus.binning import as_words
from samekind.corpus.columns import named
from samekind.errors import InputError, count, some
from samekind.study.events.codes import CodedAlike, CodeTexts, checked_author, theme_ids
from samekind.study.session import Session

NO_THEME = "(none)"


def codes_table(corpus: Corpus, book: BookState) -> pd.DataFrame:
    """Return a row for each code: text, themes, those that it leaves open, and its author.

    The first row also lists the codebook.
    """
    names, frames = list(book.tree.full_names.values()), []
    is_learnt = np.isin(list(book.tree.full_names), book.tree.learnt)
    for author in [None, *authors(book)]:
        codes = book.codes.get(author, {})
        marks = book.marks(codes.values(), list(book.tree.full_names), stated=True)
        themes = joined(book.tree.innermost(marks == YES), names)
        columns = {
            "text": [corpus.as_typed(text) for text in codes],
            "themes": np.where(themes == "", NO_THEME, themes),
            "left open": joined((marks == UNSAID) & is_learnt, names),
            "author": author or YOU,
        }
        frames.append(pd.DataFrame(columns, pd.Index(corpus.first_row[list(codes)], name="row")))
    table = pd.concat(frames)
    # So that a colleague's codes say nothing of the themes that this codebook lacks.
    listed = [SEPARATOR.join(names)] + [""] * (len(table) - 1)
    return table.assign(codebook=listed[: len(table)])


def imported(session: Session, book: BookState, source: Source, author: Any) -> list[CodeTexts]:
    """Return the table's codes of this study's texts, by author, but for those it has already."""
    frame, corpus = read_table(source, "text", None, session.note), session.embedded.corpus
    cells = {name: _cells(frame, name) for name in ("text", "themes", "left open", "author")}
    if missing := [name for name in ("text", "themes") if not named(frame, name)]:
        raise InputError(
            f"The table of codes has no column {missing[0]!r}. It needs text and themes, as "
            "export_codes writes them."
        )
    known = known_keys(book.tree.full_names.values())
    found: dict[str, dict[str, tuple[tuple[str, ...], tuple[str, ...]]]] = defaultdict(dict)
    n_foreign = 0
    for row, (text, themes, left_open, named_author) in enumerate(
        zip(*cells.values(), strict=True)
    ):
        if not (names := names_in_cell(themes, known)):
            continue
        if (key := key_in(corpus, as_words(text))) is None:
            n_foreign += 1
            continue
        try:
            yes = theme_ids(book, [name for name in names if name != NO_THEME])
        except InputError as error:
            raise InputError(f"Row {row} of the codes (counting from 0): {error}") from None
        unsaid = (id for name in names_in_cell(left_open, known) for id in book.tree.lookup(name))
        found[_author(as_words(named_author), author)][key] = (yes, tuple(unsaid))
    if not found:
        raise InputError("None of these codes is about this study's texts. Check the file.")
    if n_foreign:
        session.note(f"Left out {count(n_foreign, 'code')} of texts that this study does not have.")
    listed = [name for cell in _cells(frame, "codebook") for name in names_in_cell(cell, known)]
    theirs = {id for name in listed for id in book.tree.lookup(name)}
    theirs = theirs or {id for codes in found.values() for yes, _ in codes.values() for id in yes}
    if lacking := tuple(id for id in book.tree.learnt if id not in theirs):
        names = [f"“{book.tree.full_names[id]}”" for id in lacking]
        session.note(f"The table does not know {some(names)}, so its codes say nothing of that.")
    events = (_event(session, book, name, codes, lacking) for name, codes in found.items())
    return [event for event in events if event.coded]


def agreement(book: BookState, author: Any) -> pd.DataFrame:
    """Return, for each theme, how she and another coder agree on the texts that both judged."""
    _, hers, theirs = _shared(book, author)
    both_said = (hers != UNSAID) & (theirs != UNSAID)
    n = both_said.sum(axis=0)
    both, only_hers, only_theirs = (
        ((hers == one) & (theirs == other)).sum(axis=0)
        for one, other in [(YES, YES), (YES, NO), (NO, YES)]
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = 1 - (only_hers + only_theirs) / n
        one, other = (both + only_hers) / n, (both + only_theirs) / n
        by_chance = one * other + (1 - one) * (1 - other)
        kappa = (observed - by_chance) / (1 - by_chance)
    columns = {"texts": n, "both": both, "only yours": only_hers, "only theirs": only_theirs}
    index = pd.Index(list(book.tree.full_names.values()), name="theme")
    return pd.DataFrame(columns | {"agreement": observed, "kappa": kappa}, index)


def disagreements(corpus: Corpus, book: BookState, author: Any) -> pd.DataFrame:
    """Return the texts on which one of them says yes to a theme and the other no, by row."""
    texts, hers, theirs = _shared(book, author)
    differ = ((hers != theirs) & (hers != UNSAID) & (theirs != UNSAID)).any(axis=1)
    names = list(book.tree.full_names.values())
    columns = {
        "text": [corpus.as_typed(text) for text in texts[differ]],
        "yours": joined(book.tree.innermost(hers[differ] == YES), names),
        "theirs": joined(book.tree.innermost(theirs[differ] == YES), names),
    }
    return pd.DataFrame(columns, pd.Index(corpus.first_row[texts[differ]], name="row")).sort_index()


def authors(book: BookState) -> list[str]:
    """Return the other coders."""
    return [author for author in book.codes if author is not None and author != GROUPS]


def _shared(book: BookState, author: Any) -> tuple[Ints, Marks, Marks]:
    """Return the texts that she and this author have both coded, with her marks and theirs."""
    if author is None and len(authors(book)) == 1:
        (author,) = authors(book)
    if author not in authors(book):
        known = some(authors(book)) or "none: import_codes brings in a colleague's"
        raise InputError(f"Name the coder to compare with. “{book.name}” has codes by {known}.")
    texts, ids = (
        [text for text in book.hers if text in book.codes[author]],
        list(book.tree.full_names),
    )
    hers, theirs = (
        book.marks((book.codes[own][t] for t in texts), ids, stated=True) for own in (None, author)
    )
    return np.array(texts, dtype=np.intp), hers, theirs


def _cells(frame: pd.DataFrame, name: str) -> list[Any]:
    found = named(frame, name)
    return frame.iloc[:, found[0]].tolist() if found else [None] * len(frame)


def _author(in_table: str, given: Any) -> str:
    """Return a row's author. In a colleague's table, "you" is the colleague."""
    if (author := checked_author(given if in_table in ("", YOU) else in_table)) is None:
        raise InputError("Say whose codes these are, as in import_codes(file, author='Sam').")
    return author


def _event(
    session: Session,
    book: BookState,
    author: str,
    codes: dict[str, tuple[tuple[str, ...], tuple[str, ...]]],
    lacking: tuple[str, ...],
) -> CodeTexts:
    had, position = book.codes.get(author, {}), session.embedded.corpus.position
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for key, (yes, left_open) in codes.items():
        unsaid = (*left_open, *lacking)
        said = book.left_open(book.tree.learnt_set.difference(unsaid), frozenset(yes))
        if (old := had.get(position[key])) is None or old[:2] != (frozenset(yes), said):
            alike[yes, unsaid].append(key)
    coded = tuple(CodedAlike(tuple(keys), *code) for code, keys in alike.items())
    return CodeTexts(book.id, coded, len(session.log), author=author)
