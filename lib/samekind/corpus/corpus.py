"""The user's table, and the distinct texts in it."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind import tasks
from samekind._util.arguments import expanded
from samekind._util.arrays import Flags, Ints
from samekind.corpus import limits
from samekind.corpus.readers.arrow import as_pandas
from samekind.corpus.readers.options import Header, Options
from samekind.corpus.readers.paths import read_path
from samekind.corpus.readers.records import table_of
from samekind.corpus.stacking import stacked
from samekind.corpus.table import Table, listed
from samekind.errors import InputError, Message, Note, count, some

Source = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]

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


def text_key(text: str) -> str:
    """Name a tidy text. Texts that differ only in case or in curly quotes are copies."""
    return hashlib.blake2b(text.casefold().translate(_QUOTES).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Distinct texts are in the order of their keys, so nothing depends on the rows' order.

    Texts that were added later come after the earlier ones.
    """

    #: The source, then each table that was added.
    tables: tuple[Table, ...]
    keys: list[str]
    texts: list[str]
    #: For each row, the position of its text; -1 where it is empty.
    text_of_row: Ints

    @classmethod
    def read(
        cls, source: "Source | Corpus", text_column: Any, sheet: str | None, note: Note, **how: Any
    ) -> "Corpus":
        """Read a source. The arguments are those of `read_table`."""
        if isinstance(source, Corpus):  # read already, as a lesson's file is
            return source
        frame = read_table(source, text_column, sheet, note, **how)
        return cls.of(Table.of(frame, text_column, origin_of(source)), note)

    @classmethod
    def of(cls, table: Table, note: Note) -> "Corpus":
        corpus = cls._of(table)
        if not len(corpus):
            raise InputError(
                f"There are no texts: every row of the column {table.text_columns[0]!r} is empty.",
                "empty_column",
                way_out="Name the column that holds them with text_column (--text-column).",
            )
        if n_empty := int(np.sum(corpus.text_of_row < 0)):
            rows = f"{count(n_empty, 'row')} of {len(table.frame):,}"
            note(Message(f"{rows} had no text: kept, in group -1.", "empty_rows", rows=rows))
        return corpus

    @classmethod
    def _of(cls, table: Table) -> "Corpus":
        cells = _tidy_cells(table.cells)
        key_of = {text: text_key(text) for text in set(cells) if text}
        spelling = {key_of[text]: text for text in sorted(key_of)}
        keys = sorted(spelling)
        position = {key: i for i, key in enumerate(keys)}
        text_of_row = np.array([position[key_of[text]] if text else -1 for text in cells])
        return cls((table,), keys, [spelling[key] for key in keys], text_of_row)

    @classmethod
    def joined(cls, parts: Sequence["Corpus"], like: "Corpus | None" = None) -> "Corpus":
        """Put the parts' rows one under another. Texts of `like` come first, as it has them."""
        limits.check_rows(sum(len(part.text_of_row) for part in parts), "The study")
        spelling = {key: text for part in parts for key, text in part.spellings()}
        known = {key: text for key, text in like.spellings() if key in spelling} if like else {}
        known |= {key: spelling[key] for key in sorted(spelling.keys() - known.keys())}
        position = {key: i for i, key in enumerate(known)}
        rows = [np.array([*map(position.get, part.keys), -1])[part.text_of_row] for part in parts]
        tables = tuple(table for part in parts for table in part.tables)
        return cls(tables, list(known), list(known.values()), np.concatenate(rows))

    def parts(self) -> list["Corpus"]:
        """Return each table as a corpus of its own."""
        ends = np.cumsum([len(table.frame) for table in self.tables])
        parts = []
        for table, rows in zip(self.tables, np.split(self.text_of_row, ends[:-1]), strict=True):
            used = np.unique(rows[rows >= 0])
            keys, texts = ([items[i] for i in used] for items in (self.keys, self.texts))
            rows = np.where(rows < 0, -1, np.searchsorted(used, rows))
            parts.append(Corpus((table,), keys, texts, rows))
        return parts

    def only(self, rows: Flags) -> "Corpus":
        """Return the corpus of some rows of its one table."""
        return self if rows.all() else self._of(self.tables[0].only(rows))

    def keys_of(self, texts: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.keys[text] for text in texts)

    def spellings(self) -> Iterator[tuple[str, str]]:
        return zip(self.keys, self.texts, strict=True)

    @property
    def origins(self) -> list[Path]:
        return [table.origin for table in self.tables if table.origin]

    @property
    def column(self) -> int:
        return self.tables[0].column

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The rows of all the tables, with their texts in the first one's text column."""
        frames = [table.frame for table in self.tables]
        return stacked(frames, [t.column for t in self.tables]) if frames[1:] else frames[0]

    @property
    def is_cut(self) -> bool:
        """Whether the rows are passages of the input's."""
        return self.tables[0].cut is not None

    @cached_property
    def whole(self) -> "Corpus":
        """The corpus of the texts that the passages were cut from, or else this one."""
        return self.joined([self._of(t.whole) for t in self.tables]) if self.is_cut else self

    @cached_property
    def whole_row(self) -> Ints:
        """For each row, the row of `whole` that it is from."""
        starts = np.cumsum([0, *(len(table.whole.frame) for table in self.tables)])
        rows = (np.arange(len(t.frame)) if t.cut is None else t.cut.rows for t in self.tables)
        return np.concatenate([start + own for start, own in zip(starts, rows, strict=False)])

    @cached_property
    def contexts(self) -> list[str]:
        """For each distinct passage, the whole text of the first row that has it."""
        texts = self.whole.text_of_row[self.whole_row[self.first_row]]
        return [self.whole.texts[text] for text in texts]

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
        return _HALF_EMOJI.sub(" ", str(self._cells[self.first_row[text]]))

    @cached_property
    def _cells(self) -> list[Any]:
        return [cell for table in self.tables for cell in table.cells]

    def by_row(self, values: np.ndarray, empty: Any) -> np.ndarray:
        """Spread one value per distinct text over the rows."""
        rows = values[self.text_of_row]
        rows[self.text_of_row < 0] = empty
        return rows


def read_table(
    source: Source,
    text_column: Any,
    sheet: str | None,
    note: Note,
    *,
    header: Header = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return any source as a table. `text_column`, if known, helps to find its header and sheet."""
    text_column = listed(text_column)[0]
    options = Options.checked(text_column, sheet, header, encoding)
    if isinstance(source, str | os.PathLike):
        tasks.announce(f"Reading {Path(source).name}")
        frame = read_path(Path(source), options, note)
    else:
        options.note_unused((), "a table in memory", note)
        frame = _as_frame(as_pandas(source), text_column)
    if frame.empty:
        raise InputError("There are no texts: the input has no rows. Give at least one.")
    limits.check_rows(len(frame), "The input")
    return frame


def origin_of(source: Source) -> Path | None:
    return expanded(source).resolve() if isinstance(source, str | os.PathLike) else None


def _tidy_cells(cells: list[Any]) -> list[str]:
    most = limits.MAX_CHARACTERS
    if rows := [i for i, cell in enumerate(cells) if isinstance(cell, str) and len(cell) > most]:
        raise InputError(
            f"A text may have {most:,} characters, and rows {some(rows)} (counting from 0) have "
            "more. Shorten them, or split each into parts."
        )
    return [tidy(cell) for cell in cells]


def _as_frame(source: pd.DataFrame | Iterable[Any], text_column: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.copy()
    name = "text" if text_column is None else text_column
    if isinstance(source, pd.Series):
        return source.to_frame(name if source.name is None else source.name).copy()
    if not isinstance(source, Iterable) or isinstance(source, Mapping | Set | bytes):
        raise InputError(
            f"A {type(source).__name__} cannot be read as texts. Give the path of a file or "
            "folder, a pandas, Polars or Arrow table or column, or a list of strings."
        )
    items = list(islice(source, limits.MAX_ROWS + 1))
    limits.check_rows(len(items), "The input")
    if items and all(isinstance(item, Mapping) for item in items):
        return table_of(items)
    return pd.Series(items, dtype=object).to_frame(name)
