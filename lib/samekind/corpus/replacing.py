"""Replace a study's first table with a changed source, keeping its open-ends and waves."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from rapidfuzz import fuzz

from samekind._util.arrays import Ints
from samekind.corpus.columns import named, plain
from samekind.corpus.corpus import Corpus
from samekind.corpus.layout import Layout, OpenEnd, columns_of
from samekind.corpus.matching import changed_cells, match
from samekind.corpus.packing import same_cells
from samekind.corpus.table import Table
from samekind.corpus.texts import text_key
from samekind.errors import InputError, Note

# An open-end is an earlier one under another name if that had this share of its texts.
RENAMED_SHARE = 0.3
# A response is a correction of an earlier one if they are this alike, on a scale of 0 to 100.
CORRECTION_SIMILARITY = 70


def with_tags_of(old: Corpus, source: Corpus) -> Corpus:
    """Give a changed source's open-ends the tags that they had, so that its texts keep their keys.

    They are matched by name or else, if one was renamed, by their texts.
    """
    (table,), earlier = source.tables, [*old.layout.former, *old.open_ends]
    if len(earlier) == len(source.open_ends) == 1 and not (
        earlier[0].tag or source.open_ends[0].tag
    ):
        return source
    tags = {plain(own.name): own.tag for own in earlier}
    present = {*(plain(own.name) for own in source.open_ends), *map(plain, table.frame.columns)}
    gone = [own.tag for own in old.open_ends if plain(own.name) not in present]
    open_ends = []
    for n, own in enumerate(source.open_ends):
        if (tag := tags.get(plain(own.name))) is None:
            stems = set(map(text_key, compress(source.texts, source.open_end_of_text == n)))
            found = [sum(stem + was in old.position for stem in stems) for was in gone]
            is_renamed = max(found, default=0) >= max(1, RENAMED_SHARE * len(stems))
            tag = gone.pop(int(np.argmax(found))) if is_renamed else OpenEnd.named(own.name).tag
        open_ends.append(OpenEnd(own.name, tag, own.wording))
    former = {own.tag: own for own in earlier if own.tag not in [new.tag for new in open_ends]}
    if table.layout.open_end_column is not None:  # waves may have open-ends of their own
        former = {tag: own for tag, own in former.items() if tag != OpenEnd.named(own.name).tag}
    if open_ends == source.open_ends and not former:
        return source
    layout = msgspec.structs.replace(
        table.layout, open_ends=tuple(open_ends), former=tuple(former.values())
    )
    return Corpus.unchecked(replace(table, layout=layout))


def with_source(old: Corpus, source: Corpus, cut: Callable[[Corpus], Corpus], note: Note) -> Corpus:
    """Return the corpus of a new source, followed by the added rows that it does not contain.

    `cut` turns a corpus of whole texts into the study's units.
    """
    first, *added = old.parts()
    taken_in, wave = first.tables[0].taken_in, source.tables[0].wave or first.tables[0].wave
    source = _with_table(source, wave=wave)
    if not added and taken_in is None:
        return Corpus.joined([source], like=old)
    if source.layout != first.layout:
        added = [_laid_out_like(source, part, cut) for part in added]
        old = Corpus.joined([_laid_out_like(source, first, cut), *added])
    if same_cells(first.frame, source.frame):
        source = _with_table(source, taken_in=taken_in)
        return Corpus.joined([source, *added], like=old)
    known, likely, doubt, _ = match(old, _with_table(source, wave=None))
    if doubt and np.any(likely >= len(first.rows)):
        note(f"Added rows seem to be in the source now, and count once: {doubt}")
    known = np.maximum(known, likely)
    in_source = np.full(len(old.rows), -1)
    in_source[known[known >= 0]] = np.flatnonzero(known >= 0)
    stays = (in_source < 0) & (old.rows.table > 0)
    moved = np.where(stays, len(source.rows) + np.cumsum(stays) - 1, -1)
    moved[: len(first.rows)] = in_source[: len(first.rows)]
    waves = np.where(known < 0, 0, old.rows.wave[known]) - 1
    if np.any(waves >= 0):
        taken_in = pd.Categorical.from_codes(waves, pd.Index(old.rows.waves[1:]))
        source = _with_table(source, taken_in=taken_in)
    ends = np.cumsum([len(table.frame) for table in old.tables])
    parts = [source]
    for part, saved in zip(added, np.split(old.rows.of_saved, ends)[1:], strict=False):
        (table,), rows = part.tables, moved[saved]
        if waves_of_table := np.unique(old.rows.wave[saved[stays[saved]]]).tolist():
            table = replace(table, wave=old.rows.waves[waves_of_table[-1]])
        if table.corrects is not None:
            table = _with_newer_cells(table, first.frame, source.frame, saved, rows)
            table = replace(table, corrects=np.where(np.asarray(table.corrects) < 0, -1, rows))
        if (rows >= 0).all():
            parts.append(replace(part, tables=(table,)))
        elif (rows >= 0).any():
            parts.append(Corpus.unchecked(table.only(rows >= 0)))
    return Corpus.joined(parts, like=old)


def corrections(old: Corpus, new: Corpus) -> dict[str, tuple[str, ...]]:
    """Return the present keys of each text that was corrected in some of its rows.

    A correction is a new text that has the id of a similar old one. If other rows still have the
    old text, its key comes first.
    """
    fresh = new.position.keys() - old.position.keys()
    is_reshaped = (old.layout.open_end_column is None) != (new.layout.open_end_column is None)
    if old.is_cut or is_reshaped or not fresh:
        return {}
    source = _with_table(new.parts()[0], wave=None)
    now = _responses(source, match(old, source, ids_only=True).known)
    if (now := now[now["key"].isin(fresh) & (now["row"] >= 0)]).empty:
        return {}
    pairs = _responses(old).merge(now, on=["row", "tag"], suffixes=("", "_now"))
    pairs = pairs.drop_duplicates(["key", "key_now"]).drop_duplicates("key_now", keep=False)
    found: dict[str, tuple[str, ...]] = {}
    for key, text, key_now, text_now in pairs[["key", "text", "key_now", "text_now"]].to_numpy():
        if fuzz.ratio(text.casefold(), text_now.casefold()) >= CORRECTION_SIMILARITY:
            found[key] = (*found.get(key, (key,) if key in new.position else ()), key_now)
    return found


def _with_table(corpus: Corpus, **changes: Any) -> Corpus:
    """Return a corpus of one table with other fields of that table."""
    return replace(corpus, tables=(replace(corpus.tables[0], **changes),))


def _responses(corpus: Corpus, rows: Ints | None = None) -> pd.DataFrame:
    """List the responses that have a text. `rows` gives another number for each row."""
    units = np.flatnonzero(corpus.text_of_unit >= 0)
    texts, own_rows = corpus.text_of_unit[units], corpus.row_of_unit[units]
    columns = {
        "row": own_rows if rows is None else rows[own_rows],
        "tag": [corpus.open_ends[own].tag for own in corpus.open_end_of_unit[units]],
        "key": corpus.keys_of(texts),
        "text": [corpus.texts[text] for text in texts],
    }
    return pd.DataFrame(columns, dtype=object)


def _with_newer_cells(
    table: Table, old: pd.DataFrame, new: pd.DataFrame, was: Ints, now: Ints
) -> Table:
    """Update a table of corrections with the cells that the source has changed since.

    `was` and `now` have the place of each of its rows in the old source and in the new.
    """
    rows, frame = np.flatnonzero((was < len(old)) & (now >= 0)), table.frame.copy()
    changes = changed_cells(old.iloc[was[rows]], new.iloc[now[rows]], table.text_columns)
    for name, is_changed in changes.items():
        for position in named(frame, name)[:1] if named(old, name) and is_changed.any() else []:
            cells, own = frame.iloc[:, position].to_numpy(object, copy=True), rows[is_changed]
            cells[own] = new.iloc[now[own], named(new, name)[0]].to_numpy(object)
            frame.isetitem(position, pd.Series(cells).infer_objects().array)
    return replace(table, frame=frame)


def _laid_out_like(source: Corpus, part: Corpus, cut: Callable[[Corpus], Corpus]) -> Corpus:
    """Read an earlier table by the open-ends and the ids that the source has now."""
    (table,), ours = part.tables, source.layout
    was = table.layout
    if (ours.open_end_column is None) != (was.open_end_column is None):
        raise InputError(
            "The study has waves with a row for each "
            f"{'respondent' if was.open_end_column is None else 'response'}, and this input has "
            "not. It was left as it is. Choose another path for a new study."
        )
    ids = [] if ours.id_column is None else named(table.frame, source.frame.columns[ours.id_column])
    layout = msgspec.structs.replace(was, id_column=next(iter(ids), was.id_column))
    if ours.open_end_column is None:
        had = {own.tag: texts for own, texts in zip(table.open_ends[0], was.texts, strict=False)}
        found = zip(source.open_ends, columns_of(table.frame, source.open_ends), strict=True)
        texts = tuple(had.get(own.tag, columns) for own, columns in found)
        layout = Layout(texts, tuple(source.open_ends), None, layout.id_column)
    new = replace(table, layout=layout)
    tags = ([own.tag for own in each.open_ends[0]] for each in (table, new))
    if layout.texts == was.texts and next(tags) == next(tags):
        return replace(part, tables=(new,))
    return cut(Corpus.unchecked(replace(new, cut=None)))
