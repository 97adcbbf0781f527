"""Limits on the size of the input. Each is far above real use, and is checked before slow work."""

import zipfile
from contextlib import suppress
from pathlib import Path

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
