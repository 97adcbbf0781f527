"""The groups before any answer."""

import warnings

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from samekind import tasks
from samekind._util.arrays import Floats, Ints, membership, unit
from samekind.active.geometry import Geometry
from samekind.active.ward import ward_centres, ward_levels

RESTARTS = 3
# There are three cells to a group, but at least and at most this many more cells than groups.
EXTRA_CELLS = (50, 500)
CELL_STEPS = 20
# The number of groups is sought on this many texts. They come in the order of their hashes, so
# the first ones are a random sample.
LEVEL_SAMPLE = 5_000
LEVEL_CELLS = 300
LEVEL_STEPS = 3
# Each number tried is this share of the one before, from one group to this many texts down.
LEVEL_RATIO = 0.88
LEAST_MEAN_SIZE = 6
# Smoothing makes any small neighbourhood look like a group. So e times as many groups must raise
# the silhouette by this much.
FINENESS_COST = 0.065
# About this many groups are the most useful first look, given this many texts for each. Fewer must
# be clear kinds: e times fewer must raise the silhouette by this much.
USEFUL_NUMBER, USEFUL_SIZE = 10, 40
COARSENESS_COST = 0.014
# k-means runs on this many principal directions more than there are groups.
EXTRA_DIMENSIONS = 96


def first_groups(geometry: Geometry, n_groups: int | None, seed: int) -> Ints:
    """Return a group for each text by k-means, numbered from the largest group down."""
    random_state = np.random.RandomState(seed)
    axes = np.linalg.eigh(geometry.smooth.T @ geometry.smooth)[1][:, ::-1]
    with warnings.catch_warnings():
        # It warns where texts share a vector and fewer groups come out. `Study` reports that.
        warnings.simplefilter("ignore", ConvergenceWarning)
        if n_groups is None:
            tasks.announce("Finding the number of groups")
            sample = geometry.smooth[:LEVEL_SAMPLE] @ axes[:, : 2 * EXTRA_DIMENSIONS]
            n_groups = estimate_n_clusters(unit(sample), random_state)
        rows = unit(geometry.smooth @ axes[:, : n_groups + EXTRA_DIMENSIONS])
        restarts = tasks.each(range(RESTARTS), "Forming groups")
        tries = [_kmeans(rows, n_groups, random_state) for _ in restarts]
    labels = min(tries, key=lambda kmeans: kmeans.inertia_).labels_
    rank = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return rank[labels]


def _kmeans(rows: Floats, n_groups: int, random_state: np.random.RandomState) -> KMeans:
    """Start from many small cells merged by Ward's rule.

    Plain k-means++ often leaves one true group cut in two and two others joined. This start
    seldom does, and reaches a lower sum of squares.
    """
    n_cells = n_groups + int(np.clip(2 * n_groups, *EXTRA_CELLS))
    centres = ward_centres(*_cells(rows, n_cells, random_state), n_groups)
    return KMeans(len(centres), init=centres, n_init=1).fit(rows)


def _cells(rows: Floats, n_cells: int, random_state: np.random.RandomState) -> tuple[Floats, Ints]:
    n_cells = min(len(rows), n_cells)
    # k-means++ would convert single-precision rows anew for every centre that it picks.
    picked = kmeans_plusplus(rows.astype(np.float64), n_cells, random_state=random_state)[1]
    cells = KMeans(n_cells, init=rows[picked], n_init=1, max_iter=CELL_STEPS).fit(rows)
    sizes = np.bincount(cells.labels_, minlength=n_cells)
    return cells.cluster_centers_[sizes > 0], sizes[sizes > 0]


def estimate_n_clusters(rows: Floats, random_state: np.random.RandomState) -> int:
    """Return the level of a hierarchy whose groups stand furthest apart, for their number."""
    most, silhouettes = max(2.0, len(rows) / LEAST_MEAN_SIZE), {}
    for centres, _ in ward_levels(*_cells(rows, LEVEL_CELLS, random_state)):
        if 2 <= (k := len(centres)) <= np.ceil(most):
            most = LEVEL_RATIO * k
            for _ in range(LEVEL_STEPS):
                labels = (rows @ unit(centres).T).argmax(axis=1)
                centres = membership(labels, k) @ rows
            silhouettes[k] = _silhouette(rows, labels, centres)
    best = max(silhouettes, key=lambda k: silhouettes[k] - FINENESS_COST * np.log(k), default=1)
    useful = min(USEFUL_NUMBER, len(rows) / USEFUL_SIZE)
    if best == 1 or best >= useful:
        return best
    near = [k for k in silhouettes if LEVEL_RATIO * useful <= k <= useful / LEVEL_RATIO]
    merit = {k: silhouettes[k] + COARSENESS_COST * np.log(k) for k in [best, *near]}
    return max(merit, key=merit.__getitem__)


def _silhouette(rows: Floats, labels: Ints, sums: Floats) -> float:
    """The mean silhouette by cosine distance. From the groups' sums it needs nothing n x n."""
    sizes, own = np.bincount(labels, minlength=len(sums)), (np.arange(len(rows)), labels)
    distances = 1 - rows @ sums.T / np.maximum(sizes, 1)
    within = distances[own] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    distances[own] = 2
    between = distances.min(axis=1)
    widths = (between - within) / np.maximum(np.maximum(within, between), 1e-9)
    return float(np.mean(widths * (sizes[labels] > 1)))
