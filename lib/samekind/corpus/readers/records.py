"""JSON: records one after another, in a list or under a key, and their nested fields."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from samekind.corpus import columns, limits
from samekind.corpus.readers import grid
from samekind.corpus.readers.options import Options
from samekind.errors import InputError, Message, Note, UnclearInput, count, some

# Objects with more keys than this between them are maps, such as word counts, and stay whole.
MOST_FIELDS = 500
# Records and fields are looked for this many objects deep.
DEEPEST = 6
# A single object that holds this many records is a wrapper, however short their texts are.
MANY_RECORDS = 3


def read_json(content: str, name: str, options: Options, note: Note) -> pd.DataFrame:
    values = _values(content, name)
    frame = table_of(values)
    if options.sheet is None and _holds_texts(frame, options.text_column):
        return frame
    found: dict[str, list[Any]] = {}
    for value in values:  # an API's pages each have some of the records
        for key, records in _collections(value, ()):
            found.setdefault(key, []).extend(records)
    heads = {key: table_of(records[: columns.SAMPLE_SIZE]) for key, records in found.items()}
    if options.sheet is None:
        heads = {k: head for k, head in heads.items() if _is_wrapped(head, frame, options)}
    if not heads:
        options.note_unused(("header", "encoding"), name, note)
        return frame
    key = _key_of_texts(heads, options, name)
    limits.check_rows(len(found[key]), name)
    inner = table_of(found[key], keep_objects=False)
    if key:
        message = Message(f"read the {count(len(inner), 'record')} under {key!r}.")
        if others := some(repr(other) for other in heads if other != key):
            way_out = f"For those under {others}, name the key with sheet (--sheet)."
            message = Message(message, "other_keys", way_out=way_out, others=others)
        note(message.about(name))
    return inner


def _values(content: str, name: str) -> list[Any]:
    """Read values one after another, each a record, a string or a list of either."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"\S")
    values: list[Any] = []
    end = 0
    while start := space.search(content, end):
        try:
            value, end = decoder.raw_decode(content, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}: this is not JSON ({error.msg}). Mend that line."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{name} cannot be read as JSON ({error}).") from error
        values += value if isinstance(value, list) else [value]
        limits.check_rows(len(values), name)
    return values


def _holds_texts(frame: pd.DataFrame, text_column: Any) -> bool:
    """Return whether these are the records themselves, and not a wrapper around them.

    A single object may well have a title or a message beside its records.
    """
    wanted = columns.called(frame, "text" if text_column is None else text_column)
    if any(isinstance(cell, str) for i in wanted for cell in frame.iloc[:, i]):
        return True
    if text_column is not None or len(frame) == 1:
        return False
    return _has_sentences(frame)


def _has_sentences(frame: pd.DataFrame) -> bool:
    """Return whether a column has sentences that vary, unlike a page's status message."""
    return any(
        columns.has_sentences(cells) and cells.astype(str).nunique() > 1
        for _, cells in frame.head(columns.SAMPLE_SIZE).items()
    )


def _is_wrapped(inner: pd.DataFrame, outer: pd.DataFrame, options: Options) -> bool:
    """Return whether a nested list holds the records, and not a record's field such as its tags."""
    if options.text_column is not None and columns.called(inner, options.text_column):
        return True
    if len(outer) > 1 and not _has_sentences(inner):
        return False
    prose = columns.most_prose(inner)
    are_many = len(outer) == 1 and len(inner) >= MANY_RECORDS and list(inner) != ["text"]
    return prose >= columns.most_prose(outer) or (are_many and prose > 0)


def _collections(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[Any]]]:
    """Yield each collection of records or strings within an object, by its dotted key."""
    if isinstance(value, list):
        if path and value and all(isinstance(item, dict | str | None) for item in value):
            yield ".".join(path), value
    elif isinstance(value, dict) and value and len(path) < DEEPEST:
        if (records := _as_records(value)) is not None:
            yield ".".join(path), records
        else:
            for key, inner in value.items():
                yield from _collections(inner, (*path, key))


def _as_records(table: dict[str, Any]) -> list[Any] | None:
    """Return the rows of an object that is a table: by columns, as pandas writes it, or by id."""
    parts = list(table.values())
    names, rows = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        if all(isinstance(row, list) and len(row) == len(names) for row in rows):
            names = grid.distinct_names(names)
            return [dict(zip(names, row, strict=True)) for row in rows]
    elif all(isinstance(part, list) and len(part) == len(parts[0]) > 1 for part in parts):
        if len(parts) > 1 and not all(isinstance(part[0], dict) for part in parts):
            return [dict(zip(table, row, strict=True)) for row in zip(*parts, strict=True)]
    elif all(isinstance(part, dict) and part for part in parts):
        if all(part.keys() == parts[0].keys() for part in parts) and all(
            key.isdecimal() and not isinstance(cell, dict) for key, cell in parts[0].items()
        ):
            return [{name: part[key] for name, part in table.items()} for key in parts[0]]
        if len(parts) > 2 and set(parts[0]).intersection(*parts):
            return [{"key": key, **record} for key, record in table.items()]
    return None


def _key_of_texts(heads: dict[str, pd.DataFrame], options: Options, name: str) -> str:
    keys, listed = list(heads), some(map(repr, heads), most=40)
    if options.sheet is not None:
        if named := [key for key in keys if columns.plain(key) == columns.plain(options.sheet)]:
            return named[0]
        raise InputError(f"{name} has no key {options.sheet!r}. Choose one of these: {listed}.")
    scores = [columns.most_prose(head, options.text_column) for head in heads.values()]
    if not any(scores):
        scores = [columns.most_prose(head) for head in heads.values()]
    best = columns.clear_best(scores) if keys[1:] and any(scores) else 0
    if best is None:
        raise UnclearInput(
            f"It is not clear which key of {name} holds the texts.",
            "unclear_sheet",
            way_out=f"Name it with sheet (--sheet). The keys are: {listed}.",
            listed=listed,
        )
    return keys[best]


def table_of(values: Sequence[Any], keep_objects: bool = True) -> pd.DataFrame:
    """Return records, or bare texts, as a table in which each nested field has a column."""
    records = [value if isinstance(value, Mapping) else {"text": value} for value in values]
    return with_fields(grid.narrowed(pd.DataFrame(records, dtype=object)), keep_objects)


def with_fields(frame: pd.DataFrame, keep_objects: bool = True) -> pd.DataFrame:
    """Add a column for each field of the objects in a table, under a dotted name.

    Without `keep_objects`, a column of nothing but objects gives way to its fields.
    `pandas.json_normalize` would round long ids in a field that some records lack.
    """
    fields: dict[str, list[Any]] = {}
    emptied = []
    for name, column in frame.items():
        if column.dtype == object and (own := dict(_fields(str(name), column.tolist(), DEEPEST))):
            fields |= {key: cells for key, cells in own.items() if key not in frame}
            if not keep_objects and all(isinstance(cell, dict) for cell in column.dropna()):
                emptied.append(name)
    if not fields:
        return frame
    added = grid.narrowed(pd.DataFrame(fields, index=frame.index, dtype=object))
    return pd.concat([frame.drop(columns=emptied), added], axis=1)


def _fields(name: str, cells: list[Any], depth: int) -> Iterator[tuple[str, list[Any]]]:
    keys = dict.fromkeys(key for cell in cells if isinstance(cell, dict) for key in cell)
    for key in keys if depth and len(keys) <= MOST_FIELDS else ():
        inner = [cell.get(key) if isinstance(cell, dict) else None for cell in cells]
        deeper = list(_fields(f"{name}.{key}", inner, depth - 1))
        if not deeper or not all(isinstance(cell, dict | None) for cell in inner):
            yield f"{name}.{key}", inner
        yield from deeper
