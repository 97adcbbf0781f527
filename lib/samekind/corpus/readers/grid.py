"""From the cells of a sheet or a CSV file to a table: find the header, drop what is no data."""

import contextlib
import re
import statistics
from collections.abc import Sequence
from typing import Any

import pandas as pd

from samekind.corpus.columns import plain
from samekind.errors import Note, count

Grid = Sequence[Sequence[Any]]

# The header is looked for among this many rows that are not blank.
TOP = 30

_NUMBER = re.compile(r"[-+]?[\d.,]+")


def filled(row: Sequence[Any]) -> list[int]:
    """Return the positions of a row's cells that are not blank."""
    return [i for i, cell in enumerate(row) if not isinstance(cell, str) or cell.strip()]


def find_header(grid: Grid, text_column: Any) -> int:
    """Return the header's row. Titles above it are known by how few cells they fill."""
    top = [i for i, row in enumerate(grid[: 10 * TOP]) if filled(row)][:TOP]
    if not top:
        return 0
    cells = {i: filled(grid[i]) for i in top}
    usual = statistics.median_high(len(used) for used in cells.values())
    margin = min(used[0] for used in cells.values())
    wide = [i for i in top if cells[i] != [margin] and 2 * len(cells[i]) >= usual]
    naming = [
        i for i in top if text_column is not None and plain(text_column) in map(plain, grid[i])
    ]
    if naming:
        return next((i for i in naming if i in wide), naming[0]) if usual > 1 else naming[0]
    if not wide or wide[0] > top[min(9, len(top) - 1)]:
        return top[0]
    # Column names are not numbers: such a row is data, under a header with names missing.
    if wide[0] - 1 in cells and any(_NUMBER.fullmatch(str(cell)) for cell in grid[wide[0]]):
        return wide[0] - 1
    return wide[0]


def table(grid: Grid, header: int, where: str, note: Note) -> pd.DataFrame:
    """Return the rows under the header, as Python objects, in columns with distinct names."""
    used = [filled(row) for row in grid[header:]]
    columns = sorted({i for cells in used for i in cells})
    if not columns:
        return pd.DataFrame()
    if n_titles := sum(bool(filled(row)) for row in grid[:header]):
        note(
            f"{where}: row {header + 1} is the header; {count(n_titles, 'row')} above it left out."
        )
    last = max(i for i, cells in enumerate(used) if cells)
    # In a table of one column a blank row is someone's empty answer. In others it is spacing.
    rows = [grid[header + i] for i in range(last + 1) if used[i] or len(columns) == 1]
    names, *body = ([row[i] if i < len(row) else "" for i in columns] for row in rows)
    return pd.DataFrame(body, columns=distinct_names(names), dtype=object)


def distinct_names(names: Sequence[Any]) -> list[str]:
    """Name the nameless columns by position, and number the repeats."""
    distinct: list[str] = []
    for position, cell in enumerate(names, start=1):
        name = first = str(cell).strip() or f"column {position}"
        repeat = 1
        while name in distinct:
            repeat += 1
            name = f"{first} ({repeat})"
        distinct.append(name)
    return distinct


def narrowed(frame: pd.DataFrame) -> pd.DataFrame:
    """Give each column of objects the type that all its cells share. Whole numbers stay whole."""
    types: dict[str, Any] = {"integer": "Int64", "boolean": "boolean"}
    narrow = frame.copy(deep=False)
    for name in frame.columns[frame.dtypes == "object"]:
        cells, kind = frame[name], pd.api.types.infer_dtype(frame[name])
        if kind in types and cells.isna().any():
            if all(abs(cell) < 2**63 for cell in cells.dropna()):
                narrow[name] = cells.astype(types[kind])
        elif kind != "mixed-integer-float":
            # JSON can carry half of an emoji, which pandas' type for strings cannot.
            with contextlib.suppress(UnicodeEncodeError):
                narrow[name] = cells.infer_objects()
    return narrow
