"""Where a study stands after some answers: all that a move needs to choose and to act."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from samekind.active.answers import Answers, Pair
from samekind.active.beliefs import FIRST_ERROR_RATE, Beliefs, infer
from samekind.active.prototypes import Layout, Prototypes
from samekind.active.track_record import TrackRecord


@dataclass(frozen=True, eq=False)
class State:
    """What has been learnt, beyond the answers themselves. It is small: one is kept per answer."""

    prototypes: Prototypes
    merges: TrackRecord
    splits: TrackRecord
    error_rate: float = FIRST_ERROR_RATE
    #: The number of answers when the prototypes last moved.
    refitted_at: int = 0


@dataclass(frozen=True, eq=False)
class Situation:
    state: State
    layout: Layout
    answers: Answers
    #: The number of groups that the user asked for, which is never exceeded.
    max_groups: int | None

    @cached_property
    def beliefs(self) -> Beliefs:
        return infer(self.layout, self.answers, self.state.error_rate)


class Proposal(NamedTuple):
    """A question, and about how many texts it is expected to put right."""

    gain: float
    pair: Pair
