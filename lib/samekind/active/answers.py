"""Questions and answers as the engine sees them: pairs of positions among the distinct texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Ints

#: Why two texts were compared. For "widen", "merge" and "split" both stand for groups. To "place"
#: a text, or where the user had groups to "pick" from, it is on the left and a central one on
#: the right. A "given" pair is any two texts: imported, or drawn at random.
QuestionKind = Literal["widen", "merge", "split", "place", "pick", "given"]
#: The kinds whose two texts both stand for groups, and those that are about the left text alone.
GROUP_KINDS: tuple[QuestionKind, ...] = ("widen", "merge", "split")
TEXT_KINDS: tuple[QuestionKind, ...] = ("place", "pick")


class Pair(NamedTuple):
    left: int
    right: int
    kind: QuestionKind


@dataclass(frozen=True)
class Answer:
    left: int
    right: int
    kind: QuestionKind
    #: None where the answerer could not tell.
    same: bool | None
    #: Whether it merged or split groups when it was given. It then does so again on changed texts,
    #: as long as the answers are in favour.
    decisive: bool = False
    #: The user's group names that a merge caused by this answer may remove. None allows any.
    absorbs: tuple[str, ...] | None = ()
    #: None for the user.
    author: str | None = None
    #: The least error rate of its author, as found by comparing with the user's answers.
    least_error_rate: float = 0.0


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
        return {(answer.left, answer.right) for answer in self.items}

    @cached_property
    def ends(self) -> Ints:
        """The left and right text of each answer."""
        ends = [(answer.left, answer.right) for answer in self.items]
        return np.array(ends, dtype=np.intp).reshape(-1, 2)

    @cached_property
    def signs(self) -> Ints:
        """1 for yes, -1 for no, 0 for can't tell."""
        sign = {True: 1, False: -1, None: 0}
        return np.array([sign[answer.same] for answer in self.items], dtype=np.intp)

    @cached_property
    def placing(self) -> Flags:
        """Whether each answer was about one text, as opposed to whole groups."""
        return self.of_kind(*TEXT_KINDS)

    @cached_property
    def manual(self) -> Flags:
        """Mask of the user's own answers."""
        return self.by(None)

    def by(self, author: str | None) -> Flags:
        return np.array([answer.author == author for answer in self.items], dtype=bool)

    def of_kind(self, *kinds: QuestionKind) -> Flags:
        return np.array([answer.kind in kinds for answer in self.items], dtype=bool)
