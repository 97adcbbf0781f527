"""An autoencoder with k-means, and DEC, which goes on to sharpen those clusters."""

from dataclasses import dataclass

from samekind._util.arrays import Matrix
from samekind.models.blocks.encoding import NearestCentre, PretrainingModel
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import MoreTerms, sharpen_clusters
from samekind.models.blocks.settings import choice, number, whole
from samekind.models.blocks.training import Schedule, Trainer


@dataclass(eq=False, repr=False, kw_only=True)
class AEKMeans(PretrainingModel, NearestCentre):
    """k-means on the codes of an autoencoder. Others can go on from it: see `fit`.

    Args:
        layers: The encoder's widths after the input, the last being the code's.
        batch_size: The most rows in a batch.
        pretrain_epochs: Passes over the rows.
        pretrain_optimiser: "adam", or "sgd" with momentum 0.9.
        pretrain_learning_rate: Its learning rate.
    """

    def _fit(self, job: Job) -> None:
        self._pretrain(job)
        self._settle(job.trainer, job.rows)


@dataclass(eq=False, repr=False, kw_only=True)
class DEC(PretrainingModel, NearestCentre):
    """Deep embedded clustering (Xie, Girshick and Farhadi, 2016): minimise KL(P || Q).

    It has the settings of `AEKMeans`, and these for the clustering phase.

    Args:
        optimiser: "sgd" with momentum 0.9, or "adam".
        learning_rate: Its learning rate.
        max_epochs: The most passes over the rows.
        tol: Training ends when a pass moves less than this share of the rows.
    """

    optimiser: str = choice("sgd", "adam")
    learning_rate: float = number(0.01)
    max_epochs: int = whole(30, least=0)
    tol: float = number(1e-3)

    def _fit(self, job: Job) -> None:
        self._pretrain(job)
        self._sharpen(job.trainer, job.rows)

    def _sharpen(
        self, trainer: Trainer, rows: Matrix, weight: float = 1.0, more: MoreTerms | None = None
    ) -> None:
        schedule = Schedule(
            "clustering", self.optimiser, self.learning_rate, self.max_epochs, self.batch_size
        )
        sharpen_clusters(trainer, schedule, self.network_, rows, self.tol, weight, more)
        self._settle(trainer, rows)
