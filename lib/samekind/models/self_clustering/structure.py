"""Our test of whether the clusters on the map also exist in the data.

The criteria always choose some k, and t-SNE draws clumps even of noise. So the clusters are taken
back to the rows that the autoencoder read, and compared there with a uniform reference, much as
the gap statistic does.
"""

import warnings
from collections.abc import Iterable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind._util.arrays import Floats
from samekind.models.self_clustering.criteria import REPEAT_SIZE, mixture, scatter

# Up to this, the clusters count as no tighter than the reference's. It was set on simulated data.
LEAST_STRUCTURE = 0.02


def uniform_like(rows: Floats, random: np.random.Generator) -> Floats:
    """Return as many points, spread evenly over a box with the rows' principal variances."""
    spreads = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) / len(rows) ** 0.5
    points = random.random((len(rows), len(spreads)))
    return points / points.std(axis=0) * spreads


def structure(rows: Floats, positions: Floats, candidates: Iterable[int], seed: int) -> Floats:
    """Return, for each k, the share by which the map's clusters scatter less than the reference's.

    It is 1 if each cluster's rows are all the same, and about 0 or less for noise.
    """
    random = np.random.default_rng(seed)
    sample = random.permutation(len(rows))[:REPEAT_SIZE]
    rows, positions = rows[sample].astype(np.float64), positions[sample].astype(np.float64)
    reference, found = uniform_like(rows, random), []
    for k in candidates:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            cut = KMeans(k, n_init=2, random_state=seed).fit(reference).inertia_
        own = scatter(rows, mixture(positions, k, seed).assign(positions)[0].argmax(axis=0))
        found.append(1 - own / cut if cut else 0.0)
    return np.array(found)
