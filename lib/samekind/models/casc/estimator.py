"""CASC as an estimator."""

import copy
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Floats, Ints, normalise
from samekind.errors import InputError
from samekind.models.blocks.model import Job, Model
from samekind.models.blocks.rows import as_tensor
from samekind.models.blocks.settings import choice, number, whole, word_list
from samekind.models.blocks.spectral import spectral_clusters
from samekind.models.blocks.training import Trainer, epochs_for
from samekind.models.casc.networks import REACH, TiedAutoencoder, WordAutoencoder, penalty
from samekind.models.casc.segmenting import WordList, listed, segmented
from samekind.models.casc.skip_gram import WordVectors, skip_gram

# With less, some batch could hold a single document.
LEAST_BATCH = 3
# oneDNN compiles and keeps a kernel for each length, so a batch's is rounded up to this many bits.
LENGTH_BITS = 6


def _end_to_end(positions: Ints) -> Ints:
    """Join documents into one, with enough padding to keep each out of the next's reach."""
    padded = np.pad(positions, [(0, 0), (0, REACH)], constant_values=-1)
    ends = (positions >= 0).sum(axis=1, keepdims=True) + REACH
    joined = padded[np.arange(padded.shape[1]) < ends]
    block = 2 ** max(len(joined).bit_length() - LENGTH_BITS, 0)
    return np.pad(joined, (0, -len(joined) % block), constant_values=-1)[None]


@dataclass(eq=False, repr=False, kw_only=True)
class CASC(Model):
    """Convolutional autoencoder spectral clustering (Feng and Li, 2018). X is a list of texts.

    The paper's table of sizes is lost, so all but the rate and the steps are ours. `fit` takes
    another fitted `CASC` as `pretrained`, and then uses its word vectors.

    Args:
        network: "words" is ours: it convolves along the words, and a document's code is the mean
            of theirs. "paper" convolves in two dimensions, has tied weights, and encodes the whole
            matrix into the code; a short document is repeated to fill it. Give it few `filters`,
            such as 8, since each is a picture of the matrix.
        dictionary: Words that are never to be split: a list, or a file with one on each line.
        stop_words: Words to leave out besides the language's own, given in the same way.
        dimensions: The length of a word's vector.
        word_epochs: Skip-gram's passes over the texts. A small corpus gets more.
        n_words: The rows of a document's matrix. Later words are ignored.
        filters: The channels of the two convolutions.
        code_size: The channels of the hidden layer.
        steps: Steps of RMSProp, rounded up to whole epochs.
        batch_size: The most documents in a batch. Only their matrices are in memory.
        learning_rate: RMSProp's rate.
        eta: The weight of the L2 penalty.

    Attributes:
        vocabulary_, word_vectors_: The words that have a vector, and the vectors.
    """

    dictionary: WordList = word_list()
    stop_words: WordList = word_list()
    dimensions: int = whole(100)
    word_epochs: int = whole(5)
    n_words: int = whole(256, least=2)
    filters: int = whole(64)
    code_size: int = whole(64)
    steps: int = whole(10_000, least=0)
    batch_size: int = whole(32)
    learning_rate: float = number(1e-3)
    eta: float = number(1e-5)
    network: str = choice("words", "paper")

    takes = frozenset({"pretrained"})
    reads = "texts"

    def _network(self, random: np.random.Generator) -> nn.Module:
        if self.network == "paper":
            size = (self.n_words, self.dimensions)
            return TiedAutoencoder(size, self.filters, self.code_size, random)
        return WordAutoencoder(self.dimensions, self.filters, self.code_size, random)

    def _rows_of(self, X: Any) -> "pd.Series[Any]":
        one_each = isinstance(X, Iterable) and getattr(X, "ndim", 1) == 1
        if not one_each or isinstance(X, str | os.PathLike):
            raise InputError(
                f"CASC reads texts, and X is a {type(X).__name__}. Give a list of them."
            )
        return pd.Series(self.words(X), dtype=object)

    def _note_shape(self, rows: Any) -> None:
        """Do nothing, since texts have no fixed shape."""

    def _fit(self, job: Job) -> None:
        trainer, documents = job.trainer, job.rows.tolist()
        if self.network == "paper" and self.batch_size < LEAST_BATCH:
            raise InputError(
                f"batch_size is {self.batch_size}. The paper's network normalises its codes over "
                f"a batch: give {LEAST_BATCH} or more."
            )
        if job.pretrained is not None:
            self._take_over(job.pretrained)
        with trainer.timing("word vectors"):
            if job.pretrained is None:
                found = skip_gram(trainer, documents, self.dimensions, self.word_epochs)
                self.vocabulary_, self.word_vectors_ = found.vocabulary, found.vectors
            positions = self._positions(documents)

        def objective(batch: Ints) -> dict[str, Tensor]:
            words = _end_to_end(positions[batch]) if self.network == "words" else positions[batch]
            matrices = as_tensor(self.lexicon.matrices(words), trainer.device)
            errors = functional.mse_loss(self.network_(matrices), matrices, reduction="none")
            present = torch.as_tensor(words >= 0, device=trainer.device)
            return {
                "reconstruction": (errors.mean(dim=2) * present).sum() / present.sum().clamp_min(1),
                "penalty": self.eta * penalty(self.network_),
            }

        epochs = epochs_for(self.steps, len(documents), self.batch_size)
        schedule = self._schedule("representation", "rmsprop", epochs)
        trainer.train(schedule, self.network_.parameters(), objective, len(documents))
        with trainer.timing("encoding"):
            codes = normalise(self._apply(trainer, self.network_.codes, positions))
        with trainer.timing("clustering"):
            self._keep(codes, spectral_clusters(codes, self.n_clusters, trainer.random("k-means")))

    def _take_over(self, other: Any) -> None:
        """Use another model's word vectors, and count their time as this one's."""
        if not isinstance(other, CASC) or not other.__sklearn_is_fitted__():
            raise InputError(f"pretrained is {other!r:.60}. Give a fitted CASC.")
        if (length := other.word_vectors_.shape[1]) != self.dimensions:
            raise InputError(f"pretrained has word vectors of {length}. Set dimensions={length}.")
        self.vocabulary_, self.word_vectors_ = other.vocabulary_, other.word_vectors_
        self.history_ += [row for row in other.history_ if row["phase"] == "word vectors"]
        self.cpu_seconds_["word vectors"] = other.cpu_seconds_["word vectors"]

    def _positions(self, documents: list[list[str]]) -> Ints:
        return self.lexicon.positions(documents, self.n_words, repeat=self.network == "paper")

    def _batch(self, trainer: Trainer, positions: Ints) -> Tensor:
        """Return a batch's matrices. For our network, padding common to all is cut to two rows."""
        if self.network == "words":
            positions = positions[:, : int((positions >= 0).sum(axis=1).max()) + 2]
        return as_tensor(self.lexicon.matrices(positions), trainer.device)

    def _apply(self, trainer: Trainer, part: Any, positions: Ints) -> Floats:
        return trainer.in_batches(
            self.network_, lambda rows: part(self._batch(trainer, positions[rows])), len(positions)
        )

    def with_words_listed(self) -> Self:
        """Return a copy whose word lists are read from their files into lists."""
        lists = {name: listed(getattr(self, name)) or None for name in ("dictionary", "stop_words")}
        return copy.copy(self).set_params(**lists)

    def save(self, path: str | os.PathLike[str]) -> None:
        Model.save(self.with_words_listed(), path)

    @property
    def lexicon(self) -> WordVectors:
        return WordVectors(self.vocabulary_, self.word_vectors_)

    def words(self, texts: Iterable[Any]) -> list[list[str]]:
        """Return the words of each text, as the model segments it."""
        return segmented(texts, self.dictionary, self.stop_words)

    def reconstruct(self, words: list[str]) -> tuple[list[str], Floats, Floats]:
        """Return a document's known words, its matrix, and the reconstruction."""
        self._check_fitted()
        positions = self.lexicon.positions([words], self.n_words)
        known = positions[positions >= 0]
        trainer = Trainer(self._seed, self.device, None)
        rebuilt = self._apply(trainer, self.network_, self._positions([words]))
        words = [self.vocabulary_[i] for i in known]
        return words, self.word_vectors_[known], rebuilt[0, : len(known)]
