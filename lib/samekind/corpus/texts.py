"""A text's tidy form, and the key by which a study knows it."""

import hashlib
import re
import unicodedata
from typing import Any

import pandas as pd

from samekind.errors import InputError

# White space, control characters, zero-width spaces, byte-order marks and halves of emoji.
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]+")
_HALF_EMOJI = re.compile(r"[\ud800-\udfff]")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def tidy(cell: Any) -> str:
    """Return a cell's text in one Unicode form, with single spaces; "" if it is missing."""
    if isinstance(cell, bytes) or pd.api.types.is_list_like(cell):
        raise InputError(
            f"A text must be a string, but one is a {type(cell).__name__}: {cell!r:.60}. "
            "Turn each text into one string first."
        )
    if pd.isna(cell):
        return ""
    return unicodedata.normalize("NFC", _INVISIBLE.sub(" ", str(cell))).strip()


def typed(cell: Any) -> str:
    """Return a cell's text as it was typed, without the halves of emoji, which no file can hold."""
    return _HALF_EMOJI.sub(" ", str(cell))


def text_key(text: str) -> str:
    """Name a tidy text. Texts that differ only in case or in curly quotes are copies."""
    return hashlib.blake2b(text.casefold().translate(_QUOTES).encode(), digest_size=12).hexdigest()


def identifier(cell: Any) -> str:
    """Return an id as a string: 12 in one file is 12.0 in a spreadsheet and "12 " in a third."""
    return tidy(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def joined_cells(*cells: Any) -> Any:
    """Return a row's cells as one text. A cell that is no text is returned, to be refused."""
    for cell in cells:
        if isinstance(cell, bytes) or pd.api.types.is_list_like(cell):
            return cell
    return "\n".join(str(cell) for cell in cells if not pd.isna(cell) and str(cell).strip())
