"""Write cells to a workbook, each as its own type."""

import datetime
import decimal
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xlsxwriter

from samekind._util.arrays import Ints
from samekind.corpus.rows import NameRows
from samekind.errors import InputError, some

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
# In units of UTF-16, of which an emoji takes two.
MAX_CHARACTERS = 32_767
# A spreadsheet keeps 15 digits of a number, so longer identifiers go in as text.
MAX_DIGITS = 15
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def under_header(rows: Ints) -> str:
    """Name some rows of a table that is being written, as a spreadsheet would number them."""
    return f"row{'s' * (len(rows) > 1)} {some(rows + 2)} of the export"


class Workbook:
    """An XlsxWriter workbook that masks its strings and never writes one as a formula."""

    def __init__(self, book: Any, mask: Callable[[str], str] = str) -> None:
        self.book, self._mask = book, mask
        #: Returns the format that has these properties.
        self.style = cache(lambda **properties: book.add_format(properties))

    def add_table(
        self, name: str, rows: Sequence[Sequence[Any]], name_rows: NameRows = under_header
    ) -> Any:
        """Add a sheet of a header and rows, and return it."""
        _check_lengths(rows, name_rows)
        sheet = self.book.add_worksheet(name)
        sheet.set_row(0, None, self.style(bold=True))
        for i, row in enumerate(rows):
            self.write_row(sheet, i, row)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
        sheet.autofit(500)
        return sheet

    def write_row(self, sheet: Any, row: int, cells: Sequence[Any]) -> None:
        for column, cell in enumerate(cells):
            self.write(sheet, row, column, cell)

    def write(self, sheet: Any, row: int, column: int, cell: Any, **style: Any) -> None:
        """Write a plain cell, in a format with XlsxWriter's properties."""
        format = self.style(**style) if style else None
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell, format)
        elif _fits_as_number(cell):
            sheet.write_number(row, column, cell, format)
        elif _fits_as_time(cell):
            own = next(own for kind, own in _TIME_FORMATS.items() if isinstance(cell, kind))
            sheet.write_datetime(row, column, cell, self.style(**style | {"num_format": own}))
        elif cell is None or cell == "":
            sheet.write_blank(row, column, None, format)
        else:
            _write_text(sheet, row, column, self._mask(str(cell)), format)


@contextmanager
def writing(path: Path | BinaryIO) -> Iterator[Workbook]:
    try:
        with xlsxwriter.Workbook(path, {"remove_timezone": True, "use_zip64": True}) as book:
            yield Workbook(book)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(error) from error


def check_size(n_rows: int, n_columns: int) -> None:
    if n_rows >= MAX_ROWS or n_columns > MAX_COLUMNS:
        raise InputError(
            f"A sheet holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this would have "
            f"{n_rows:,} and {n_columns:,}. Export to .csv or .parquet."
        )


def _check_lengths(rows: Sequence[Sequence[Any]], name_rows: NameRows) -> None:
    for name, *cells in zip(*rows, strict=True):
        if _is_too_long(name):
            place = "its name"
        elif len(too_long := np.flatnonzero(list(map(_is_too_long, cells)))):
            place = name_rows(too_long)
        else:
            continue
        raise InputError(
            f"A cell of a workbook holds {MAX_CHARACTERS:,} characters, an emoji counting as two. "
            f"The column {name!r:.60} has more, in {place}. Export to .csv or .parquet, which keep "
            "them whole."
        )


def _is_too_long(cell: Any) -> bool:
    may_be = isinstance(cell, str) and 2 * len(cell) > MAX_CHARACTERS
    return may_be and len(cell.encode("utf-16-le")) > 2 * MAX_CHARACTERS


def _fits_as_number(cell: Any) -> bool:
    if isinstance(cell, decimal.Decimal):
        return cell.is_finite() and len(cell.normalize().as_tuple().digits) <= MAX_DIGITS
    if isinstance(cell, (int, np.integer)):
        return bool(abs(cell) < 10**MAX_DIGITS)
    return isinstance(cell, float) and math.isfinite(cell)


def _fits_as_time(cell: Any) -> bool:
    """Return whether a spreadsheet can show a cell as a time: from 1900 on, and not negative."""
    if isinstance(cell, datetime.timedelta):
        return cell >= datetime.timedelta(0)
    return isinstance(cell, tuple(_TIME_FORMATS)) and getattr(cell, "year", 1900) >= 1900


def _write_text(sheet: Any, row: int, column: int, text: str, format: Any) -> None:
    # XlsxWriter takes a string in <r>...</r> for its own rich-text markup and does not escape it.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *filter(None, [format]))
    else:
        sheet.write_string(row, column, text, format)
