"""The settings that a study is made with, checked."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from samekind._util.arguments import is_whole
from samekind.corpus import Corpus
from samekind.corpus.cleaning import Cleaning
from samekind.errors import InputError, count
from samekind.features import encoders, language, long_texts


@dataclass(frozen=True)
class Settings:
    """A study's settings. They are saved in the study file under these names."""

    n_clusters: int | None
    #: A model's name or folder, "tfidf", or None where the user gave the vectors.
    encoder: str | None
    random_state: int
    languages: list[str]
    #: What is left out in reading the texts. None where they are read whole.
    cleaning: Cleaning | None
    #: In how many pieces at most the model reads a long text. With 1 it reads the beginning.
    pieces: int
    #: Whether sentences and clauses are grouped, in place of whole texts.
    passages: bool = False
    #: Which weights of the model made the vectors, if that is known.
    weights: str | None = None
    #: The name of the one open-end whose texts are grouped. None for all.
    find_in: str | None = None

    @classmethod
    def checked(
        cls,
        corpus: Corpus,
        n_clusters: Any,
        encoder: Any,
        random_state: Any,
        own_vectors: bool,
        clean: Any,
    ) -> "Settings":
        n_clusters = checked_n_clusters(n_clusters, len(corpus))
        if not (is_whole(random_state) and 0 <= random_state < 2**32):
            raise InputError(f"random_state is {random_state!r}. Give a whole number from 0 up.")
        if not own_vectors and not (isinstance(encoder, str | os.PathLike) and encoder):
            raise InputError(
                f'encoder is {encoder!r:.80}. Give "auto", "quality", "tfidf", or the name or '
                "folder of a model. Vectors of your own go in embeddings."
            )
        cleaning = Cleaning.of(corpus) if clean is None or clean else None
        languages = language.languages(corpus.texts, cleaning or list)
        return cls(
            n_clusters,
            None if own_vectors else encoders.choose(encoder, languages, len(corpus)),
            int(random_state),
            languages,
            cleaning,
            long_texts.MAX_PIECES,
        )

    def continuing(self, saved: "Settings", encoder: Any, clean: Any) -> "Settings":
        """Keep a saved study's way of reading, unless `encoder` or `clean` asks for another.

        So a few new texts in another language do not change the model that "auto" chose.
        """
        own = replace(self, passages=saved.passages, pieces=saved.pieces, find_in=saved.find_in)
        if clean is None or None not in (self.cleaning, saved.cleaning):
            own = replace(own, cleaning=saved.cleaning)
        if saved.encoder == self.encoder or (self.encoder is not None and saved.would_be(encoder)):
            return replace(own, encoder=saved.encoder, languages=saved.languages)
        return own

    def would_be(self, encoder: Any) -> bool:
        """Return whether this argument of `Study` could have chosen this study's encoder."""
        is_on_gpu = encoder == "auto" and self.encoder == encoders.ENGLISH_ON_GPU
        return is_on_gpu or self.encoder == encoders.choose(encoder, self.languages)

    def changes_from(self, was: "Settings") -> list[str]:
        """Say how these differ from earlier settings, in a clause for each."""
        changes = []
        if self.n_clusters != was.n_clusters:
            now, before = (own.n_clusters or "left open" for own in (self, was))
            changes.append(f"the number of groups is {now}, and was {before}")
        if self.encoder != was.encoder:
            now, before = _way(self.encoder), _way(was.encoder)
            changes.append(f"the texts are compared by {now}, and were by {before}")
        if self.random_state != was.random_state:
            changes.append(f"the seed is {self.random_state}, and was {was.random_state}")
        if self.find_in != was.find_in:
            changes.append("the groups are of all open-ends")
        if self.cleaning != was.cleaning:
            fate = "read, and was ignored" if self.cleaning is None else "ignored, and was read"
            changes.append(f"boilerplate is {fate}")
        return changes

    def read(self, texts: list[str]) -> list[str]:
        """Return tidy texts as vectors and words are made from them."""
        return texts if self.cleaning is None else self.cleaning(texts)

    def encoded(self, texts: list[str]) -> encoders.Encoded:
        """Return the model's vectors of texts that have been `read`."""
        assert self.model is not None
        return long_texts.text_vectors(texts, self.model, self.pieces)

    @property
    def finds_non_answers(self) -> bool:
        """With the user's own vectors, the texts may be mere labels."""
        return self.cleaning is not None and self.encoder is not None

    @property
    def model(self) -> str | None:
        """The pretrained model that makes the vectors, if one does."""
        return None if self.encoder == encoders.TFIDF else self.encoder

    @property
    def second(self) -> str | None:
        """The model that gives a second view of the texts, if one does."""
        return encoders.second(self.model, self.languages)


def _way(encoder: str | None) -> str:
    ways = {None: "your own vectors", encoders.TFIDF: "words alone"}
    return ways.get(encoder) or f"the model {Path(str(encoder)).name}"


def checked_n_clusters(n_clusters: Any, n_texts: int) -> int | None:
    if n_clusters is not None and not (is_whole(n_clusters) and 1 <= n_clusters <= n_texts):
        raise InputError(
            f"n_clusters is {n_clusters!r:.80}. The input has only "
            f"{count(n_texts, 'distinct text')}, so the largest possible n_clusters is {n_texts}. "
            f"Give a whole number from 1 to {n_texts:,}, or leave it out to have it found.",
            "bad_n_clusters",
            given=n_clusters,
            n_texts=n_texts,
        )
    return None if n_clusters is None else int(n_clusters)
