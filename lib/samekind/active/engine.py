"""The question engine: a list of answers in, the groups and the next question out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from samekind.active import merging, placing, splitting
from samekind.active.answers import Answer, Answers, Pair
from samekind.active.beliefs import moved_prototypes
from samekind.active.geometry import Geometry
from samekind.active.prototypes import Layout, Prototypes
from samekind.active.situation import Situation, State
from samekind.active.track_record import TrackRecord
from samekind.arrays import Floats, Ints

# Every answer changes the groups at once. The prototypes, which cost more, move after a merge or
# a split and otherwise at this interval, or at this share of the answers so far if that is more.
REFIT_INTERVAL = 5
REFIT_SHARE = 1 / 14
REFIT_ROUNDS = 3
# Someone who gave the number of groups is less likely to want two of them merged (log-odds).
TOLD_K_MERGE_SHIFT = -1.0


class Groups(NamedTuple):
    """Each text's group number, and the probability of that group."""

    labels: Ints
    confidence: Floats


class Engine:
    """All that it returns is a function of the list of answers that it last followed.

    So undoing is following a shorter list, and reopening is following the saved one. Any answer
    about any two texts can be followed, whether or not this engine would have asked it.
    """

    def __init__(self, geometry: Geometry, start: Ints, max_groups: int | None) -> None:
        self._max_groups = max_groups
        self._layout = lru_cache(maxsize=2)(partial(Layout, geometry))
        merges = TrackRecord(0.0 if max_groups is None else TOLD_K_MERGE_SHIFT)
        self._first = State(Prototypes.of(geometry, start), merges, TrackRecord())
        self._history: list[tuple[Answer, State]] = []
        self._now = self._situation(self._first, Answers())
        self._asking: tuple[Situation, Pair | None] | None = None

    def follow(self, answers: Sequence[Answer]) -> None:
        """Go to where these answers lead, keeping the work done on those already followed."""
        wanted = tuple(answers)
        followed = tuple(answer for answer, _ in self._history[: len(wanted)])
        if wanted == followed == self._now.answers.items:
            return
        for n, answer in enumerate(wanted):
            if n >= len(self._history) or self._history[n][0] != answer:
                before = self._situation(self._state(n), Answers(wanted[: n + 1]))
                self._history[n:] = [(answer, self._after_last_answer(before))]
        self._now = self._situation(self._state(len(wanted)), Answers(wanted))

    def groups(self, n_answers: int | None = None) -> Groups:
        """Return the groups now, or as they were after the first `n_answers` answers."""
        then = self._now
        if n_answers is not None:
            then = self._situation(self._state(n_answers), Answers(then.answers.items[:n_answers]))
        return Groups(then.layout.numbers[then.beliefs.likeliest], then.beliefs.confidence)

    def question(self) -> Pair | None:
        """Return the pair whose answer should put most texts right; None if none is left."""
        if self._asking is None or self._asking[0] is not self._now:
            self._asking = (self._now, placing.follow_up(self._now) or self._best_proposal())
        return self._asking[1]

    def _best_proposal(self) -> Pair | None:
        proposals = (move.propose(self._now) for move in (merging, splitting, placing))
        best = max(filter(None, proposals), key=lambda proposal: proposal.gain, default=None)
        return None if best is None else best.pair

    def _after_last_answer(self, situation: Situation) -> State:
        answers, state, trial_goes_on = situation.answers, situation.state, False
        if (move := answers.items[-1].move) != "place":
            state, trial_goes_on = (merging if move == "merge" else splitting).settle(situation)
        regrouped = state.prototypes is not situation.state.prototypes
        due = len(answers) - state.refitted_at >= max(REFIT_INTERVAL, REFIT_SHARE * len(answers))
        if regrouped or (due and not trial_goes_on and answers.items[-1].same is not None):
            return self._refit(state, answers)
        return state

    def _refit(self, state: State, answers: Answers) -> State:
        for _ in range(REFIT_ROUNDS):
            now = self._situation(state, answers)
            prototypes = moved_prototypes(now.layout, now.beliefs)
            state = replace(state, prototypes=prototypes, error_rate=now.beliefs.error_rate())
        return replace(state, refitted_at=len(answers))

    def _state(self, n_answers: int) -> State:
        return self._history[n_answers - 1][1] if n_answers else self._first

    def _situation(self, state: State, answers: Answers) -> Situation:
        return Situation(state, self._layout(state.prototypes), answers, self._max_groups)
