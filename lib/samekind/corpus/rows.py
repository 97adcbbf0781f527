"""The rows of a study's tables as one table, with the respondent and the wave of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import named, plain
from samekind.corpus.layout import renamed
from samekind.corpus.stacking import counts_rows, stacked
from samekind.corpus.table import Table
from samekind.errors import InputError, some


@dataclass(frozen=True, eq=False)
class Rows:
    """Each table's new rows follow the earlier ones. A correction takes the place of its row.

    A *saved* row is any row of any table, corrections included.
    """

    tables: tuple[Table, ...]

    def __len__(self) -> int:
        return len(self._first)

    @cached_property
    def of_saved(self) -> Ints:
        """For each saved row, the row that it is or corrects."""
        return np.where(self._corrects < 0, np.cumsum(self._corrects < 0) - 1, self._corrects)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """All the rows. The columns that a layout reads have the first table's names."""
        if len(self.tables) == 1:
            return self.tables[0].frame
        saved = stacked([_named_like(self.tables[0], table) for table in self.tables])
        return saved if len(saved) == len(self) else self._corrected(saved)

    @cached_property
    def respondent(self) -> Ints:
        """Each row's respondent. An id is one respondent within a table, and not across waves."""
        codes, n_saved = [], 0
        for table in self.tables:
            own = np.arange(len(table.frame))
            if table.layout.id_column is not None:
                ids = pd.Series(table.ids, dtype=object)
                own = np.where(ids == "", own, pd.Series(own).groupby(ids).transform("first"))
            codes.append(n_saved + own)
            n_saved += len(own)
        first_saved = np.concatenate(codes)
        # A new row belongs to an earlier respondent if it came with a correction of theirs.
        merged = np.arange(n_saved)
        for saved in np.flatnonzero(self._corrects >= 0):
            merged[first_saved[saved]] = merged[first_saved[self._first[self._corrects[saved]]]]
        return pd.factorize(merged[first_saved[self._first]])[0]

    @cached_property
    def first_of_respondent(self) -> Ints:
        """Each respondent's first row."""
        return np.unique(self.respondent, return_index=True)[1]

    @property
    def waves(self) -> list[str]:
        """The waves' names, oldest first. A table that brought no respondent is no wave."""
        return self._waves[0]

    @property
    def wave_of_respondent(self) -> Ints:
        return self._waves[1]

    @property
    def wave(self) -> Ints:
        """Each row's wave."""
        return self.wave_of_respondent[self.respondent]

    def find_wave(self, name: Any) -> int:
        if found := [i for i, own in enumerate(self.waves) if plain(own) == plain(name)]:
            return found[0]
        known = some(map(repr, self.waves), 40)
        raise InputError(f"There is no wave {name!r:.80}. Choose one of these: {known}.")

    @cached_property
    def table(self) -> Ints:
        """The table that brought each row."""
        return self._table_of_saved[self._first]

    @cached_property
    def _waves(self) -> tuple[list[str], Ints]:
        tables, of_respondent = np.unique(self.table[self.first_of_respondent], return_inverse=True)
        names: dict[str, str] = {}
        numbers = []
        for n in tables.tolist():
            table = self.tables[n]
            stem = name = table.wave or (table.origin.name if table.origin else f"table {n + 1}")
            n_alike = 1
            while table.wave is None and plain(name) in names:
                name = f"{stem} ({(n_alike := n_alike + 1)})"
            names.setdefault(plain(name), name)
            numbers.append(list(names).index(plain(name)))
        return list(names.values()), np.array(numbers)[of_respondent]

    @cached_property
    def _corrects(self) -> Ints:
        own = (np.full(len(t.frame), -1) if t.corrects is None else t.corrects for t in self.tables)
        return np.concatenate(list(own))

    @cached_property
    def _first(self) -> Ints:
        """The saved row that brought each row."""
        return np.flatnonzero(self._corrects < 0)

    @cached_property
    def _table_of_saved(self) -> Ints:
        return np.repeat(np.arange(len(self.tables)), [len(table.frame) for table in self.tables])

    def _corrected(self, saved: pd.DataFrame) -> pd.DataFrame:
        """Take each cell from the last table that has its column, but a text from the first."""
        texts = {i for own in self.tables[0].layout.texts for i in own}
        names = [set(map(plain, table.frame.columns)) for table in self.tables]
        later, columns = np.flatnonzero(self._corrects >= 0), []
        for i, (name, column) in enumerate(saved.items()):
            source = self._first.copy()
            if i in texts:
                is_filled = _is_filled(column)
                given = later[is_filled[later] & ~is_filled[source[self._corrects[later]]]][::-1]
            else:
                has_column = np.array([plain(name) in own for own in names])
                given = later[has_column[self._table_of_saved[later]]]
            source[self._corrects[given]] = given
            columns.append(column.take(source).reset_index(drop=True))
        frame = pd.concat(columns, axis=1).set_axis(saved.columns, axis=1)
        frame.attrs = saved.attrs
        return frame if counts_rows(saved) else frame.set_axis(saved.index[self._first])


def _named_like(first: Table, table: Table) -> pd.DataFrame:
    """Return a table's frame, with the first table's name for each column of texts."""
    names, pairs = dict[int, Any](), zip(first.layout.texts, table.layout.texts, strict=True)
    for ours, theirs in ((was[0], now[0]) for was, now in pairs if now):
        if plain(name := first.frame.columns[ours]) != plain(table.frame.columns[theirs]):
            names |= dict.fromkeys(named(table.frame, name), f"{name} (not the texts)") | {
                theirs: name
            }
    return renamed(table.frame, names)


def _is_filled(column: "pd.Series[Any]") -> Flags:
    return (column.notna() & (column.astype(str).str.strip() != "")).to_numpy()
