"""The columns of the grid of responses. Each can filter, sort and show any of the units."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from samekind import Study
from samekind._util.arrays import Flags, Ints
from samekind._util.display import cut
from samekind.corpus import Corpus, tidy
from samekind.corpus.texts import identifier
from samekind.corpus.variables import Variable
from samekind.corpus.variables.bands import Bands, bands
from samekind.groups.word_query import WordQuery

TEXT_CHARACTERS, CELL_CHARACTERS = 1_500, 200
#: Cache of bands by variable. A study keeps a variable until it is edited or rows are added.
_BANDS: WeakKeyDictionary[Variable, Bands] = WeakKeyDictionary()


class Column:
    """Its methods take units, which are responses or passages, and return a value for each."""

    #: What it can be filtered by. With None, the user types a search.
    options: Sequence[str] | None = ()

    def matches(self, units: Ints, wanted: str) -> Flags:
        raise NotImplementedError

    def ranks(self, units: Ints) -> np.ndarray:
        raise NotImplementedError

    def cells(self, units: Ints) -> list[Any]:
        raise NotImplementedError


class RowColumn(Column):
    """The respondent's id if the study has ids, and else the row's place in it, from 1."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def ranks(self, units: Ints) -> Ints:
        return units

    def cells(self, units: Ints) -> list[str]:
        rows, ids = self._corpus.row_of_unit[units], self._corpus.layout.id_column
        if ids is None:
            return [f"{row + 1:,}" for row in rows]
        return list(map(identifier, self._corpus.frame.iloc[rows, ids]))


class TextColumn(Column):
    options = None

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def matches(self, units: Ints, wanted: str) -> Flags:
        query, (texts, which) = WordQuery(tidy(wanted)), self._distinct(units)
        return np.array(list(map(query.matches, texts)), dtype=bool)[which]

    def ranks(self, units: Ints) -> Ints:
        texts, which = self._distinct(units)
        order = sorted(range(len(texts)), key=lambda i: texts[i].casefold())
        return np.argsort(order)[which]

    def cells(self, units: Ints) -> list[str]:
        texts = self._corpus.text_of_unit[units]
        return [cut(self._corpus.as_typed(text), TEXT_CHARACTERS) for text in texts]

    def _distinct(self, units: Ints) -> tuple[list[str], Ints]:
        texts, which = np.unique(self._corpus.text_of_unit[units], return_inverse=True)
        return [self._corpus.texts[text] for text in texts.tolist()], which


class ChoiceColumn(Column):
    """Gives each unit one of some names, such as its open-end or its wave."""

    options: list[str]

    def __init__(self, names: list[str], of_unit: Ints) -> None:
        self.options, self._of_unit = names, of_unit

    def matches(self, units: Ints, wanted: str) -> Flags:
        return self._of_unit[units] == self.options.index(wanted)

    def ranks(self, units: Ints) -> Ints:
        return self._of_unit[units]

    def cells(self, units: Ints) -> list[str]:
        return [self.options[own] for own in self._of_unit[units]]


class VariableColumn(Column):
    """Shows and sorts by a variable's own values, and filters by its bands."""

    def __init__(self, study: Study, name: str) -> None:
        self._variable, self._row_of_unit = study.typed_columns[name], study.corpus.row_of_unit

    @property
    def options(self) -> list[str]:  # type: ignore[override]
        return [] if self._variable.problem else _bands(self._variable).names

    def matches(self, units: Ints, wanted: str) -> Flags:
        found = _bands(self._variable)
        holds = found.holds[:, [found.names.index(wanted)]].toarray()
        return holds[self._row_of_unit[units], 0] > 0

    def ranks(self, units: Ints) -> Ints:
        """A row ranks by the first of its values, and a blank one last."""
        values, holds = self._variable.values, self._variable.holds.sorted_indices()
        order = values.sort_values(["missing", "day", "number"], kind="stable").index
        first = np.append(np.argsort(order)[holds.indices], 0)[holds.indptr[:-1]]
        return np.where(self._variable.is_blank, len(values), first)[self._row_of_unit[units]]

    def cells(self, units: Ints) -> list[str]:
        labels, holds = self._variable.values["label"], self._variable.holds
        rows = (holds.indices[slice(*holds.indptr[r : r + 2])] for r in self._row_of_unit[units])
        return [cut("; ".join(labels.iloc[np.sort(own)]), CELL_CHARACTERS) for own in rows]


def _bands(variable: Variable) -> Bands:
    if variable not in _BANDS:
        _BANDS[variable] = bands(variable)
    return _BANDS[variable]


def distinctive(names: list[str]) -> list[str]:
    """Drop the words that all the names begin with, so that a narrow cell tells them apart."""
    words = [name.split(" ") for name in names]
    by_place = zip(*(own[:-1] for own in words), strict=False)
    n = len(list(takewhile(lambda own: len(set(own)) == 1, by_place)))
    return ["…" * (n > 1) + " ".join(own[n if n > 1 else 0 :]) for own in words]
