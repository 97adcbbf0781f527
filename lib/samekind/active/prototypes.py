"""Groups as sets of prototypes, and what the prototypes alone say about each text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from samekind.active.geometry import Geometry
from samekind.arrays import Flags, Floats, Ints, membership, unit

# Of the softmax over cosines to the prototypes.
TEMPERATURE = 0.12
N_CENTRAL = 12
POWER_STEPS = 8
TWO_MEANS_STEPS = 10


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Directions in the smoothed space. Each has an owner: the number of its group."""

    centres: Floats
    owners: Ints

    @classmethod
    def of(cls, geometry: Geometry, labels: Ints) -> "Prototypes":
        """One prototype at the mean of each group."""
        owners, cells = np.unique(labels, return_inverse=True)
        return cls(unit(membership(cells, len(owners)) @ geometry.smooth), owners)

    def merged(self, keep: int, drop: int) -> "Prototypes":
        return Prototypes(self.centres, np.where(self.owners == drop, keep, self.owners))

    def split(self, number: int, centres: Floats) -> "Prototypes":
        """Put two prototypes in a group's place. The second takes the lowest free number."""
        others = self.owners != number
        free = np.setdiff1d(np.arange(len(self.owners) + 1), self.owners)[0]
        return Prototypes(
            np.vstack([self.centres[others], centres]), np.r_[self.owners[others], number, free]
        )


@dataclass(frozen=True, eq=False)
class Halves:
    """The best way found to cut a group in two."""

    larger: Ints
    smaller: Ints
    centres: Floats
    #: The chance that one step of a random walk leads from the smaller half into the larger.
    flow: float


class Layout:
    """The texts as one set of prototypes divides them.

    Groups are columns here, 0 to `n_groups` - 1; `numbers` gives each column's lasting number.
    """

    def __init__(self, geometry: Geometry, prototypes: Prototypes) -> None:
        self.geometry = geometry
        self.prototypes = prototypes
        self.numbers, self.column = np.unique(prototypes.owners, return_inverse=True)
        self.n_groups = len(self.numbers)
        cosines = geometry.smooth @ prototypes.centres.T
        #: Texts by prototypes, and that summed by group.
        self.shares: Floats = softmax(cosines / TEMPERATURE, axis=1)
        self.prior: Floats = np.ascontiguousarray(
            self.shares @ membership(self.column, self.n_groups).T
        )
        #: The group of each text's nearest prototype.
        self.home: Ints = self.column[cosines.argmax(axis=1)]
        self.sizes: Ints = np.bincount(self.home, minlength=self.n_groups)
        self._central: dict[int, Ints] = {}
        self._halves: dict[int, Halves | None] = {}

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.home == group)

    def central(self, group: int) -> Ints:
        """Return the texts that best stand for a group, best first."""
        if group not in self._central:
            self._central[group] = self.central_among(self.members(group))
        return self._central[group]

    def central_among(self, texts: Ints) -> Ints:
        vectors = self.geometry.blend[texts]
        typicality = vectors @ unit(vectors.sum(axis=0)) * self.prior[texts, self.home[texts]]
        return texts[np.argsort(-typicality, kind="stable")[:N_CENTRAL]]

    @cached_property
    def flow(self) -> Floats:
        """For each two groups, the chance that a random step leads from smaller to larger."""
        groups = membership(self.home, self.n_groups)
        outward = (groups @ self.geometry.walk @ groups.T).toarray()
        outward *= (self.sizes[:, None] <= self.sizes) / np.maximum(self.sizes, 1)[:, None]
        return np.maximum(outward, outward.T)

    def halves(self, group: int) -> Halves | None:
        """Return None for a group whose texts cannot be told apart."""
        if group not in self._halves:
            self._halves[group] = self._halve(self.members(group))
        return self._halves[group]

    def _halve(self, texts: Ints) -> Halves | None:
        if len(texts) < 2:
            return None
        rows = self.geometry.smooth[texts]
        side = two_means(rows)
        if side.all() or not side.any():
            return None
        side = side if 2 * side.sum() <= len(side) else ~side
        larger, smaller = texts[~side], texts[side]
        centres = unit(np.stack([rows[~side].sum(axis=0), rows[side].sum(axis=0)]))
        flow = self.geometry.walk[smaller][:, larger].sum() / len(smaller)
        return Halves(larger, smaller, centres, float(flow))


def two_means(rows: Floats) -> Flags:
    """Spherical 2-means, started from the principal direction so that it needs no seed."""
    centred = rows - rows.mean(axis=0)
    direction = unit(centred[np.argmax(np.einsum("ij,ij->i", centred, centred))])
    for _ in range(POWER_STEPS):
        direction = unit(centred.T @ (centred @ direction))
    side = centred @ direction > 0
    for _ in range(TWO_MEANS_STEPS):
        moved = rows @ (unit(side @ rows) - unit(~side @ rows)) > 0
        if np.array_equal(moved, side):
            break
        side = moved
    return side
