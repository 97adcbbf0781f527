"""The base class and helpers of the methods that read images or click maps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from torch import Tensor
from torch.optim.swa_utils import update_bn

from samekind._util.arrays import Floats, Ints, unit
from samekind.errors import InputError
from samekind.models.blocks.click_maps import ClickMaps
from samekind.models.blocks.convolving import Stage
from samekind.models.blocks.model import Model
from samekind.models.blocks.rows import as_tensor, checked_matrix
from samekind.models.blocks.settings import number, odd, whole
from samekind.models.blocks.training import Trainer, in_blocks

#: Rows by height by width. Click maps are built only as they are indexed.
Maps = Floats | ClickMaps
# k-means is fitted to at most this many rows, and then labels the others in blocks of as many.
KMEANS_SAMPLE = 10_000
# Restarts times clusters. With hundreds of clusters, restarts make little difference.
KMEANS_EFFORT = 200
NORMALISING_SAMPLE = 256


def checked_maps(X: Any) -> Maps:
    if isinstance(X, ClickMaps):
        return X
    if getattr(X, "ndim", None) != 3:
        raise InputError(
            f"X is a {type(X).__name__} of the shape {getattr(X, 'shape', 'unknown')}. Give click "
            "maps or grey images: an array of rows by height by width, or a ClickMaps."
        )
    flat = np.asarray(X).reshape(X.shape[0], X.shape[1] * X.shape[2])
    checked_matrix(flat)
    return flat.astype(np.float32).reshape(X.shape)


def directions(maps: Floats) -> Floats:
    """Flatten the maps and scale each to length 1, so that popularity has no effect."""
    return unit(maps.reshape(len(maps), -1))


def blocks_of(n_rows: int) -> list[Ints]:
    return in_blocks(np.arange(n_rows), KMEANS_SAMPLE)


def sampled_kmeans(
    read: Callable[[Ints], Any], n_rows: int, n_clusters: int, random: np.random.Generator
) -> Ints:
    """Fit k-means to a sample of the rows, and label all rows a block at a time."""
    sample = np.sort(random.permutation(n_rows)[: max(KMEANS_SAMPLE, n_clusters)])
    restarts, seed = max(1, KMEANS_EFFORT // n_clusters), int(random.integers(2**31))
    fitted = KMeans(n_clusters, n_init=restarts, random_state=seed).fit(read(sample))
    return np.concatenate([fitted.predict(read(rows)) for rows in blocks_of(n_rows)])


@dataclass(eq=False, repr=False, kw_only=True)
class MapModel(Model):
    """A model whose network's `forward` turns maps into features."""

    filters: int = whole(50)
    kernel_size: int = odd(7)
    depth: int = whole(3)
    batch_size: int = whole(100, least=4)
    learning_rate: float = number(1e-3)

    reads = "maps"

    @property
    def _shallow(self) -> list[Stage]:
        """The C-JWLE paper's network: by default, three convolutions of 7 x 7."""
        return [Stage(self.filters, self.kernel_size)] * self.depth

    def _rows_of(self, X: Any) -> Maps:
        return checked_maps(X)

    def _note_shape(self, rows: Maps) -> None:
        self.map_shape_ = list(rows.shape[1:])

    def _pictures(self, trainer: Trainer, maps: Maps, rows: Ints) -> Tensor:
        """Return these maps as a batch of one channel, with a mean square of 1."""
        scaled = directions(maps[rows]) * np.prod(self.map_shape_) ** 0.5
        return as_tensor(scaled, trainer.device).view(-1, 1, *self.map_shape_)

    def _features(self, trainer: Trainer, maps: Maps) -> Floats:
        def apply(rows: Ints) -> Tensor:
            return self.network_(self._pictures(trainer, maps, rows))

        with trainer.timing("encoding"):
            # Batch normalisation's running means lag far behind after a short training.
            sample = trainer.random("normalisation").permutation(len(maps))[:NORMALISING_SAMPLE]
            update_bn([self._pictures(trainer, maps, sample)], self.network_)
            return trainer.in_batches(self.network_, apply, len(maps))

    def _means(self, trainer: Trainer, features: Floats) -> Ints:
        with trainer.timing("clustering"):
            random = trainer.random("k-means")
            return sampled_kmeans(features.__getitem__, len(features), self.n_clusters, random)
