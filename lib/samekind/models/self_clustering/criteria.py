"""One Monte Carlo repeat: a Gaussian mixture for each k, scored by the paper's four criteria."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind._util.arrays import Floats, Ints

CRITERIA = ("BIC", "AIC", "silhouette", "Calinski-Harabasz")
# Points in one repeat. This bounds the silhouette's distance matrix, and keeps the penalties of
# BIC and AIC in the same proportion to the likelihood at any number of rows.
REPEAT_SIZE = 1000
# Added to each variance, as a share of the map's, so that t-SNE's tiny clumps are not clusters.
LEAST_VARIANCE = 0.006
# EM stops as scikit-learn's `GaussianMixture` does.
MAX_STEPS, TOLERANCE = 100, 1e-3


class Mixture(NamedTuple):
    """A Gaussian mixture with full covariances.

    It equals scikit-learn's, which loops over the components in Python. On a map, where a fit
    makes hundreds of mixtures, treating them all at once is several times faster.
    """

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def of(cls, points: Floats, probabilities: Floats, floor: float) -> Self:
        """The M step. `probabilities` are components by points."""
        sizes = probabilities.sum(axis=1) + 1e-14
        means = probabilities @ points / sizes[:, None]
        covariances = probabilities @ _squares(points) / sizes[:, None] - _squares(means)
        identity = np.eye(points.shape[1])
        covariances = covariances.reshape(-1, *identity.shape) + floor * identity
        return cls(sizes / len(points), means, covariances)

    def assign(self, points: Floats) -> tuple[Floats, float]:
        """The E step: return the probabilities, components by points, and the log-likelihood."""
        precisions = np.linalg.inv(self.covariances)
        linear = np.einsum("kij,kj->ki", precisions, self.means)
        offsets = (linear * self.means).sum(axis=1)
        offsets += np.linalg.slogdet(2 * np.pi * self.covariances)[1] - 2 * np.log(self.weights)
        quadratic = precisions.reshape(len(precisions), -1) @ _squares(points).T
        logs = linear @ points.T - (quadratic + offsets[:, None]) / 2
        highest = logs.max(axis=0)
        densities = np.exp(logs - highest)
        totals = densities.sum(axis=0)
        return densities / totals, float((highest + np.log(totals)).sum())


def _squares(points: Floats) -> Floats:
    """Return each point's outer product with itself, flattened."""
    points = points.astype(np.float64, copy=False)
    return np.column_stack([left * right for left in points.T for right in points.T])


def mixture(points: Floats, k: int, seed: int, n_starts: int = 1) -> Mixture:
    """Fit mixtures by EM from k-means, and return the one with the highest likelihood."""
    points, random = points.astype(np.float64), np.random.RandomState(seed)
    floor = LEAST_VARIANCE * float(points.var(axis=0).mean()) or 1e-6
    fits = []
    for _ in range(n_starts):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            labels = KMeans(k, n_init=1, random_state=random).fit(points).labels_
        model, before = Mixture.of(points, np.eye(k)[:, labels], floor), -np.inf
        for _ in range(MAX_STEPS):
            probabilities, likelihood = model.assign(points)
            model = Mixture.of(points, probabilities, floor)
            if abs(likelihood - before) < TOLERANCE * len(points):
                break
            before = likelihood
        fits.append((likelihood, model))
    return max(fits, key=lambda fit: fit[0])[1]


def scatter(points: Floats, labels: Ints) -> float:
    """Return the sum of the points' squared distances to their clusters' means."""
    members = labels == np.unique(labels)[:, None]
    means = members @ points / members.sum(axis=1, keepdims=True)
    return float(np.square(points - members.T @ means).sum())


def silhouette(distances: Floats, labels: Ints) -> float:
    """Return the mean silhouette. A point that is alone in its cluster scores 0."""
    members = labels == np.unique(labels)[:, None]
    sizes, sums = members.sum(axis=1), members @ distances
    others = sizes @ members - 1
    within = (sums * members).sum(axis=0) / np.maximum(others, 1)
    between = np.where(members, np.inf, sums / sizes[:, None]).min(axis=0)
    each = (between - within) / np.maximum(np.maximum(within, between), 1e-300)
    return float(np.mean(each * (others > 0)))


def criteria_of(model: Mixture, points: Floats, distances: Floats) -> list[float]:
    """Equations 5 to 8, in the order of `CRITERIA`."""
    probabilities, likelihood = model.assign(points)
    labels, (n, d) = probabilities.argmax(axis=0), points.shape
    n_parameters = len(model.weights) * (d + 1) * (d + 2) // 2 - 1
    penalised = [n_parameters * np.log(n) - 2 * likelihood, 2 * n_parameters - 2 * likelihood]
    if not 1 < (k := len(np.unique(labels))) < n:  # neither of the last two is defined
        return [*penalised, 0.0, 0.0]
    within, total = scatter(points, labels), n * points.var(axis=0).sum()
    ratio = (total - within) * (n - k) / (within * (k - 1)) if within else 1.0
    return [*penalised, silhouette(distances, labels), ratio]


def one_repeat(positions: Floats, candidates: Sequence[int], seed: int) -> Floats:
    """Fit a mixture of each size to a new sample. Return the criteria, candidates by criteria."""
    points = np.random.default_rng(seed).permutation(positions)[:REPEAT_SIZE].astype(np.float64)
    distances = cdist(points, points)
    return np.array([criteria_of(mixture(points, k, seed), points, distances) for k in candidates])
