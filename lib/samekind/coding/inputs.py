"""What the learner is given: themes, texts and codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind._util.arrays import Flags, Floats, Ints

#: What a code says about one theme of one text.
YES, NO, UNSAID = 1, 0, -1
Marks = NDArray[np.int8]


@dataclass(frozen=True)
class Theme:
    """A theme with no themes under it. A parent holds wherever one of its children does."""

    name: str
    parent: str | None = None
    description: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Texts:
    """Any texts, with their points in the sample's space and their vectors, if it has vectors."""

    texts: Sequence[str]
    points: Floats
    vectors: Floats | None = None
    #: The number of each text's open-end, where there are several; -1 if it is unknown.
    open_ends: Ints | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Ints) -> "Texts":
        vectors = None if self.vectors is None else self.vectors[rows]
        open_ends = None if self.open_ends is None else self.open_ends[rows]
        return Texts([self.texts[row] for row in rows], self.points[rows], vectors, open_ends)

    @property
    def responses(self) -> list[tuple[str, int]]:
        """Each text with its open-end."""
        open_ends = [0] * len(self) if self.open_ends is None else self.open_ends.tolist()
        return list(zip(self.texts, open_ends, strict=True))


class OpenEnds(NamedTuple):
    """The open-ends that a sample's texts answer."""

    #: The question of each, or "" where it is not known.
    wordings: Sequence[str]
    of_text: Ints


@dataclass(frozen=True, eq=False)
class Codes:
    """The coded texts, each once, in the order in which they were first coded."""

    #: Their numbers. Those of the sample are its positions.
    texts: Ints
    #: YES, NO or UNSAID, texts by themes.
    marks: Marks
    #: How far each text's code is trusted, above 0. The default is 1.
    weights: Floats | None = None

    @classmethod
    def none(cls, n_themes: int) -> "Codes":
        return cls(np.empty(0, np.int64), np.empty((0, n_themes), np.int8))

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def key(self) -> tuple[bytes, ...]:
        """The content, as a key for caches."""
        weights = b"" if self.weights is None else self.weights.tobytes()
        return self.texts.tobytes(), self.marks.tobytes(), weights

    def __getitem__(self, rows: slice | Ints | Flags) -> "Codes":
        weights = None if self.weights is None else self.weights[rows]
        return Codes(self.texts[rows], self.marks[rows], weights)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Texts by themes."""

    probabilities: Floats
    decisions: Flags

    def __getitem__(self, rows: Ints) -> "Prediction":
        return Prediction(self.probabilities[rows], self.decisions[rows])
