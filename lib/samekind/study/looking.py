"""Find texts: by their words, by meaning, or as another text's neighbours."""

import unicodedata
from typing import Any

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.vectors import sentence_vectors
from samekind.study.basis import Basis
from samekind.study.settings import is_whole


def with_words(basis: Basis, query: str) -> Ints:
    """Return the texts that hold every word of the query, or the whole of it if it is in quotes."""
    wanted = _folded(_checked(query))
    quoted = len(wanted) > 2 and wanted[0] == wanted[-1] == '"'
    terms = [wanted[1:-1]] if quoted else wanted.split()
    texts = map(_folded, basis.corpus.texts)
    found = np.flatnonzero([all(term in text for term in terms) for text in texts])
    return found[np.argsort([len(basis.corpus.texts[i]) for i in found], kind="stable")]


def with_meaning(basis: Basis, query: str, n: Any) -> Ints:
    texts, model = [_checked(query)], basis.settings.model
    if basis.settings.encoder is None:
        raise InputError(
            "This study was made from your own vectors, so it cannot make one for the search. "
            "Search by words, then look at a text's neighbours."
        )
    if model is None and not basis.features.stages[0].words.count(texts).nnz:
        return np.empty(0, dtype=np.intp)
    vectors = None if model is None else sentence_vectors(texts, model).vectors
    point = basis.features.place(texts, vectors)
    return _closest(basis.features.geometry.points @ point[0], n)


def neighbours(basis: Basis, text: int, n: Any) -> Ints:
    points = basis.features.geometry.points
    others = np.delete(np.arange(len(points)), text)
    return others[_closest((points @ points[text])[others], n)]


def _closest(cosines: Floats, n: Any) -> Ints:
    if not (is_whole(n) and n >= 1):
        raise InputError(f"n is {n!r}. Give a whole number from 1 up.")
    return np.argsort(-cosines, kind="stable")[: int(n)]


def _checked(query: str) -> str:
    if not (text := tidy(query)):
        raise InputError("There is nothing to search for. Type a word or a sentence.")
    return text


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return plain.replace("’", "'").replace("“", '"').replace("”", '"')
