"""Match a later table to a study: its columns, and which of its rows are new or corrected."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind._util.cache import digest
from samekind.corpus.columns import called, find_text_column, named, plain
from samekind.corpus.corpus import Corpus
from samekind.corpus.layout import Columns, Layout, columns_of, renamed, text_columns
from samekind.corpus.matching import changed_cells, match
from samekind.corpus.packing import pack_frame
from samekind.corpus.rows import named_like
from samekind.corpus.table import Table
from samekind.corpus.texts import identifier
from samekind.errors import InputError, Message, Note, count, some

_IF_RENAMED = "If one was renamed, undo this and add it with rename={'new name': 'old name'}."


class Arrival(NamedTuple):
    """What a table brings to a study."""

    #: Its new rows and its corrections. None if it has neither.
    part: Corpus | None
    #: For each of its rows, the study's row that it is or will be.
    rows: Ints
    n_new: int
    n_corrected: int


def with_names(corpus: Corpus, frame: pd.DataFrame, names: Mapping[Any, Any]) -> pd.DataFrame:
    """Rename a later table's columns or, if it is a long one, also the open-ends in its cells."""
    asked = corpus.layout.open_end_column
    columns = {old: new for old, new in names.items() if asked is None or called(frame, old)}
    frame = renamed(frame, {find_text_column(frame, old): new for old, new in columns.items()})
    cells = {identifier(old): new for old, new in names.items() if old not in columns}
    if asked is not None and cells:
        position = find_text_column(frame, corpus.frame.columns[asked])
        given = frame.iloc[:, position].astype(object).map(identifier)
        if unknown := cells.keys() - set(given):
            raise InputError(f"The new rows have no column or open-end {min(unknown)!r}.")
        frame = frame.copy()
        frame.isetitem(position, given.replace(cells).array)
    return frame


def layout_like(corpus: Corpus, frame: pd.DataFrame, text_column: Any, id_column: Any) -> Layout:
    """Return where a later table has the study's open-ends and ids."""
    first, ours = corpus.tables[0], corpus.layout

    def same_column(own: int | None) -> int | None:
        name = None if own is None else first.frame.columns[own]
        if name is not None and ours.open_end_column is not None and not named(frame, name):
            raise InputError(
                f"The new rows have no column {name!r}.",
                "wave_lacks_column",
                way_out=f"If it has another name there, give rename={{'that name': {name!r}}}.",
            )
        return None if name is None else next(iter(named(frame, name)), None)

    ids = same_column(ours.id_column) if id_column is None else find_text_column(frame, id_column)
    if ours.width > 1:
        if text_column is not None:
            raise InputError("The study has several open-ends, so leave out text_column.")
        texts = columns_of(frame, ours.open_ends)
        if not any(texts):
            names = some(repr(own.name) for own in ours.open_ends)
            raise InputError(f"The new rows have none of the study's open-ends: {names}.")
        return Layout(texts, ours.open_ends, None, ids)
    if text_column is None and any(named(frame, name) for name in first.text_columns):
        text_column = first.text_columns
    if ours.open_end_column is None:
        return Layout((text_columns(frame, text_column),), ours.open_ends, None, ids)
    asked, who = (
        None if i is None else frame.columns[i] for i in (same_column(ours.open_end_column), ids)
    )
    return msgspec.structs.replace(
        Layout.of(frame, Columns(text_column, None, asked, who)),
        id_column=ids,
        open_ends=ours.open_ends,
    )


def tell_columns(corpus: Corpus, table: Table, note: Note) -> None:
    """Note the columns that a wave lacks, has renamed or has added."""
    name, first = table.origin.name if table.origin else "The new table", corpus.tables[0]
    ours, theirs = (
        {
            plain(own): own
            for own in named_like(first, each).columns
            if own not in first.text_columns
        }
        for each in (corpus.tables[-1] if corpus.tables[-1].corrects is None else first, table)
    )
    lacking = [repr(ours[key]) for key in ours if key not in theirs]
    for was, now in zip(first.layout.texts, table.layout.texts, strict=True):
        if not now:
            lacking.insert(0, repr(first.frame.columns[was[0]]))
        elif plain(old := first.frame.columns[was[0]]) != plain(new := table.frame.columns[now[0]]):
            note(f"{name} has its texts in the column {new!r}, which is taken for {old!r}.")
    known = set(map(plain, corpus.frame.columns))
    added = [repr(own) for key, own in theirs.items() if key not in known]
    if lacking:
        said = f"{name} lacks {count(len(lacking), 'column')}, blank in its rows: {some(lacking)}."
        new_ones = f" It also has {some(added)}." if added else ""
        note(Message(said + new_ones, "wave_columns", way_out=_IF_RENAMED if added else ""))
    elif added:
        note(f"{name} has {count(len(added), 'new column')}, blank in earlier rows: {some(added)}.")
    if table.layout.open_end_column is not None:
        tags = {own.tag for own in corpus.open_ends}
        if unknown := [repr(own.name) for own in table.open_ends[0] if own.tag not in tags]:
            said = f"{name} has {count(len(unknown), 'new open-end')}: {some(unknown)}."
            note(Message(said, "wave_columns", way_out=_IF_RENAMED))


def arrival(corpus: Corpus, part: Corpus, overlap: bool | None, note: Note) -> Arrival:
    """Sort a table's rows into new ones, corrections, and those that the study has as they are."""
    (table,), known = part.tables, np.full(len(part.rows), -1)
    if table.origin or table.wave:
        table = replace(table, digest=digest(b"".join(pack_frame(table.frame))))
        if (rows := _added_before(corpus, part, table)) is not None:
            return Arrival(None, rows, 0, 0)
    if overlap is None or overlap:
        # A file may be an export that has grown. Rows in memory are known only by their ids.
        found = match(corpus, part, table.origin is None and not overlap, bool(overlap))
        known, doubt = np.maximum(found.known, found.likely), found.doubt
        is_new_wave = table.wave and plain(table.wave) not in map(plain, corpus.rows.waves)
        if is_new_wave and known.min() >= 0:
            doubt = doubt or f"“{table.wave}” would be a wave of nobody."
        if doubt and not overlap:
            raise InputError(
                f"It is not clear whether these rows are new: {doubt} Nothing was added.",
                "unclear_overlap",
                way_out="Give overlap=True (--overlap) if the study has those respondents already, "
                "or overlap=False (--no-overlap) if all are new.",
            )
        table = replace(table, wave=table.wave or found.wave)
    is_new = known < 0
    is_corrected = _corrected(corpus, part, known, note)
    # In a long table a respondent's known rows stay beside a new one, to show whose it is.
    respondent = part.rows.respondent
    kept = np.isin(respondent, respondent[is_new]) | is_corrected
    rows = np.where(is_new, len(corpus.rows) + np.cumsum(is_new) - 1, known)
    new: Corpus | None = replace(part, tables=(table,))
    if not is_new.all():
        new = Corpus.unchecked(replace(table, corrects=known).only(kept)) if kept.any() else None
    return Arrival(new, rows, int(is_new.sum()), int(is_corrected.sum()))


def _added_before(corpus: Corpus, part: Corpus, table: Table) -> Ints | None:
    """Return the study's rows if this very table was added already, as when a cell is run again."""
    for n, own in enumerate(corpus.tables):
        if own.digest == table.digest and table.wave in (None, own.wave):
            rows = np.flatnonzero(corpus.rows.table == n)
            if len(rows) != len(table.frame):
                rows = np.maximum(*match(corpus, part, is_overlap=True)[:2])
            return rows if rows.min() >= 0 else None
    return None


def _corrected(corpus: Corpus, part: Corpus, known: Ints, note: Note) -> Flags:
    """Return the mask of the known rows with changed variables or a newly filled response."""
    rows, marked = np.flatnonzero(known >= 0), np.zeros(len(known), dtype=bool)
    if not len(rows):
        return marked
    old, new = corpus.whole, part.whole
    was, now = (
        own.by_unit(np.array(own.keys, dtype=object), "").reshape(len(own.rows), -1)[at]
        for own, at in [(old, known[rows]), (new, rows)]
    )
    first, frame = corpus.tables[0], named_like(corpus.tables[0], part.tables[0])
    ids = [] if (own := first.layout.id_column) is None else [first.frame.columns[own]]
    changes = changed_cells(old.frame.iloc[known[rows]], frame.iloc[rows], first.text_columns + ids)
    is_filled = ((was == "") & (now != "")).any(axis=1)
    marked[rows] = changes.any(axis=1).to_numpy() | is_filled
    if n_rows := int(changes.any(axis=1).sum()):
        columns = some(map(repr, changes.columns[changes.any()]))
        note(f"Updated {count(n_rows, 'known row')} in {columns}. Their groups and codes stand.")
    if n_rows := int(is_filled.sum()):
        note(f"Took in the missing responses of {count(n_rows, 'known row')}.")
    if len(other := known[rows][((was != "") & (now != "") & (was != now)).any(axis=1)]):
        note(
            f"The study keeps its own text for {count(len(other), 'known row')} that changed: "
            f"{old.rows.in_words(np.sort(other))}."
        )
    return marked
