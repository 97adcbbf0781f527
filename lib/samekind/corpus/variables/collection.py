"""`Variables`: all the variables of one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus.binning import as_numbers, as_words, bands
from samekind.corpus.columns import find_text_column, named
from samekind.corpus.variables.edits import VariableEdit
from samekind.errors import InputError, some


@dataclass(frozen=True, eq=False)
class Variables:
    """A table's columns and the variables that the user derived. Each is read on first use."""

    frame: pd.DataFrame
    edits: Mapping[str, VariableEdit] = field(default_factory=dict)
    #: The rows of `frame` that the variables cover; None for all.
    rows: Ints | None = None

    def __len__(self) -> int:
        return len(self.frame if self.rows is None else self.rows)

    def edited(self, edits: Mapping[str, VariableEdit]) -> "Variables":
        """Return the variables with other edits. Only those that change are read again."""
        return replace(self, edits=edits)

    def take(self, rows: Ints) -> "Variables":
        """Return the variables of these rows, which may repeat. None is read again."""
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    def __contains__(self, name: Any) -> bool:
        return bool(named(self.frame, name))

    def name_of(self, name: Any) -> str:
        """Return the name of the variable with this name, id or wording."""
        return str(self.frame.columns[find_text_column(self.frame, name)])

    def column(self, name: Any) -> "pd.Series[Any]":
        column = self.frame.iloc[:, find_text_column(self.frame, name)]
        return (column if self.rows is None else column.iloc[self.rows]).reset_index(drop=True)

    def weights(self, name: Any, counted: Flags) -> Floats:
        """Return each row's survey weight, which is 0 outside the mask `counted`."""
        weights = np.where(counted, as_numbers(self.column(name)), 0)
        if len(odd := np.flatnonzero(~(weights >= 0))):
            raise InputError(
                f"The column {self.name_of(name)!r} has no weight in rows {some(odd)} (counting "
                "from 0). Give each row a number from 0 up."
            )
        return weights

    def checked_filter(self, where: Any) -> dict[str, list[str]]:
        """Return a filter as it is saved: each variable's name with a list of its values."""
        return {
            self.name_of(name): [*map(as_words, own if pd.api.types.is_list_like(own) else [own])]
            for name, own in (where or {}).items()
        }

    def selected(self, where: Any) -> Flags:
        """Return the mask of the rows in which each variable has one of the given values."""
        rows = np.ones(len(self), dtype=bool)
        for name, values in self.checked_filter(where).items():
            column = self.column(name)
            is_band = bands(column, most=30).isin(values)
            rows &= (is_band | column.astype(object).map(as_words).isin(values)).to_numpy()
        return rows

    def filter_in_words(self, where: Any) -> str:
        """Return a filter as a clause, such as: “region” is North or South."""
        checked = self.checked_filter(where).items()
        return " and ".join(f"“{name}” is {' or '.join(values)}" for name, values in checked)

    def derived(self) -> dict[str, Any]:
        """Return the cells of each variable that the user made, for an export."""
        return {}

    def summary(self) -> pd.DataFrame:
        """Return one row per variable."""
        return pd.DataFrame(index=self.frame.columns)
