"""An engine for more texts than it works on. Those outside its sample are placed by a vote."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.answers import Answer
from samekind.active.edits import Audited
from samekind.active.engine import Engine, Step
from samekind.active.fit import Fit, Groups, State
from samekind.active.geometry import Geometry
from samekind.active.refocus import Refocus
from samekind.active.voting import Voters


class SampledEngine(Engine):
    """Takes steps about any text, and asks only about those of the working sample.

    A pin on an out-of-sample text overrides its vote. An answer about one is taken as an answer
    about its nearest text in the sample, whose group it then shares.
    """

    def __init__(
        self, geometry: Geometry, start: Ints, max_groups: int | None, n_texts: int
    ) -> None:
        super().__init__(geometry, start, max_groups, n_texts)
        self._given: tuple[Sequence[Step], Voters] = ((), Voters())
        # Cache of `groups`, keyed by the identity of the fit. `replay_all` may clear it.
        self._voted: tuple[Fit, Groups] | None = None

    def replay_all(
        self,
        steps: Sequence[Step],
        geometry: Geometry,
        voters: Voters,
        views: Mapping[Hashable, Geometry],
        saved: Mapping[int, State] | None,
    ) -> None:
        """Replay steps about any texts. `voters` are those of the texts after the geometry's.

        `saved` are states that are known already, by the number of steps that lead to them.
        """
        restated = [_restated(step, len(geometry), voters) for step in steps]
        if saved:
            self.skip_to(restated, saved)
        self.replay(restated, geometry, views)
        if len(voters) and steps != self._given[0]:
            self._voted = None
        self._given = (steps, voters)

    def groups(self, n_steps: int | None = None) -> Groups:
        if n_steps is not None:
            return self._of_all_texts(self.after(n_steps), n_steps)
        if self._voted is None or self._voted[0] is not self.fit:
            self._voted = (self.fit, self._of_all_texts(self.fit, None))
        return self._voted[1]

    def _of_all_texts(self, fit: Fit, n_steps: int | None) -> Groups:
        (steps, voters), groups = self._given, fit.groups
        n, pins = fit.state.n_sample, fit.state.pins
        if fit.state.n_texts == n:
            return groups
        labels, confidence = voters[: fit.state.n_texts - n].vote(groups.ballots)
        ends = [(step.left, step.right) for step in steps[:n_steps] if isinstance(step, Answer)]
        answered = np.array([text - n for pair in ends for text in pair if text >= n], np.intp)
        nearest = voters.texts[0, answered]
        labels[answered], confidence[answered] = (ballot[nearest] for ballot in groups.ballots)
        pinned = pins.texts[pins.texts >= n] - n
        labels[pinned], confidence[pinned] = pins.groups[pins.texts >= n], 1
        return groups._replace(
            labels=np.r_[groups.labels, labels], confidence=np.r_[groups.confidence, confidence]
        )


def _restated(step: Step, n_sample: int, voters: Voters) -> Step:
    """Put the nearest text of the sample in place of each out-of-sample text of an answer."""
    if isinstance(step, Refocus):
        seeds = (tuple(text for text in texts if text < n_sample) for texts in step.seeds)
        return replace(step, seeds=tuple(filter(None, seeds)))
    if not isinstance(step, Answer) or max(step.left, step.right) < n_sample:
        return step
    left, right = (
        text if text < n_sample else int(voters.texts[0, text - n_sample])
        for text in (step.left, step.right)
    )
    # Two texts with one stand-in tell the engine nothing.
    return Audited(left, right) if left == right else replace(step, left=left, right=right)
