"""Turn the cells of a sheet or CSV file into a table with named, typed columns."""

import contextlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from samekind.corpus.dictionary import described
from samekind.corpus.readers.headers import Grid, Heading, filled
from samekind.corpus.table import SKIPPED


def table(grid: Grid, heading: Heading) -> pd.DataFrame:
    """Return the rows under the header, as Python objects, in columns with distinct names."""
    body = grid[heading.end :]
    used = [filled(row) for row in body]
    columns = sorted({i for cells in [filled(heading.names), *used] for i in cells})
    if not columns:
        return pd.DataFrame()
    last = max((i for i, cells in enumerate(used) if cells), default=-1)
    # In a table of one column a blank row is someone's empty answer. In others it is spacing.
    kept = [i for i in range(last + 1) if used[i] or len(columns) == 1]
    rows = [heading.names, *(body[i] for i in kept)]
    names, *cells = ([row[i] if i < len(row) else "" for i in columns] for row in rows)
    names = distinct_names(names)
    known = {name: heading.variables.get(i, {}) for name, i in zip(names, columns, strict=True)}
    frame = described(pd.DataFrame(cells, columns=names, dtype=object), known)
    skipped = np.setdiff1d(np.arange(heading.end + last + 1), np.add(kept, heading.end))
    frame.attrs[SKIPPED] = json.dumps([len(frame), skipped.tolist()])
    return frame


def distinct_names(names: Sequence[Any]) -> list[str]:
    """Name the nameless columns by position, and number the repeats."""
    distinct: dict[str, None] = {}
    for position, cell in enumerate(names, start=1):
        name = first = str(cell).strip() or f"column {position}"
        repeat = 1
        while name in distinct:
            repeat += 1
            name = f"{first} ({repeat})"
        distinct[name] = None
    return list(distinct)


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
