"""Click maps: a query's clicks as an ordered and smoothed matrix of classes by sub-classes.

The paper's formulas for the order and the propagation are lost. These are ours.
"""

import warnings
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind._util.arrays import Floats, Ints, membership
from samekind.features.graph import others_nearest


def sub_classes(features: Floats, n_sub_classes: int, seed: int) -> Ints:
    """Cluster one class's items by k-means. With too few items, each is its own sub-class."""
    if len(features) <= n_sub_classes:
        return np.arange(len(features))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicate items
        labels = KMeans(n_sub_classes, n_init=1, random_state=seed).fit_predict(features)
    return np.unique(labels, return_inverse=True)[1]


def leaf_order(points: Floats) -> Ints:
    """Order the points so that similar ones are adjacent, by optimal leaf ordering."""
    if len(points) < 3:
        return np.arange(len(points))
    return leaves_list(linkage(pdist(points), "average", optimal_ordering=True))


def shares(points: Floats, n_neighbours: int) -> sparse.csr_array:
    """Return S, the share of its clicks that each point passes to each neighbour.

    Rows sum to 1. A share is proportional to exp(-d² / d₁²), where d₁ is the nearest's distance.
    """
    n = len(points)
    if n == 1:  # a point without neighbours keeps its clicks
        return sparse.csr_array(np.ones((1, 1), dtype=np.float32))
    found, squared = others_nearest(points, n_neighbours)
    closest = squared.min(axis=1, keepdims=True)
    weights = np.exp((closest - squared) / np.maximum(closest, 1e-9))
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(n + 1) * found.shape[1]
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), (n, n), dtype=np.float32)


def propagated(
    clicks: sparse.csr_array, transfer: sparse.csr_array, rate: float
) -> sparse.csr_array:
    """Return (1 - rho) C + rho C S: a column passes the share rho of its clicks to similar ones."""
    return (1 - rate) * clicks + rate * (clicks @ transfer)


def _means(features: Floats, labels: Ints) -> Floats:
    return membership(labels, labels.max() + 1) @ features / np.bincount(labels)[:, None]


@dataclass(frozen=True, eq=False)
class ClickMaps:
    """The click maps of many queries, built on demand by `maps[rows]` to save memory."""

    #: M: queries by cells, the cells of a map being counted row by row.
    matrix: sparse.csr_array = field(repr=False)
    #: The class of each row of a map.
    classes: Ints = field(repr=False)
    #: Each row's items by cell, as shares of its items.
    sizes: Floats = field(repr=False)
    #: S of the rows; and for each row, S of its cells.
    between: Floats = field(repr=False)
    within: Floats = field(repr=False)
    rate: float

    @classmethod
    def of(
        cls,
        clicks: sparse.csr_array,
        classes: Ints,
        features: Floats,
        n_sub_classes: int = 30,
        n_neighbours: int = 15,
        rate: float = 0.8,
        seed: int = 0,
    ) -> "ClickMaps":
        """Lay out clicks, queries by items, given each item's class and visual features.

        `n_sub_classes`, `n_neighbours` and `rate` are the paper's NI, K' and rho.
        """
        present, numbers = np.unique(classes, return_inverse=True)
        centres = _means(features, numbers)
        rows = leaf_order(centres)
        cells = np.empty(len(classes), dtype=np.intp)
        within = np.zeros((len(rows), n_sub_classes, n_sub_classes), dtype=np.float32)
        for row, number in enumerate(rows):
            own = np.flatnonzero(numbers == number)
            parts = sub_classes(features[own], n_sub_classes, seed)
            means = _means(features[own], parts)
            columns = leaf_order(means)
            cells[own] = row * n_sub_classes + np.argsort(columns)[parts]
            within[row, : len(means), : len(means)] = shares(means[columns], n_neighbours).toarray()
        items = membership(cells, len(rows) * n_sub_classes)
        sizes = items.sum(axis=1).reshape(len(rows), n_sub_classes)
        between = shares(centres[rows], n_neighbours).toarray()
        matrix = sparse.csr_array(clicks @ items.T, dtype=np.float32)
        return cls(matrix, present[rows], sizes / sizes.sum(axis=1)[:, None], between, within, rate)

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.matrix.shape[0], *self.sizes.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Ints | slice | list[int]) -> Floats:
        """Return G: clicks are propagated between classes, then between cells of a class."""
        maps = self.matrix[rows].toarray().reshape(-1, *self.sizes.shape)
        received = maps.sum(axis=2) @ self.between
        maps = (1 - self.rate) * maps + self.rate * received[..., None] * self.sizes
        handed = (maps.swapaxes(0, 1) @ self.within).swapaxes(0, 1)
        return ((1 - self.rate) * maps + self.rate * handed).astype(np.float32)
