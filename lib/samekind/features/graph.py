"""The sparse graph that joins each text to its nearest neighbours, or to those it links to."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from samekind.arrays import Floats, Ints

NEIGHBOURS = 15
# Up to this many texts the search is exact, in blocks. Its time grows with the square.
EXACT_LIMIT = 30_000
# Cells of the approximate index that are searched, out of about the square root of n.
PROBES = 24


def n_neighbours(n_texts: int) -> int:
    """Fewer neighbours for few texts, so that they do not reach across whole groups."""
    return min(NEIGHBOURS, n_texts - 1, round(0.6 * n_texts**0.5))


def nearest(points: Floats, queries: Floats, k: int) -> Ints:
    """Return the positions of each query's `k` nearest points, nearest first."""
    if len(points) <= EXACT_LIMIT or len(queries) * len(points) <= EXACT_LIMIT**2:
        search = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points)
        return search.kneighbors(queries, return_distance=False)
    import faiss

    index = faiss.index_factory(points.shape[1], f"IVF{round(len(points) ** 0.5)},Flat")
    index.train(points)
    index.add(points)
    faiss.extract_index_ivf(index).nprobe = PROBES
    found = index.search(queries, k)[1]
    # faiss pads with -1 where the probed cells hold fewer than k points.
    return np.where(found < 0, found[:, :1], found)


def neighbour_graph(points: Floats, earlier: sparse.csr_array | None = None) -> sparse.csr_array:
    """Return the symmetric 0/1 graph of nearest neighbours.

    Given the `earlier` graph of the first points, only the others look for neighbours.
    """
    k, first = n_neighbours(len(points)), 0 if earlier is None else earlier.shape[0]
    found = nearest(points, points[first:], k + 1)
    pairs = np.column_stack([np.repeat(np.arange(first, len(points)), k + 1), found.ravel()])
    if earlier is not None:
        pairs = np.vstack([np.column_stack(earlier.nonzero()), pairs])
    return link_graph(pairs, len(points))


def link_graph(pairs: Ints, n_texts: int) -> sparse.csr_array:
    """Return the symmetric 0/1 graph of these pairs, without repeats or self-links."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    both_ways = np.vstack([pairs, pairs[:, ::-1]]).T
    ones = np.ones(both_ways.shape[1], dtype=np.float32)
    graph = sparse.csr_array((ones, tuple(both_ways)), (n_texts, n_texts))
    graph.data[:] = 1
    return graph
