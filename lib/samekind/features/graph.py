"""The sparse graph that joins each text to its nearest neighbours, or to those it links to."""

import sys
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.neighbors import NearestNeighbors

from samekind._util.arrays import Floats, Ints

NEIGHBOURS = 15
# The nearest neighbour weighs 1, and the one that is this many ranks further half as much.
RANK_OFFSET = 2
# The search is exact, in blocks, while it takes no longer than among this many texts.
EXACT_LIMIT = 30_000
# The approximate index has cells of this many points, and searches this many of them.
CELL_SIZE = 64
PROBES = 12
MIN_INDEXED = 2 * CELL_SIZE * PROBES
# A neighbour's vote falls by a factor of e for each such step down in cosine.
VOTE_TEMPERATURE = 0.1


def n_neighbours(n_texts: int) -> int:
    """Fewer neighbours for few texts, so that they do not reach across whole groups."""
    return min(NEIGHBOURS, n_texts - 1, round(0.6 * n_texts**0.5))


def nearest(points: Floats, queries: Floats, k: int) -> Ints:
    """Return the positions of each query's `k` nearest points, nearest first."""
    return _search(points, k, len(queries) * len(points) > EXACT_LIMIT**2)(queries)


def others_nearest(points: Floats, k: int) -> tuple[Ints, Floats]:
    """Return each point's `k` nearest but itself, or all there are, and the squared distances."""
    found = nearest(points, points, min(k + 1, len(points)))
    # Among twins, a point need not be the first of its own neighbours, or among them at all.
    others = np.argsort(found == np.arange(len(points))[:, None], axis=1, kind="stable")[:, :-1]
    found = np.take_along_axis(found, others, axis=1)
    return found, np.column_stack([((points - points[i]) ** 2).sum(axis=1) for i in found.T])


def _search(points: Floats, k: int, indexed: bool) -> Callable[[Floats], Ints]:
    # On macOS, faiss and torch each bring their own OpenMP, and a process with both can crash.
    if len(points) < MIN_INDEXED or not indexed or sys.platform == "darwin":
        search = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points)
        return partial(search.kneighbors, return_distance=False)
    import faiss

    index = faiss.index_factory(points.shape[1], f"IVF{len(points) // CELL_SIZE},Flat")
    index.train(points)
    index.add(points)
    faiss.extract_index_ivf(index).nprobe = PROBES

    def approximate(queries: Floats) -> Ints:
        found = index.search(queries, k)[1]
        # faiss pads with -1 where the probed cells hold fewer than k points.
        return np.where(found < 0, found[:, :1], found)

    return approximate


class NeighbourIndex:
    """Finds the `k` known points nearest to each new one, approximately if it is `indexed`."""

    def __init__(self, known: Floats, k: int, indexed: bool) -> None:
        self._known, self._k, self._indexed = known, min(k, len(known)), indexed

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """Return their positions, nearest first, and their shares of a vote."""
        found = self._search(points)
        cosines = [np.einsum("ij,ij->i", points, self._known[column]) for column in found.T]
        return found, softmax(np.column_stack(cosines) / VOTE_TEMPERATURE, axis=1)

    @cached_property
    def _search(self) -> Callable[[Floats], Ints]:
        return _search(self._known, self._k, self._indexed)


def neighbour_graph(points: Floats, earlier: sparse.csr_array | None = None) -> sparse.csr_array:
    """Return the symmetric graph of nearest neighbours, in which the nearer weigh more.

    Given the `earlier` graph of the first points, only the others look for neighbours.
    """
    n, first = len(points), 0 if earlier is None else earlier.shape[0]
    found = nearest(points, points[first:], n_neighbours(n) + 1)
    others = found != np.arange(first, n)[:, None]
    weights = RANK_OFFSET / (RANK_OFFSET + others.cumsum(axis=1, dtype=np.float32)[others] - 1)
    chosen = sparse.csr_array((weights, (first + others.nonzero()[0], found[others])), (n, n))
    if earlier is None:
        return chosen + chosen.T
    nothing = sparse.csr_array((n - first, n - first), dtype=np.float32)
    return chosen + chosen.T + sparse.block_diag([earlier, nothing], format="csr")


def link_graph(pairs: Ints, n_texts: int) -> sparse.csr_array:
    """Return the symmetric 0/1 graph of these pairs, without repeats or self-links."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    both_ways = np.vstack([pairs, pairs[:, ::-1]]).T
    ones = np.ones(both_ways.shape[1], dtype=np.float32)
    graph = sparse.csr_array((ones, tuple(both_ways)), (n_texts, n_texts))
    graph.data[:] = 1
    return graph
