"""The question engine: a list of answers and edits in, the groups and the next question out."""

import copy
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np

from samekind import tasks
from samekind._util.arrays import Ints
from samekind.active.answers import Answer, Answers, Pair
from samekind.active.contradictions import Contradictions, contradictions
from samekind.active.edits import Edit
from samekind.active.fit import Fit, Groups, State
from samekind.active.geometry import Geometry
from samekind.active.identity import renewed_cores
from samekind.active.pins import Pins
from samekind.active.prior_shift import PriorShift
from samekind.active.prototypes import Assignment, Prototypes
from samekind.active.questions import explore, merge, place, split, widen
from samekind.active.refocus import Refocus
from samekind.active.voting import Arrivals, Voters

# Every answer changes the groups at once. The prototypes, which cost more, move after a merge or
# a split and otherwise at this interval, or at this share of the answers so far if that is more.
REFIT_INTERVAL = 5
REFIT_SHARE = 1 / 14
# Someone who gave the number of groups is less likely to want two of them merged (log-odds).
TOLD_K_MERGE_SHIFT = -1.0


@dataclass(frozen=True)
class Grow:
    """More texts arrive, after the old ones. Each goes to the group that its voters choose."""

    #: Tells this arrival from another of the same size, which an undo has made room for.
    key: int
    n_texts: int
    #: Of the new texts that join the working sample.
    voters: Voters = field(compare=False, repr=False)


Step = Answer | Edit | Grow | Refocus


class Engine:
    """Replays steps. Every result depends only on the list of steps that was last replayed.

    So undoing is replaying a shorter list, and reopening is replaying the saved one. Any answer
    about any two texts of the geometry is taken, whether or not this engine would have asked it.
    """

    def __init__(
        self, geometry: Geometry, start: Ints, max_groups: int | None, n_texts: int | None = None
    ) -> None:
        """`start` gives each text of the geometry a group. `n_texts` counts those outside too."""
        assignment = Assignment(geometry, Prototypes.of(geometry, start), Pins())
        self._first = State(
            len(geometry),
            n_texts or len(geometry),
            assignment.prototypes,
            max_groups,
            PriorShift(0.0 if max_groups is None else TOLD_K_MERGE_SHIFT),
            pins=assignment.pins,
            cores=renewed_cores({}, assignment),
        )
        # By view, with all the texts that there are after the last step.
        self._geometries: Mapping[Hashable, Geometry] = {None: geometry}
        # Cache of the state after each step, valid up to the first step that differs. A state is
        # None where a saved one let it be skipped, until it is asked for.
        self._history: list[tuple[Step, State | None]] = []
        # The steps last replayed and where they led, replaced as one.
        self._replayed: tuple[tuple[Step, ...], Fit] = ((), Fit(self._first, assignment, Answers()))
        # The same with one more answer, which has been tried and may come next.
        self._tried: tuple[tuple[Step, ...], Fit] = self._replayed
        # Cache of the next question, keyed by the identity of the fit. `weigh` clears it.
        self._asking: tuple[Fit, Pair | None] | None = None
        self._copies: Ints | None = None

    @property
    def fit(self) -> Fit:
        """The fit after the last step."""
        return self._replayed[1]

    def replay(
        self,
        steps: Sequence[Step],
        geometry: Geometry | None = None,
        views: Mapping[Hashable, Geometry] | None = None,
    ) -> None:
        """Go to where these steps lead, keeping the work done on those already replayed.

        Steps that add texts need the `geometry` as it is after the last of them. A step that
        refocuses needs its own among the `views`.
        """
        wanted, n_known = tuple(steps), 0
        for (known, _), step in zip(self._history, wanted, strict=False):
            if known is not step and known != step:
                break
            n_known += 1
        self._geometries = {**(views or {}), None: geometry or self._geometries[None]}
        if n_known == len(wanted) and wanted == self._replayed[0]:
            return
        now = self._after(wanted[:n_known])
        for n in tasks.each(range(n_known, len(wanted)), "Going through the answers"):
            now = self._take(now, wanted[n])
            self._history[n:] = [(wanted[n], now.state)]
        self._replayed = (wanted, now)

    def skip_to(self, steps: Sequence[Step], states: Mapping[int, State]) -> None:
        """Before the first replay, supply saved states, keyed by their numbers of steps."""
        known = steps[: max(states, default=0)]
        self._history = [(step, states.get(n)) for n, step in enumerate(known, start=1)]

    def fork(self) -> Self:
        """Return an engine at the same point, whose further steps leave this one as it is."""
        # The history is all that is changed in place. The fork takes this one, and we a copy.
        fork, self._history = copy.copy(self), list(self._history)
        return fork

    def weigh(self, copies: Ints) -> None:
        """Say how many rows hold each text. That affects the next question, but no group."""
        if copies is not self._copies:
            self._copies, self._asking = copies, None

    def tried(self, answer: Answer) -> Answer:
        """Return the answer with what it would settle if it came next, named groups included.

        That is saved with it, so that no replay merges named groups that the user saw stay apart.
        """
        steps, before = self._replayed
        after = self._take(before, replace(answer, absorbs=None))
        kept = after.state.identities
        absorbs = tuple(
            name
            for id, name in before.state.identities.names.items()
            if id in kept.numbers and id not in kept.names
        )
        decisive = after.state.regrouped_at > len(before.answers)
        answer = replace(answer, decisive=decisive, absorbs=absorbs)
        self._tried = ((*steps, answer), after)
        self._history[len(steps) :] = [(answer, after.state)]
        return answer

    def groups(self, n_steps: int | None = None) -> Groups:
        """Return the groups now, or as they were after the first `n_steps` steps."""
        return self.after(n_steps).groups

    def after(self, n_steps: int | None) -> Fit:
        """Return the fit after the first `n_steps` steps, or with None after all."""
        steps = self._replayed[0]
        return self.fit if n_steps in (None, len(steps)) else self._after(steps[:n_steps])

    def question(self) -> Pair | None:
        """Return the pair whose answer should put most texts right; None if none is left."""
        if self._asking is None or self._asking[0] is not self.fit:
            pair = widen.propose(self.fit) or place.follow_up(self.fit)
            self._asking = (self.fit, pair or self._best_proposal() or explore.propose(self.fit))
        return self._asking[1]

    def choice(self) -> list[Pair]:
        """Return a doubtful text paired with each of its likeliest groups, or else nothing."""
        return place.choice(self.fit, self._sample_copies)

    def names_at_stake(self, pair: Pair) -> list[str]:
        """Return the given names of groups that a yes to this question may put in one."""
        fit, names = self.fit, self.fit.state.identities.name_by_number
        joined: list[list[int]] = []
        if pair.kind == "widen":
            joined = widen.merges(fit)
        elif pair.kind == "merge":
            columns = fit.assignment.group_of[[pair.left, pair.right]]
            joined = [fit.assignment.numbers[columns].tolist()]
        named = ([names[number] for number in numbers if number in names] for numbers in joined)
        return [name for together in named if together[1:] for name in together]

    def contradictions(self) -> Contradictions:
        """Mark, by step, the answers that go against the rest."""
        is_answer = [isinstance(step, Answer) for step in self._replayed[0]]
        marks = np.zeros((2, len(is_answer)), dtype=bool)
        marks[:, np.flatnonzero(is_answer)] = contradictions(self.fit)
        return Contradictions(*marks)

    def regroupings(self) -> list[int]:
        """Return, by step, how many groups an answer added by a split, or took away by merging."""
        states = [self._state(n) for n in range(len(self._replayed[0]) + 1)]
        return [
            state.regrouped_by * (state.regrouped_at != before.regrouped_at)
            for before, state in pairwise(states)
        ]

    @property
    def _sample_copies(self) -> Ints:
        n = self.fit.state.n_sample
        return np.ones(n, dtype=np.intp) if self._copies is None else self._copies[:n]

    def _best_proposal(self) -> Pair | None:
        proposals = (kind.propose(self.fit, self._sample_copies) for kind in (merge, split, place))
        best = max(filter(None, proposals), key=lambda proposal: proposal.gain, default=None)
        return None if best is None else best.pair

    def _after(self, steps: tuple[Step, ...]) -> Fit:
        """Return the fit after steps that the history begins with."""
        state = self._state(len(steps))
        for known, fit in (self._replayed, self._tried):
            if state is fit.state and steps == known:
                return fit
        answers = Answers(tuple(step for step in steps if isinstance(step, Answer)))
        return self.fit.at(state, answers, self._geometry(state))

    def _state(self, n_steps: int) -> State:
        """Return the state after the first steps of the history, going through any skipped."""
        if not n_steps:
            return self._first
        if (state := self._history[n_steps - 1][1]) is not None:
            return state
        first = max((n for n in range(1, n_steps) if self._history[n - 1][1]), default=0)
        now = self._after(tuple(step for step, _ in self._history[:first]))
        for n in tasks.each(range(first, n_steps), "Going through the answers"):
            now = self._take(now, step := self._history[n][0])
            self._history[n] = (step, now.state)
        return now.state

    def _geometry(self, state: State) -> Geometry:
        return self._geometries[state.view].head(state.n_sample)

    def _take(self, before: Fit, step: Step) -> Fit:
        if isinstance(step, Grow):
            return self._grown(before, step)
        if isinstance(step, Answer):
            now = _answered(before.at(before.state, Answers((*before.answers.items, step))))
        elif isinstance(step, Refocus):
            now = step.applied(before, self._geometries[step.view].head(before.state.n_sample))
        else:
            now = before.at(step.applied(before))
        if now.assignment is before.assignment:
            return now
        cores = renewed_cores(now.state.cores, now.assignment)
        return now.at(replace(now.state, cores=cores, arrivals=now.state.arrivals.disputed()))

    def _grown(self, before: Fit, step: Grow) -> Fit:
        new = before.state.n_sample + np.arange(len(step.voters))
        state = replace(
            before.state, n_sample=before.state.n_sample + len(new), n_texts=step.n_texts
        )
        if not len(new):
            return before.at(state)
        now = before.at(state, geometry=self._geometry(state))
        arrivals = Arrivals(new, *step.voters.vote(before.groups.ballots), now.labels[new])
        return now.at(replace(state, arrivals=state.arrivals.plus(arrivals)))


def _answered(fit: Fit) -> Fit:
    """Act on the last answer: merge or split if it wins a test, and refit if that is due."""
    answers, state, test_goes_on = fit.answers, fit.state, False
    answer, group_of = answers.items[-1], fit.assignment.group_of
    if answer.kind == "widen":
        state = widen.settle(fit)
        test_goes_on = state.widening is not None
    elif not answers.placing[-1]:
        kind = split if group_of[answer.left] == group_of[answer.right] else merge
        state, test_goes_on = kind.settle(fit)
        state = replace(state, widening=None)
    if state.prototypes is not fit.state.prototypes:
        change = state.prototypes.n_kinds - fit.state.prototypes.n_kinds
        return fit.at(replace(state, regrouped_at=len(answers), regrouped_by=change)).refitted()
    due = len(answers) - state.refitted_at >= max(REFIT_INTERVAL, REFIT_SHARE * len(answers))
    now = fit.at(state)
    return now.refitted() if due and not test_goes_on and answer.same is not None else now
