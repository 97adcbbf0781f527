"""How much input is taken. Each limit is far above real use, and is checked before slow work."""

import re
import zipfile
from pathlib import Path

import pyarrow.parquet

from samekind.errors import InputError

MAX_ROWS = 5_000_000
MAX_CHARACTERS = 2_000_000
MAX_BYTES = 4 * 2**30
# A sheet is read as the full rectangle up to its last cell.
MAX_SHEET_CELLS = 200_000_000

_LAST_CELL = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,7})"')


def check_rows(n_rows: int, name: str) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"{name} has more than {MAX_ROWS:,} rows, which is the limit. Make a study of a "
            "sample, and sort the rest in parts with predict."
        )


def check_bytes(n_bytes: int, name: str) -> None:
    if n_bytes > MAX_BYTES:
        raise InputError(
            f"{name} holds {n_bytes / 2**30:,.1f} GiB unpacked, and the limit is "
            f"{MAX_BYTES / 2**30:g} GiB. Leave out the columns that you do not need, or split it."
        )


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
                        _check_sheet(sheet.read(4096), path.name)


def _check_sheet(head: bytes, name: str) -> None:
    if last := _LAST_CELL.search(head):
        letters, row = last[1], int(last[2])
        column = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
        if row * column > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet of {name} reaches to cell {letters.decode()}{row}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete the stray cells, or copy the table to a new "
                "workbook."
            )
