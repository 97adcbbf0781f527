"""Put output on disk: never half written, and never over the input."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from samekind.errors import InputError

DRAFT_PREFIX = ".samekind-"


def lies_in(path: Path, place: Path) -> bool:
    """Whether a path is that file or folder, or below it. A place out of reach holds nothing.

    The system is asked, because on macOS two spellings of one name stay apart when resolved.
    """
    resolved = path.resolve()
    for candidate in (resolved, *resolved.parents):
        with suppress(OSError):
            if candidate.samefile(place):
                return True
    return False


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Give a path for a file or a folder, which takes the target's place if all goes well."""
    # Not from tempfile: on Windows, what is made in its folders stays private when it is moved.
    (folder := target.with_name(DRAFT_PREFIX + secrets.token_hex(4))).mkdir()
    try:
        yield (draft := folder / target.name)
        draft.replace(target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """Give a place to write to, whose file takes the target's place once it is whole on disk."""
    try:
        with draft_of(target) as draft:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
    except OSError as error:
        raise InputError(
            f"{target} could not be written ({error.strerror or error}). Close it if it is open "
            "in another program, or choose another place."
        ) from error
