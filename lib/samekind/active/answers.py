"""Questions and answers as the engine sees them: pairs of positions among the distinct texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from samekind.arrays import Flags, Ints

Move = Literal["merge", "split", "place"]


class Pair(NamedTuple):
    """Two texts to compare. To place a text, it is on the left and a central one on the right."""

    left: int
    right: int
    move: Move


class Answer(NamedTuple):
    """`same` is None where the answerer could not tell."""

    left: int
    right: int
    move: Move
    same: bool | None


@dataclass(frozen=True)
class Answers:
    """The answers so far, oldest first, with the columns that the engine computes on."""

    items: tuple[Answer, ...] = ()

    def __len__(self) -> int:
        return len(self.items)

    def asked(self, one: int, other: int) -> bool:
        return (one, other) in self._pairs or (other, one) in self._pairs

    @cached_property
    def _pairs(self) -> set[tuple[int, int]]:
        return {answer[:2] for answer in self.items}

    @cached_property
    def ends(self) -> Ints:
        """The left and right text of each answer."""
        return np.array([answer[:2] for answer in self.items], dtype=np.intp).reshape(-1, 2)

    @cached_property
    def signs(self) -> Ints:
        """1 for yes, -1 for no, 0 for can't tell."""
        sign = {True: 1, False: -1, None: 0}
        return np.array([sign[answer.same] for answer in self.items], dtype=np.intp)

    @cached_property
    def placing(self) -> Flags:
        """Whether each answer was about one text, as opposed to whole groups."""
        return np.array([answer.move == "place" for answer in self.items], dtype=bool)
