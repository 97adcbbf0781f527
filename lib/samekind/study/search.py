"""Find texts: by their words, by meaning, or as another text's neighbours."""

import unicodedata
from typing import Any

import numpy as np

from samekind._util.arguments import is_whole
from samekind._util.arrays import Floats, Ints
from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.vectors import sentence_vectors
from samekind.study.embedded import EmbeddedCorpus
from samekind.study.features import Features

MIN_LEADING = 50


def with_words(embedded: EmbeddedCorpus, query: str) -> Ints:
    """Return the texts that hold every word of the query, or the whole of it if it is in quotes."""
    wanted = _folded(_checked(query))
    quoted = len(wanted) > 2 and wanted[0] == wanted[-1] == '"'
    terms = [wanted[1:-1]] if quoted else wanted.split()
    texts = map(_folded, embedded.corpus.texts)
    found = np.flatnonzero([all(term in text for term in terms) for text in texts])
    return found[np.argsort([len(embedded.corpus.texts[i]) for i in found], kind="stable")]


def with_meaning(embedded: EmbeddedCorpus, query: str, n: Any) -> Ints:
    texts, model = [_checked(query)], embedded.settings.model
    if embedded.settings.encoder is None:
        raise InputError(
            "This study was made from your own vectors, so it cannot make one for the search. "
            "Search by words, then look at a text's neighbours."
        )
    if model is None and not embedded.features.stages[0].words.count(texts).nnz:
        return np.empty(0, dtype=np.intp)
    vectors = None if model is None else sentence_vectors(texts, model).vectors
    point = embedded.features.place(texts, vectors)
    return _closest(embedded.features, point[0], _checked_n(n))


def neighbours(embedded: EmbeddedCorpus, text: int, n: Any) -> Ints:
    n, point = _checked_n(n), embedded.features.points(np.array([text]))[0]
    found = _closest(embedded.features, point, n + 1)
    return found[found != text][:n]


def _closest(features: Features, point: Floats, n: int) -> Ints:
    """Of the followers, only those with a leader among the closest texts are looked at."""
    cosines = features.geometry.points @ point
    leading = np.argsort(-cosines, kind="stable")[: max(n, MIN_LEADING)]
    follows = np.isin(features.followers.leaders[:2], leading).any(axis=0)
    following = features.n_working + np.flatnonzero(follows)
    cosines = np.r_[cosines[leading], features.points(following) @ point]
    return np.r_[leading, following][np.argsort(-cosines, kind="stable")[:n]]


def _checked_n(n: Any) -> int:
    if not (is_whole(n) and n >= 1):
        raise InputError(f"n is {n!r}. Give a whole number from 1 up.")
    return int(n)


def _checked(query: str) -> str:
    if not (text := tidy(query)):
        raise InputError("There is nothing to search for. Type a word or a sentence.")
    return text


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return plain.replace("’", "'").replace("“", '"').replace("”", '"')
