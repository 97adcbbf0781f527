"""`Variable`: one column, read into a type."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus.columns import plain
from samekind.corpus.texts import as_words
from samekind.errors import InputError

Type = Literal[
    "single choice", "ordered choice", "multiple choice", "scale", "number", "date", "text"
]


@dataclass(frozen=True, eq=False)
class Variable:
    """A variable's distinct values, and the rows that have each.

    `values` is in the order of a table's headings, and has these columns:

    - label: the value as it is shown.
    - code: its code in a labelled file, as a string; else "".
    - number, day: what it is read as, if anything.
    - missing: whether it stands for no answer, as "Don't know" does.
    - guessed: whether it is missing only because its number lies apart from the others.
    """

    name: str
    type: Type
    values: pd.DataFrame
    #: Rows by values. A blank row has none, and only a multiple choice has several.
    holds: sparse.csr_array
    #: Why it cannot be used until the user says how to read it, such as dates that read two ways.
    problem: str = ""

    def take(self, rows: Ints) -> "Variable":
        return replace(self, holds=self.holds[rows])

    def filled_within(self, groups: Ints) -> "Variable":
        """Give each blank row the value of its group's other rows, unless any group has two."""
        rows = np.flatnonzero(~self.is_blank)
        first = np.full(groups.max() + 1, -1)
        first[groups[rows[::-1]]] = rows[::-1]
        if (self.holds[rows] != self.holds[first[groups[rows]]]).nnz:
            return self
        return self.take(np.where(first[groups] < 0, np.arange(len(groups)), first[groups]))

    def checked(self) -> "Variable":
        if self.problem:
            raise InputError(self.problem)
        return self

    @cached_property
    def counts(self) -> Ints:
        """The number of rows with each value."""
        return np.bincount(self.holds.indices, minlength=len(self.values))

    @property
    def is_blank(self) -> Flags:
        return np.diff(self.holds.indptr) == 0

    @property
    def is_unread(self) -> Flags:
        """Mask of the values that are not missing, and yet have no number or day as others do."""
        read = self.values["day" if self.type == "date" else "number"].notna()
        is_valid = ~self.values["missing"]
        return (is_valid & ~read & bool((read & is_valid).any())).to_numpy()

    def rows_with(self, values: Any) -> Flags:
        """Return the mask of the rows that have any value of this mask."""
        return self.holds @ np.asarray(values, dtype=float) > 0

    def numbers(self, left_out: Any) -> Floats:
        """Return each row's number; NaN if it has none, or a value of the mask `left_out`."""
        numbers = self.values["number"].mask(left_out).to_numpy(float)
        return np.where(self.is_blank, np.nan, self.holds @ numbers)

    def find(self, wanted: Iterable[Any]) -> Flags:
        """Return the mask of the values with these labels or, failing that, codes or numbers."""
        found = np.zeros(len(self.values), dtype=bool)
        for word in map(spelt, wanted):
            own = self._keys == plain(word)
            if word and not own.any():
                number = pd.to_numeric(pd.Series([word]), errors="coerce")[0]
                own = self.values["code"] == word
                own = own if own.any() else self.values["number"] == number
            found |= own.to_numpy()
        return found

    @cached_property
    def _keys(self) -> "pd.Series[str]":
        return self.values["label"].map(plain)

    def in_order(self, order: Any) -> "Variable":
        """Return the variable with only the values at these positions, in this order."""
        order = np.asarray(order, dtype=np.intp)
        values = self.values.iloc[order].reset_index(drop=True)
        return replace(self, values=values, holds=self.holds[:, order])

    def joined(self, keys: Any) -> "Variable":
        """Merge the values that have the same key into the first of them."""
        groups = pd.factorize(pd.Series(keys, dtype=object))[0]
        values = self.values.iloc[np.unique(groups, return_index=True)[1]].reset_index(drop=True)
        holds = (self.holds @ one_hot(groups, len(values))).sign()
        return replace(self, values=values, holds=holds)

    def with_values(self, **columns: Any) -> "Variable":
        return replace(self, values=self.values.assign(**columns))


def one_hot(positions: Any, n_columns: int) -> sparse.csr_array:
    """Return a matrix with a 1 at each row's position. A row with -1 has none."""
    positions = np.asarray(positions, dtype=np.intp)
    rows = np.flatnonzero(positions >= 0)
    ones = np.ones(len(rows), dtype=np.float32)
    return sparse.csr_array((ones, (rows, positions[rows])), (len(positions), n_columns))


def spelt(cell: Any) -> str:
    """Return a cell as a string, in which 7.0 is 7."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return as_words(int(cell) if is_whole else cell)
