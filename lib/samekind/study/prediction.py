"""Assign new texts to a study's groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from samekind.arrays import Floats, Ints, Matrix
from samekind.corpus import text_key
from samekind.corpus.extras import checked_vectors
from samekind.errors import InputError, count
from samekind.features.graph import n_neighbours, nearest
from samekind.features.vectors import sentence_vectors
from samekind.study.basis import Basis
from samekind.study.grouping import EMPTY, Grouping

# A neighbour's vote falls by a factor of e for each such step down in cosine.
VOTE_TEMPERATURE = 0.1
BLOCK = 2_000


def predict(basis: Basis, grouping: Grouping, texts: Sequence[str], embeddings: Any) -> Ints:
    """Return a group for each tidy text. A text of the study gets the group that it has."""
    known = np.array([basis.corpus.position.get(text_key(text), -1) for text in texts], dtype=int)
    labels = np.where(known >= 0, grouping.labels[known], EMPTY)
    is_new = (known < 0) & np.array([bool(text) for text in texts], dtype=bool)
    if is_new.any():
        new = [text for text, wanted in zip(texts, is_new, strict=True) if wanted]
        points = basis.space.place(_vectors(basis, new, is_new, embeddings), basis.words.count(new))
        blocks = np.array_split(points, 1 + len(points) // BLOCK)
        labels[is_new] = np.concatenate([_vote(basis, grouping, block) for block in blocks])
    return labels


def _vectors(basis: Basis, new: list[str], is_new: np.ndarray, embeddings: Any) -> Matrix | None:
    if basis.settings.encoder is not None and embeddings is not None:
        raise InputError("This study makes its own vectors. Call predict without embeddings.")
    if basis.vectors is None:
        return None
    if basis.settings.model is not None:
        return sentence_vectors(new, basis.settings.model).vectors
    if embeddings is None:
        raise InputError(
            f"This study was made from your own vectors, so it needs them for "
            f"{count(len(new), 'new text')} too. Call predict(texts, embeddings=...)."
        )
    one_vector = len(is_new) == 1 and np.ndim(embeddings) == 1
    vectors = checked_vectors(np.atleast_2d(embeddings) if one_vector else embeddings, is_new)
    if vectors.shape[1] != basis.vectors.shape[1]:
        raise InputError(
            f"These embeddings have {vectors.shape[1]} columns and the study's have "
            f"{basis.vectors.shape[1]}. Make them with the same model."
        )
    return vectors


def _vote(basis: Basis, grouping: Grouping, points: Floats) -> Ints:
    """Let the nearest texts vote, the closer and the surer the more."""
    known = basis.geometry.blend
    neighbours = nearest(known, points, max(1, n_neighbours(len(known))))
    cosines = np.einsum("id,ijd->ij", points, known[neighbours])
    weights = softmax(cosines / VOTE_TEMPERATURE, axis=1) * grouping.confidence[neighbours]
    votes = np.zeros((len(points), grouping.labels.max() + 1))
    np.add.at(votes, (np.arange(len(points))[:, None], grouping.labels[neighbours]), weights)
    return votes.argmax(axis=1)
