"""The base of a share or a table: which rows count, and how much each weighs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats
from samekind.corpus import Corpus
from samekind.corpus.binning import as_numbers
from samekind.corpus.columns import find_text_column
from samekind.deliver.results import Results
from samekind.errors import InputError, count, some


@dataclass(frozen=True, eq=False)
class Base:
    results: Results
    #: Mask of the rows in the base.
    counted: Flags
    #: By row; 0 outside the base.
    weights: Floats
    weight_name: str | None

    @classmethod
    def checked(cls, results: Results, base: str, weight: str | None) -> "Base":
        corpus, answered = results.corpus, results.answered
        counted = answered | (base == "all")
        if weight is None:
            return cls(results, counted, counted.astype(np.float64), None)
        column = corpus.frame.iloc[:, find_text_column(corpus.frame, weight)]
        weights = np.where(counted, as_numbers(column), 0)
        if len(odd := np.flatnonzero(~(weights >= 0))):
            raise InputError(
                f"The column {column.name!r} has no weight in rows {some(odd)} (counting from 0). "
                "Give each row a number from 0 up."
            )
        if not weights[answered].any():
            raise InputError(f"Every weight in the column {column.name!r} is 0. Name another.")
        return cls(results, counted, weights, str(column.name))

    @property
    def corpus(self) -> Corpus:
        return self.results.corpus

    @property
    def answered(self) -> Flags:
        return self.results.answered

    @cached_property
    def weight_by_text(self) -> Floats:
        """The summed weight of each text's rows that answered."""
        texts = self.corpus.text_of_row[self.answered]
        return np.bincount(texts, self.weights[self.answered], len(self.corpus)).astype(float)

    @property
    def answered_share(self) -> float:
        return float(self.weights[self.answered].sum() / max(self.weights.sum(), 1e-300))

    @property
    def about(self) -> str:
        """The base in a sentence."""
        return f"Base: {self.description}."

    @property
    def description(self) -> str:
        n_rows, n_answered = len(self.counted), int(self.answered.sum())
        n_empty = int(np.sum(self.corpus.text_of_row < 0))
        n_aside = int(np.sum(self.results.set_aside & ~self.answered))
        others = {
            "had no text": n_empty,
            "gave no real answer": n_rows - n_answered - n_empty - n_aside,
            "set aside": n_aside,
        }
        rest = ", ".join(f"{n:,} {what}" for what, n in others.items() if n)
        rest = " and ".join(rest.rsplit(", ", 1))
        unit = "passage" if self.corpus.is_cut else "row"
        said = f"all {count(n_rows, unit)}" + (f", of which {rest}" if rest else "")
        if not self.counted.all():
            said = f"the {count(n_answered, unit)} that answered, of {n_rows:,} ({rest})"
        weighted = "" if self.weight_name is None else f", weighted by “{self.weight_name}”"
        return said + weighted

    def column(self, name: Any) -> "pd.Series[Any]":
        """Return a column of the input, indexed by position."""
        frame = self.corpus.frame
        return frame.iloc[:, find_text_column(frame, name)].reset_index(drop=True)
