"""Cells as strings: a text's normalised (tidy) form, its key, and ids."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from samekind.errors import InputError, some

# White space, control characters, zero-width spaces, byte-order marks and halves of emoji.
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]+")
_HALF_EMOJI = re.compile(r"[\ud800-\udfff]")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def tidy(cell: Any) -> str:
    """Return a cell's text in one Unicode form, with single spaces; "" if it is missing."""
    if _is_compound(cell):
        raise InputError(
            f"A text must be a string, but one is a {type(cell).__name__}: {cell!r:.60}. "
            "Turn each text into one string first."
        )
    if pd.isna(cell):
        return ""
    return unicodedata.normalize("NFC", _INVISIBLE.sub(" ", str(cell))).strip()


def as_words(cell: Any) -> str:
    """Like `tidy`, but turn bytes and lists into strings too."""
    return tidy(str(cell) if _is_compound(cell) else cell)


def typed(cell: Any) -> str:
    """Return a cell's text as it was typed, without lone surrogates, which no file can hold."""
    return _HALF_EMOJI.sub(" ", str(cell))


def text_key(text: str) -> str:
    """Return a tidy text's hash. Texts that differ only in case or curly quotes have the same."""
    return hashlib.blake2b(text.casefold().translate(_QUOTES).encode(), digest_size=12).hexdigest()


def identifier(cell: Any) -> str:
    """Return an id as a string: 12 in one file is 12.0 in a spreadsheet and "12 " in a third."""
    return tidy(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def positions_of(ids: Iterable[Any], noun: str) -> dict[str, int]:
    """Return the row of each id. Blank ids are skipped, and repeated ones are an error."""
    names = [identifier(cell) for cell in ids]
    if repeated := [repr(name) for name, n in Counter(names).items() if name and n > 1]:
        raise InputError(f"Several {noun}s have the same id: {some(repeated)}. Give each its own.")
    return {name: row for row, name in enumerate(names) if name}


def joined_cells(*cells: Any) -> Any:
    """Join a row's cells into one text. Bytes or a list are returned, for `tidy` to refuse."""
    for cell in cells:
        if _is_compound(cell):
            return cell
    return "\n".join(str(cell) for cell in cells if not pd.isna(cell) and str(cell).strip())


def _is_compound(cell: Any) -> bool:
    return isinstance(cell, bytes) or pd.api.types.is_list_like(cell)
