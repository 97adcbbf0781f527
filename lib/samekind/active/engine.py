"""The question engine: a list of answers and edits in, the groups and the next question out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from samekind import tasks
from samekind.active import cores, merging, placing, splitting, widening
from samekind.active.answers import Answer, Answers, Pair
from samekind.active.contradictions import contradictions
from samekind.active.edits import Edit
from samekind.active.geometry import Geometry
from samekind.active.pins import Pins
from samekind.active.prototypes import Layout, Prototypes
from samekind.active.situation import Situation, State
from samekind.active.track_record import TrackRecord
from samekind.arrays import Flags, Floats, Ints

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
        layout = Layout(geometry, Prototypes.of(geometry, start), Pins())
        self._first = State(
            geometry,
            layout.prototypes,
            max_groups,
            TrackRecord(0.0 if max_groups is None else TOLD_K_MERGE_SHIFT),
            pins=layout.pins,
            cores=cores.renewed({}, layout),
        )
        self._history: list[tuple[Step, State]] = []
        # The steps last followed and where they led, replaced as one.
        self._followed: tuple[tuple[Step, ...], Situation] = (
            (),
            Situation(self._first, layout, Answers()),
        )
        self._asking: tuple[Situation, Pair | None] | None = None

    @property
    def _now(self) -> Situation:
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
        labels = then.layout.numbers[then.beliefs.likeliest]
        return Groups(labels, then.beliefs.confidence, then.state.pins.names, then.state.cores)

    def question(self) -> Pair | None:
        """Return the pair whose answer should put most texts right; None if none is left."""
        if self._asking is None or self._asking[0] is not self._now:
            pair = widening.propose(self._now) or placing.follow_up(self._now)
            self._asking = (self._now, pair or self._best_proposal())
        return self._asking[1]

    def choice(self) -> list[Pair]:
        """Return a doubtful text paired with each of its likeliest groups, or else nothing."""
        return placing.choice(self._now)

    def contradictions(self) -> Flags:
        """Mark the answers that go against the rest."""
        return contradictions(self._now)

    @property
    def regrouped(self) -> bool:
        """Whether the last answer merged or split groups."""
        return self._now.state.regrouped_at == len(self._now.answers)

    def can_split(self, number: int) -> bool:
        return self._now.layout.halves(self._now.layout.column_of(number)) is not None

    @property
    def error_rate(self) -> float:
        """The share of answers that seem to be wrong."""
        return self._now.state.error_rate

    @property
    def max_groups(self) -> int | None:
        return self._now.state.max_groups

    def _best_proposal(self) -> Pair | None:
        proposals = (move.propose(self._now) for move in (merging, splitting, placing))
        best = max(filter(None, proposals), key=lambda proposal: proposal.gain, default=None)
        return None if best is None else best.pair

    def _after(self, steps: tuple[Step, ...]) -> Situation:
        """Return the situation after steps that the history begins with."""
        state = self._history[len(steps) - 1][1] if steps else self._first
        answers = Answers(tuple(step for step in steps if isinstance(step, Answer)))
        return self._now.at(state, answers)

    def _take(self, before: Situation, step: Step) -> Situation:
        if isinstance(step, Answer):
            now = _answered(before.at(before.state, Answers((*before.answers.items, step))))
        else:
            now = before.at(step.applied(before))
        if now.layout is before.layout or now.state.geometry is not before.state.geometry:
            return now
        pins = now.state.pins.within(now.layout.numbers)
        return now.at(
            replace(now.state, pins=pins, cores=cores.renewed(now.state.cores, now.layout))
        )


def _answered(situation: Situation) -> Situation:
    """Act on the last answer."""
    answers, state, trial_goes_on = situation.answers, situation.state, False
    answer, home = answers.items[-1], situation.layout.home
    if answer.move == "widen":
        state = widening.settle(situation)
        trial_goes_on = state.widening is not None
    elif not answers.placing[-1]:
        move = splitting if home[answer.left] == home[answer.right] else merging
        state, trial_goes_on = move.settle(situation)
        state = replace(state, widening=None)
    if state.prototypes is not situation.state.prototypes:
        return situation.at(replace(state, regrouped_at=len(answers))).refitted()
    due = len(answers) - state.refitted_at >= max(REFIT_INTERVAL, REFIT_SHARE * len(answers))
    now = situation.at(state)
    return now.refitted() if due and not trial_goes_on and answer.same is not None else now
