"""Assign new texts to a study's groups, without changing it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints, Matrix
from samekind.corpus import text_key
from samekind.corpus.embeddings import checked_vectors
from samekind.errors import InputError, count
from samekind.features.graph import Voters, n_neighbours
from samekind.features.vectors import sentence_vectors
from samekind.study.embedded import EmbeddedCorpus, check_widths
from samekind.study.grouping import EMPTY, Grouping

BLOCK = 2_000


class Prediction(NamedTuple):
    labels: Ints
    confidence: Floats
    #: Each text's position in the study; -1 for one that is new.
    known: Ints
    #: The vectors and points of the texts where `is_new` is true.
    is_new: Flags
    vectors: Matrix | None
    points: Floats


def predict(
    embedded: EmbeddedCorpus, grouping: Grouping, texts: Sequence[str], embeddings: Any
) -> Prediction:
    """Return a group for each tidy text. A text of the study gets the group that it has."""
    known = np.array(
        [embedded.corpus.position.get(text_key(text), -1) for text in texts], dtype=int
    )
    labels = np.where(known >= 0, grouping.labels[known], EMPTY)
    confidence = grouping.confidence[known]
    is_new = (known < 0) & np.array([bool(text) for text in texts], dtype=bool)
    points: Floats = np.empty((0, 0), dtype=np.float32)
    vectors = None
    if is_new.any():
        new = [text for text, wanted in zip(texts, is_new, strict=True) if wanted]
        vectors = _vectors(embedded, new, is_new, embeddings)
        points = embedded.features.place(new, vectors)
        blocks = np.array_split(points, 1 + len(points) // BLOCK)
        blend = embedded.features.geometry.blend
        numbers, column = np.unique(grouping.labels[: len(blend)], return_inverse=True)
        # Told of one query, it searches exactly: a text's group must not depend on its company.
        voters = Voters(blend, max(1, n_neighbours(len(blend))), n_new=1)
        votes = np.vstack([_votes(voters, grouping, column, block) for block in blocks])
        labels[is_new], confidence[is_new] = numbers[votes.argmax(axis=1)], votes.max(axis=1)
    return Prediction(labels, confidence, known, is_new, vectors, points)


def _vectors(
    embedded: EmbeddedCorpus, new: list[str], is_new: Flags, embeddings: Any
) -> Matrix | None:
    if embedded.settings.encoder is not None and embeddings is not None:
        raise InputError("This study makes its own vectors. Leave out embeddings.")
    if embedded.features.vectors is None:
        return None
    if embedded.settings.model is not None:
        return sentence_vectors(new, embedded.settings.model).vectors
    if embeddings is None:
        raise InputError(
            f"This study was made from your own vectors, so it needs them for "
            f"{count(len(new), 'new text')} too. Give them from code, as embeddings=..."
        )
    one_vector = len(is_new) == 1 and np.ndim(embeddings) == 1
    vectors = checked_vectors(np.atleast_2d(embeddings) if one_vector else embeddings, is_new)
    check_widths(embedded.features.vectors, vectors)
    return vectors


def _votes(voters: Voters, grouping: Grouping, column: Ints, points: Floats) -> Floats:
    """Let the nearest texts vote, the closer and the surer the more."""
    neighbours, shares = voters.of(points)
    weights = shares * grouping.confidence[neighbours]
    votes = np.zeros((len(points), column.max() + 1))
    np.add.at(votes, (np.arange(len(points))[:, None], column[neighbours]), weights)
    return votes
