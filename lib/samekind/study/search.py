"""Find texts: by their words, by meaning, or as another text's neighbours."""

import unicodedata
from typing import Any

import numpy as np

from samekind._util.arguments import checked_count
from samekind._util.arrays import Floats, Ints
from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.vectors import sentence_vectors
from samekind.study import weights
from samekind.study.embedded import EmbeddedCorpus

# Out-of-sample texts are sought beside at least this many of the closest texts of the sample.
MIN_CLOSEST = 50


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
    if model is None and not embedded.graph.space.words.count(texts).nnz:
        return np.empty(0, dtype=np.intp)
    weights.check(embedded)
    vectors = None if model is None else sentence_vectors(texts, model).vectors
    point = embedded.graph.space.place(texts, vectors)
    return _closest(embedded, point[0], checked_count(n, "n", 1))


def neighbours(embedded: EmbeddedCorpus, text: int, n: Any) -> Ints:
    n, point = checked_count(n, "n", 1), embedded.points(np.array([text]))[0]
    found = _closest(embedded, point, n + 1)
    return found[found != text][:n]


def _closest(embedded: EmbeddedCorpus, point: Floats, n: int) -> Ints:
    """Return the `n` texts closest to a point: of the sample, and of those right beside these."""
    cosines = embedded.geometry.points @ point
    inside = np.argsort(-cosines, kind="stable")[: max(n, MIN_CLOSEST)]
    is_beside = np.isin(embedded.out_of_sample.texts[:2], inside).any(axis=0)
    outside = embedded.n_sample + np.flatnonzero(is_beside)
    cosines = np.r_[cosines[inside], embedded.points(outside) @ point]
    return np.r_[inside, outside][np.argsort(-cosines, kind="stable")[:n]]


def _checked(query: str) -> str:
    if not (text := tidy(query)):
        raise InputError("There is nothing to search for. Type a word or a sentence.")
    return text


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return plain.replace("’", "'").replace("“", '"').replace("”", '"')
