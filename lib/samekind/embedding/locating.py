"""Look texts up in a study, and place the new ones in its space."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints, Matrix
from samekind.corpus import text_key
from samekind.corpus.embeddings import checked_vectors
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus, check_widths
from samekind.embedding.pipeline import check_embeddings_wanted


class Located(NamedTuple):
    """Tidy texts, as a study knows them or places them."""

    #: Each text's position in the study; -1 for one that is new or empty.
    known: Ints
    is_new: Flags
    #: The texts where `is_new` is true as they are read, with their vectors and their points.
    texts: list[str]
    vectors: Matrix | None
    points: Floats
    #: The same texts whole.
    tidy: list[str]


def locate(embedded: EmbeddedCorpus, texts: Sequence[str], embeddings: Any) -> Located:
    """Look tidy texts up in the study, and put the others in its space."""
    position, settings = embedded.corpus.position, embedded.settings
    known = np.array([position.get(text_key(text), -1) for text in texts], dtype=int)
    is_new = (known < 0) & np.array([bool(text) for text in texts], dtype=bool)
    tidy = list(compress(texts, is_new))
    if not (new := settings.read(tidy)):
        return Located(known, is_new, new, None, np.empty((0, 0), dtype=np.float32), tidy)
    check_embeddings_wanted(settings, embeddings)
    vectors: Matrix | None = None
    if settings.model is not None:
        weights.check(embedded)
        vectors = settings.encoded(new).vectors
    elif embedded.vectors is not None:
        one_vector = len(is_new) == 1 and np.ndim(embeddings) == 1
        vectors = checked_vectors(np.atleast_2d(embeddings) if one_vector else embeddings, is_new)
        check_widths(embedded.vectors, vectors)
    return Located(known, is_new, new, vectors, embedded.graph.space.place(new, vectors), tidy)
