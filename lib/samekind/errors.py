"""What samekind says about its input."""

import sys
import warnings
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from types import FrameType

#: Takes a sentence for the user about how the input was read.
Note = Callable[[str], None]


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the way out."""


class UnclearInput(InputError):
    """Several columns, sheets or keys may hold the texts, and the user has named none."""


class InputWarning(UserWarning):
    """Something that the user should know about input that was used."""


def tell(message: str) -> None:
    """Issue an `InputWarning` that points at the caller's line outside this package."""
    package = str(Path(__file__).parent)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def count(number: int, noun: str) -> str:
    """Return "1 text" or "1,200 texts"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[object], most: int = 8) -> str:
    """List the first few items for a message."""
    shown = [str(item) for item in islice(items, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
