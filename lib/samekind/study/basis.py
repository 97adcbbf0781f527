"""What a study is built on, and the features computed from it. No answer changes any of it."""

import numbers
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from samekind.active import Geometry
from samekind.arrays import Ints, Matrix
from samekind.corpus import Corpus
from samekind.corpus.extras import links_by_text, vectors_by_text
from samekind.errors import InputError, Note, count
from samekind.features import encoders, language
from samekind.features.graph import neighbour_graph
from samekind.features.space import Space
from samekind.features.vectors import sentence_vectors
from samekind.features.words import WordCounts


@dataclass(frozen=True)
class Settings:
    n_clusters: int | None
    #: A model's name or folder, "tfidf", or None where the user gave the vectors.
    encoder: str | None
    random_state: int
    languages: list[str]

    @classmethod
    def checked(
        cls, corpus: Corpus, n_clusters: Any, encoder: Any, random_state: Any
    ) -> "Settings":
        if n_clusters is not None and not (_is_whole(n_clusters) and n_clusters >= 1):
            raise InputError(
                f"n_clusters is {n_clusters!r}. Give a whole number from 1 to {len(corpus):,}, or "
                "leave it out to have it found."
            )
        if n_clusters is not None and n_clusters > len(corpus):
            raise InputError(
                f"n_clusters is {n_clusters}, but the input has only "
                f"{count(len(corpus), 'distinct text')}. The largest possible n_clusters is "
                f"{len(corpus)}; leave it out to have it found."
            )
        if not (_is_whole(random_state) and 0 <= random_state < 2**32):
            raise InputError(f"random_state is {random_state!r}. Give a whole number from 0 up.")
        if encoder is not None and not (isinstance(encoder, str | os.PathLike) and encoder):
            raise InputError(
                f'encoder is {encoder!r:.80}. Give "auto", "tfidf", or the name or folder of a '
                "model. Vectors of your own go in embeddings."
            )
        languages = language.languages(corpus.texts)
        return cls(
            None if n_clusters is None else int(n_clusters),
            None if encoder is None else encoders.choose(encoder, languages),
            int(random_state),
            languages,
        )

    @property
    def model(self) -> str | None:
        """The pretrained model that makes the vectors, if one does."""
        return None if self.encoder == encoders.TFIDF else self.encoder


def _is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0


@dataclass(frozen=True, eq=False)
class Basis:
    corpus: Corpus
    settings: Settings
    #: One row per distinct text; None where the words alone are used.
    vectors: Matrix | None
    links: Ints | None

    @classmethod
    def build(
        cls,
        corpus: Corpus,
        settings: Settings,
        extras: tuple[Any, Any],
        earlier: "Basis | None",
        note: Note,
    ) -> "Basis":
        """`extras` are the user's embeddings and links. An `earlier` basis may lend its vectors."""
        embeddings, links = extras
        links = None if links is None else links_by_text(links, corpus)
        vectors = None
        if embeddings is not None:
            vectors = vectors_by_text(embeddings, corpus)
        elif (
            earlier is not None
            and earlier.settings.encoder == settings.encoder
            and earlier.corpus.keys == corpus.keys
        ):
            vectors = earlier.vectors
        elif settings.model is not None:
            encoded = sentence_vectors(corpus.texts, settings.model)
            vectors = encoded.vectors
            if n_cut := int(corpus.copies[encoded.cut].sum()):
                note(
                    f"{count(n_cut, 'text')} had to be cut for the model, which reads only the "
                    "beginning. Word counts and keywords use the whole text."
                )
        return cls(corpus, settings, vectors, links)

    def same_problem(self, other: "Basis") -> bool:
        """Whether the same answers give the same groups on both."""
        return (
            self.corpus.keys == other.corpus.keys
            and self.settings == other.settings
            and _equal(self.vectors, other.vectors)
            and _equal(self.links, other.links)
        )

    @cached_property
    def words(self) -> WordCounts:
        return WordCounts.of(self.corpus.texts)

    @cached_property
    def telling_words(self) -> WordCounts:
        """The words that may go in a name: no stop words, no single letters."""
        return self.words.without(language.stop_words(self.settings.languages))

    @cached_property
    def space(self) -> Space:
        return Space(self.vectors, self.words.counts, self.links, self.settings.random_state)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.space.points, neighbour_graph(self.space.points))


def _equal(one: Any, other: Any) -> bool:
    if one is None or other is None:
        return one is other
    return one.shape == other.shape and not np.sum(one != other)
