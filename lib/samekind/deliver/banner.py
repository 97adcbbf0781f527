"""The columns of a table, and the tests between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from xlsxwriter.utility import xl_col_to_name

from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.display import cut
from samekind.corpus.variables import Variable
from samekind.corpus.variables.bands import OTHER, Bands, bands
from samekind.corpus.variables.variable import one_hot
from samekind.deliver.results import Base
from samekind.errors import InputError, count
from samekind.estimate import differences
from samekind.estimate.differences import FALSE_DISCOVERY_RATE

HIGHER, LOWER = "▲", "▼"
# A column whose effective base is smaller is flagged, and is never compared.
LOW_BASE, LOW = 30, "*"
ABOUT_LOW = f"{LOW} marks a base under {LOW_BASE}, whose figures are too unsure to compare."
# The columns of a variable that has more are not compared in pairs.
MAX_LETTERED = 16
# A sentence lists this many of the values that were left out.
N_LISTED = 4
WAVE = "Wave"


@dataclass(frozen=True, eq=False)
class Banner:
    """The values of some variables side by side, and the respondents of a base under each."""

    base: Base
    #: By variable. Each has a row for each respondent in the base.
    bands: Mapping[str, Bands]
    #: What a reader should know about the columns, in sentences.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, base: Base, columns: Any, period: str | None = None) -> "Banner":
        names = list(columns) if isinstance(columns, list) else [columns]
        if not names:
            raise InputError("Name at least one column to make a table by.")
        variables = {(own := variable_in(base, name, period)).name: own for name in names}
        banded = {name: _bands(base, own, period) for name, own in variables.items()}
        if period is not None and not any(band.period for band in banded.values()):
            raise InputError(f"A table by {period} needs dates, and {names[0]!r} holds none.")
        notes = (note for name in banded for note in _about_bands(variables[name], banded[name]))
        return cls(base, banded, tuple(notes))

    @classmethod
    def of_waves(cls, base: Base) -> "Banner":
        """Return the waves that have anyone in the base."""
        filled, wave = np.unique(base.respondents.wave[base.counted], return_inverse=True)
        names = [base.respondents.waves[own] for own in filled]
        return cls(base, {WAVE: Bands(names, one_hot(wave, len(names)), "wave")})

    def beside(self, other: "Banner") -> "Banner":
        return Banner(self.base, {**self.bands, **other.bands}, self.notes + other.notes)

    @cached_property
    def index(self) -> pd.MultiIndex:
        labels = [(name, value) for name, band in self.bands.items() for value in band.names]
        return pd.MultiIndex.from_tuples(labels)

    @property
    def over_time(self) -> tuple[str, ...]:
        return tuple(name for name, band in self.bands.items() if band.period)

    @cached_property
    def groups(self) -> sparse.csr_array:
        """Columns by all respondents."""
        found = sparse.coo_array(sparse.hstack([band.holds for band in self.bands.values()]))
        respondents = np.flatnonzero(self.base.counted)[found.row]
        shape = (len(self.index), len(self.base.counted))
        return sparse.csr_array((found.data, (found.col, respondents)), shape)

    @cached_property
    def sizes(self) -> pd.DataFrame:
        """Each column's respondents, their summed weights, and Kish's effective number of them."""
        return sizes_of(self.groups, self.base.weights).set_axis(self.index)

    @cached_property
    def is_low(self) -> Flags:
        return is_low(self.sizes["effective"])

    @cached_property
    def column_letters(self) -> "pd.Series[str]":
        """Each column's letter. There is none where a variable's columns overlap or are many."""
        bands = list(self.bands.values())
        has_letters = [
            1 < len(band.names) <= MAX_LETTERED and band.holds.sum(axis=1).max() <= 1
            for band in bands
        ]
        has_letter = np.repeat(has_letters, [len(band.names) for band in bands])
        letters = np.full(len(has_letter), "", dtype=object)
        letters[has_letter] = list(map(xl_col_to_name, range(has_letter.sum())))
        return pd.Series(letters, self.index, object)

    def marks(self, p_values: Floats, is_higher: Flags) -> np.ndarray:
        """Return ▲, ▼ or "", given each column's tests against all other respondents."""
        return marks(np.where(self.is_low[:, None], np.nan, p_values), is_higher)

    def letters(self, compare: Callable[[Ints, Ints], tuple[Floats, Flags]]) -> np.ndarray:
        """Return, as columns by figures, the letters of the columns that each is higher than.

        `compare` tests pairs of columns, as `differences.compare` does. The false discovery rate
        is held for each variable's pairs.
        """
        names, variable = self.column_letters.to_numpy(), self.index.codes[0]
        tested = np.flatnonzero((names != "") & ~self.is_low)
        pairs = [(i, j) for i, j in combinations(tested, 2) if variable[i] == variable[j]]
        one, other = np.array(pairs, np.intp).reshape(-1, 2).T
        p_values, is_higher = compare(one, other)
        letters = np.full((len(names), p_values.shape[1]), "", dtype=object)
        passes = np.zeros(p_values.shape, dtype=bool)
        for family in (variable[one] == own for own in np.unique(variable[one])):
            passes[family] = differences.discoveries(p_values[family])
        for pair, figure in np.argwhere(passes):
            higher, lower = pairs[pair][:: 1 if is_higher[pair, figure] else -1]
            letters[higher, figure] = f"{letters[higher, figure]} {names[lower]}".lstrip()
        return letters

    def about_tests(self, figure: str, errors: str) -> str:
        """Explain the significance marks of a kind of figure, and which errors they allow for."""
        said = [about_marks(figure, "in all others", errors)]
        said += [ABOUT_LOW] * bool((self.is_low & (self.sizes["respondents"] > 0)).any())
        return " ".join([*said, *self.notes])


def variable_in(base: Base, name: Any, period: str | None) -> Variable:
    """Return a variable of the respondents in the base."""
    variables = base.respondents.variables_for([name])
    variable = variables.as_dates(name) if period else variables[name]
    return variable.take(np.flatnonzero(base.counted))


def sizes_of(groups: sparse.csr_array | Flags, weights: Floats) -> pd.DataFrame:
    """Return the three bases of some groups, which are groups by respondents."""
    n, total, squares = (groups @ weights**power for power in (0, 1, 2))
    effective = total**2 / np.maximum(squares, 1e-300)
    return pd.DataFrame({"respondents": n.astype(int), "weighted": total, "effective": effective})


def is_low(effective: Any) -> Flags:
    return np.round(np.asarray(effective)) < LOW_BASE


def marks(p_values: Floats, is_higher: Flags) -> np.ndarray:
    signs = np.where(is_higher, HIGHER, LOWER)
    return np.where(differences.discoveries(p_values), signs, "").astype(object)


def about_marks(figure: str, others: str, errors: str) -> str:
    return (
        f"{HIGHER} and {LOWER} mark a {figure} that is higher or lower than {others}, beyond "
        f"{errors}, with the false discovery rate of the whole table held to "
        f"{FALSE_DISCOVERY_RATE:.0%}."
    )


def listed(variable: Variable, among: Any) -> str:
    """List the values of a mask that someone has, as in: “Refused” (3 respondents)."""
    counts = pd.Series(variable.counts, variable.values["label"])
    found = counts[(variable.counts > 0) & np.asarray(among)]
    values = [
        f"“{cut(str(label), 40)}” ({count(n, 'respondent')})"
        for label, n in found[:N_LISTED].items()
    ]
    if n_more := int(found[N_LISTED:].sum()):
        values.append(f"others ({count(n_more, 'respondent')})")
    return ", ".join(values)


def _bands(base: Base, variable: Variable, period: str | None) -> Bands:
    """Return a variable's bands. Ranges come from all who were asked, so open-ends share them."""
    if variable.type != "number":
        return bands(variable, period)
    everyone = base.respondents.variables_for([variable.name])[variable.name]
    whole = bands(everyone.take(np.flatnonzero(base.selected)), period)
    holds = whole.holds[np.flatnonzero(base.counted[base.selected])]
    filled = np.flatnonzero(holds.sum(axis=0))
    return Bands([whole.names[i] for i in filled], holds[:, filled], None)


def _about_bands(variable: Variable, band: Bands) -> list[str]:
    said, name = [], variable.name
    if variable.type == "multiple choice":
        said.append(f"Under “{name}”, the columns overlap: each has all who chose its option.")
    if OTHER in band.names:
        n_other = count(int(band.holds.sum(axis=0)[band.names.index(OTHER)]), "respondent")
        said.append(f"Under “{name}”, {OTHER} has {n_other} with rare or odd values.")
    if band.period and (unread := listed(variable, variable.is_unread)):
        said.append(f"Not read as dates: {unread}.")
    return said
