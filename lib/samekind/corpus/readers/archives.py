"""Unpack .gz and .zip files, within the limit on size."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from samekind.corpus import limits
from samekind.errors import InputError

ARCHIVES = (".gz", ".zip")
BLOCK = 2**24


@contextmanager
def unpacked(root: Path, names: Sequence[Path], what: str) -> Iterator[Path]:
    """Give a private folder with the contents of these archives, which is deleted afterwards."""
    n_bytes = 0
    with tempfile.TemporaryDirectory(prefix="samekind-") as folder:
        try:
            for name in names:
                for size in _unpack(root / name, Path(folder) / name, alone=len(names) == 1):
                    n_bytes += size
                    limits.check_bytes(n_bytes, what)
        # zipfile raises RuntimeError for a password, and for a compression that it lacks.
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(
                f"{name.name} cannot be unpacked ({error}). Download it again, or unpack it "
                "yourself and give what it holds."
            ) from error
        yield Path(folder)


def _unpack(path: Path, place: Path, alone: bool) -> Iterator[int]:
    """Unpack an archive. Each amount is yielded before it is written, so the caller can stop."""
    place.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            limits.check_rows(len(archive.infolist()), path.name)
            yield limits.unpacked_size(path)  # zipfile holds each member to its stated size
            archive.extractall(place.parent if alone else place)  # it keeps names inside the folder
    else:
        with gzip.open(path) as packed, place.with_suffix("").open("wb") as file:
            while block := packed.read(BLOCK):
                yield len(block)
                file.write(block)
