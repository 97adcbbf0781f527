"""Write a table for a spreadsheet or a program. Text stays text."""

import csv
import datetime
import json
import math
import numbers
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import xlsxwriter

from samekind._util.arguments import expanded
from samekind._util.atomic_write import drafted, lies_in
from samekind.corpus.readers.grid import distinct_names
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.corpus.stacking import counts_rows
from samekind.errors import InputError, Note, count, some

SUFFIXES = (".xlsx", ".csv", ".tsv", ".parquet")
XLSX_ROWS = 1_048_576
XLSX_CHARACTERS = 32_767
# A spreadsheet keeps 15 digits of a number, so longer identifiers go in as text.
XLSX_DIGITS = 15

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?[0-9.,]*[0-9]([eE][+-]?[0-9]+)?%?\s*")


def checked_target(
    path: str | os.PathLike[str],
    protected: Iterable[Path | None],
    suffixes: Iterable[str] = SUFFIXES,
) -> Path:
    """Refuse a place that cannot take an export. It is quick, so it can go before slow work."""
    target = expanded(path)
    if target.suffix.lower() not in suffixes:
        raise InputError(
            f"Cannot export to {target.name!r}. End the name with one of: {', '.join(suffixes)}."
        )
    with suppress(OSError):  # a path that the system refuses, which writing will report
        if not target.parent.is_dir():
            raise InputError(
                f"There is no folder {str(target.parent)!r}. Make it, or choose another."
            )
        if target.is_dir():
            raise InputError(f"{target} is a folder. Choose another name.")
        if target.exists() and any(lies_in(target, kept) for kept in protected if kept):
            raise InputError(
                f"Exporting to {target.name} would overwrite the study's own input. Choose "
                "another name."
            )
    return target


def write_table(
    frame: pd.DataFrame, target: Path, note: Note, summary: pd.DataFrame | None = None
) -> None:
    """Write the frame and, in a workbook, the summary.

    The index goes in as columns, unless it only counts the rows.
    """
    frame = frame.reset_index(drop=counts_rows(frame), allow_duplicates=True)
    frame.columns = pd.Index(distinct_names(list(frame.columns)))
    with drafted(target) as draft:
        match target.suffix.lower():
            case ".xlsx":
                _write_xlsx([frame] if summary is None else [frame, summary], draft)
            case ".parquet":
                _write_parquet(frame, draft, note)
            case _:
                _write_delimited(frame, draft, note)


def _plain(cell: Any) -> Any:
    """Return None, or a bool, number, date, time or string that any format can hold."""
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, list | tuple | dict | np.ndarray):
        cell = cell.tolist() if isinstance(cell, np.ndarray) else cell
        cell = json.dumps(cell, ensure_ascii=False, default=str)
    if pd.isna(cell) is True:
        return None
    if isinstance(cell, numbers.Real | datetime.date | datetime.time):
        return cell
    # JSON can carry half of an emoji, which no encoding can.
    return str(cell).encode(errors="replace").decode()


def _rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Return the header and the rows as plain cells."""
    rows: list[Iterable[Any]] = [
        frame.columns,
        *frame.astype(object).itertuples(index=False, name=None),
    ]
    return [[_plain(cell) for cell in row] for row in rows]


def _write_delimited(frame: pd.DataFrame, path: Path, note: Note) -> None:
    rows, n_guarded = _rows(frame), 0
    for row in rows:
        for i, cell in enumerate(row):
            if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
                row[i] = "'" + cell
                n_guarded += 1
    # With a byte-order mark, or Excel would read the file in the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, "excel-tab" if path.suffix.lower() == ".tsv" else "excel").writerows(rows)
    if n_guarded:
        note(
            f"{path.name}: put ' before {count(n_guarded, 'cell')} that a spreadsheet would take "
            "for a formula (=, +, - or @ first). xlsx and Parquet keep such cells exactly."
        )


def _write_xlsx(frames: list[pd.DataFrame], path: Path) -> None:
    sheets = [_sheet_rows(frame) for frame in frames]
    try:
        with xlsxwriter.Workbook(path, {"remove_timezone": True}) as book:
            for name, rows in zip(EXPORT_SHEETS, sheets, strict=False):
                _write_sheet(book, name, rows)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(error) from error


def _sheet_rows(frame: pd.DataFrame) -> list[list[Any]]:
    if len(frame) >= XLSX_ROWS:
        raise InputError(f"A sheet holds {XLSX_ROWS - 1:,} rows. Export to .csv or .parquet.")
    rows = _rows(frame)
    too_long = [
        i
        for i, row in enumerate(rows)
        if any(isinstance(cell, str) and len(cell) > XLSX_CHARACTERS for cell in row)
    ]
    if too_long:
        raise InputError(
            f"A cell of a workbook holds {XLSX_CHARACTERS:,} characters, and rows "
            f"{some(too_long)} have more. Export to .csv or .parquet, which keep them whole."
        )
    return rows


def _write_sheet(book: Any, name: str, rows: list[list[Any]]) -> None:
    sheet = book.add_worksheet(name)
    formats = {
        datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime.time: book.add_format({"num_format": "hh:mm:ss"}),
    }
    sheet.set_row(0, None, book.add_format({"bold": True}))
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(i, j, cell)
            elif _fits_as_number(cell):
                sheet.write_number(i, j, cell)
            elif isinstance(cell, tuple(formats)) and getattr(cell, "year", 1900) >= 1900:
                style = next(formats[kind] for kind in formats if isinstance(cell, kind))
                sheet.write_datetime(i, j, cell, style)
            elif cell is not None and cell != "":
                _write_text(sheet, i, j, str(cell))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    sheet.autofit(500)


def _fits_as_number(cell: Any) -> bool:
    if isinstance(cell, int):
        return abs(cell) < 10**XLSX_DIGITS
    return isinstance(cell, float) and math.isfinite(cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    # XlsxWriter takes a string in <r>...</r> for its own rich-text markup and does not escape it.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


def _write_parquet(frame: pd.DataFrame, path: Path, note: Note) -> None:
    for name in frame.columns[frame.dtypes == "object"]:
        try:
            pyarrow.array(frame[name], from_pandas=True)
        except (pyarrow.ArrowException, OverflowError, UnicodeError):
            cells = map(_plain, frame[name])
            frame[name] = [None if cell is None else str(cell) for cell in cells]
            note(f"{path.name}: the column {name!r} mixes types, so it was written as text.")
    frame.to_parquet(path, index=False)
