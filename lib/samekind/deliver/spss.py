"""Write a table as an SPSS file, in which each column's name or wording becomes its label."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind.corpus.dictionary import value_labels, wording
from samekind.deliver.cells import plain_cell, with_times
from samekind.errors import InputError, some

# SPSS's limits, in bytes: of a name (less room for a number), a label, a value's label, a string.
NAME_BYTES, LABEL_BYTES, VALUE_LABEL_BYTES, STRING_BYTES = 58, 255, 120, 32_767
# A number has 15 safe digits, so longer identifiers go in as strings.
MAX_WHOLE = 10**15
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def write_sav(frame: pd.DataFrame, path: Path, labels: Mapping[str, Mapping[Any, str]]) -> None:
    """`labels` has the labels of the values, for columns of codes."""
    import pyreadstat

    questions, read_labels = wording(frame), value_labels(frame)
    columns, titles, codes = dict[str, Any](), dict[str, Any](), {}
    for title, column in frame.items():
        name, own = _free_name(str(title), columns), labels.get(str(title), {})
        if known := read_labels.get(str(title)):  # back to the codes that it was read from
            numbers = column.astype(object).replace({label: code for code, label in known.items()})
            if pd.api.types.is_numeric_dtype(numbers := numbers.infer_objects()):
                column, own = numbers, known
        columns[name] = _storable(column)
        titles[name] = _cut(questions.get(str(title), str(title)), LABEL_BYTES)
        if own or pd.api.types.is_bool_dtype(column):
            own = own or {0: "No", 1: "Yes"}
            codes[name] = {code: _cut(label, VALUE_LABEL_BYTES) for code, label in own.items()}
    try:
        pyreadstat.write_sav(
            pd.DataFrame(columns),
            path,
            column_labels=titles,
            variable_value_labels=codes,
            variable_measure=dict.fromkeys(codes, "nominal"),
            variable_format=dict.fromkeys(codes, "F8.0"),
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise OSError(error) from error


def _free_name(title: str, taken: Mapping[str, Any]) -> str:
    """Return a name of letters, digits and underscores that no other has, in any case."""
    stem = re.sub(r"\W+", "_", title).strip("_")
    if not stem[:1].isalpha() or stem.lower() in _RESERVED:
        stem = f"v_{stem}"
    stem, used = _cut(stem, NAME_BYTES).rstrip("_"), {name.casefold() for name in taken}
    names = [stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 2))]
    return next(name for name in names if name.casefold() not in used)


def _cut(text: str, n_bytes: int) -> str:
    return text.encode(errors="replace")[:n_bytes].decode(errors="ignore")


def _storable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column as numbers, times or strings."""
    column = with_times(column.astype(object)).infer_objects()
    if pd.api.types.is_datetime64_any_dtype(column):
        # pyreadstat misreads times that are stored in seconds.
        return column.dt.tz_localize(None).dt.as_unit("us")
    kind = pd.api.types.infer_dtype(column.dropna())
    if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
        numbers = pd.Series([np.nan if pd.isna(cell) else float(cell) for cell in column])
        if kind != "integer" or not (numbers.abs() >= MAX_WHOLE).any():
            return numbers
    if kind == "date":
        return column.where(column.notna(), None)
    cells = ["" if cell is None else str(cell) for cell in map(plain_cell, column)]
    if too_long := [row for row, cell in enumerate(cells) if len(cell.encode()) > STRING_BYTES]:
        raise InputError(
            f"A string in SPSS holds {STRING_BYTES:,} bytes. The column {column.name!r} has more, "
            f"in rows {some(too_long)} (counting from 0). Export to .csv or .parquet."
        )
    return pd.Series(cells, dtype=object)
