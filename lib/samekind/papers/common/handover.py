"""Mapping a model's clusters to the rows of the user's table, for export or for a study."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints
from samekind.corpus import Corpus
from samekind.corpus.layout import Layout
from samekind.corpus.table import Table
from samekind.deliver.rows import with_columns
from samekind.errors import InputWarning
from samekind.groups.grouping import EMPTY, RESERVED_NAMES
from samekind.papers.common.collection import Collection
from samekind.papers.common.runs import Picture
from samekind.study import Study


@dataclass(frozen=True, eq=False)
class SourceTable:
    """The user's table, including the duplicate and empty rows that a model does not read."""

    corpus: Corpus
    #: For each of the table's rows, the model's; -1 where it is empty.
    positions: Ints

    @classmethod
    def of(cls, data: Collection, **columns: Any) -> Self:
        """Return the table that the data were read from, or build one for a named data set."""
        if (corpus := data.corpus) is not None:
            return cls(corpus, data.positions)
        if data.labels is not None and data.label_names is not None:
            columns["label"] = np.array([*data.label_names, None], dtype=object)[data.labels]
        return cls.of_columns({"text": data.shown} | columns)

    @classmethod
    def of_columns(cls, columns: dict[str, Any], sources: Sequence[Path] = ()) -> Self:
        """Build a table whose first column holds the texts. Exports never overwrite `sources`."""
        table = Table(pd.DataFrame(columns), Layout(((0,),)), next(iter(sources), None))
        return cls(Corpus.of(table, lambda note: None), np.arange(len(table.frame)))

    def by_row(self, labels: Ints) -> Ints:
        return np.where(self.positions < 0, EMPTY, labels[self.positions])

    def grouped(self, picture: Picture) -> pd.DataFrame:
        """Return the table with the columns group and group_name."""
        groups = self.by_row(picture.labels)
        names = np.array([*picture.names, RESERVED_NAMES[EMPTY]], dtype=object)[groups]
        return with_columns(self.corpus.frame, {"group": groups, "group_name": names})

    def study(self, labels: Ints, vectors: Floats, links: Ints | None, **more: Any) -> Study:
        """Return a study that starts from these clusters. `more` is passed to `Study`."""
        if links is not None:
            known, first_rows = np.unique(self.positions, return_index=True)
            links = first_rows[known >= 0][links]
        given: dict[str, Any] = {"embeddings": vectors[self.positions], "links": links}
        given |= {"first_groups": self.by_row(labels), "n_clusters": len(np.unique(labels))}
        # The workbench shows the notes.
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return Study(self.corpus, **given | more)
