"""How much input is taken. Each limit is far above real use, and is checked before slow work."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

import pyarrow.parquet

from samekind.errors import InputError

MAX_ROWS = 5_000_000
MAX_CHARACTERS = 2_000_000
MAX_BYTES = 4 * 2**30
# A sheet is read as the full rectangle up to its last cell.
MAX_SHEET_CELLS = 200_000_000

_LAST_CELL = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')
_CELL_WITH_VALUE = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)><[fvi]')
#: Bytes of a packed file that are looked at in one go.
BLOCK = 2**24


def check_rows(n_rows: int, name: str) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"{name} has more than {MAX_ROWS:,} rows, which is the limit. Study a sample.",
            "too_many_rows",
            way_out="Sort the rest in parts with predict.",
        )


def check_bytes(n_bytes: int, name: str) -> None:
    if n_bytes > MAX_BYTES:
        raise InputError(
            f"{name} holds {n_bytes / 2**30:,.1f} GiB unpacked, and the limit is "
            f"{MAX_BYTES / 2**30:g} GiB. Leave out the columns that you do not need, or split it."
        )


def refuse_unpacked(name: str) -> NoReturn:
    """Refuse an archive as soon as it is past the limit, when its whole size is not yet known."""
    raise InputError(
        f"{name} holds more than {MAX_BYTES / 2**30:g} GiB unpacked, which is the limit. Leave "
        "out the columns that you do not need, or split it."
    )


def unpacked_size(path: Path) -> int:
    """Return a file's size or, for the zip files that Office writes, that of their contents."""
    with suppress(zipfile.BadZipFile):
        if path.suffix.lower() in (".docx", ".xlsx", ".xlsm", ".ods"):
            with zipfile.ZipFile(path) as archive:
                return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def check_file(path: Path) -> None:
    """Go by what a file says of itself, without unpacking it."""
    check_bytes(path.stat().st_size, path.name)
    if path.suffix.lower() == ".parquet":
        footer = pyarrow.parquet.read_metadata(path)
        check_rows(footer.num_rows, path.name)
        groups = map(footer.row_group, range(footer.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), path.name)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), path.name)
            for member in archive.namelist():
                if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                    with archive.open(member) as sheet:
                        _check_sheet(sheet, path.name)


def _check_sheet(sheet: IO[bytes], name: str) -> None:
    """The size that a sheet states also counts cells that have only a fill, which cost nothing."""
    stated = _LAST_CELL.search(block := sheet.read(4096))
    if not stated or _n_cells(stated[1], int(stated[2])) <= MAX_SHEET_CELLS:
        return
    letters, row = b"A", 1
    while block:
        more = sheet.read(BLOCK)
        for column, line in _CELL_WITH_VALUE.findall(block + more[:200]):
            if (len(column), column) > (len(letters), letters):
                letters = column
            row = max(row, int(line))
        if _n_cells(letters, row) > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet of {name} reaches to cell {letters.decode()}{row}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete the stray cells, or copy the table to a new "
                "workbook."
            )
        block = more


def _n_cells(letters: bytes, row: int) -> int:
    return row * sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
