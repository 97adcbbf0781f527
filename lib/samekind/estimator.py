"""The question engine as a scikit-learn estimator, for pairs that are already answered."""

import hashlib
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from samekind._util.arguments import is_whole
from samekind._util.arrays import Ints
from samekind.errors import InputError
from samekind.study import Study


class PairClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Cluster texts or vectors, guided by pairs known to be of the same or of different kinds.

    The pairs are evidence and not hard constraints, so a few wrong ones are outvoted.

    Args:
        n_clusters: The most groups there will be. Left out, it is found.
        encoder: As in `Study`. Used where X is texts.
        random_state: The seed.

    Attributes:
        labels_: Each row's group.
        study_: The `Study` behind it, for names, further questions and exports.
    """

    def __init__(
        self, n_clusters: int | None = None, encoder: str = "auto", random_state: int = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.encoder = encoder
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any = None, same: Iterable[Any] = (), different: Iterable[Any] = ()
    ) -> Self:
        """Cluster texts or a matrix, given `same` and `different` pairs of rows. y is not used."""
        texts, vectors = self._texts_and_vectors(X, reset=True)
        answers = [*_answers(texts, same, "yes"), *_answers(texts, different, "no")]
        # Not cleaned, which could add a group of non-answers to the n_clusters.
        self.study_ = Study(texts, embeddings=vectors, clean=False, **self.get_params())
        if answers:
            # Mixed, so that no trial hears only one side first.
            frame = pd.DataFrame(answers, columns=["left_text", "right_text", "answer"])
            self.study_.import_answers(frame.sample(frac=1, random_state=int(self.random_state)))
        self.labels_ = self.study_.labels
        return self

    def predict(self, X: Any) -> Ints:
        check_is_fitted(self)
        return self.study_.predict(*self._texts_and_vectors(X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _texts_and_vectors(self, X: Any, reset: bool) -> tuple[list[Any], Any]:
        if (texts := _texts(X)) is not None:
            return texts, None
        vectors = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float32)
        return _stand_ins(vectors), vectors


def _texts(X: Any) -> list[Any] | None:
    """Return X's texts, if it is a list or one column of them. An array of numbers is not."""
    if sparse.issparse(X):
        return None
    cells = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    is_list = cells.ndim == 1 and cells.dtype.kind not in "iuf"
    is_column = cells.shape[1:] == (1,) and any(isinstance(cell, str) for cell in cells[:, 0])
    return cells.ravel().tolist() if is_list or is_column else None


def _stand_ins(vectors: Any) -> list[str]:
    """Give each vector a number for a text: it has no words, and is the same for equal vectors."""
    if sparse.issparse(vectors):
        rows = (row.indices.tobytes() + row.data.tobytes() for row in sparse.csr_matrix(vectors))
    else:
        rows = (row.tobytes() for row in vectors)
    return [str(int.from_bytes(hashlib.blake2b(row, digest_size=12).digest())) for row in rows]


def _answers(texts: list[Any], pairs: Iterable[Any], answer: str) -> list[tuple[Any, Any, str]]:
    answers = []
    for pair in pairs:
        if np.shape(pair) != (2,) or not all(is_whole(i) and 0 <= i < len(texts) for i in pair):
            raise InputError(
                f"{pair!r:.60} is no pair of rows. Give positions from 0 to {len(texts) - 1:,}, "
                "such as [(0, 5), (2, 7)]."
            )
        answers.append((texts[int(pair[0])], texts[int(pair[1])], answer))
    return answers
