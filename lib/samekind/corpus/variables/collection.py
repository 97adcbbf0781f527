"""`Variables`: all the variables of one table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus.columns import find_text_column, named, plain
from samekind.corpus.dictionary import Description, descriptions
from samekind.corpus.rows import NameRows, by_position
from samekind.corpus.variables import edits as editing
from samekind.corpus.variables import filters
from samekind.corpus.variables.bands import BLANK
from samekind.corpus.variables.edits import VariableEdit
from samekind.corpus.variables.reading import read
from samekind.corpus.variables.variable import Variable, spelt
from samekind.errors import InputError

#: Separates the options of a derived multiple choice in a cell.
SEPARATOR = "; "
N_SAMPLED = 2_000


@dataclass
class _Cache:
    descriptions: dict[str, Description] | None = None
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    sample: "Variables | None" = None
    #: By a variable's name and the edits that it depends on.
    variables: dict[str, Variable] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Variables:
    """A table's columns and the variables that the user derived. Each is read on first use."""

    frame: pd.DataFrame
    edits: Mapping[str, VariableEdit] = field(default_factory=dict)
    #: The rows of `frame` that the variables cover; None for all.
    rows: Ints | None = None
    #: In a long table, each row's respondent.
    respondents: Ints | None = None
    _cache: _Cache = field(default_factory=_Cache, repr=False)

    def __len__(self) -> int:
        return len(self.frame if self.rows is None else self.rows)

    def edited(self, edits: Mapping[str, VariableEdit]) -> "Variables":
        """Return the variables with other edits. Only those that change are read again."""
        return replace(self, edits=edits)

    def take(self, rows: Ints) -> "Variables":
        """Return the variables of these rows, which may repeat. None is read again."""
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    def sampled(self) -> "Variables":
        """Return the variables of a sample of the rows, for detecting types quickly."""
        if self._cache.sample is None:
            self._cache.sample = Variables(self.frame.iloc[:: max(1, len(self.frame) // N_SAMPLED)])
        return self._cache.sample.edited(self.edits)

    def filled_within(self, respondents: Ints) -> "Variables":
        """Copy each respondent's value to all their rows, in variables where nobody has two."""
        return replace(self, respondents=respondents)

    def names_beside(self, left_out: Iterable[Any] = ()) -> list[str]:
        """Return the names of the variables, except those of some columns."""
        names = dict.fromkeys([*map(str, self.frame.columns), *self._derived.values()])
        others = set(map(str, left_out))
        return [name for name in names if name not in others]

    def __contains__(self, name: Any) -> bool:
        return plain(name) in self._derived or bool(named(self.frame, name))

    def name_of(self, name: Any) -> str:
        """Return the name of the variable with this name, id or wording."""
        if derived := self._derived.get(plain(name)):
            return derived
        if str(name) in self._positions and self.frame.columns.is_unique:
            return str(name)
        return str(self.frame.columns[find_text_column(self.frame, name)])

    def __getitem__(self, name: Any) -> Variable:
        return self._covered(self.name_of(name))

    def as_dates(self, name: Any) -> Variable:
        """Return a variable as dates if it can be: 20260105 and Unix times are then dates too."""
        variable = self[name]
        if variable.type == "date" or variable.name in self.edits:
            return variable
        dated = self.edited({variable.name: VariableEdit(type="date")})[name]
        return dated if dated.type == "date" else variable

    def weights(self, name: Any, counted: Flags, in_words: NameRows = by_position) -> Floats:
        """Return each row's survey weight, which is 0 outside the mask `counted`.

        `in_words` names the table's rows in an error.
        """
        variable = self[name].checked()
        # A weight of 9 beside 1, 2 and 3 is not a code for missing.
        numbers = variable.numbers(variable.values["missing"] & ~variable.values["guessed"])
        weights = np.where(counted, numbers, 0)
        if len(odd := np.flatnonzero(~(weights >= 0))):
            rows = in_words(odd if self.rows is None else self.rows[odd])
            raise InputError(
                f"The column {variable.name!r} has no weight in {rows}. Give each row a number "
                "from 0 up, or do without weights."
            )
        return weights

    # Filters

    def checked_filter(self, where: Any) -> dict[str, list[str]]:
        """Return a filter as it is saved: each variable's name with a list of its values."""
        self.selected(where)
        return self._filter(where)

    def selected(self, where: Any, strict: bool = True) -> Flags:
        """Return the mask of the rows in which each variable has one of the given values.

        A value that a variable does not have is an error if `strict`, and else matches no row.
        """
        rows = np.ones(len(self), dtype=bool)
        for name, values in self._filter(where).items():
            variable, passes = self._covered(name), np.zeros(len(self), dtype=bool)
            for value in values:
                if (found := filters.matching(variable, value)) is not None:
                    passes |= found
                elif strict:
                    editing.check_values(variable, [value])
            rows &= passes
        return rows

    def filter_in_words(self, where: Any) -> str:
        """Return a filter as a clause, such as: “region” is North or South."""
        checked = self._filter(where).items()
        return " and ".join(f"“{name}” is {' or '.join(values)}" for name, values in checked)

    def _filter(self, where: Any) -> dict[str, list[str]]:
        if not isinstance(where, Mapping | None):
            raise InputError(
                f'where is {where!r:.80}. Give values by variable, as {{"region": "North"}}.'
            )
        listed = {self.name_of(name): editing.listed(own) for name, own in (where or {}).items()}
        if empty := [name for name, values in listed.items() if not values]:
            raise InputError(f"where gives {empty[0]!r} no value. Name at least one.")
        return {name: [own or BLANK for own in values] for name, values in listed.items()}

    # Edits

    def checked_edit(self, name: Any, changes: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """Return the name and the arguments of `Study.set_variable` as they are saved."""
        changes = dict(changes)
        if changes.get("source") is None:
            name = self.name_of(name)
        else:
            name, changes["source"] = spelt(name), self.name_of(changes["source"])
            name = self._derived.get(plain(name), name)
            if not name or (name in self and plain(name) not in self._derived):
                raise InputError(f"A new variable cannot be called {name!r}. Choose a free name.")
            if name in self._lineage(changes["source"]):
                raise InputError(f"{name!r} cannot be derived from itself. Name another source.")
        changes = editing.checked_changes(changes)
        edit = self._edit(name).changed(changes)
        if edit.source and (keys := [key for key in editing.READING if getattr(edit, key)]):
            raise InputError(f"{keys[0]} says how a column is read. Set it on {edit.source!r}.")
        if edit.source or name in self._positions:
            editing.check_fits(self._before_recoding(name, edit), edit, changes)
        elif users := [own for own, other in self.edits.items() if other.source == name]:
            raise InputError(f"{users[0]!r} is derived from {name!r}. Remove it first.")
        return name, changes

    def derived(self) -> dict[str, Any]:
        """Return the cells of each variable that the user derived, for an export."""
        return {name: _cells(self._covered(name)) for name in self._derived.values()}

    def summary(self) -> pd.DataFrame:
        """Return one row per variable. A text lists no values, and a number or date its range."""
        rows = {
            name: _summary(self._covered(name), self._edit(name)) for name in self.names_beside()
        }
        return pd.DataFrame.from_dict(rows, "index").rename_axis("variable")

    # Reading

    @cached_property
    def _positions(self) -> dict[str, int]:
        """The first column of each name."""
        return {str(name): i for i, name in reversed(list(enumerate(self.frame.columns)))}

    @cached_property
    def _derived(self) -> dict[str, str]:
        return {plain(name): name for name, edit in self.edits.items() if edit.source}

    def _edit(self, name: str) -> VariableEdit:
        return self.edits.get(name, VariableEdit())

    def _lineage(self, name: str) -> list[str]:
        """Return a variable's name, then its source's, and so on."""
        names = [name]
        while (source := self._edit(names[-1]).source) and source not in names:
            names.append(source)
        return names

    def _covered(self, name: str) -> Variable:
        whole = self._whole(name)
        whole = whole if self.respondents is None else whole.filled_within(self.respondents)
        return whole if self.rows is None else whole.take(self.rows)

    def _whole(self, name: str) -> Variable:
        key = repr([(own, self._edit(own)) for own in self._lineage(name)])
        if key not in self._cache.variables:
            edit = self._edit(name)
            self._cache.variables[key] = editing.recoded(self._before_recoding(name, edit), edit)
        return self._cache.variables[key]

    def _before_recoding(self, name: str, edit: VariableEdit) -> Variable:
        if edit.source:
            return replace(editing.with_missing(self._whole(edit.source), edit), name=name)
        if self._cache.descriptions is None:
            self._cache.descriptions, self._cache.cells = descriptions(self.frame), self.frame[:]
            self._cache.cells.attrs = {}  # pandas would copy them at each step
        if name not in self._positions:
            empty = read(name, pd.Series(np.nan, range(len(self.frame))), {}, VariableEdit())
            return replace(empty, problem=f"The study no longer has the column {name!r}.")
        about = self._cache.descriptions.get(name, {})
        return read(name, self._cache.cells.iloc[:, self._positions[name]], about, edit)


def _cells(variable: Variable) -> Any:
    labels, holds = variable.values["label"], variable.holds.sorted_indices()
    if variable.type == "multiple choice":
        ticked = np.split(labels.to_numpy()[holds.indices], holds.indptr[1:-1])
        return np.array([SEPARATOR.join(own) or None for own in ticked], dtype=object)
    if variable.type in ("number", "scale"):
        return variable.numbers(variable.values["missing"])
    cells = np.full(holds.shape[0], None, dtype=object)
    cells[~variable.is_blank] = labels.to_numpy()[holds.indices]
    if variable.type in ("date", "text"):
        return cells
    return pd.Categorical(cells, labels.unique(), ordered=variable.type == "ordered choice")


def _summary(variable: Variable, edit: VariableEdit) -> dict[str, Any]:
    values = variable.values
    valid = values[~values["missing"] & ~variable.is_unread]
    shown = [] if variable.type == "text" or variable.problem else valid["label"].tolist()
    if shown and variable.type == "date":
        shown = [f"{valid['day'].min():%Y-%m-%d} to {valid['day'].max():%Y-%m-%d}"]
    elif shown and variable.type == "number":
        shown = [f"{valid['number'].min():.10g} to {valid['number'].max():.10g}"]
    return {
        "type": variable.type,
        "values": shown,
        "missing": values["label"][values["missing"]].tolist(),
        "unread": values["label"][variable.is_unread].tolist(),
        "blank": int(variable.is_blank.sum()),
        "source": edit.source or "",
        "problem": str(variable.problem),
    }
