"""Positions on the 2-D map."""

import contextlib

import numpy as np
from sklearn.utils.extmath import randomized_svd

from samekind.arrays import Floats
from samekind.cache import cache_folder, digest
from samekind.features.graph import nearest

PERPLEXITY = 30
# t-SNE lays out a sample of this size. The other texts go beside their nearest neighbours in it.
TSNE_LIMIT = 20_000
# With fewer texts than this, t-SNE has no neighbourhoods to keep and the projection is clearer.
TSNE_MINIMUM = 12
# Above this, interpolation on a grid (FFT) is faster than Barnes-Hut.
GRID_FROM = 10_000


def principal_map(points: Floats) -> Floats:
    """Project on the two directions of most variance. It is instant, and groups overlap."""
    left, strengths, _ = randomized_svd(
        points - points.mean(axis=0), min(2, *points.shape), random_state=0
    )
    return np.pad(left * strengths, [(0, 0), (0, 2 - len(strengths))]).astype(np.float32)


def tsne_map(points: Floats, seed: int) -> Floats:
    """Lay the points out with t-SNE, or read the layout from the cache."""
    if len(points) < TSNE_MINIMUM or not points.any():
        return principal_map(points)
    file = cache_folder("maps") / f"{digest(points.tobytes())}-{seed}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(file, allow_pickle=False)

    sample = np.sort(np.random.default_rng(seed).permutation(len(points))[:TSNE_LIMIT])
    positions = laid_out = _tsne(points[sample], seed)
    if len(sample) < len(points):
        positions = np.median(laid_out[nearest(points[sample], points, 3)], axis=1)
        positions[sample] = laid_out
    with contextlib.suppress(OSError):  # the map is only slower to come next time
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(file, positions)
    return positions


def _tsne(points: Floats, seed: int) -> Floats:
    from openTSNE import TSNE

    tsne = TSNE(
        perplexity=min(PERPLEXITY, (len(points) - 1) / 3),
        neighbors="exact",
        negative_gradient_method="bh" if len(points) < GRID_FROM else "fft",
        random_state=seed,
    )
    return np.array(tsne.fit(points), dtype=np.float32)
