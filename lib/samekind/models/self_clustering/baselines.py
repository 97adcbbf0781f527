"""The paper's five other ways to find the number of clusters.

It names them and says no more, so each is our reading. All but the convolutional autoencoder on
images get the same leading components as `SelfClustering`'s autoencoder.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, MeanShift, estimate_bandwidth
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances
from sklearn.mixture import BayesianGaussianMixture
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Floats, Ints, unit
from samekind.models.blocks.convolving import ConvDecoder, ConvEncoder, Stage
from samekind.models.blocks.rows import as_tensor
from samekind.models.blocks.training import Schedule, Trainer, epochs_for
from samekind.models.self_clustering.criteria import REPEAT_SIZE, silhouette
from samekind.models.self_clustering.reduction import comparable, leading_components

N_COMPONENTS = 30
N_REFERENCES = 5
# The share of the pairs of points that are within mean shift's window. scikit-learn's 0.3 would
# suit three clusters.
BANDWIDTH_QUANTILE = 0.05
NARROWING = 0.9 ** np.arange(10)
# A component of the improved mixture counts if it has this share of the points.
LEAST_SHARE = 0.01
STAGES = (Stage(16, 3, "stride"), Stage(32, 3, "stride"))
CODE_SIZE, STEPS, BATCH = 10, 500, 64


def _sample(points: Floats, seed: int) -> Floats:
    return np.random.default_rng(seed).permutation(points)[: 2 * REPEAT_SIZE]


def _kmeans(points: Floats, k: int, seed: int, restarts: int = 2) -> KMeans:
    return KMeans(k, n_init=restarts, random_state=seed).fit(points)


def gap_statistic(points: Floats, candidates: range, seed: int) -> Ints:
    """The first k whose gap is within a standard error of the next (Tibshirani et al., 2001)."""
    sample, random = PCA().fit_transform(_sample(points, seed)), np.random.default_rng(seed)
    box = sample.min(axis=0), sample.max(axis=0)
    references = [random.uniform(*box, sample.shape) for _ in range(N_REFERENCES)]
    before = None
    for k in candidates:
        own, *others = (np.log(_kmeans(x, k, seed).inertia_ + 1e-12) for x in [sample, *references])
        gap, error = np.mean(others) - own, np.std(others) * (1 + 1 / N_REFERENCES) ** 0.5
        if before is not None and before >= gap - error:
            return _kmeans(points, k - 1, seed, 5).labels_
        before = gap
    return _kmeans(points, candidates[-1], seed, 5).labels_


def best_silhouette(points: Floats, candidates: range, seed: int) -> Ints:
    """k-means, with the k whose silhouette is highest."""
    sample = _sample(points, seed)
    distances = pairwise_distances(sample)
    best = max(candidates, key=lambda k: silhouette(distances, _kmeans(sample, k, seed).labels_))
    return _kmeans(points, best, seed, 5).labels_


def mean_shift(points: Floats, candidates: range, seed: int) -> Ints:
    """One cluster for each mode of the density. No largest k binds it.

    In 30 dimensions a window soon holds everything. So it is narrowed until it finds the fewest
    clusters that the other methods may choose.
    """
    sample = _sample(points, seed)
    bandwidth = max(estimate_bandwidth(sample, quantile=BANDWIDTH_QUANTILE), 1e-6)
    for share in NARROWING:
        model = MeanShift(bandwidth=share * bandwidth, seeds=sample[:300]).fit(sample)
        if len(model.cluster_centers_) >= candidates.start:
            break
    return model.predict(points)


def improved_mixture(points: Floats, candidates: range, seed: int) -> Ints:
    """A variational mixture with a Dirichlet process prior, which empties needless components."""
    model = BayesianGaussianMixture(
        n_components=candidates[-1], covariance_type="diag", max_iter=300, random_state=seed
    )
    model.fit(_sample(points, seed).astype(np.float64))
    return model.predict_proba(points)[:, model.weights_ >= LEAST_SHARE].argmax(axis=1)


def convolutional_codes(pictures: Floats, seed: int) -> Floats:
    """Return the codes of a convolutional autoencoder of pictures, rows by height by width."""
    trainer, size = Trainer(seed, "auto", None), pictures.shape[1:]
    random, scaled = trainer.random("weights"), unit(pictures.reshape(len(pictures), -1))
    encoder = ConvEncoder(size, STAGES, CODE_SIZE, random, normalised=False)
    decoder = ConvDecoder(size, STAGES, CODE_SIZE, random)
    network = nn.Sequential(encoder, decoder).to(trainer.device)

    def read(rows: Ints) -> Tensor:
        return as_tensor(scaled[rows] * scaled.shape[1] ** 0.5, trainer.device).view(-1, 1, *size)

    def objective(rows: Ints) -> dict[str, Tensor]:
        return {"reconstruction": functional.mse_loss(network(batch := read(rows))[0], batch)}

    epochs = epochs_for(STEPS, len(pictures), BATCH)
    schedule = Schedule("representation", "adam", 1e-3, epochs, BATCH)
    trainer.train(schedule, network.parameters(), objective, len(pictures))
    return trainer.in_batches(encoder, lambda rows: encoder(read(rows)), len(pictures))


def _on_components(method: Callable[..., Ints], X: Any, candidates: range, seed: int) -> Ints:
    return method(leading_components(comparable(X), N_COMPONENTS, seed), candidates, seed)


def _convolutional(X: Any, candidates: range, seed: int) -> Ints:
    """Choose k by silhouette on the codes. Other data than images form a one-row image."""
    if getattr(X, "ndim", 2) != 3:
        X = leading_components(comparable(X), N_COMPONENTS, seed)[:, None]
    return best_silhouette(convolutional_codes(X.astype(np.float32), seed), candidates, seed)


_WAYS: dict[str, Callable[[Any, range, int], Ints]] = {
    "gap statistic": partial(_on_components, gap_statistic),
    "silhouette": partial(_on_components, best_silhouette),
    "CAE": _convolutional,
    "mean shift": partial(_on_components, mean_shift),
    "improved GMM": partial(_on_components, improved_mixture),
}
BASELINES = tuple(_WAYS)


def baseline_labels(name: str, X: Any, max_clusters: int = 30, seed: int = 0) -> Ints:
    """Cluster X by one of `BASELINES`. The number of distinct labels is its k."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return _WAYS[name](X, range(2, min(max_clusters, X.shape[0] // 3) + 1), seed)
