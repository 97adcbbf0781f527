"""The one rule for a text that the groups were not formed on: its nearest known texts vote.

It serves predictions, added texts and the texts outside the working sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints

N_VOTERS = 7


class Ballots(NamedTuple):
    """For each text of the working sample, the group that it votes for and how sure it is.

    A text that is set aside, or was moved without followers, votes as if it had not been.
    """

    groups: Ints
    confidence: Floats


@dataclass(frozen=True, eq=False)
class Voters:
    """For each of some texts (columns), its nearest texts of the working sample, nearest first."""

    texts: Ints = field(default_factory=lambda: np.empty((N_VOTERS, 0), np.int32))
    #: The weight of each one's vote. A column sums to 1.
    weights: Floats = field(default_factory=lambda: np.empty((N_VOTERS, 0), np.float32))

    def __len__(self) -> int:
        return self.texts.shape[1]

    def __getitem__(self, columns: slice) -> "Voters":
        return Voters(self.texts[:, columns], self.weights[:, columns])

    @classmethod
    def joined(cls, parts: Sequence["Voters"]) -> "Voters":
        return cls(np.hstack([p.texts for p in parts]), np.hstack([p.weights for p in parts]))

    def vote(self, ballots: Ballots) -> tuple[Ints, Floats]:
        """Return each text's group, and the support for it from 0 to 1."""
        labels = ballots.groups.astype(np.int32)[self.texts]
        votes = self.weights * ballots.confidence[self.texts]
        best, support = labels[0].copy(), votes.sum(axis=0)
        split = np.flatnonzero((labels != best).any(axis=0))
        labels, votes = labels[:, split], votes[:, split]
        totals = np.stack([(votes * (labels == label)).sum(axis=0) for label in labels])
        best[split] = labels[totals.argmax(axis=0), np.arange(len(split))]
        support[split] = totals.max(axis=0)
        return best, support


class Arrivals(NamedTuple):
    """Texts that were added to the working sample, and the groups that the vote gave them.

    The prototypes disagree with the vote on a few. Such a text stays where the vote put it until
    it is asked about or moved, or its nearest prototype changes.
    """

    texts: Ints = np.empty(0, dtype=np.intp)
    voted: Ints = np.empty(0, dtype=np.intp)
    support: Floats = np.empty(0, dtype=np.float32)
    #: The group that the prototypes gave each when it came.
    predicted: Ints = np.empty(0, dtype=np.intp)

    def only(self, kept: Flags) -> "Arrivals":
        return Arrivals._make(column[kept] for column in self)

    def plus(self, others: "Arrivals") -> "Arrivals":
        return Arrivals._make(map(np.concatenate, zip(self, others, strict=True)))

    def disputed(self) -> "Arrivals":
        return self.only(self.voted != self.predicted)

    def merged(self, keep: int, drop: int) -> "Arrivals":
        voted, predicted = (np.where(g == drop, keep, g) for g in (self.voted, self.predicted))
        return self._replace(voted=voted, predicted=predicted)

    def within(self, numbers: Ints) -> "Arrivals":
        """Forget those of groups that are gone, whose numbers may be used again."""
        return self.only(np.isin(self.voted, numbers) & np.isin(self.predicted, numbers))
