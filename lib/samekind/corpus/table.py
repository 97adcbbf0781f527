"""One table of the user's, and the text that each of its rows holds."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import find_text_column
from samekind.corpus.dictionary import without_missing
from samekind.corpus.stacking import counts_rows
from samekind.errors import InputError


class Cut(NamedTuple):
    """The table that passages were cut from, and each passage's row in it."""

    whole: "Table"
    rows: Ints


@dataclass(frozen=True, eq=False)
class Table:
    """Rows as they came in, or their passages."""

    frame: pd.DataFrame
    #: The position of the text column.
    column: int
    #: The file or folder that they came from.
    origin: Path | None = None
    #: The positions of further columns, such as a body after a title, that go on with the text.
    also: tuple[int, ...] = ()
    #: Given where each row is a passage.
    cut: Cut | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame, text_column: Any, origin: Path | None = None) -> "Table":
        """`text_column` is a name, a list of names, or None to have the column found."""
        found = (find_text_column(frame, name) for name in listed(text_column))
        first, *also = dict.fromkeys(found)
        return cls(frame, first, origin, tuple(also))

    @property
    def whole(self) -> "Table":
        """The table as it came in."""
        return self if self.cut is None else self.cut.whole

    @property
    def text_columns(self) -> list[Any]:
        return [self.frame.columns[i] for i in (self.column, *self.also)]

    @cached_property
    def cells(self) -> list[Any]:
        """Each row's text as it was typed. The cells of several columns each begin a line."""
        texts = without_missing(self.frame.iloc[:, [self.column, *self.also]])
        columns = [column.tolist() for _, column in texts.items()]
        return list(map(joined_cells, *columns)) if self.also else columns[0]

    def in_passages(self, passages: list[str], rows: Ints) -> "Table":
        """Return a row for each passage, with the other cells of the row that it is from."""
        frame = _taken(self.frame, rows)
        frame.isetitem(self.column, pd.array(passages, dtype=object))
        return Table(frame, self.column, self.origin, cut=Cut(self, rows))

    def only(self, kept: Flags) -> "Table":
        """Return the table of some of the rows."""
        if self.cut is None:
            return replace(self, frame=_taken(self.frame, np.flatnonzero(kept)))
        whole, rows = self.cut.whole, self.cut.rows[kept]
        whole = whole.only(np.isin(np.arange(len(whole.frame)), rows))
        passages = [self.cells[i] for i in np.flatnonzero(kept)]
        return whole.in_passages(passages, np.unique(rows, return_inverse=True)[1])


def listed(text_column: Any) -> list[Any]:
    """Return one name, or a list of them, as a list. A tuple is a name in a header of two rows."""
    if isinstance(text_column, list) and not text_column:
        raise InputError("text_column is []. Name a column, or leave it out.", "bad_argument")
    return text_column if isinstance(text_column, list) else [text_column]


def joined_cells(*cells: Any) -> Any:
    """Return a row's cells as one text. A cell that is no text is returned, to be refused."""
    for cell in cells:
        if isinstance(cell, bytes) or pd.api.types.is_list_like(cell):
            return cell
    return "\n".join(str(cell) for cell in cells if not pd.isna(cell) and str(cell).strip())


def _taken(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    taken = frame.take(rows)
    return taken.reset_index(drop=True) if counts_rows(frame) else taken
