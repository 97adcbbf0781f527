"""One Monte Carlo repeat: a mixture for each k, scored by the paper's four criteria."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sklearn.mixture import GaussianMixture

from samekind._util.arrays import Floats

CRITERIA = ("BIC", "AIC", "silhouette", "Calinski-Harabasz")
# Points in one repeat. It bounds the silhouette's distances, and keeps the penalties of BIC and
# AIC the same beside the likelihood however many rows there are.
REPEAT_SIZE = 1000
# Added to each variance, as a share of the map's, so that t-SNE's tiny clumps are no clusters.
LEAST_VARIANCE = 0.006


def mixture(points: Floats, k: int, seed: int, n_starts: int = 1) -> GaussianMixture:
    floor = LEAST_VARIANCE * float(points.var(axis=0).mean()) or 1e-6
    model = GaussianMixture(k, reg_covar=floor, n_init=n_starts, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(points.astype(np.float64))


def criteria_of(model: GaussianMixture, points: Floats) -> list[float]:
    """Equations 5 to 8, in the order of `CRITERIA`."""
    labels = model.predict(points)
    if not 1 < len(set(labels)) < len(points):  # neither of the last two is defined
        return [model.bic(points), model.aic(points), 0.0, 0.0]
    separation = [silhouette_score(points, labels), calinski_harabasz_score(points, labels)]
    return [model.bic(points), model.aic(points), *separation]


def one_repeat(positions: Floats, candidates: Sequence[int], seed: int) -> Floats:
    """Return the criteria, candidates by criteria, of mixtures from new starts on a new sample."""
    points = np.random.default_rng(seed).permutation(positions)[:REPEAT_SIZE].astype(np.float64)
    return np.array([criteria_of(mixture(points, k, seed), points) for k in candidates])
