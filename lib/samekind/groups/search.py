"""Find texts: by their words, by meaning, or as another text's neighbours."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from samekind._util.arguments import checked_count
from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus import Corpus, tidy
from samekind.corpus.binning import as_words, bands
from samekind.corpus.columns import find_text_column
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError
from samekind.groups.word_query import WordQuery

# Out-of-sample texts are sought beside at least this many of the closest texts of the sample.
MIN_CLOSEST = 50
# In a filter, a column's values beyond the commonest this many are "(other)".
MAX_VALUES = 100


def found(
    embedded: EmbeddedCorpus, query: str, meaning: bool, n: Any, where: Mapping[Any, Any]
) -> Ints:
    """Return what `Study.search` finds. With a filter, an empty query finds all that it leaves."""
    allowed = _in_rows_where(embedded.corpus, where)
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


def _in_rows_where(corpus: Corpus, where: Mapping[Any, Any]) -> Flags:
    """Mark the texts of the rows in which each column has its value, or lies in that band."""
    rows = corpus.text_of_row >= 0
    for name, value in where.items():
        column, wanted = corpus.frame.iloc[:, find_text_column(corpus.frame, name)], as_words(value)
        banded = bands(column, most=MAX_VALUES)
        cells = banded if wanted in banded.cat.categories else column.astype(object).map(as_words)
        rows &= (cells == wanted).to_numpy()
    return np.isin(np.arange(len(corpus)), corpus.text_of_row[rows])
