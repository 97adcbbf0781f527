"""The themes of texts, and of the respondents who hold them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding.inputs import NO, UNSAID, YES, Marks

# This many rows of a few dozen columns fit in a processor's cache.
BLOCK = 1_024


@dataclass(frozen=True, eq=False)
class Coding:
    """A codebook's result at one moment, as texts by themes. Parents have columns too."""

    chances: Floats
    #: The themes that the model gives, before any cut.
    decisions: Flags
    #: The user's codes, and NO for non-answers. A guess, of any author, is UNSAID.
    marks: Marks

    def with_no_theme(self, is_top: Flags) -> "Coding":
        """Add a last column for "no theme", which a codebook with one theme to a text needs.

        `is_top` is the mask of the themes that have no parent.
        """
        has_one, is_open = (self.marks == YES).any(axis=1), (self.marks == UNSAID).any(axis=1)
        marks = np.select([has_one, is_open], [NO, UNSAID], YES).astype(np.int8)
        chances = (1 - self.chances @ is_top.astype(self.chances.dtype)).clip(0, 1)
        return Coding(
            np.column_stack([self.chances, chances]),
            np.column_stack([self.decisions, ~self.decisions.any(axis=1)]),
            np.column_stack([self.marks, marks]),
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """Respondents drawn at random, with equal probabilities and none twice."""

    respondents: Ints
    #: Those respondents by themes. One who is UNSAID for a theme is left out for that theme.
    marks: Marks

    @classmethod
    def of(cls, holders: sparse.csr_array, marks: Marks, respondents: Ints) -> "Sample":
        """Return the sample with the marks of its texts, in the themes that all of them state.

        The texts that state a later theme are no random sample until all of them do.
        """
        own = holders[respondents]
        texts = np.unique(own.indices)
        found = respondent_marks(own[:, texts], marks[texts])
        found[:, (marks[texts] == UNSAID).any(axis=0)] = UNSAID
        return cls(respondents, found)


def any_text(holders: sparse.csr_array, flags: Flags) -> Flags:
    """Return where any text of a respondent has a flag. `holders` is respondents by texts."""
    return holders.astype(bool) @ flags


def respondent_marks(holders: sparse.csr_array, marks: Marks) -> Marks:
    """Return YES where any text of a respondent is YES, NO where all are NO, and else UNSAID."""
    unless_yes = np.where(any_text(holders, marks == UNSAID), np.int8(UNSAID), np.int8(NO))
    return np.where(any_text(holders, marks == YES), np.int8(YES), unless_yes)


def weight_of(flags: Flags, weights: Floats) -> Floats:
    """Sum the weights under each column's flags. Unlike `@`, this does not copy them as floats."""
    return np.einsum("i,ij", weights, flags)


def by_column(array: NDArray[Any]) -> NDArray[Any]:
    """Return a copy whose columns are contiguous. Copying in blocks is several times faster."""
    copy = np.empty_like(array, order="F")
    for start in range(0, len(array), BLOCK):
        copy[start : start + BLOCK] = array[start : start + BLOCK]
    return copy
