"""The bag of words that the papers' models take as input."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from samekind._util.arrays import Ints, Matrix
from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.language import languages, stop_words
from samekind.features.words import WordCounts
from samekind.models.blocks.settings import check_whole


class BagOfWords(NamedTuple):
    matrix: sparse.csr_array
    #: The word of each column.
    vocabulary: list[str]


def tfidf(counts: Matrix) -> sparse.csr_array:
    """Weigh word counts by (1 + log count) x inverse document frequency."""
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    return sparse.csr_array(weighted, dtype=np.float32)


def commonest_columns(counts: sparse.csr_array, n_columns: int) -> Ints:
    return np.sort(np.argsort(-(counts > 0).sum(axis=0), kind="stable")[:n_columns])


def bag_of_words(texts: Iterable[Any], n_words: int = 2000) -> BagOfWords:
    """Return the TF-IDF of the `n_words` words that occur in most texts, without stop words."""
    if isinstance(texts, str):
        raise InputError("texts is one string. Give a list with one string per text.")
    check_whole("n_words", n_words, 1)
    tidied = [tidy(text) for text in texts]
    words = WordCounts.of(tidied).without(stop_words(languages(tidied)))
    if not words.vocabulary:
        raise InputError("The texts hold no words but stop words. Check that they are the texts.")
    kept = commonest_columns(words.counts, n_words)
    return BagOfWords(tfidf(words.counts[:, kept]), [words.vocabulary[i] for i in kept])
