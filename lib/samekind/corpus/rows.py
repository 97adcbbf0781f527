"""The rows of a study's tables as one table, with the respondent and the wave of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import named, plain
from samekind.corpus.layout import Layout, renamed
from samekind.corpus.stacking import counts_rows, stacked
from samekind.corpus.table import Table
from samekind.errors import InputError, and_list, some

#: Takes the positions of some rows, and names them for a message, such as: rows 7, 12 of “may.csv”.
NameRows = Callable[[Ints], str]


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of several tables. New rows are appended, and a correction replaces its row.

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
        saved = stacked([named_like(self.tables[0], table) for table in self.tables])
        return saved if len(saved) == len(self) else self._corrected(saved)

    @cached_property
    def respondent(self) -> Ints:
        """Each row's respondent. An id is one respondent within a wave, and not across waves."""
        ids = pd.Series([id for table in self.tables for id in table.ids], dtype=object)
        saved = pd.Series(np.arange(len(ids)))
        first = np.where(ids == "", saved, saved.groupby([self._named[1], ids]).transform("first"))
        # In a long table, a new response that came with a respondent's known ones is theirs.
        merged, is_known = saved.to_numpy().copy(), self._corrects >= 0
        if self.tables[0].layout.open_end_column is not None and is_known.any():
            tags = [tag for table in self.tables for tag in _tags(table)]
            is_again = pd.DataFrame({"who": first, "tag": tags}).duplicated().to_numpy()
            for row in np.flatnonzero(is_known & ~np.isin(first, first[is_again])):
                merged[first[row]] = merged[first[self._first[self._corrects[row]]]]
        return pd.factorize(merged[first[self._first]])[0]

    @cached_property
    def first_of_respondent(self) -> Ints:
        """Each respondent's first row."""
        return np.unique(self.respondent, return_index=True)[1]

    @property
    def waves(self) -> list[str]:
        """The waves' names, oldest first. A table with no new respondent is not a wave."""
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

    def in_words(self, rows: Ints) -> str:
        """Name some rows as the user finds them, such as: rows 7, 12 of “may.csv”."""
        starts, said = np.cumsum([0, *(len(own.frame) for own in self.tables)]), []
        for n in np.unique(self.table[rows]):
            table, own = self.tables[n], rows[self.table[rows] == n]
            if table.origin is None:
                said.append(by_position(own))
                continue
            # A file with no header above its rows, such as an SPSS file, has records.
            noun = ("row" if 0 in table.skipped else "record") + "s" * (len(own) > 1)
            numbers = table.file_rows[self._first[own] - starts[n]] + 1
            said.append(f"{noun} {some(numbers)} of “{table.origin.name}”")
        return and_list(said)

    @cached_property
    def _waves(self) -> tuple[list[str], Ints]:
        names, of_saved = self._named
        used, waves = np.unique(
            of_saved[self._first[self.first_of_respondent]], return_inverse=True
        )
        return [names[n] for n in used], waves

    @cached_property
    def _named(self) -> tuple[list[str], Ints]:
        """The names that the tables give their waves, and the one of each saved row."""
        names: dict[str, str] = {}
        codes = []

        def number(name: str) -> int:
            names.setdefault(plain(name), name)
            return list(names).index(plain(name))

        for n, table in enumerate(self.tables):
            stem = name = table.wave or (table.origin.name if table.origin else f"table {n + 1}")
            n_alike = 1
            while table.wave is None and plain(name) in names:
                name = f"{stem} ({(n_alike := n_alike + 1)})"
            has_new = table.corrects is None or np.any(table.corrects < 0)
            own = np.full(len(table.frame), number(name) if has_new else -1)
            if table.taken_in is not None:
                own = np.array([*map(number, table.taken_in.categories), own[0]])[
                    table.taken_in.codes
                ]
            codes.append(own)
        return list(names.values()), np.concatenate(codes)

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
        names = [set(map(plain, named_like(self.tables[0], t).columns)) for t in self.tables]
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


def of_source(frame: pd.DataFrame, origin: Path | None, rows: Sequence[int]) -> str:
    """Name some rows of a frame from `read_table` as the user finds them."""
    return Rows((Table.as_read(frame, Layout(((0,),)), origin),)).in_words(np.array(rows))


def by_position(rows: Ints) -> str:
    """Name some rows of a table in memory, which has no file to count them in."""
    return f"row{'s' * (len(rows) > 1)} {some(rows)} (counting from 0)"


def named_like(first: Table, table: Table) -> pd.DataFrame:
    """Return a table's frame, with the first table's names for the columns that both read."""
    ours, theirs = (
        [*(own[0] if own else None for own in each.texts), each.open_end_column, each.id_column]
        for each in (first.layout, table.layout)
    )
    names: dict[int, Any] = {}
    for n, (was, now) in enumerate(zip(ours, theirs, strict=True)):
        if was is not None and (now is not None or n < first.layout.width):
            name = first.frame.columns[was]
            others = (i for i in named(table.frame, name) if i not in theirs)
            if now is None or plain(table.frame.columns[now]) != plain(name):
                names |= dict.fromkeys(others, f"{name} (another)")
                names |= {} if now is None else {now: name}
    return renamed(table.frame, names)


def _tags(table: Table) -> list[str]:
    """Return the tag of each row's open-end, in a long table."""
    open_ends, asked = table.open_ends
    tags = np.array([*(own.tag for own in open_ends), ""], dtype=object)
    return tags[asked[np.unique(table.responses, return_index=True)[1]]].tolist()


def _is_filled(column: "pd.Series[Any]") -> Flags:
    return (column.notna() & (column.astype(str).str.strip() != "")).to_numpy()
