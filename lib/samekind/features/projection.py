"""Positions on the 2-D map."""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import randomized_svd

from samekind import tasks
from samekind._util.arrays import Floats, Matrix, unit
from samekind._util.cache import cached_array, digest
from samekind.features.graph import nearest

Method = Callable[[Floats, int, Floats | None], Floats]


class Schedule(NamedTuple):
    """The settings of t-SNE that its time depends on."""

    perplexity: int
    early_steps: int
    steps: int
    #: From this many points, the forces are interpolated on a grid (FFT) in place of Barnes-Hut.
    grid_from: int


#: openTSNE's defaults, for a method that clusters the map itself.
USUAL = Schedule(30, 250, 500, 10_000)
#: For a map to look at. It keeps as many of the ten nearest neighbours, in half the steps.
QUICK = Schedule(15, 100, 250, 4_000)
LEADING_DIMENSIONS = 50
REPORT_EVERY = 10
UMAP_NEIGHBOURS = 15
# A sample of this size is laid out. The other texts go beside their nearest neighbours in it.
MAX_LAID_OUT = 20_000
BESIDE = 3
# With fewer texts than this, there are no neighbourhoods to keep and the projection is clearer.
MIN_POINTS = 12
# The number of maps in the cache.
N_CACHED = 500


def principal_map(points: Floats) -> Floats:
    """Project on the two directions of most variance. It is instant, and groups overlap."""
    left, strengths, _ = randomized_svd(
        points - points.mean(axis=0), min(2, *points.shape), random_state=0
    )
    return np.pad(left * strengths, [(0, 0), (0, 2 - len(strengths))]).astype(np.float32)


def leading(rows: Matrix, seed: int) -> Floats:
    """Return unit vectors along the rows' first singular vectors."""
    axes = randomized_svd(rows, min(LEADING_DIMENSIONS, *rows.shape), random_state=seed)[2]
    return unit(rows @ axes.T)


def tsne_map(
    points: Floats, seed: int, start: Floats | None = None, schedule: Schedule = QUICK
) -> Floats:
    """Lay the points out with t-SNE. From `start` positions, the map stays recognisable."""
    name = "-".join(map(str, ["tsne", *schedule]))
    return _cached(name, partial(_tsne, schedule), points, seed, start)


def umap_map(points: Floats, seed: int, start: Floats | None = None) -> Floats:
    """Lay the points out with UMAP, whose first use in a process takes a minute to compile."""
    return _cached("umap", _umap, points, seed, start)


def beside(known: Floats, positions: Floats, points: Floats) -> Floats:
    """Place points among their nearest neighbours in a map of `known` points."""
    return np.median(positions[nearest(known, points, min(BESIDE, len(known)))], axis=1)


def _cached(name: str, method: Method, points: Floats, seed: int, start: Floats | None) -> Floats:
    """Run a method through the cache of maps, keyed by its name, the points, start and seed."""
    if len(points) < MIN_POINTS or not points.any():
        return principal_map(points)
    content = points.tobytes() + (b"" if start is None else start.tobytes())
    lay_out = partial(_laid_out, method, points, seed, start)
    return cached_array("maps", f"{digest(content)}_{name}-{seed}", lay_out, N_CACHED)


def _laid_out(method: Method, points: Floats, seed: int, start: Floats | None) -> Floats:
    sample = np.sort(np.random.default_rng(seed).permutation(len(points))[:MAX_LAID_OUT])
    positions = laid_out = method(points[sample], seed, None if start is None else start[sample])
    if len(sample) < len(points):
        positions = beside(points[sample], laid_out, points)
        positions[sample] = laid_out
    return positions


def _tsne(schedule: Schedule, points: Floats, seed: int, start: Floats | None) -> Floats:
    from openTSNE import TSNE, affinity, nearest_neighbors

    # The early phase would scatter a map that is to be kept. Its other settings are openTSNE's.
    n_early = schedule.early_steps if start is None else 0
    logging.getLogger("openTSNE.tsne").addFilter(_is_not_about_the_start)
    with tasks.counting("Drawing the map with t-SNE", n_early + schedule.steps) as advance:
        # Left to choose its own search, even an exact one, openTSNE imports pynndescent and numba.
        perplexity = min(schedule.perplexity, (len(points) - 1) / 3)
        search = nearest_neighbors.Sklearn(points, min(len(points) - 1, int(3 * perplexity)))
        affinities = affinity.MultiscaleMixture(perplexities=perplexity, knn_index=search)
        tsne = TSNE(
            initialization="pca" if start is None else _spread(start, len(points) ** 0.5 / 3),
            early_exaggeration_iter=n_early,
            n_iter=schedule.steps,
            negative_gradient_method="bh" if len(points) < schedule.grid_from else "fft",
            callbacks=lambda *_: advance(REPORT_EVERY),
            callbacks_every_iters=REPORT_EVERY,
            random_state=seed,
        )
        return np.array(tsne.fit(points, affinities=affinities), dtype=np.float32)


def _is_not_about_the_start(record: logging.LogRecord) -> bool:
    """openTSNE warns of a start that is spread out, as ours is on purpose."""
    return not record.getMessage().startswith("Standard deviation of embedding")


def _umap(points: Floats, seed: int, start: Floats | None) -> Floats:
    tasks.announce("Drawing the map with UMAP, which takes about a minute the first time")
    with warnings.catch_warnings(action="ignore"):  # about TensorFlow, threads and trees
        from umap import UMAP

        # Our own search spares the compiling of UMAP's.
        near = nearest(points, points, min(UMAP_NEIGHBOURS, len(points) - 1))
        distances = np.stack([np.linalg.norm(points - points[i], axis=1) for i in near.T], axis=1)
        umap = UMAP(
            n_neighbors=near.shape[1],
            precomputed_knn=(near, distances),
            force_approximation_algorithm=True,
            init=_spread(principal_map(points) if start is None else start, 3),
            random_state=seed,
        )
        return umap.fit_transform(points).astype(np.float32)


def _spread(positions: Floats, deviation: float) -> Floats:
    centred = positions.astype(np.float64) - positions.mean(axis=0)
    return centred * deviation / max(centred.std(), 1e-9)
