"""Workbooks: xlsx, xls and ods."""

import re
import warnings
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from samekind.corpus import columns, limits
from samekind.corpus.readers import grid, headers
from samekind.corpus.readers.options import Options
from samekind.errors import InputError, Message, Note, UnclearInput, count, some

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
#: A workbook that samekind exported has the rows, and then the groups' summary or its contents.
EXPORT_SHEETS, CONTENTS = ("Texts", "Summary"), "Contents"

# Number formats that pad with zeros, as for postal codes: 00000, 00000-0000, 000\ 00.
_PADDED = re.compile(r"00[0\\ -]*")


def sheet_names(path: Path) -> list[str]:
    """Return a workbook's sheets. For any other file the list is empty."""
    with suppress(CalamineError, OSError):
        if path.suffix.lower() in WORKBOOKS:
            limits.check_bytes(limits.unpacked_size(path), path.name)
            with CalamineWorkbook.from_path(path) as book:
                return _names(book, SheetVisibleEnum.Visible, SheetVisibleEnum.Hidden)
    return []


def _names(book: CalamineWorkbook, *states: SheetVisibleEnum) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.visible in states]


def read_workbook(path: Path, options: Options, note: Note) -> pd.DataFrame:
    """Read the named sheet, or else the one that clearly holds the texts.

    A very hidden sheet, which a program keeps for itself, is read only if it is named.
    """
    try:
        with CalamineWorkbook.from_path(path) as book:
            return _read(book, path, options, note)
    except (CalamineError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook ({error}). Remove any password and any "
            "stray cells far from A1, and save it again as xlsx or CSV."
        ) from error


def _read(book: CalamineWorkbook, path: Path, options: Options, note: Note) -> pd.DataFrame:
    names = _names(book, SheetVisibleEnum.Visible, SheetVisibleEnum.Hidden)
    listed = some(map(repr, names), most=40)
    if options.sheet is not None:
        names = [n for n in book.sheet_names if columns.plain(n) == columns.plain(options.sheet)]
    notes: dict[str, list[str]] = {name: [] for name in names}
    grids = {name: _cells(book, name, path, notes[name].append) for name in names}
    if not grids:
        raise InputError(
            f"{path.name} has no sheet {options.sheet!r}. Choose one of these: {listed}."
        )
    if rows := options.header:
        grids = {name: cells for name, cells in grids.items() if _has_rows(cells, rows)} or grids
    tables = {name: _table(grids[name], options, path, notes[name].append) for name in grids}
    filled = {name: table for name, table in tables.items() if not table.empty} or tables
    name = _sheet_of_texts(filled, _names(book, SheetVisibleEnum.Visible), options.text_column)
    if name is None:
        raise UnclearInput(
            f"It is not clear which sheet of {path.name} holds the texts.",
            "unclear_sheet",
            way_out=f"Name it with sheet (--sheet). The sheets are: {listed}.",
            listed=listed,
        )
    if len(filled) > 1 and not filled[name].empty:
        note(Message(f"read the sheet {name!r}, of {listed}.").about(path.name))
    for message in notes[name]:
        note(message)
    if _has_uncalculated_formulas(path):
        advice = "Open it in a spreadsheet program and save it, if you need their values."
        sentence = f"its formulas were never calculated, so they read as empty or 0. {advice}"
        note(Message(sentence).about(path.name))
    if _has_padded_format(path):
        _pad(path, name, grids[name])
        return _table(grids[name], options, path, lambda _: None)
    return tables[name]


def _has_rows(cells: headers.Grid, rows: tuple[int, ...]) -> bool:
    return len(cells) > rows[-1] and any(headers.filled(cells[i]) for i in rows)


def _sheet_of_texts(
    tables: dict[str, pd.DataFrame], shown: list[str], text_column: Any
) -> str | None:
    """Return the sheet that clearly has the texts, or None. Visible sheets are preferred."""
    names = list(tables)
    is_export = tuple(names[:2]) in (EXPORT_SHEETS, (EXPORT_SHEETS[0], CONTENTS))
    if len(names) == 1 or is_export or tables[names[0]].empty:
        return names[0]
    scores = {name: columns.most_prose(tables[name], text_column) for name in names}
    if not any(scores.values()):
        scores = {name: columns.most_prose(tables[name]) for name in names}
    if any(
        scores[name] and any(columns.has_sentences(cells) for _, cells in tables[name].items())
        for name in names
        if name in shown
    ):
        names = [name for name in names if name in shown]
    best = columns.clear_best([scores[name] for name in names])
    return None if best is None else names[best]


def _cells(book: CalamineWorkbook, name: str, path: Path, note: Note) -> list[list[Any]]:
    """Return a sheet's cells. One that is merged over several rows of data is in each of them."""
    has_merges = path.suffix.lower() != ".ods"  # calamine cannot list those of an ods file
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.MAX_SHEET_CELLS:
        raise CalamineError(f"it reaches to cell {xl_rowcol_to_cell(*sheet.end)}")
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    if errors := [
        f"{xl_rowcol_to_cell(i, j)} ({cell.value})"
        for i, row in enumerate(rows)
        for j, cell in enumerate(row)
        if type(cell) is CellError
    ]:
        n_cells = count(len(errors), "cell")
        note(Message(f"{n_cells} with an error read as empty: {some(errors)}.").about(path.name))
    cells = [[_value(cell) for cell in row] for row in rows]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in cells[top + 1 : bottom + 1]:
            if left < len(row) and headers.filled(row):
                row[left] = cells[top][left]
    return cells


def _value(cell: Any) -> Any:
    """Return an error as empty, and a whole number as an int: a workbook has only floats."""
    if type(cell) is CellError:
        return ""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _table(cells: headers.Grid, options: Options, path: Path, note: Note) -> pd.DataFrame:
    table = grid.table(cells, headers.find(cells, options, path.name, note))
    return grid.narrowed(table.mask(table.eq(""), None))


def _has_uncalculated_formulas(path: Path) -> bool:
    """Return whether a library wrote formulas and left them for a spreadsheet to calculate."""
    with suppress(BadZipFile, KeyError), ZipFile(path) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        is_marked = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        return is_marked and any(b"</f>" in archive.read(name) for name in sheets)
    return False


def _has_padded_format(path: Path) -> bool:
    """Return whether a number format pads with zeros. Only then is the slower openpyxl needed."""
    # xls and ods files have no such part, and calamine has accepted this one.
    with suppress(BadZipFile, KeyError, ElementTree.ParseError), ZipFile(path) as archive:
        formats = ElementTree.fromstring(archive.read("xl/styles.xml")).iterfind(".//{*}numFmt")
        return any(_PADDED.fullmatch(own.get("formatCode", "")) for own in formats)
    return False


def _pad(path: Path, name: str, cells: list[list[Any]]) -> None:
    """Replace the whole numbers that their format pads with zeros by the text that is shown."""
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),  # of the features that openpyxl would not save
        path.open("rb") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        book[name].reset_dimensions()
        for cell in (cell for row in book[name].iter_rows() for cell in row):
            if isinstance(cell.value, int | float) and _PADDED.fullmatch(cell.number_format):
                number = cells[cell.row - 1][cell.column - 1]
                if type(number) is int and number >= 0:
                    cells[cell.row - 1][cell.column - 1] = _padded(number, cell.number_format)


def _padded(number: int, number_format: str) -> str:
    """Write a number as a spreadsheet shows it, with any digits beyond the format's in front."""
    places = number_format.count("0")
    digits = str(number).zfill(places)
    shape = number_format.replace("\\", "").replace("0", "{}")
    return digits[:-places] + shape.format(*digits[-places:])
