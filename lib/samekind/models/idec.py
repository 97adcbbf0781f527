"""IDEC: DEC that keeps its decoder."""

from dataclasses import dataclass

from torch import Tensor

from samekind._util.arrays import Ints
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import reconstruction_loss
from samekind.models.blocks.settings import choice, number
from samekind.models.dec import DEC


@dataclass(eq=False, repr=False, kw_only=True)
class IDEC(DEC):
    """Improved DEC (Guo, Gao, Liu and Yin, 2017): minimise MSE(X, X̂) + gamma KL(P || Q).

    It has the settings of `DEC`, with Adam at 0.001 for the clustering phase.

    Args:
        gamma: The weight of the clustering loss.
    """

    optimiser: str = choice("adam", "sgd")
    learning_rate: float = number(1e-3)
    gamma: float = number(0.1)

    def _fit(self, job: Job) -> None:
        def reconstruction(batch: Ints, codes: Tensor) -> dict[str, Tensor]:
            output = self.network_.decoder(codes)
            return {"reconstruction": reconstruction_loss(output, job.rows[batch])}

        self._pretrain(job)
        self._sharpen(job.trainer, job.rows, self.gamma, reconstruction)
