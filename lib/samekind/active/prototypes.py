"""Groups as sets of prototypes, and what the prototypes alone say about each text."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from samekind._util.arrays import Flags, Floats, Ints, membership, unit
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE, Pins

# The temperature of the softmax over cosines to the prototypes.
TEMPERATURE = 0.12
N_CENTRAL = 12
POWER_STEPS = 8
TWO_MEANS_STEPS = 10
MIN_BIAS = 1e-3
# With this bias a prototype is the nearest for no text. Only pins keep its group alive.
DORMANT = 3.0


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Directions in the smoothed space. Each has an owner: the number of its group."""

    centres: Floats
    owners: Ints
    #: Taken off a prototype's cosines. One that stands for texts moved by hand has a bias,
    #: which keeps it from taking over the group that they came from, and it never moves.
    bias: Floats

    @classmethod
    def of(cls, geometry: Geometry, labels: Ints) -> "Prototypes":
        """Return one prototype at each group's mean. That of the texts set aside attracts none."""
        owners, cells = np.unique(labels, return_inverse=True)
        centres = unit(membership(cells, len(owners)) @ geometry.smooth)
        return cls(centres, owners, np.where(owners == ASIDE, DORMANT, 0).astype(np.float32))

    @property
    def fixed(self) -> Flags:
        return self.bias > 0

    @property
    def n_kinds(self) -> int:
        """The number of groups, without the one of texts set aside."""
        return len(set(self.owners.tolist()) - {ASIDE})

    def free_number(self) -> int:
        return int(np.setdiff1d(np.arange(len(self.owners) + 1), self.owners)[0])

    def closeness(self, geometry: Geometry) -> Floats:
        """Return the biased cosines, of shape (texts, prototypes)."""
        return geometry.smooth @ self.centres.T - self.bias

    def only(self, kept: Flags) -> "Prototypes":
        return Prototypes(self.centres[kept], self.owners[kept], self.bias[kept])

    def plus(self, centre: Floats, owner: int, bias: float | None = None) -> "Prototypes":
        """Add a prototype: a free one or, with any bias, a fixed one."""
        bias = 0 if bias is None else max(bias, MIN_BIAS)
        return Prototypes(
            np.vstack([self.centres, centre]),
            np.r_[self.owners, owner],
            np.r_[self.bias, bias].astype(np.float32),
        )

    def merged(self, keep: int, drop: int) -> "Prototypes":
        return replace(self, owners=np.where(self.owners == drop, keep, self.owners))

    def split(self, number: int, centres: Floats) -> "Prototypes":
        """Put two prototypes in a group's place. The second takes the lowest free number."""
        bias = float(self.bias[self.owners == number].min()) or None
        others = self.only(self.owners != number).plus(centres[0], number, bias)
        return others.plus(centres[1], self.free_number(), bias)


@dataclass(frozen=True, eq=False)
class Halves:
    """The best way found to cut a group in two."""

    larger: Ints
    smaller: Ints
    centres: Floats
    #: The chance that one step of a random walk leads from the smaller half into the larger.
    flow: float


class Assignment:
    """The texts as one set of prototypes divides them.

    Groups are columns here, 0 to `n_groups` - 1; `numbers` gives each column's lasting number.
    """

    def __init__(self, geometry: Geometry, prototypes: Prototypes, pins: Pins) -> None:
        self.geometry = geometry
        self.prototypes = prototypes
        self.pins = pins
        self.numbers, self.column = np.unique(prototypes.owners, return_inverse=True)
        self.n_groups = len(self.numbers)
        closeness = prototypes.closeness(geometry)
        #: Texts by prototypes, and that summed by group.
        self.shares: Floats = softmax(closeness / TEMPERATURE, axis=1)
        self.prior: Floats = np.ascontiguousarray(
            self.shares @ membership(self.column, self.n_groups).T
        )
        #: Each text's nearest prototype.
        self.cell: Ints = closeness.argmax(axis=1)
        #: The group of that prototype, or the one that the text is pinned to.
        self.group_of: Ints = self.column[self.cell]
        inside = pins.texts < len(geometry)
        #: The pinned texts of the geometry, and the silent ones among them.
        self.pinned, self.silent = pins.texts[inside], pins.silent[pins.silent < len(geometry)]
        self.group_of[self.pinned] = np.searchsorted(self.numbers, pins.groups[inside])
        self.sizes: Ints = np.bincount(self.group_of, minlength=self.n_groups)
        # Caches of `central` and `halves`, by group.
        self._central: dict[int, Ints] = {}
        self._halves: dict[int, Halves | None] = {}

    def column_of(self, number: int) -> int:
        return int(np.searchsorted(self.numbers, number))

    @cached_property
    def held(self) -> Flags:
        """Which groups are pinned or whole."""
        return np.isin(self.numbers, list(self.pins.held))

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.group_of == group)

    def weighted_means(self) -> tuple[Floats, Ints]:
        """Return each group's mean and size, for Ward's rule. An empty group weighs 1."""
        sizes = np.maximum(self.sizes, 1)
        sums = membership(self.group_of, self.n_groups) @ self.geometry.smooth
        return sums / sizes[:, None], sizes

    def central(self, group: int) -> Ints:
        """Return the texts that best stand for a group, best first."""
        if group not in self._central:
            self._central[group] = self.central_among(self.members(group))
        return self._central[group]

    def central_among(self, texts: Ints) -> Ints:
        vectors = self.geometry.blend[texts]
        typicality = vectors @ unit(vectors.sum(axis=0)) * self.prior[texts, self.group_of[texts]]
        return texts[np.argsort(-typicality, kind="stable")[:N_CENTRAL]]

    @cached_property
    def flow(self) -> Floats:
        """For each two groups, the chance that a random step leads from smaller to larger."""
        groups = membership(self.group_of, self.n_groups)
        outward = (groups @ self.geometry.walk @ groups.T).toarray()
        outward *= (self.sizes[:, None] <= self.sizes) / np.maximum(self.sizes, 1)[:, None]
        return np.maximum(outward, outward.T)

    def halves(self, group: int) -> Halves | None:
        """Return the best split of a group in two, or None if its texts are identical."""
        if group not in self._halves:
            self._halves[group] = self._halve(self.members(group))
        return self._halves[group]

    def halves_like(self, group: int, staying: Ints, leaving: Ints) -> Halves | None:
        """Return the split that matches two samples. The half of `smaller` leaves the group."""
        if len(staying) and len(leaving):
            texts, smooth = self.members(group), self.geometry.smooth
            towards = unit(smooth[leaving].sum(axis=0)) - unit(smooth[staying].sum(axis=0))
            rows = smooth[texts]
            if halves := self._cut(texts, rows, two_means(rows, rows @ towards > 0)):
                return halves
        return self.halves(group)

    def _halve(self, texts: Ints) -> Halves | None:
        if len(texts) < 2:
            return None
        rows = self.geometry.smooth[texts]
        side = two_means(rows, principal_sides(rows))
        return self._cut(texts, rows, side if 2 * side.sum() <= len(side) else ~side)

    def _cut(self, texts: Ints, rows: Floats, side: Flags) -> Halves | None:
        if side.all() or not side.any():
            return None
        larger, smaller = texts[~side], texts[side]
        centres = unit(np.stack([~side @ rows, side @ rows]))
        flow = self.geometry.walk[smaller][:, larger].sum() / len(smaller)
        return Halves(larger, smaller, centres, float(flow))


def principal_sides(rows: Floats) -> Flags:
    """Split the rows along their principal direction, as a deterministic start for 2-means."""
    centred = rows - rows.mean(axis=0)
    direction = unit(centred[np.argmax(np.einsum("ij,ij->i", centred, centred))])
    for _ in range(POWER_STEPS):
        direction = unit(centred.T @ (centred @ direction))
    return centred @ direction > 0


def two_means(rows: Floats, side: Flags) -> Flags:
    """Run spherical 2-means from these sides."""
    total = rows.sum(axis=0)
    for _ in range(TWO_MEANS_STEPS):
        part = side @ rows
        moved = rows @ (unit(part) - unit(total - part)) > 0
        if np.array_equal(moved, side):
            break
        side = moved
    return side
