"""An autoencoder with k-means; DEC, which sharpens its clusters; and IDEC and SDEC."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from samekind._util.arrays import Ints, Matrix
from samekind.models.blocks.encoding import NearestCentre, PretrainingModel
from samekind.models.blocks.model import Job
from samekind.models.blocks.pairs import put_questions, random_pairs, require_answerer
from samekind.models.blocks.phases import MoreTerms, reconstruction_loss, sharpen_clusters
from samekind.models.blocks.rows import as_batch, as_tensor
from samekind.models.blocks.settings import choice, number, whole
from samekind.models.blocks.training import Trainer


@dataclass(eq=False, repr=False, kw_only=True)
class AEKMeans(PretrainingModel, NearestCentre):
    """k-means on the codes of an autoencoder. Other models can take it as `pretrained`.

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
        schedule = self._schedule("clustering", self.optimiser, self.max_epochs)
        sharpen_clusters(trainer, schedule, self.network_, rows, self.tol, weight, more)
        self._settle(trainer, rows)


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


def pair_loss(
    left: Tensor, right: Tensor, signs: Tensor, n_rows: int, reach: float = math.inf
) -> Tensor:
    """(1/n) sum_i sum_k a_ik |z_i - z_k|². Each pair is given once, and counts both ways.

    A no pair repels only up to the squared distance `reach`.
    """
    squares = (left - right).square().sum(dim=1)
    return 2 * (signs * torch.where(signs < 0, squares.clamp_max(reach), squares)).sum() / n_rows


@dataclass(eq=False, repr=False, kw_only=True)
class SDEC(DEC):
    """Semi-supervised DEC (Ren et al., 2019): yes pairs attract and no pairs repel.

    It has the settings of `DEC`, and `fit` needs an answerer.

    Args:
        n_questions: How many random pairs to ask about. None is as many as there are rows.
        pair_weight: The weight of the pairs' term, lambda in the paper.
        bounded: Let a no pair repel only until it is as far apart as two rows were on average
            after pretraining. This is ours. The paper's term has no lower bound, so training
            diverges at a weight that is large enough to matter.

    Attributes:
        answers_: One row per question: two rows, then 1 (yes), -1 (no) or 0 (can't tell).
    """

    n_questions: int | None = whole(None, least=0)
    pair_weight: float = number(1e-5)
    bounded: bool = choice(False, True)

    takes = frozenset({"pretrained", "answerer"})

    def _fit(self, job: Job) -> None:
        require_answerer(job, "SDEC")
        trainer, n_rows = job.trainer, job.rows.shape[0]
        self._pretrain(job)
        n_questions = n_rows if self.n_questions is None else self.n_questions
        pairs = random_pairs(n_rows, 0 if trainer.stopped else n_questions, trainer.random("pairs"))
        self.answers_ = put_questions(job, pairs)
        reach = float(self._scatter(job)) if self.bounded else math.inf

        def pairs_term(batch: Ints, codes: Tensor) -> dict[str, Tensor]:
            # A pair goes with the batch that holds its left row, so each comes once an epoch.
            place = np.full(n_rows, -1)
            place[batch] = np.arange(len(batch))
            left, right, signs = self.answers_[place[self.answers_[:, 0]] >= 0].T
            others = self.network_.encoder(as_batch(job.rows[right], trainer.device))
            weights = as_tensor(self.pair_weight * signs, trainer.device)
            return {"pairs": pair_loss(codes[place[left]], others, weights, len(batch), reach)}

        self._sharpen(trainer, job.rows, more=pairs_term)
