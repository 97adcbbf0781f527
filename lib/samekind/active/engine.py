"""The question engine: a list of answers and edits in, the groups and the next question out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints
from samekind.active import cores
from samekind.active.answers import Answer, Answers, Pair
from samekind.active.contradictions import contradictions
from samekind.active.edits import Edit
from samekind.active.fit import Fit, State
from samekind.active.geometry import Geometry
from samekind.active.pins import Pins
from samekind.active.prior_shift import PriorShift
from samekind.active.prototypes import Assignment, Prototypes
from samekind.active.questions import merge, place, split, widen

Step = Answer | Edit

# Every answer changes the groups at once. The prototypes, which cost more, move after a merge or
# a split and otherwise at this interval, or at this share of the answers so far if that is more.
REFIT_INTERVAL = 5
REFIT_SHARE = 1 / 14
# Someone who gave the number of groups is less likely to want two of them merged (log-odds).
TOLD_K_MERGE_SHIFT = -1.0


class Groups(NamedTuple):
    #: Each text's group number, and the probability of that group.
    labels: Ints
    confidence: Floats
    #: By group number: the names that the person gave, and the texts to name the others by.
    names: Mapping[int, str]
    cores: Mapping[int, cores.Core]


class Engine:
    """All that it returns is a function of the list of steps that it last followed.

    So undoing is following a shorter list, and reopening is following the saved one. Any answer
    about any two texts can be followed, whether or not this engine would have asked it.
    """

    def __init__(self, geometry: Geometry, start: Ints, max_groups: int | None) -> None:
        assignment = Assignment(geometry, Prototypes.of(geometry, start), Pins())
        self._first = State(
            geometry,
            assignment.prototypes,
            max_groups,
            PriorShift(0.0 if max_groups is None else TOLD_K_MERGE_SHIFT),
            pins=assignment.pins,
            cores=cores.renewed({}, assignment),
        )
        self._history: list[tuple[Step, State]] = []
        # The steps last followed and where they led, replaced as one.
        self._followed: tuple[tuple[Step, ...], Fit] = (
            (),
            Fit(self._first, assignment, Answers()),
        )
        self._asking: tuple[Fit, Pair | None] | None = None

    @property
    def _now(self) -> Fit:
        return self._followed[1]

    def follow(self, steps: Sequence[Step]) -> None:
        """Go to where these steps lead, keeping the work done on those already followed."""
        wanted = tuple(steps)
        n_known = 0
        for (known, _), step in zip(self._history, wanted, strict=False):
            if known is not step and known != step:
                break
            n_known += 1
        if n_known == len(wanted) and wanted == self._followed[0]:
            return
        now = self._after(wanted[:n_known])
        for n in tasks.each(range(n_known, len(wanted)), "Going through the answers"):
            now = self._take(now, wanted[n])
            self._history[n:] = [(wanted[n], now.state)]
        self._followed = (wanted, now)

    def groups(self, n_steps: int | None = None) -> Groups:
        """Return the groups now, or as they were after the first `n_steps` steps."""
        then = self._now if n_steps is None else self._after(self._followed[0][:n_steps])
        labels = then.assignment.numbers[then.beliefs.likeliest]
        return Groups(labels, then.beliefs.confidence, then.state.pins.names, then.state.cores)

    def question(self) -> Pair | None:
        """Return the pair whose answer should put most texts right; None if none is left."""
        if self._asking is None or self._asking[0] is not self._now:
            pair = widen.propose(self._now) or place.follow_up(self._now)
            self._asking = (self._now, pair or self._best_proposal())
        return self._asking[1]

    def choice(self) -> list[Pair]:
        """Return a doubtful text paired with each of its likeliest groups, or else nothing."""
        return place.choice(self._now)

    def contradictions(self) -> Flags:
        """Mark the answers that go against the rest."""
        return contradictions(self._now)

    @property
    def regrouped(self) -> bool:
        """Whether the last answer merged or split groups."""
        return self._now.state.regrouped_at == len(self._now.answers)

    def can_split(self, number: int) -> bool:
        return self._now.assignment.halves(self._now.assignment.column_of(number)) is not None

    @property
    def error_rate(self) -> float:
        """The share of answers that seem to be wrong."""
        return self._now.state.error_rate

    @property
    def max_groups(self) -> int | None:
        return self._now.state.max_groups

    def _best_proposal(self) -> Pair | None:
        proposals = (kind.propose(self._now) for kind in (merge, split, place))
        best = max(filter(None, proposals), key=lambda proposal: proposal.gain, default=None)
        return None if best is None else best.pair

    def _after(self, steps: tuple[Step, ...]) -> Fit:
        """Return the fit after steps that the history begins with."""
        state = self._history[len(steps) - 1][1] if steps else self._first
        answers = Answers(tuple(step for step in steps if isinstance(step, Answer)))
        return self._now.at(state, answers)

    def _take(self, before: Fit, step: Step) -> Fit:
        if isinstance(step, Answer):
            now = _answered(before.at(before.state, Answers((*before.answers.items, step))))
        else:
            now = before.at(step.applied(before))
        if now.assignment is before.assignment or now.state.geometry is not before.state.geometry:
            return now
        pins = now.state.pins.within(now.assignment.numbers)
        return now.at(
            replace(now.state, pins=pins, cores=cores.renewed(now.state.cores, now.assignment))
        )


def _answered(fit: Fit) -> Fit:
    """Act on the last answer."""
    answers, state, trial_goes_on = fit.answers, fit.state, False
    answer, group_of = answers.items[-1], fit.assignment.group_of
    if answer.kind == "widen":
        state = widen.settle(fit)
        trial_goes_on = state.widening is not None
    elif not answers.placing[-1]:
        kind = split if group_of[answer.left] == group_of[answer.right] else merge
        state, trial_goes_on = kind.settle(fit)
        state = replace(state, widening=None)
    if state.prototypes is not fit.state.prototypes:
        return fit.at(replace(state, regrouped_at=len(answers))).refitted()
    due = len(answers) - state.refitted_at >= max(REFIT_INTERVAL, REFIT_SHARE * len(answers))
    now = fit.at(state)
    return now.refitted() if due and not trial_goes_on and answer.same is not None else now
