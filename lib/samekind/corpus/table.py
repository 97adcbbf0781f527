"""`Table`: one input table, and the texts in it."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import plain
from samekind.corpus.dictionary import without_missing, wording
from samekind.corpus.layout import Layout, OpenEnd, text_columns
from samekind.corpus.stacking import counts_rows
from samekind.corpus.texts import identifier, joined_cells

#: The key of a frame's `attrs` under which a reader leaves its length and `Table.skipped`, as JSON.
SKIPPED = "samekind skipped rows"


class Cut(NamedTuple):
    """A table's passages, and the number of the response that each is from."""

    texts: list[str]
    responses: Ints


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of one input, as they were read.

    Responses are numbered row by row, the empty ones too. A *unit* is what holds one text: a
    response or, once the table is cut, a passage.
    """

    frame: pd.DataFrame
    layout: Layout
    #: The file or folder that the rows came from.
    origin: Path | None = None
    #: The name that the user gave its wave.
    wave: str | None = None
    #: For each row, the study's earlier row that it corrects, or -1. None if all rows are new.
    corrects: Ints | None = None
    cut: Cut | None = None
    #: For an updated source that now contains rows of later waves, the wave of each such row.
    taken_in: "pd.Categorical[Any] | None" = None
    #: A hash of the whole table that was added, including rows that the study had already.
    digest: str = ""
    #: The positions of the file's rows that were left out: the header, blank rows and known ones.
    skipped: Ints = field(default_factory=lambda: np.zeros(0, np.intp))

    @classmethod
    def as_read(
        cls, frame: pd.DataFrame, layout: Layout, origin: Path | None, wave: str | None = None
    ) -> "Table":
        """Return the table of a frame from `read_table`."""
        frame = frame.copy(deep=False)
        length, skipped = json.loads(frame.attrs.pop(SKIPPED, "[0, []]"))
        is_one_file = length == len(frame)
        return cls(frame, layout, origin, wave, skipped=np.array(skipped * is_one_file, np.intp))

    @classmethod
    def of(cls, frame: pd.DataFrame, text_column: Any, origin: Path | None = None) -> "Table":
        """Return a table with one text in a row. `text_column` is as for `Study`."""
        return cls(frame, Layout((text_columns(frame, text_column),)), origin)

    @property
    def text_columns(self) -> list[Any]:
        """The names of all the columns that hold texts."""
        return [self.frame.columns[i] for own in self.layout.texts for i in own]

    @cached_property
    def cells(self) -> list[Any]:
        """Each unit's text as it was typed. The cells of several columns each begin a line."""
        if self.cut is not None:
            return self.cut.texts
        return list(chain.from_iterable(zip(*map(self._column, self.layout.texts), strict=True)))

    @property
    def responses(self) -> Ints:
        """The response of each unit."""
        n_responses = len(self.frame) * self.layout.width
        return np.arange(n_responses) if self.cut is None else self.cut.responses

    @cached_property
    def open_ends(self) -> tuple[list[OpenEnd], Ints]:
        """The open-ends, and the position of each unit's among them; -1 if its row names none."""
        layout = self.layout
        if layout.open_end_column is None:
            name = str(self.text_columns[0])
            own = layout.open_ends or (OpenEnd(name, "", wording(self.frame).get(name, "")),)
            return list(own), self.responses % layout.width
        codes, cells = pd.factorize(self.frame.iloc[:, layout.open_end_column].astype(object))
        named = [OpenEnd.named(name) if (name := identifier(cell)) else None for cell in cells]
        listed = {plain(own.name): own for own in layout.open_ends}
        named = [own and listed.get(plain(own.name), own) for own in named]
        distinct = {own.tag: own for own in reversed(named) if own}
        tags = list(dict.fromkeys(own.tag for own in named if own))
        position = {tag: i for i, tag in enumerate(tags)}
        of_cell = np.array([*(position[own.tag] if own else -1 for own in named), -1])
        return [distinct[tag] for tag in tags], of_cell[codes][self.responses]

    @cached_property
    def ids(self) -> list[str]:
        """Each row's id; "" if it has none."""
        if self.layout.id_column is None:
            return [""] * len(self.frame)
        return list(map(identifier, self.frame.iloc[:, self.layout.id_column]))

    @property
    def file_rows(self) -> Ints:
        """Each row's position in its file."""
        return np.setdiff1d(np.arange(len(self.frame) + len(self.skipped)), self.skipped)

    def only(self, kept: Flags) -> "Table":
        """Return the table of some of the rows."""
        frame, cut = self.frame.take(np.flatnonzero(kept)), self.cut
        if cut is not None:
            is_kept = np.repeat(kept, self.layout.width)
            units = np.flatnonzero(is_kept[cut.responses])
            cut = Cut([cut.texts[i] for i in units], np.cumsum(is_kept)[cut.responses[units]] - 1)
        return replace(
            self,
            frame=frame.reset_index(drop=True) if counts_rows(self.frame) else frame,
            corrects=None if self.corrects is None else self.corrects[kept],
            cut=cut,
            skipped=np.union1d(self.skipped, self.file_rows[~kept]),
            taken_in=None if self.taken_in is None else self.taken_in[kept],
        )

    def _column(self, positions: tuple[int, ...]) -> list[Any]:
        texts = without_missing(self.frame.iloc[:, list(positions)])
        columns = [column.tolist() for _, column in texts.items()] or [[""] * len(self.frame)]
        return list(map(joined_cells, *columns)) if columns[1:] else columns[0]
