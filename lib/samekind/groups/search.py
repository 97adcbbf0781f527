"""Find texts: by their words, by meaning, or as another text's neighbours."""

from typing import Any

import numpy as np

from samekind._util.arguments import checked_count
from samekind._util.arrays import Floats, Ints
from samekind.corpus import tidy
from samekind.corpus.variables import Variables
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError
from samekind.groups.word_query import WordQuery

# Out-of-sample texts are sought beside at least this many of the closest texts of the sample.
MIN_CLOSEST = 50


def found(
    embedded: EmbeddedCorpus, variables: Variables, query: str, meaning: bool, n: Any, where: Any
) -> Ints:
    """Return what `Study.search` finds. With a filter, an empty query finds all that it leaves."""
    corpus = embedded.corpus
    rows = variables.selected(where, strict=False)[corpus.row_of_unit]
    allowed = np.isin(np.arange(len(corpus)), corpus.text_of_unit[rows])
    if where and not tidy(query):
        return np.flatnonzero(allowed)
    if not meaning:
        texts = with_words(embedded, query)
        return texts[allowed[texts]]
    n = checked_count(n, "n", 1)
    texts = with_meaning(embedded, query, len(allowed) if where else n)
    return texts[allowed[texts]][:n]


def with_words(embedded: EmbeddedCorpus, query: str) -> Ints:
    """Return the texts that a `WordQuery` matches, the shortest first."""
    wanted, texts = WordQuery(_checked(query)), embedded.corpus.texts
    found = np.flatnonzero(list(map(wanted.matches, texts)))
    return found[np.argsort([len(texts[i]) for i in found], kind="stable")]


def with_meaning(embedded: EmbeddedCorpus, query: str, n: int) -> Ints:
    texts, model = [_checked(query)], embedded.settings.model
    if embedded.settings.encoder is None:
        raise InputError(
            "This study was made from your own vectors, so it cannot make one for the search. "
            "Search by words, then look at a text's neighbours."
        )
    if model is None and not embedded.graph.space.words.count(texts).nnz:
        return np.empty(0, dtype=np.intp)
    weights.check(embedded)
    vectors = None if model is None else embedded.settings.encoded(texts).vectors
    point = embedded.graph.space.place(texts, vectors)
    return _closest(embedded, point[0], n)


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
