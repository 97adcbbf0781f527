"""`Respondents`: whom a table counts, with their variables, their waves and their texts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus import Corpus, dictionary
from samekind.corpus.holders import Holders
from samekind.corpus.layout import OpenEnd
from samekind.corpus.variables import Variables
from samekind.deliver.delivery import Delivery
from samekind.errors import InputError


@dataclass(frozen=True, eq=False)
class Respondents:
    """All the respondents of a corpus, with their responses to some of its open-ends."""

    corpus: Corpus
    #: The variables of the corpus's rows.
    by_row: Variables
    #: The tags of those open-ends. None for all.
    open_ends: Collection[str] | None

    def __len__(self) -> int:
        return self.holders.n

    @cached_property
    def covered(self) -> list[OpenEnd]:
        every = self.corpus.open_ends
        return [own for own in every if self.open_ends is None or own.tag in self.open_ends]

    @cached_property
    def in_scope(self) -> Flags:
        """Mask of the texts of those open-ends."""
        return self.corpus.under(self.open_ends)

    @cached_property
    def holders(self) -> Holders:
        return self.corpus.by_respondent.only(self.in_scope)

    @cached_property
    def rows(self) -> Ints:
        """The rows that have a response to one of the open-ends."""
        return np.flatnonzero(self.corpus.by_row().any(self.in_scope))

    @cached_property
    def open_ends_by_wave(self) -> Flags:
        """Mask of waves by open-ends: true where one is covered and anyone in the wave answered."""
        found = np.zeros((len(self.waves), len(self.corpus.open_ends)), dtype=bool)
        waves = self.wave[self.holders.holders]
        found[waves, self.corpus.open_end_of_text[self.holders.texts]] = True
        return found

    @property
    def were_asked(self) -> Flags:
        """Mask of the respondents whose wave had one of the open-ends."""
        had_one = self.open_ends_by_wave.sum(axis=1) > 0
        return had_one[self.wave] | (len(self.corpus.open_ends) == 1)

    def variables_for(self, names: Iterable[Any]) -> Variables:
        """Return the respondents' variables. The named ones must agree within a respondent.

        Dates may, since each response can have its own. The first counts.
        """
        first = self._first_rows[self.corpus.rows.respondent[self.rows]]
        later, first = self.rows[first != self.rows], first[first != self.rows]
        filled = (
            self.by_row.filled_within(self.corpus.rows.respondent)
            if len(self) < len(self.by_row)
            else self.by_row
        )
        for variable in (filled[name] for name in names if len(later)):
            is_other = (variable.holds[later] != variable.holds[first]).sum(axis=1) > 0
            if variable.type != "date" and len(odd := later[is_other & ~variable.is_blank[later]]):
                both = self.corpus.rows.in_words(np.r_[first[later == odd[0]][0], odd[0]])
                raise InputError(
                    f"{variable.name!r} differs between the rows of one respondent, as in {both}.",
                    "varies_within_respondent",
                    way_out="If it is about each response, count one open-end with open_end=.",
                )
        return filled.take(self._first_rows)

    def weights(self, name: str | None, counted: Flags) -> Floats:
        """Return each one's survey weight, or 1 without a column. It is 0 outside `counted`."""
        if name is None:
            return counted.astype(float)
        return self.variables_for([name]).weights(name, counted, self.corpus.rows.in_words)

    def passing(self, delivery: Delivery) -> tuple[Flags, str]:
        """Return the mask of those in the chosen filter and wave, and a clause describing it."""
        variables, wave = self.variables_for(delivery.where), delivery.wave
        passes, said = variables.selected(delivery.where), variables.filter_in_words(delivery.where)
        if wave is None:
            return passes, said
        said = " and ".join(filter(None, [f"the wave is “{wave}”", said]))
        return passes & (self.wave == self.corpus.rows.find_wave(wave)), said

    def at(self, places: pd.Index) -> Ints:
        """Return the respondent of each place, as `Corpus.index` gives them."""
        corpus = self.corpus
        rows = corpus.row_of_unit[:: corpus.width][places.get_level_values(0).to_numpy(np.intp)]
        return corpus.rows.respondent[rows]

    @cached_property
    def _first_rows(self) -> Ints:
        """Each respondent's first row that has such a response, or else their first."""
        first = self.corpus.rows.first_of_respondent.copy()
        first[self.corpus.rows.respondent[self.rows[::-1]]] = self.rows[::-1]
        return first

    @property
    def waves(self) -> list[str]:
        return self.corpus.rows.waves

    @property
    def wave(self) -> Ints:
        return self.corpus.rows.wave_of_respondent

    @property
    def wording(self) -> dict[str, str]:
        """The question of each variable, where the input gives one."""
        return dictionary.wording(self.corpus.frame)

    @property
    def asked(self) -> str:
        """The open-ends, in words that follow "answered"; "" if the study has only one."""
        names = [f"“{own.name}”" for own in self.covered] if self.corpus.open_ends[1:] else []
        return f"any of the {len(names)} questions" if names[1:] else "".join(names)
