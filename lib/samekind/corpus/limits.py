"""How much input is taken. Each limit is far above real use, and is checked before slow work."""

import zipfile
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet

from samekind.errors import InputError

MAX_ROWS = 5_000_000
MAX_CHARACTERS = 2_000_000
MAX_BYTES = 4 * 2**30
# Calamine's limit. It counts from a sheet's first value, but a sheet is read from A1.
MAX_SHEET_CELLS = 100_000_000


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
            f"{name} holds more than {MAX_BYTES / 2**30:g} GiB unpacked, which is the limit. Leave "
            "out the columns that you do not need, or split it."
        )


def unpacked_size(path: Path) -> int:
    """Return a file's size or, for a zip file such as Office writes, that of its contents."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def check_file(path: Path) -> None:
    """Check the sizes that a file states, without unpacking it."""
    check_bytes(unpacked_size(path), path.name)
    if path.suffix.lower() == ".parquet":
        footer = pyarrow.parquet.read_metadata(path)
        check_rows(footer.num_rows, path.name)
        groups = map(footer.row_group, range(footer.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), path.name)
