"""An engine for more texts than it works on: each of the others follows its nearest ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mode

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind.active import edits
from samekind.active.answers import Answer
from samekind.active.engine import Engine, Groups, Step
from samekind.active.geometry import Geometry

_FREE = -1


@dataclass(frozen=True, eq=False)
class Followers:
    """The texts after those of the geometry. Row i holds each one's i-th nearest text in it."""

    leaders: Ints
    #: What each leader's vote counts. A column sums to 1.
    weights: Floats

    def __len__(self) -> int:
        return self.leaders.shape[1]

    def vote(self, groups: Groups, n: int) -> tuple[Ints, Floats]:
        """Return the labels and the confidence of the first `n`."""
        leaders = self.leaders[:, :n]
        labels = groups.labels.astype(np.int32)[leaders]
        votes = self.weights[:, :n] * groups.confidence[leaders]
        best, support = labels[0].copy(), votes.sum(axis=0)
        split = np.flatnonzero((labels != best).any(axis=0))
        labels, votes = labels[:, split], votes[:, split]
        totals = np.stack([(votes * (labels == label)).sum(axis=0) for label in labels])
        best[split] = labels[totals.argmax(axis=0), np.arange(len(split))]
        support[split] = totals.max(axis=0)
        return best, support


class SampledEngine(Engine):
    """Takes steps about any text, and asks only about those of the geometry."""

    def __init__(
        self, geometry: Geometry, start: Ints, max_groups: int | None, n_texts: int
    ) -> None:
        super().__init__(geometry, start, max_groups)
        self._n_first = n_texts
        self._given: tuple[Sequence[Step], _Restatement | None] = ((), None)
        self._voted: tuple[_Restatement, Groups] | None = None

    def lead(self, steps: Sequence[Step], geometry: Geometry, followers: Followers) -> None:
        """Follow the steps. The geometry and the followers are those of all texts by the last."""
        restated = None
        if len(followers):
            restated = _Restatement(steps, len(geometry), self._n_first, followers)
        self.follow(steps if restated is None else restated.steps)
        self._given = (steps, restated)

    def groups(self, n_steps: int | None = None) -> Groups:
        steps, restated = self._given
        if restated is None:
            return super().groups(n_steps)
        if n_steps is not None:
            then = _Restatement(steps[:n_steps], restated.n_led, self._n_first, restated.followers)
            return then.extended(super().groups(len(then.steps)))
        if self._voted is None or self._voted[0] is not restated:
            self._voted = (restated, restated.extended(super().groups()))
        return self._voted[1]

    def contradictions(self) -> Flags:
        found, restated = super().contradictions(), self._given[1]
        if restated is None:
            return found
        flags = np.zeros(len(restated.heard), dtype=bool)
        flags[restated.heard] = found
        return flags


class _Restatement:
    """Steps about any texts, as steps about the first `n_led`.

    An answer about a follower is taken as one about its nearest leader. A follower that was moved
    is tied to a host: a leader that is pinned to the same group.
    """

    def __init__(self, steps: Sequence[Step], n_led: int, n_texts: int, followers: Followers):
        self.n_led, self.followers, self._n_texts = n_led, followers, n_texts
        self._host = np.full(len(followers), _FREE, dtype=np.int32)
        self._pinned = np.zeros(n_led, dtype=bool)
        self._answered: list[int] = []
        #: For each answer, whether it is among the steps: its two texts may have one leader.
        self.heard: list[bool] = []
        self.steps = [restated for step in steps for restated in self._restated(step)]

    def extended(self, groups: Groups) -> Groups:
        n = max(0, self._n_texts - self.n_led)
        if not n:
            return groups
        labels, confidence = self.followers.vote(groups, n)
        tied = np.union1d(np.flatnonzero(self._host != _FREE), np.array(self._answered, np.intp))
        hosts = self._stand_ins(self.n_led + tied)
        labels[tied], confidence[tied] = groups.labels[hosts], groups.confidence[hosts]
        return groups._replace(
            labels=np.r_[groups.labels, labels], confidence=np.r_[groups.confidence, confidence]
        )

    def _stand_ins(self, texts: Sequence[int] | Ints) -> Ints:
        found = np.array(texts, dtype=np.intp)
        outside = found >= self.n_led
        followers = found[outside] - self.n_led
        hosts = self._host[followers]
        found[outside] = np.where(hosts == _FREE, self.followers.leaders[0, followers], hosts)
        return found

    def _group(self, central: edits.Texts) -> edits.Texts:
        return tuple(self._stand_ins(central).tolist())

    def _restated(self, step: Step) -> Iterator[Step]:
        match step:
            case Answer(left=left, right=right):
                self._answered += [t - self.n_led for t in (left, right) if t >= self.n_led]
                left, right = self._stand_ins([left, right]).tolist()
                self.heard.append(left != right)
                if left != right:
                    yield replace(step, left=left, right=right)
            case edits.MoveTexts():
                yield from self._moves(replace(step, to=self._group(step.to)))
            case edits.SetAside():
                yield from self._moves(step)
            case edits.MergeGroups():
                yield edits.MergeGroups(tuple(map(self._group, step.groups)))
            case edits.SplitGroup() | edits.Rename():
                yield replace(step, group=self._group(step.group))
            case edits.Grow():
                self._n_texts = step.n_texts
                yield step
            case _:
                yield step

    def _moves(self, step: edits.MoveTexts | edits.SetAside) -> Iterator[Step]:
        texts = np.array(step.texts)
        led, guests = texts[texts < self.n_led], texts[texts >= self.n_led] - self.n_led
        self._host[guests] = _FREE
        led = led if len(led) else np.array([self._unpinned_near(guests)])
        self._pinned[led] = True
        anchors = getattr(step, "to", ())
        # A host that leaves must not take along the texts that were moved with it before.
        for host in np.intersect1d(led, self._host).tolist():
            staying = np.flatnonzero(self._host == host)
            self._host[staying] = heir = self._unpinned_near(staying, anchors)
            self._pinned[heir] = True
            yield edits.MoveTexts((heir,), (host,))
        nearest = self.followers.leaders[0, guests]
        self._host[guests] = np.where(np.isin(nearest, led), nearest, led[0])
        yield replace(step, texts=tuple(led.tolist()))

    def _unpinned_near(self, followers: Ints, but_for: edits.Texts = ()) -> int:
        taken = self._pinned.copy()
        taken[list(but_for)] = True
        near = self.followers.leaders[:, followers].ravel()
        near = near[~taken[near]]
        return int(mode(near.tolist()) if len(near) else taken.argmin())
