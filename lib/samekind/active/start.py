"""The groups before any answer."""

import warnings

import networkx
import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind.active.geometry import Geometry
from samekind.arrays import Ints
from samekind.features.graph import neighbour_graph

RESTARTS = 3
# Texts come in the order of their hashes, so the first ones are a random sample.
COMMUNITY_SAMPLE = 5_000
KMEANS_SAMPLE = 50_000


def first_groups(geometry: Geometry, n_groups: int | None, seed: int) -> Ints:
    """Return a group for each text by k-means, numbered from the largest group down."""
    if n_groups is None:
        n_groups = n_communities(geometry, seed)
    kmeans = KMeans(n_groups, n_init=RESTARTS, random_state=seed)
    with warnings.catch_warnings():
        # It warns where texts share a vector and fewer groups come out. `Study` reports that.
        warnings.simplefilter("ignore", ConvergenceWarning)
        kmeans.fit(geometry.smooth[: max(KMEANS_SAMPLE, n_groups)])
    labels = kmeans.predict(geometry.smooth)
    rank = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return rank[labels]


def n_communities(geometry: Geometry, seed: int) -> int:
    """Count the communities that the Louvain method finds in the neighbour graph."""
    graph = geometry.graph
    if len(geometry) > COMMUNITY_SAMPLE:
        graph = neighbour_graph(geometry.blend[:COMMUNITY_SAMPLE])
    network = networkx.from_scipy_sparse_array(graph)
    return len(networkx.community.louvain_communities(network, seed=seed))
