"""Our additions to DASCM's training: a steadier start, and learning from the answers directly."""

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from samekind._util.arrays import Floats, Ints, Matrix, membership
from samekind.models.blocks.assignment import (
    kl_divergence,
    kmeans,
    soft_assignment,
    target_distribution,
)
from samekind.models.blocks.layers import CentredEncoder
from samekind.models.blocks.rows import as_batch, as_tensor, drop_words
from samekind.models.blocks.training import Schedule, Trainer
from samekind.models.dascm.centres import Centres

#: Passes in which the encoder learns the first clusters, before DEC takes over.
TEACHING_EPOCHS = 4
# A limit, since simultaneous moves can cycle for ever.
MAX_MOVES = 30
# The share of a text's words that is hidden at each step. With all its words, the encoder learns
# an answered text by a few rare ones, which says nothing about other texts.
WORD_DROPOUT = 0.5
# The weight of an answered text in the loss, relative to any other.
ANSWER_WEIGHT = 10


def steady_clusters(
    codes: Floats, rows: Matrix, n_clusters: int, random: np.random.Generator
) -> Ints:
    """Run spherical k-means on the rows from two starts, and return the tighter clusters.

    One start is k-means on unit-length codes. Since an autoencoder sometimes blurs two topics,
    the other is the same on as many of the rows' leading singular vectors.
    """
    rows = sparse.csr_array(normalize(rows))
    width, seed = min(codes.shape[1], *rows.shape), int(random.integers(2**31))
    components = rows @ randomized_svd(rows, width, random_state=seed)[2].T
    starts = (kmeans(normalize(view), n_clusters, random).labels_ for view in (codes, components))

    def tightness(labels: Ints) -> float:
        """The sum of the texts' cosines to their clusters' means."""
        return float(
            np.linalg.norm((membership(labels, n_clusters) @ rows).toarray(), axis=1).sum()
        )

    return max((_settled(labels, rows, n_clusters) for labels in starts), key=tightness)


def _settled(labels: Ints, rows: sparse.csr_array, n_clusters: int) -> Ints:
    """Move each unit-length row to the cluster whose mean is nearest, until none moves.

    A text is left out of its own cluster's mean. Among sparse rows its own words would otherwise
    hold it wherever it began.
    """
    texts = np.arange(len(labels))
    has_words = abs(rows).sum(axis=1) > 0
    for _ in range(MAX_MOVES):
        sums = (membership(labels, n_clusters) @ rows).toarray()
        products = rows @ sums.T
        squares = np.tile(np.square(sums).sum(axis=1), (len(texts), 1))
        squares[texts, labels] += has_words - 2 * products[texts, labels]
        products[texts, labels] -= has_words
        moved = (products / np.sqrt(np.maximum(squares, 1e-6))).argmax(axis=1)
        if (moved == labels).all() or len(np.unique(moved)) < n_clusters:
            break
        labels = moved
    return labels


def teach_clusters(
    trainer: Trainer,
    schedule: Schedule,
    network: CentredEncoder,
    rows: Matrix,
    labels: Ints,
    centres: Centres | None = None,
) -> None:
    """Train the encoder to predict these labels under word dropout.

    With `centres`, that is the first epoch's target only. From then on it is DEC's, over the
    clusters that the answers allow, so that the texts never asked about are free to follow.
    """
    device, random = trainer.device, trainer.random("dropout")
    target = as_tensor(np.eye(len(network.centres))[labels], device)
    answered = np.zeros(len(labels), bool) if centres is None else centres.placed
    weights = as_tensor(np.where(answered, ANSWER_WEIGHT, 1), device)
    weights /= weights.mean()

    def objective(batch: Ints) -> dict[str, Tensor]:
        codes = network.encoder(as_batch(drop_words(rows[batch], WORD_DROPOUT, random), device))
        assignment = soft_assignment(codes, network.centres)
        return {"clustering": kl_divergence(target[batch], assignment, weights[batch])}

    def review() -> tuple[Ints, bool]:
        nonlocal target
        codes = trainer.encode(network.encoder, rows)
        assignment = soft_assignment(codes, network.centres.detach())
        if centres is not None:
            target = target_distribution(assignment) * torch.tensor(centres.allowed, device=device)
            target /= target.sum(dim=1, keepdim=True)
        return assignment.argmax(dim=1).cpu().numpy(), False

    trainer.train(schedule, network.parameters(), objective, len(labels), review)
