"""The user's table, and the distinct texts in it."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind.arrays import Ints
from samekind.corpus.columns import find_text_column
from samekind.corpus.files import read_path
from samekind.errors import InputError, Note, count

Source = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]

# White space, control characters, zero-width spaces, byte-order marks and halves of emoji.
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]+")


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


def text_key(text: str) -> str:
    """Name a tidy text. Texts that differ only in case are copies, and share a key."""
    return hashlib.blake2b(text.casefold().encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Distinct texts are in the order of their keys, so nothing depends on the rows' order."""

    frame: pd.DataFrame
    #: The position of the text column in `frame`.
    column: int
    keys: list[str]
    texts: list[str]
    #: For each row, the position of its text; -1 where it is empty.
    text_of_row: Ints
    #: The file or folder that the table came from.
    origin: Path | None = None

    @classmethod
    def read(cls, source: Source, text_column: Any, sheet: str | None, note: Note) -> "Corpus":
        origin = None
        if isinstance(source, str | os.PathLike):
            frame = read_path(Path(source), text_column, sheet, note)
            origin = Path(source).expanduser().resolve()
        else:
            frame = _as_frame(source, text_column)
        if frame.empty:
            raise InputError("There are no texts: the input has no rows. Give at least one.")
        column = find_text_column(frame, text_column)

        cells = [tidy(cell) for cell in frame.iloc[:, column]]
        key_of = {text: text_key(text) for text in set(cells) if text}
        if not key_of:
            raise InputError(
                f"There are no texts: every row of the column {frame.columns[column]!r} is "
                "empty. Name the column that holds them with text_column (--text-column)."
            )
        spelling = {key_of[text]: text for text in sorted(key_of)}
        keys = sorted(spelling)
        position = {key: i for i, key in enumerate(keys)}
        text_of_row = np.array([position[key_of[text]] if text else -1 for text in cells])
        if n_empty := cells.count(""):
            note(f"{count(n_empty, 'row')} of {len(cells):,} had no text: kept, in group -1.")
        return cls(frame, column, keys, [spelling[key] for key in keys], text_of_row, origin)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def position(self) -> dict[str, int]:
        """The position of the text that has each key."""
        return {key: i for i, key in enumerate(self.keys)}

    @cached_property
    def first_row(self) -> Ints:
        """The first row that holds each text."""
        return np.unique(self.text_of_row, return_index=True)[1][-len(self) :]

    @cached_property
    def copies(self) -> Ints:
        """How many rows hold each text."""
        return np.bincount(self.text_of_row[self.text_of_row >= 0])

    def as_typed(self, text: int) -> str:
        """Return a text as it stands in its first row."""
        return str(self.frame.iloc[int(self.first_row[text]), self.column])

    def by_row(self, values: np.ndarray, empty: Any) -> np.ndarray:
        """Spread one value per distinct text over the rows."""
        rows = values[self.text_of_row]
        rows[self.text_of_row < 0] = empty
        return rows


def _as_frame(source: pd.DataFrame | Iterable[Any], text_column: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.copy()
    name = "text" if text_column is None else text_column
    if isinstance(source, pd.Series):
        return source.to_frame(name if source.name is None else source.name).copy()
    if not isinstance(source, Iterable) or isinstance(source, Mapping | Set | bytes):
        raise InputError(
            f"A {type(source).__name__} cannot be read as texts. Give the path of a file or "
            "folder, a pandas DataFrame or Series, or a list of strings."
        )
    items = list(source)
    if items and all(isinstance(item, Mapping) for item in items):
        return pd.DataFrame(items)
    return pd.Series(items, dtype=object).to_frame(name)
