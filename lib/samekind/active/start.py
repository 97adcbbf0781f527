"""The groups before any answer."""

import warnings

import networkx
import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind import tasks
from samekind.active.geometry import Geometry
from samekind.arrays import Floats, Ints
from samekind.features.graph import neighbour_graph

RESTARTS = 3
# There are three cells to a group, but at least and at most this many more cells than groups.
EXTRA_CELLS = (50, 500)
CELL_STEPS = 20
# Texts come in the order of their hashes, so the first ones are a random sample.
COMMUNITY_SAMPLE = 5_000
KMEANS_SAMPLE = 50_000


def first_groups(geometry: Geometry, n_groups: int | None, seed: int) -> Ints:
    """Return a group for each text by k-means, numbered from the largest group down."""
    if n_groups is None:
        n_groups = n_communities(geometry, seed)
    rows = geometry.smooth[: max(KMEANS_SAMPLE, n_groups)]
    random_state = np.random.RandomState(seed)
    restarts = tasks.each(range(RESTARTS), "Forming groups")
    with warnings.catch_warnings():
        # It warns where texts share a vector and fewer groups come out. `Study` reports that.
        warnings.simplefilter("ignore", ConvergenceWarning)
        tries = [_kmeans(rows, n_groups, random_state) for _ in restarts]
    labels = min(tries, key=lambda kmeans: kmeans.inertia_).predict(geometry.smooth)
    rank = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return rank[labels]


def _kmeans(rows: Floats, n_groups: int, random_state: np.random.RandomState) -> KMeans:
    """Start from many small cells merged by Ward's rule.

    Plain k-means++ often leaves one true group cut in two and two others joined. This start
    seldom does, and reaches a lower sum of squares.
    """
    n_cells = min(len(rows), n_groups + int(np.clip(2 * n_groups, *EXTRA_CELLS)))
    cells = KMeans(n_cells, n_init=1, max_iter=CELL_STEPS, random_state=random_state).fit(rows)
    sizes = np.bincount(cells.labels_, minlength=n_cells)
    centres = ward_centres(cells.cluster_centers_[sizes > 0], sizes[sizes > 0], n_groups)
    return KMeans(len(centres), init=centres, n_init=1).fit(rows)


def ward_centres(centres: Floats, sizes: Ints, n_groups: int) -> Floats:
    """Merge weighted points, each time the two that add least to the sum of squares."""
    centres, weights = centres.astype(np.float64), sizes.astype(np.float64)
    alive = np.ones(len(centres), dtype=bool)

    def costs_from(cell: int) -> Floats:
        squares = ((centres - centres[cell]) ** 2).sum(axis=1)
        costs = squares * weights * weights[cell] / (weights + weights[cell])
        return np.where(alive & (np.arange(len(alive)) != cell), costs, np.inf)

    costs = np.array([costs_from(cell) for cell in range(len(centres))])
    for _ in range(len(centres) - n_groups):
        keep, drop = pair = list(divmod(int(costs.argmin()), len(centres)))
        centres[keep] = np.average(centres[pair], axis=0, weights=weights[pair])
        weights[keep], alive[drop] = weights[pair].sum(), False
        costs[drop] = costs[:, drop] = np.inf
        costs[keep] = costs[:, keep] = costs_from(keep)
    return centres[alive].astype(np.float32)


def n_communities(geometry: Geometry, seed: int) -> int:
    """Count the communities that the Louvain method finds in the neighbour graph."""
    graph = geometry.graph
    if len(geometry) > COMMUNITY_SAMPLE:
        graph = neighbour_graph(geometry.blend[:COMMUNITY_SAMPLE])
    network = networkx.from_scipy_sparse_array(graph)
    return len(networkx.community.louvain_communities(network, seed=seed))
