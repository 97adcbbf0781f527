"""Codes as a plain table, so that two people's can be pooled."""

from collections import defaultdict
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags
from samekind.codebooks.code_cells import NO_THEME, cell_of_names, known_keys, names_in_cell
from samekind.codebooks.state import YOU, BookState, CodedAlike, checked_author
from samekind.coding import UNSAID, YES
from samekind.corpus import Corpus, Source, read_table
from samekind.corpus.arguments import cells_of, key_in
from samekind.corpus.columns import named
from samekind.corpus.rows import of_source
from samekind.corpus.sources import origin_of
from samekind.corpus.texts import as_words, identifier
from samekind.errors import InputError, Note, count, some


def codes_table(corpus: Corpus, book: BookState) -> pd.DataFrame:
    """Return a row for each code: text, themes, those that it leaves open, and its author.

    The first row also lists the codebook.
    """
    names, known, frames = book.tree.names, known_keys(book.tree), []
    cell_of = cache(lambda own: cell_of_names(own, known))

    def cells(holds: Flags) -> list[str]:
        return [cell_of(tuple(compress(names, row))) for row in holds.tolist()]

    is_learnt = np.isin(book.tree.ids, book.tree.learnt)
    for author in [None, *book.other_authors]:
        codes = book.codes.get(author, {})
        marks = book.marks(codes.values(), book.tree.ids, stated=True)
        columns = {
            "text": [corpus.as_typed(text) for text in codes],
            "themes": [cell or NO_THEME for cell in cells(book.tree.innermost(marks == YES))],
            "left open": cells((marks == UNSAID) & is_learnt),
            "author": [author or code.coder for code in codes.values()],
        }
        frames.append(corpus.listing(list(codes), columns))
    table = pd.concat(frames)
    # So that a colleague's codes say nothing of the themes that this codebook lacks.
    listed = [cell_of_names(names, known)] + [""] * (len(table) - 1)
    return table.assign(codebook=listed[: len(table)])


def imported(
    corpus: Corpus, book: BookState, source: Source, author: Any, note: Note
) -> dict[str, tuple[CodedAlike, ...]]:
    """Return a table's codes of this study's texts by author, without those it already has."""
    frame = read_table(source, "text", None, note)
    wanted = ("text", "open_end", "themes", "left open", "author")
    cells = {name: cells_of(frame, name) for name in wanted}
    if missing := [name for name in ("text", "themes") if not named(frame, name)]:
        raise InputError(
            f"The table of codes has no column {missing[0]!r}. It needs text and themes, as "
            "export_codes writes them."
        )
    known = known_keys(book.tree)
    found: dict[str, dict[str, tuple[tuple[str, ...], tuple[str, ...]]]] = defaultdict(dict)
    n_foreign = 0
    for row, (text, open_end, themes, left_open, named_author) in enumerate(
        zip(*cells.values(), strict=True)
    ):
        if not (names := names_in_cell(themes, known)):
            continue
        if (key := key_in(corpus, as_words(text), identifier(open_end))) is None:
            n_foreign += 1
            continue
        try:
            yes = book.theme_ids([] if as_words(themes) == NO_THEME else names)
        except InputError as error:
            place = of_source(frame, origin_of(source), [row])
            raise InputError(error.message.prefixed(f"In {place}: ")) from None
        unsaid = (id for name in names_in_cell(left_open, known) for id in book.tree.lookup(name))
        found[_author(as_words(named_author), author)][key] = (yes, tuple(unsaid))
    if not found:
        raise InputError("None of these codes is about this study's texts. Check the file.")
    if n_foreign:
        note(f"Left out {count(n_foreign, 'code')} of texts that this study does not have.")
    listed = [name for cell in cells_of(frame, "codebook") for name in names_in_cell(cell, known)]
    theirs = {id for name in listed for id in book.tree.lookup(name)}
    theirs = theirs or {id for codes in found.values() for yes, _ in codes.values() for id in yes}
    if lacking := tuple(id for id in book.tree.learnt if id not in theirs):
        names = [f"“{book.tree.full_names[id]}”" for id in lacking]
        note(f"The table does not know {some(names)}, so its codes say nothing of that.")
    new = {name: _new(corpus, book, name, codes, lacking) for name, codes in found.items()}
    return {name: coded for name, coded in new.items() if coded}


def _author(in_table: str, given: Any) -> str:
    """Return a row's author. In a colleague's table, "you" is the colleague."""
    if (author := checked_author(given if in_table in ("", YOU) else in_table)) is None:
        raise InputError("Say whose codes these are, as in import_codes(file, author='Sam').")
    return author


def _new(
    corpus: Corpus,
    book: BookState,
    author: str,
    codes: dict[str, tuple[tuple[str, ...], tuple[str, ...]]],
    lacking: tuple[str, ...],
) -> tuple[CodedAlike, ...]:
    had, position = book.codes.get(author, {}), corpus.position
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for key, (yes, left_open) in codes.items():
        unsaid = (*left_open, *lacking)
        said = book.left_open(book.tree.learnt_set.difference(unsaid), frozenset(yes))
        if (old := had.get(position[key])) is None or old[:2] != (frozenset(yes), said):
            alike[yes, unsaid].append(key)
    return tuple(CodedAlike(tuple(keys), *code) for code, keys in alike.items())
