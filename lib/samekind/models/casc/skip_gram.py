"""Skip-gram word vectors, and documents as matrices of those vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samekind._util.arrays import Floats, Ints, unit
from samekind.errors import InputError
from samekind.models.blocks.training import Epoch, Trainer

WINDOW = 5
# A word needs this many uses to get a vector; in a small corpus, one for each `WORDS_PER_USE`.
MIN_USES = 5
WORDS_PER_USE = 20_000
FIRST_RATE, LAST_RATE = 0.025, 0.0001
# A small corpus gets more passes, until this many words are seen or `MAX_PASSES` is reached.
LEAST_WORDS_SEEN = 1_000_000
MAX_PASSES = 100


@dataclass(frozen=True)
class WordVectors:
    vocabulary: list[str]
    vectors: Floats

    def positions(
        self, documents: Sequence[Sequence[str]], n_words: int, repeat: bool = False
    ) -> Ints:
        """Return each document's first `n_words` known words by position; -1 after its end.

        With `repeat`, a short document starts again instead, so that its matrix does not show its
        length.
        """
        position = {word: i for i, word in enumerate(self.vocabulary)}
        found = np.full((len(documents), n_words), -1, dtype=np.int32)
        for row, document in zip(found, documents, strict=True):
            known = [position[word] for word in document if word in position][:n_words]
            if repeat and known:
                row[:] = np.resize(known, n_words)
            else:
                row[: len(known)] = known
        return found

    def matrices(self, positions: Ints) -> Floats:
        """Equation 6: documents by words by dimensions, with zeros after a document's end."""
        return self.vectors[positions] * (positions >= 0)[..., None]

    def nearest(self, word: str, n: int) -> list[str]:
        cosines = unit(self.vectors) @ self.vectors[self.vocabulary.index(word)]
        return [self.vocabulary[i] for i in np.argsort(-cosines)[1 : n + 1]]


def skip_gram(
    trainer: Trainer, documents: list[list[str]], dimensions: int, epochs: int
) -> WordVectors:
    """Train word vectors. It uses one thread, since gensim is not reproducible on several."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise InputError(
            "CASC needs gensim, which samekind installs only up to Python 3.13. Use that Python, "
            "or run: pip install gensim"
        ) from error

    if not (n_words := sum(map(len, documents))):
        raise InputError("The texts hold no words but stop words. Check that they are the texts.")
    seed = int(trainer.random("word vectors").integers(2**31))
    model = Word2Vec(vector_size=dimensions, window=WINDOW, sg=1, workers=1, seed=seed)
    model.build_vocab(documents, min_count=min(MIN_USES, 1 + n_words // WORDS_PER_USE))
    if not len(model.wv):
        raise InputError("Hardly a word of the texts comes twice. Check that they are the texts.")
    passes = int(np.clip(LEAST_WORDS_SEEN // n_words, epochs, max(epochs, MAX_PASSES))) // epochs
    rates = np.linspace(FIRST_RATE, LAST_RATE, epochs + 1)
    for number in range(1, epochs + 1):
        seen, _ = model.train(
            documents,
            total_words=n_words,
            epochs=passes,
            start_alpha=rates[number - 1],
            end_alpha=rates[number],
            compute_loss=True,
        )
        loss = model.get_latest_training_loss() / max(seen, 1)
        trainer.report(Epoch("word vectors", number, epochs, {"skip-gram": loss}))
        if trainer.stopped:
            break
    uses = [model.wv.get_vecattr(word, "count") for word in model.wv.index_to_key]
    # Skip-gram's vectors share a large mean, which would make all documents look alike.
    centred = model.wv.vectors - np.average(model.wv.vectors, axis=0, weights=uses)
    return WordVectors(list(model.wv.index_to_key), (centred / centred.std()).astype(np.float32))
