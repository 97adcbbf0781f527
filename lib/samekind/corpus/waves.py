"""Fit a later table to a study: its columns, and its rows as new ones or as corrections."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import find_text_column, named, plain
from samekind.corpus.corpus import Corpus
from samekind.corpus.layout import Columns, Layout, OpenEnd, column_of, text_columns
from samekind.corpus.matching import changed_cells, match
from samekind.corpus.packing import same_cells
from samekind.corpus.table import Table
from samekind.corpus.texts import text_key
from samekind.errors import InputError, Message, Note, count, some

# An open-end is an earlier one under another name if that had this share of its texts.
RENAMED_SHARE = 0.3


class Arrival(NamedTuple):
    """What a table brings to a study."""

    #: Its new rows and its corrections. None if it has neither.
    part: Corpus | None
    #: For each of its rows, the study's row that it is or will be.
    rows: Ints
    n_new: int
    n_corrected: int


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
        texts = _columns_of(frame, ours.open_ends)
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
        Layout.of(frame, Columns(text_column, None, asked, who)), id_column=ids
    )


def tell_columns(corpus: Corpus, table: Table, note: Note) -> None:
    """Tell of the columns that a wave lacks, has under another name, or has beyond the last."""
    name, first = table.origin.name if table.origin else "The new table", corpus.tables[0]
    ours, theirs = (
        {plain(own): own for own in each.frame.columns if own not in each.text_columns}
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
        way_out = "If one was renamed, undo this and add it with rename={'new name': 'old name'}."
        new_ones = f" It also has {some(added)}." if added else ""
        note(Message(said + new_ones, "wave_columns", way_out=way_out if added else ""))
    elif added:
        note(f"{name} has {count(len(added), 'new column')}, blank in earlier rows: {some(added)}.")
    if table.layout.open_end_column is not None:
        tags = {own.tag for own in corpus.open_ends}
        if unknown := [repr(own.name) for own in table.open_ends[0] if own.tag not in tags]:
            note(f"{name} has {count(len(unknown), 'new open-end')}: {some(unknown)}.")


def arrival(corpus: Corpus, part: Corpus, overlap: bool | None, note: Note) -> Arrival:
    """Sort a table's rows into new ones, corrections, and those that the study has as they are."""
    (table,), known = part.tables, np.full(len(part.rows), -1)
    if overlap is None or overlap:
        # A file may be an export that has grown. Rows in memory are known only by their ids.
        known, likely, doubt = match(corpus, part, ids_only=table.origin is None and not overlap)
        if doubt and not overlap:
            raise InputError(
                f"It is not clear whether these rows are new: {doubt} Nothing was added.",
                "unclear_overlap",
                way_out="Give overlap=True (--overlap) if the study has those respondents already, "
                "or overlap=False (--no-overlap) if all are new. A column of ids settles it too.",
            )
        known = np.maximum(known, likely)
    is_new = known < 0
    is_corrected = _corrected(corpus, part, known, note)
    # In a long table a respondent's known rows stay beside a new one, to show whose it is.
    respondent = part.rows.respondent
    kept = np.isin(respondent, respondent[is_new]) | is_corrected
    rows = np.where(is_new, len(corpus.rows) + np.cumsum(is_new) - 1, known)
    table = table if is_new.all() else replace(table, corrects=known)
    new = None if not kept.any() else part if is_new.all() else Corpus.unchecked(table.only(kept))
    return Arrival(new, rows, int(is_new.sum()), int(is_corrected.sum()))


def with_tags_of(old: Corpus, source: Corpus) -> Corpus:
    """Give a changed source's open-ends the tags that they had, so that its texts keep their keys.

    They are matched by name or else, if one was renamed, by their texts.
    """
    (table,) = source.tables
    if table.layout.open_end_column is not None or old.layout.open_end_column is not None:
        return source
    if len(old.open_ends) == len(source.open_ends) == 1 and not old.open_ends[0].tag:
        return source
    tags = {plain(own.name): own.tag for own in old.open_ends}
    names = [plain(own.name) for own in source.open_ends]
    new, gone = [n for n in names if n not in tags], [n for n in tags if n not in names]
    for name in new if gone else []:
        texts = compress(source.texts, source.open_end_of_text == names.index(name))
        stems = set(map(text_key, texts))
        shares = {was: np.mean([s + tags[was] in old.position for s in stems] or 0) for was in gone}
        if shares and shares[was := max(shares, key=shares.__getitem__)] >= RENAMED_SHARE:
            tags[name] = tags[was]
            gone.remove(was)
    open_ends = tuple(
        OpenEnd(own.name, tags.get(name, OpenEnd.named(own.name).tag), own.wording)
        for own, name in zip(source.open_ends, names, strict=True)
    )
    if list(open_ends) == source.open_ends:
        return source
    layout = msgspec.structs.replace(table.layout, open_ends=open_ends)
    return Corpus.unchecked(replace(table, layout=layout))


def with_source(old: Corpus, source: Corpus, cut: Callable[[Corpus], Corpus], note: Note) -> Corpus:
    """Put a source in the old one's place. Added rows stay, unless it has them.

    `cut` turns a corpus of whole texts into the study's units.
    """
    first, *added = old.parts()
    if added and source.layout != first.layout:
        added = [_laid_out_like(source, part, cut) for part in added]
        old = Corpus.joined([_laid_out_like(source, first, cut), *added])
    if not added or same_cells(first.frame, source.frame):
        return Corpus.joined([source, *added], like=old)
    known, likely, doubt = match(old, source)
    if doubt and np.any(likely >= len(first.rows)):
        note(f"Added rows seem to be in the source now, and count once: {doubt}")
    in_source = np.full(len(old.rows), -1)
    known = np.maximum(known, likely)
    in_source[known[known >= 0]] = np.flatnonzero(known >= 0)
    stays = (in_source < 0) & (old.rows.table > 0)
    # An earlier correction holds while the source's row is as it was. Otherwise that is newer.
    rows = np.flatnonzero(in_source[: len(first.rows)] >= 0)
    changes = changed_cells(first.frame.iloc[rows], source.frame.iloc[in_source[rows]], ())
    moved = np.where(stays, len(source.rows) + np.cumsum(stays) - 1, -1)
    moved[rows] = np.where(changes.any(axis=1), -1, in_source[rows])
    ends = np.cumsum([len(table.frame) for table in old.tables])
    parts = [source]
    for part, saved in zip(added, np.split(moved[old.rows.of_saved], ends)[1:], strict=False):
        (table,) = part.tables
        if table.corrects is not None:
            table = replace(table, corrects=np.where(table.corrects < 0, -1, saved))
        if (saved >= 0).all():
            parts.append(replace(part, tables=(table,)))
        elif (saved >= 0).any():
            parts.append(Corpus.unchecked(table.only(saved >= 0)))
    return Corpus.joined(parts, like=old)


def _columns_of(frame: pd.DataFrame, open_ends: tuple[OpenEnd, ...]) -> tuple[tuple[int, ...], ...]:
    found = (column_of(frame, own) for own in open_ends)
    return tuple(() if column is None else (column,) for column in found)


def _laid_out_like(source: Corpus, part: Corpus, cut: Callable[[Corpus], Corpus]) -> Corpus:
    """Read an earlier table by the open-ends and the ids that the source has now."""
    (table,), ours = part.tables, source.layout
    was = table.layout
    ids = [] if ours.id_column is None else named(table.frame, source.frame.columns[ours.id_column])
    layout = msgspec.structs.replace(was, id_column=next(iter(ids), was.id_column))
    if ours.open_end_column is None:
        had = {own.tag: texts for own, texts in zip(table.open_ends[0], was.texts, strict=False)}
        found = zip(
            source.open_ends, _columns_of(table.frame, tuple(source.open_ends)), strict=True
        )
        texts = tuple(had.get(own.tag, columns) for own, columns in found)
        layout = Layout(texts, tuple(source.open_ends), None, layout.id_column)
    if (layout.texts, layout.width) == (was.texts, was.width) and len(source.open_ends) == 1:
        return replace(part, tables=(replace(table, layout=layout),))
    return cut(Corpus.unchecked(replace(table, layout=layout, cut=None)))


def _corrected(corpus: Corpus, part: Corpus, known: Ints, note: Note) -> Flags:
    """Mark the known rows that have other variables, or a response that was missing."""
    rows, marked = np.flatnonzero(known >= 0), np.zeros(len(known), dtype=bool)
    if not len(rows):
        return marked
    old, new = corpus.whole, part.whole
    was, now = (
        own.by_unit(np.array(own.keys, dtype=object), "").reshape(len(own.rows), -1)[at]
        for own, at in [(old, known[rows]), (new, rows)]
    )
    skipped = part.tables[0].text_columns
    changes = changed_cells(old.frame.iloc[known[rows]], new.frame.iloc[rows], skipped)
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
            f"{some(np.sort(other))} (counting from 0)."
        )
    return marked
