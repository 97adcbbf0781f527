"""Spectral clustering on a sparse neighbour graph."""

import warnings

import numpy as np
from sklearn.manifold import spectral_embedding

from samekind._util.arrays import Floats, Ints, unit, with_short_indices
from samekind.features.graph import neighbour_graph
from samekind.models.blocks.assignment import kmeans


def spectral_clusters(points: Floats, n_clusters: int, random: np.random.Generator) -> Ints:
    """k-means on the graph's first eigenvectors, scaled to length 1 (Ng, Jordan and Weiss)."""
    graph = with_short_indices(neighbour_graph(points).astype(np.float64))
    # Clear clusters give a disconnected graph, so that warning is ignored. LOBPCG is used because
    # ARPACK's factorisation of the graph is far from sparse.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        coordinates = spectral_embedding(
            graph,
            n_components=n_clusters,
            eigen_solver="lobpcg",
            drop_first=False,
            random_state=int(random.integers(2**31)),
        )
    return kmeans(unit(coordinates), n_clusters, random).labels_
