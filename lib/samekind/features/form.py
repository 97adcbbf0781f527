"""How a text is written, whatever it says: its characters and its length."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from samekind._util.arrays import Floats, unit

N_CHARACTERS = 300
DIMENSIONS = 32
# Beside 1 for the characters.
LENGTH_WEIGHT = 0.4


class Form:
    """A truncated SVD of the TF-IDF of runs of one to three characters, beside the length."""

    def __init__(self, texts: Sequence[str], seed: int) -> None:
        self._runs = TfidfVectorizer(
            analyzer="char", ngram_range=(1, 3), lowercase=False, sublinear_tf=True
        )
        matrix = self._runs.fit_transform(_heads(texts))
        self._axes = randomized_svd(matrix, min(DIMENSIONS, *matrix.shape), random_state=seed)[2].T
        self._mean = (matrix @ self._axes).mean(axis=0)
        self._lengths = np.sort([len(text) for text in texts])

    def __call__(self, texts: Sequence[str]) -> Floats:
        characters = unit(self._runs.transform(_heads(texts)) @ self._axes - self._mean)
        # An angle, so that the cosine of two texts falls with the gap between their ranks.
        ranks = np.searchsorted(self._lengths, [len(text) for text in texts])
        angles = np.pi * ranks / len(self._lengths)
        length = LENGTH_WEIGHT * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.hstack([characters, length]).astype(np.float32)


def _heads(texts: Sequence[str]) -> list[str]:
    # With a space, so that even an empty text has a character.
    return [f" {text[:N_CHARACTERS]}" for text in texts]
