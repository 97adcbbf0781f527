"""Where a study stands after some steps: all that a move or an edit needs to choose and to act."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from samekind.active.answers import Answers, Pair
from samekind.active.beliefs import FIRST_ERROR_RATE, Beliefs, infer, moved_prototypes
from samekind.active.cores import Core
from samekind.active.geometry import Geometry
from samekind.active.pins import Pins
from samekind.active.prior_shift import PriorShift
from samekind.active.prototypes import Assignment, Prototypes

REFIT_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class State:
    """What has been learnt, beyond the answers themselves. It is small: one is kept per step."""

    geometry: Geometry
    prototypes: Prototypes
    #: The number of groups that the user asked for, which no answer makes it exceed.
    max_groups: int | None
    merges: PriorShift
    splits: PriorShift = field(default_factory=PriorShift)
    #: The signs of the answers about the next broader level; None once that search is over.
    widening: tuple[int, ...] | None = ()
    pins: Pins = field(default_factory=Pins)
    cores: Mapping[int, Core] = field(default_factory=dict)
    error_rate: float = FIRST_ERROR_RATE
    #: The number of answers when the prototypes last moved, and at the last merge or split.
    refitted_at: int = 0
    regrouped_at: int = -1

    def merged(self, keep: int, drop: int) -> "State":
        prototypes = self.prototypes.merged(keep, drop)
        return replace(self, prototypes=prototypes, pins=self.pins.merged(keep, drop))


@dataclass(frozen=True, eq=False)
class Fit:
    state: State
    assignment: Assignment
    answers: Answers

    @cached_property
    def beliefs(self) -> Beliefs:
        return infer(self.assignment, self.answers, self.state.error_rate)

    def at(self, state: State, answers: Answers | None = None) -> "Fit":
        """Return the fit in another state, with this assignment if that still holds."""
        assignment = self.assignment
        parts = (state.geometry, state.prototypes, state.pins)
        if parts != (assignment.geometry, assignment.prototypes, assignment.pins):
            assignment = Assignment(*parts)
        return Fit(state, assignment, self.answers if answers is None else answers)

    def refitted(self) -> "Fit":
        """Move the prototypes to where the answers and pins put their texts."""
        now = self
        for _ in range(REFIT_ROUNDS):
            prototypes = moved_prototypes(now.assignment, now.beliefs)
            state = replace(
                now.state,
                prototypes=prototypes,
                error_rate=now.beliefs.error_rate(),
                refitted_at=len(self.answers),
            )
            now = now.at(state)
        return now


class Proposal(NamedTuple):
    """A question, and about how many texts it is expected to put right."""

    gain: float
    pair: Pair
