"""The engine's state after some steps, and the groups that follow from it."""

from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from samekind._util.arrays import Floats, Ints
from samekind.active.answers import Answers, Pair
from samekind.active.beliefs import FIRST_ERROR_RATE, Beliefs, infer, moved_prototypes, odds_of
from samekind.active.geometry import Geometry
from samekind.active.identity import Core, Identities
from samekind.active.pins import Pins
from samekind.active.prior_shift import PriorShift
from samekind.active.prototypes import Assignment, Prototypes
from samekind.active.voting import Arrivals, Ballots

REFIT_ROUNDS = 3
# Even a faultless answer is about two texts that may not stand for their groups (log-odds).
MAX_STEP = 2.5
# Up to this many texts, answers can reach them all, and a kind may well have only one or two.
FEW_TEXTS = 150


@dataclass(frozen=True, eq=False)
class State:
    """What has been learnt, beyond the answers themselves. It is small: one is kept per step."""

    #: How many texts the working sample has, and how many there are with those outside it.
    n_sample: int
    n_texts: int
    prototypes: Prototypes
    #: The number of groups that the user asked for, which no answer makes it exceed.
    max_groups: int | None
    merges: PriorShift
    splits: PriorShift = field(default_factory=PriorShift)
    #: The signs of the answers about the next broader level; None once that search is over.
    widening: tuple[int, ...] | None = ()
    pins: Pins = field(default_factory=Pins)
    identities: Identities = field(default_factory=Identities)
    cores: Mapping[int, Core] = field(default_factory=dict)
    arrivals: Arrivals = field(default_factory=Arrivals)
    #: Pairs that an audit has asked about, which are not asked again.
    audited: frozenset[frozenset[int]] = frozenset()
    #: The user's error rate and, by author, those that the others' answers suggest of them.
    error_rate: float = FIRST_ERROR_RATE
    error_rates: Mapping[str, float] = field(default_factory=dict)
    #: The number of answers when the prototypes last moved.
    refitted_at: int = 0
    #: The number of answers at the last that merged or split, and the groups that this added.
    regrouped_at: int = -1
    regrouped_by: int = 0
    #: Names the geometry that the prototypes are in. None is the one that the engine began with.
    view: Hashable = None

    @property
    def is_getting_finer(self) -> bool:
        """Whether splits have been winning, where nothing limits the number of groups."""
        return self.max_groups is None and self.n_sample > FEW_TEXTS and self.splits.shift > 0

    def merged(self, keep: int, drop: int, absorbed: Container[str] = ()) -> "State":
        """Join two groups. Of two names, one in `absorbed` is lost, or else that of `drop`."""
        return replace(
            self,
            prototypes=self.prototypes.merged(keep, drop),
            pins=self.pins.merged(keep, drop),
            identities=self.identities.merged(keep, drop, absorbed),
            arrivals=self.arrivals.merged(keep, drop),
        )

    def within(self, numbers: Ints) -> "State":
        """Forget the groups that are gone, whose numbers may be used again."""
        return replace(
            self,
            pins=self.pins.within(numbers),
            identities=self.identities.within(numbers),
            arrivals=self.arrivals.within(numbers),
        )


class Groups(NamedTuple):
    """The engine's result."""

    #: Each text's group number, and the probability of that group.
    labels: Ints
    confidence: Floats
    ballots: Ballots
    identities: Identities
    #: By group number.
    cores: Mapping[int, Core]


@dataclass(frozen=True, eq=False)
class Fit:
    """A state and the answers so far: all that a question or an edit needs to choose and to act."""

    state: State
    assignment: Assignment
    answers: Answers

    @cached_property
    def beliefs(self) -> Beliefs:
        odds = odds_of(self.state.error_rate) ** self.weights
        return infer(self.assignment, self.answers, self.error_rates, odds)

    @cached_property
    def error_rates(self) -> Floats:
        """The error rate of each answer's author."""
        manual, others = self.state.error_rate, self.state.error_rates
        rates = [
            manual if a.author is None else max(a.least_error_rate, others.get(a.author, manual))
            for a in self.answers.items
        ]
        return np.array(rates, dtype=np.float64)

    @cached_property
    def weights(self) -> Floats:
        """The weight of each answer. The user's own have 1."""
        shares = np.minimum(-logit(self.error_rates) / MAX_STEP, 1)
        return np.where(self.answers.manual, 1.0, shares)

    @property
    def labels(self) -> Ints:
        """The number of each sample text's likeliest group."""
        return self.assignment.numbers[self.beliefs.likeliest]

    @cached_property
    def groups(self) -> Groups:
        """The groups of the working sample, with each added text where the vote put it."""
        state, beliefs, arrivals = self.state, self.beliefs, self.state.arrivals
        labels, confidence = self.labels, beliefs.confidence.copy()
        taught = np.r_[beliefs.answered, state.pins.texts]
        arrivals = arrivals.only(
            (labels[arrivals.texts] == arrivals.predicted)
            & ~np.isin(arrivals.texts, taught)
            & np.isin(arrivals.voted, labels)
        )
        labels[arrivals.texts], confidence[arrivals.texts] = arrivals.voted, arrivals.support
        ballots = Ballots(labels.copy(), confidence.copy())
        silent, unpinned = self.assignment.silent, beliefs.without_pins
        unpinned = unpinned + np.isin(self.assignment.numbers, labels[labels >= 0]) - 1
        ballots.groups[silent] = self.assignment.numbers[unpinned.argmax(axis=1)]
        ballots.confidence[silent] = unpinned.max(axis=1).clip(0)
        return Groups(labels, confidence, ballots, state.identities, state.cores)

    def asked(self, one: int, other: int) -> bool:
        """Return whether these two texts have been compared, in an audit or otherwise."""
        return self.answers.asked(one, other) or frozenset([one, other]) in self.state.audited

    def at(
        self, state: State, answers: Answers | None = None, geometry: Geometry | None = None
    ) -> "Fit":
        """Return the fit in another state, with this assignment if that still holds."""
        assignment = self.assignment
        if state.prototypes is not assignment.prototypes:
            state = state.within(state.prototypes.owners)
        parts = (geometry or assignment.geometry, state.prototypes, state.pins)
        if parts != (assignment.geometry, assignment.prototypes, assignment.pins):
            assignment = Assignment(*parts)
        return Fit(state, assignment, self.answers if answers is None else answers)

    def refitted(self) -> "Fit":
        """Move the prototypes to where the answers and pins put their texts."""
        now, answers = self, self.answers
        authors = {answer.author for answer in answers.items if answer.author is not None}
        for _ in range(REFIT_ROUNDS):
            prototypes = moved_prototypes(now.assignment, now.beliefs)
            state = replace(
                now.state,
                prototypes=prototypes,
                error_rate=now.beliefs.error_rate(answers, None),
                error_rates={a: now.beliefs.error_rate(answers, a) for a in authors},
                refitted_at=len(self.answers),
            )
            now = now.at(state)
        return now


class Proposal(NamedTuple):
    """A question, and about how many texts it is expected to put right."""

    gain: float
    pair: Pair
