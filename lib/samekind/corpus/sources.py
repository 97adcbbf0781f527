"""Read any source of texts as a table: a file, a folder, a table in memory or a list."""

import os
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from samekind import tasks
from samekind._util.arguments import expanded
from samekind.corpus import limits
from samekind.corpus.layout import listed
from samekind.corpus.readers.arrow import as_pandas
from samekind.corpus.readers.options import Header, Options
from samekind.corpus.readers.paths import read_path
from samekind.corpus.readers.records import table_of
from samekind.errors import InputError, Note

Source = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]


def read_table(
    source: Source,
    text_column: Any,
    sheet: str | None,
    note: Note,
    *,
    header: Header = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return any source as a table. `text_column`, if known, helps to find its header and sheet."""
    text_column = listed(text_column)[0]
    options = Options.checked(text_column, sheet, header, encoding)
    if isinstance(source, str | os.PathLike):
        tasks.announce(f"Reading {Path(source).name}")
        frame = read_path(Path(source), options, note)
    else:
        options.note_unused((), "a table in memory", note)
        frame = _as_frame(as_pandas(source), text_column)
    if frame.empty:
        raise InputError("There are no texts: the input has no rows. Give at least one.")
    limits.check_rows(len(frame), "The input")
    return frame


def origin_of(source: Source) -> Path | None:
    return expanded(source).resolve() if isinstance(source, str | os.PathLike) else None


def _as_frame(source: pd.DataFrame | Iterable[Any], text_column: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.copy()
    name = "text" if text_column is None else text_column
    if isinstance(source, pd.Series):
        return source.to_frame(name if source.name is None else source.name).copy()
    if not isinstance(source, Iterable) or isinstance(source, Mapping | Set | bytes):
        raise InputError(
            f"A {type(source).__name__} cannot be read as texts. Give the path of a file or "
            "folder, a pandas, Polars or Arrow table or column, or a list of strings."
        )
    items = list(islice(source, limits.MAX_ROWS + 1))
    limits.check_rows(len(items), "The input")
    if items and all(isinstance(item, Mapping) for item in items):
        return table_of(items)
    return pd.Series(items, dtype=object).to_frame(name)
