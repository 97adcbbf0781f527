"""Base classes of the methods that encode each row independently."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.spatial.distance import cdist

from samekind._util.arrays import Floats, Ints, Matrix
from samekind.errors import InputError
from samekind.models.blocks.assignment import kmeans, soft_assignment
from samekind.models.blocks.layers import CentredAutoencoder
from samekind.models.blocks.model import Job, Model
from samekind.models.blocks.phases import learn_codes, place_centres
from samekind.models.blocks.rows import as_array
from samekind.models.blocks.settings import choice, number, whole, widths
from samekind.models.blocks.training import Schedule, Trainer


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkModel(Model):
    """A model whose network has an `encoder` and `centres`."""

    layers: tuple[int, ...] = widths(500, 500, 2000, 10)
    batch_size: int = whole(256)

    def _network(self, random: np.random.Generator) -> torch.nn.Module:
        return CentredAutoencoder((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _codes(self, trainer: Trainer, rows: Matrix) -> Floats:
        return as_array(trainer.encode(self.network_.to(trainer.device).encoder, rows))

    def _nearest(self, codes: Floats) -> Ints:
        return cdist(codes, as_array(self.network_.centres)).argmin(axis=1)

    def _start_centres(self, trainer: Trainer, rows: Matrix) -> None:
        with trainer.timing("clustering"):
            found = kmeans(self._codes(trainer, rows), self.n_clusters, trainer.random("k-means"))
        place_centres(self.network_, found.cluster_centers_)


@dataclass(eq=False, repr=False, kw_only=True)
class PretrainingModel(NetworkModel):
    """A model that pretrains an autoencoder and runs k-means on its codes."""

    pretrain_epochs: int = whole(30, least=0)
    pretrain_optimiser: str = choice("adam", "sgd")
    pretrain_learning_rate: float = number(1e-3)

    takes = frozenset({"pretrained"})

    def _pretrain(self, job: Job) -> None:
        self._pretrain_codes(job)
        self._start_centres(job.trainer, job.rows)

    def _pretrain_codes(self, job: Job) -> None:
        if job.pretrained is None:
            self._learn_codes(job.trainer, job.rows, job.rows, self.pretrain_epochs)
        else:
            self._take_over(job.pretrained)

    def _learn_codes(self, trainer: Trainer, rows: Matrix, targets: Matrix, epochs: int) -> None:
        optimiser, rate = self.pretrain_optimiser, self.pretrain_learning_rate
        schedule = Schedule("representation", optimiser, rate, epochs, self.batch_size)
        learn_codes(trainer, schedule, self.network_, rows, targets)

    def _take_over(self, other: Any) -> None:
        """Copy another model's autoencoder, and count its epochs and time as this one's."""
        if not isinstance(other, PretrainingModel) or not other.__sklearn_is_fitted__():
            raise InputError(f"pretrained is {other!r:.60}. Give a fitted AEKMeans.")
        theirs, ours = (other.n_features_in_, *other.layers), (self.n_features_in_, *self.layers)
        if theirs != ours:
            raise InputError(
                f"The pretrained autoencoder has the widths {theirs}, and this model needs "
                f"{ours}. Fit it to the same X, with layers={tuple(self.layers)}."
            )
        for part in ("encoder", "decoder"):
            getattr(self.network_, part).load_state_dict(getattr(other.network_, part).state_dict())
        self.history_ += [row for row in other.history_ if row["phase"] == "representation"]
        self.cpu_seconds_["representation"] = other.cpu_seconds_.get("representation", 0.0)


class NearestCentre(NetworkModel):
    """A model that assigns each row to the centre nearest to its code."""

    def _settle(self, trainer: Trainer, rows: Matrix) -> None:
        with trainer.timing("clustering"):
            codes = self._codes(trainer, rows)
            self._keep(codes, self._nearest(codes))

    def _soft_assignment(self) -> Floats:
        codes, centres = torch.tensor(self.embedding_), torch.tensor(self.cluster_centers_)
        return as_array(soft_assignment(codes, centres))

    def _scatter(self, job: Job) -> np.floating[Any]:
        """Return the mean squared distance between the present codes of two rows."""
        return 2 * self._codes(job.trainer, job.rows).var(axis=0).sum()

    @property
    def cluster_centers_(self) -> Floats:
        return as_array(self.network_.centres).copy()

    def encode(self, X: Any) -> Floats:
        """Return the learnt vector of each row of X."""
        self._check_fitted()
        rows = self._rows_of(X)
        if rows.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input. Give the columns that it was fitted to."
            )
        return self._codes(Trainer(self._seed, self.device, None), rows)

    def predict(self, X: Any) -> Ints:
        """Return the cluster of each row of X."""
        return self._nearest(self.encode(X))
