"""Convert a table's cells to values that any file format can hold."""

import datetime
import json
import numbers
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd


def plain_cell(cell: Any) -> Any:
    """Return None, or a bool, number, date, time or string that any format can hold."""
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, list | tuple | dict | np.ndarray):
        cell = cell.tolist() if isinstance(cell, np.ndarray) else cell
        cell = json.dumps(cell, ensure_ascii=False, default=str)
    if pd.isna(cell) is True:
        return None
    if isinstance(
        cell, numbers.Real | Decimal | datetime.date | datetime.time | datetime.timedelta
    ):
        return cell
    # JSON can carry half of an emoji, which no encoding can.
    return str(cell).encode(errors="replace").decode()


def plain_rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Return the header and the rows as plain cells."""
    rows: list[Iterable[Any]] = [
        frame.columns,
        *frame.astype(object).itertuples(index=False, name=None),
    ]
    return [[plain_cell(cell) for cell in row] for row in rows]


def with_times(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """In a column that mixes dates and times, make the dates midnights: a column has one type."""
    if not any(isinstance(cell, datetime.datetime) for cell in column):
        return column
    midnight = datetime.time()
    cells = [
        datetime.datetime.combine(c, midnight) if type(c) is datetime.date else c for c in column
    ]
    return pd.Series(cells, column.index, dtype=object)
