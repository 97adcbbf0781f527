"""ADC: rounds of questions, a twin network trained on the answers, and DEC's sharpening."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from samekind._util.arrays import Floats, Ints
from samekind.models.blocks.encoding import NearestCentre, PretrainingModel
from samekind.models.blocks.layers import CentredAutoencoder, CentredEncoder
from samekind.models.blocks.model import Job
from samekind.models.blocks.pairs import put_questions, random_pairs, require_answerer
from samekind.models.blocks.phases import sharpen_clusters
from samekind.models.blocks.rows import as_batch, as_tensor, drop_words
from samekind.models.blocks.settings import number, optional, whole

# The paper's delta.
MARGIN = 1.0
# DEC's test of convergence.
TOL = 1e-3


def contrastive_loss(left: Tensor, right: Tensor, signs: Tensor, margin: float = MARGIN) -> Tensor:
    """The mean of D² over yes pairs and of max(margin - D, 0)² over no pairs."""
    distance = torch.linalg.vector_norm(left - right, dim=1)
    return torch.where(signs > 0, distance, (margin - distance).relu()).square().mean()


def doubtful_pairs(assignment: Floats, n_questions: int) -> Ints:
    """Pair each cluster's most confident row with its least confident ones, by cluster size."""
    labels = assignment.argmax(axis=1)
    pairs = []
    for cluster in np.unique(labels):
        members = np.flatnonzero(labels == cluster)
        surest, *others = members[np.argsort(-assignment[members, cluster], kind="stable")]
        share = n_questions * len(members) // len(labels)
        pairs += [(surest, other) for other in others[::-1][:share]]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


@dataclass(eq=False, repr=False, kw_only=True)
class ADC(PretrainingModel, NearestCentre):
    """Active deep clustering (Sun, Zhou, Du and Li, 2022), with DEC's dense encoder for texts.

    `fit` needs an answerer. As published, the encoder starts at random, and on texts it then learns
    the pairs by heart. With `pretrain_epochs` or `pretrained`, it starts as an autoencoder's.

    Args:
        layers: The encoder's widths after the input.
        batch_size: The most pairs, or rows, in a batch.
        n_questions: The most questions in all. None is a fifth of the rows.
        n_rounds: The number of rounds that they are spread over.
        pair_epochs: Passes over the answers in each round, by RMSProp.
        max_epochs: The most passes of sharpening in each round, by SGD.
        learning_rate: The rate of both.
        pretrain_epochs: As in `AEKMeans`, with its other settings. The paper has none.
        margin: How far apart a no pushes two codes. None is the root mean square distance between
            the first codes. An autoencoder's lie far beyond 1, where a no has no effect, and
            the yeses alone draw all codes together.
        word_dropout: The share of a sparse row's words that is hidden at each step on the answers.
            With all its words, a short text is learnt by a few rare ones. The paper has none.

    Attributes:
        answers_: One row per question: two rows, then 1 (yes), -1 (no) or 0 (can't tell).
    """

    batch_size: int = whole(64)
    n_questions: int | None = whole(None, least=0)
    n_rounds: int = whole(5)
    pair_epochs: int = whole(100, least=0)
    max_epochs: int = whole(3, least=0)
    learning_rate: float = number(1e-3)
    pretrain_epochs: int = whole(0, least=0)
    margin: float | None = optional(number(MARGIN))
    word_dropout: float = number(0.0, below=1)

    takes = frozenset({"pretrained", "answerer"})

    def _network(self, random: np.random.Generator) -> torch.nn.Module:
        return CentredEncoder((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _fit(self, job: Job) -> None:
        require_answerer(job, "ADC")
        trainer, n_rows = job.trainer, job.rows.shape[0]
        if self.pretrain_epochs or job.pretrained is not None:
            self._pretrain_encoder(job)
        margin = float(np.sqrt(self._scatter(job))) if self.margin is None else self.margin
        total = n_rows // 5 if self.n_questions is None else self.n_questions
        budgets = np.diff(np.arange(self.n_rounds + 1) * total // self.n_rounds)
        parts = np.array_split(trainer.random("parts").permutation(n_rows), self.n_rounds)
        schedule = self._schedule("clustering", "sgd", self.max_epochs)
        self.answers_: Ints = np.empty((0, 3), dtype=np.intp)
        for turn, (budget, part) in enumerate(zip(budgets, parts, strict=True)):
            with trainer.timing("selection"):
                if turn == 0:
                    pairs = random_pairs(n_rows, budget, trainer.random("pairs"))
                else:
                    pairs = part[doubtful_pairs(self._soft_assignment()[part], budget)]
            self.answers_ = np.vstack([self.answers_, put_questions(job, pairs)])
            self._learn_pairs(job, margin)
            # Every round, since learning the pairs moves the codes away from the old centres.
            self._start_centres(trainer, job.rows)
            sharpen_clusters(trainer, schedule, self.network_, job.rows, TOL)
            self._settle(trainer, job.rows)
            if trainer.stopped:
                break

    def _pretrain_encoder(self, job: Job) -> None:
        widths, random = (self.n_features_in_, *self.layers), job.trainer.random("weights")
        self.network_ = CentredAutoencoder(widths, self.n_clusters, random).to(job.trainer.device)
        self._pretrain_codes(job)
        del self.network_.decoder

    def _learn_pairs(self, job: Job, margin: float) -> None:
        told, device = self.answers_[self.answers_[:, 2] != 0], job.trainer.device
        random = job.trainer.random("dropout")

        def objective(batch: Ints) -> dict[str, Tensor]:
            # A cluster's surest row is in many pairs, and is encoded once.
            rows, places = np.unique(told[batch, :2].ravel(), return_inverse=True)
            shown = drop_words(job.rows[rows], self.word_dropout, random)
            codes = self.network_.encoder(as_batch(shown, device))
            left, right = codes[places[0::2]], codes[places[1::2]]
            signs = as_tensor(told[batch, 2], device)
            return {"pairs": contrastive_loss(left, right, signs, margin)}

        schedule = self._schedule("representation", "rmsprop", self.pair_epochs)
        if len(told):
            job.trainer.train(schedule, self.network_.parameters(), objective, len(told))
