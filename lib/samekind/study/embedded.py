"""What a study is built on: its rows, its settings and its texts' features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from samekind._util.arrays import Matrix
from samekind.corpus import Corpus
from samekind.corpus.embeddings import links_by_text, vectors_by_text
from samekind.errors import InputError, Note, count
from samekind.features.vectors import sentence_vectors
from samekind.study.features import Features
from samekind.study.settings import Settings


@dataclass(frozen=True, eq=False)
class EmbeddedCorpus:
    corpus: Corpus
    features: Features

    @property
    def settings(self) -> Settings:
        return self.features.settings

    @classmethod
    def build(
        cls, corpus: Corpus, settings: Settings, extras: tuple[Any, Any], note: Note
    ) -> "EmbeddedCorpus":
        """`extras` are the user's embeddings and links."""
        embeddings, links = extras
        links = None if links is None else links_by_text(links, corpus)
        vectors = vectors_for(corpus, settings, embeddings, note)
        return cls(corpus, Features(corpus.texts, settings, vectors, links))

    def plus(self, part: Corpus, vectors: Matrix | None) -> "EmbeddedCorpus":
        """Add a table, given with the vectors of its texts, as a new stage."""
        corpus, old = Corpus.joined([self.corpus, part], like=self.corpus), self.features
        vectors = gathered(corpus, [(self.corpus, old.vectors), (part, vectors)])
        return EmbeddedCorpus(corpus, Features(corpus.texts, old.settings, vectors, old.links, old))

    def misfits(self) -> list[str]:
        """Return the keys of the last stage's new texts that are unlike all earlier ones."""
        now, earlier = self.features, self.features.earlier
        assert earlier is not None
        n = len(earlier.texts)
        vectors = None if now.vectors is None else now.vectors[n:]
        unlike = earlier.unlike(vectors, now.points(np.arange(n, len(now.texts))))
        return list(compress(self.corpus.keys[n:], unlike))

    @cached_property
    def before_addition(self) -> "EmbeddedCorpus":
        """This embedded without its last table and its last stage."""
        assert self.features.earlier is not None
        corpus = Corpus.joined(self.corpus.parts()[:-1], like=self.corpus)
        return EmbeddedCorpus(corpus, self.features.earlier)


def vectors_for(corpus: Corpus, settings: Settings, embeddings: Any, note: Note) -> Matrix | None:
    """Return a vector for each distinct text, in the way that the settings say."""
    if settings.encoder is None:
        if embeddings is None:
            raise InputError(
                "This study was made from your own vectors, so it needs them for new texts too. "
                "Give them from code, as embeddings=..."
            )
        return vectors_by_text(embeddings, corpus, note)
    if embeddings is not None:
        raise InputError("This study makes its own vectors. Leave out embeddings.")
    if settings.model is None:
        return None
    encoded = sentence_vectors(corpus.texts, settings.model)
    if n_cut := int(corpus.copies[encoded.cut].sum()):
        note(
            f"{count(n_cut, 'text')} had to be cut for the model, which reads only the "
            "beginning. Word counts and keywords use the whole text."
        )
    return encoded.vectors


def gathered(corpus: Corpus, sources: Sequence[tuple[Corpus, Any]]) -> Matrix | None:
    """Take each text's vector from the first of these corpora, with their vectors, that has it."""
    matrices = [vectors for _, vectors in sources]
    if matrices[0] is None:
        return None
    check_widths(*matrices)
    row_of: dict[str, int] = {}
    for row, key in enumerate(key for source, _ in sources for key in source.keys):
        row_of.setdefault(key, row)
    rows = np.array([row_of[key] for key in corpus.keys])
    if any(map(sparse.issparse, matrices)):
        return sparse.vstack([sparse.csr_array(m) for m in matrices], format="csr")[rows]
    if len(matrices) == 1 and np.array_equal(rows, np.arange(len(matrices[0]))):
        return matrices[0]
    return np.vstack(matrices)[rows]


def check_widths(ours: Matrix, *others: Matrix) -> None:
    for other in others:
        if other.shape[1] != ours.shape[1]:
            raise InputError(
                f"These embeddings have {other.shape[1]} columns and the study's have "
                f"{ours.shape[1]}. Make them with the same model."
            )
