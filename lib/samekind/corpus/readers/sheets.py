"""Workbooks: xlsx, xls and ods."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from samekind.corpus import columns, limits
from samekind.corpus.readers import grid
from samekind.errors import InputError, Note, some

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
#: The sheets of a workbook that samekind exported.
EXPORT_SHEETS = ("Texts", "Summary")


def sheet_names(path: Path) -> list[str]:
    """Return nothing for a file that is no workbook. Reading it says what else it may be."""
    with suppress(CalamineError, OSError, BadZipFile):
        if path.suffix.lower() in WORKBOOKS:
            limits.check_file(path)
            with CalamineWorkbook.from_path(path) as book:
                return book.sheet_names
    return []


def read_workbook(path: Path, text_column: Any, sheet: str | None, note: Note) -> pd.DataFrame:
    """Read the named sheet, or else the one that clearly holds the texts."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            grids = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in names
                if sheet is None or columns.plain(name) == columns.plain(sheet)
            }
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook ({error}). If it has a password or is "
            "another kind of file, open it and save it again as xlsx or CSV."
        ) from error
    listed = some(map(repr, names), most=40)
    if not grids:
        raise InputError(f"{path.name} has no sheet {sheet!r}. Choose one of these: {listed}.")

    notes: dict[str, list[str]] = {name: [] for name in grids}
    tables = {
        name: _table(cells, text_column, path.name, notes[name].append)
        for name, cells in grids.items()
    }
    filled = [name for name, table in tables.items() if not table.empty] or list(tables)[:1]
    scores = [_prose(tables[name], text_column) for name in filled]
    if not any(scores):
        scores = [_prose(tables[name], None) for name in filled]
    best = 0 if len(filled) == 1 else columns.clear_best(scores)
    if filled == list(EXPORT_SHEETS):
        best = 0
    if best is None:
        raise InputError(
            f"It is not clear which sheet of {path.name} holds the texts. Name it with sheet "
            f"(--sheet). The sheets are: {listed}."
        )
    if len(filled) > 1:
        note(f"{path.name}: read the sheet {filled[best]!r}, of {listed}.")
    for message in notes[filled[best]]:
        note(message)
    return tables[filled[best]]


def _table(cells: grid.Grid, text_column: Any, where: str, note: Note) -> pd.DataFrame:
    cells = [[_whole(cell) for cell in row] for row in cells]
    table = grid.table(cells, grid.find_header(cells, text_column), where, note)
    return grid.narrowed(table.mask(table.eq(""), None))


def _whole(cell: Any) -> Any:
    """A workbook keeps every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _prose(table: pd.DataFrame, text_column: Any) -> float:
    wanted = range(table.shape[1]) if text_column is None else columns.named(table, text_column)
    return max((columns.prose(table.iloc[:, i]) for i in wanted), default=0)
