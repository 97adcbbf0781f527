"""Look texts up in a study, and place the new ones in its space."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints, Matrix
from samekind.corpus import text_key
from samekind.corpus.arguments import tidy_texts
from samekind.corpus.embeddings import checked_vectors
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus, check_widths
from samekind.embedding.pipeline import check_embeddings_wanted


class Located(NamedTuple):
    """Tidy texts, each either found in a study or placed in its space."""

    #: Each text's position in the study; -1 for one that is new or empty.
    known: Ints
    is_new: Flags
    #: The texts where `is_new` is true as they are read, with their vectors and their points.
    texts: list[str]
    vectors: Matrix | None
    points: Floats
    #: The same texts whole.
    tidy: list[str]
    #: The position of each text's open-end among the study's; -1 if it is none of them.
    open_ends: Ints


def locate(
    embedded: EmbeddedCorpus, texts: Sequence[str], tags: Sequence[str | None], embeddings: Any
) -> Located:
    """Look tidy texts up in the study, and put the others in its space.

    `tags` are those of their open-ends, or None where that is not known.
    """
    corpus, settings = embedded.corpus, embedded.settings
    number = {own.tag: i for i, own in enumerate(corpus.open_ends)}
    open_ends = np.array([-1 if tag is None else number.get(tag, -1) for tag in tags], dtype=int)
    keys = (None if tag is None else text_key(t) + tag for t, tag in zip(texts, tags, strict=True))
    known = np.array([corpus.position.get(key or "", -1) for key in keys], dtype=int)
    is_new = (known < 0) & np.array([bool(text) for text in texts], dtype=bool)
    tidy = list(compress(texts, is_new))
    if not (new := settings.read(tidy)):
        return Located(
            known, is_new, new, None, np.empty((0, 0), dtype=np.float32), tidy, open_ends
        )
    check_embeddings_wanted(settings, embeddings)
    vectors: Matrix | None = None
    if settings.model is not None:
        weights.check(embedded)
        vectors = settings.encoded(new).vectors
    elif embedded.vectors is not None:
        one_vector = len(is_new) == 1 and np.ndim(embeddings) == 1
        vectors = checked_vectors(np.atleast_2d(embeddings) if one_vector else embeddings, is_new)
        check_widths(embedded.vectors, vectors)
    return Located(
        known, is_new, new, vectors, embedded.graph.space.place(new, vectors), tidy, open_ends
    )


def locate_given(embedded: EmbeddedCorpus, texts: Any, open_end: Any, embeddings: Any) -> Located:
    """Locate one string, several, or a table's texts, as answers to one open-end."""
    corpus = embedded.corpus
    asked = corpus.open_ends if open_end is None else [corpus.open_end(open_end)]
    columns = corpus.tables[0].text_columns
    if corpus.layout.width > 1:
        columns = [own.name for own in asked]
    tidied = tidy_texts(texts, columns)
    return locate(embedded, tidied, [None if asked[1:] else asked[0].tag] * len(tidied), embeddings)
