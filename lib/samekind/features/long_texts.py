"""Read a text that is longer than a model's window, in a bounded number of pieces."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from samekind._util.arrays import membership, unit
from samekind.features.encoders import Encoded
from samekind.features.vectors import sentence_vectors

MAX_PIECES = 4
# About 128 tokens, in English and in Chinese alike, which is why bytes are counted.
PIECE_BYTES = 550
# A piece begins after a space, if there is one within this many characters.
WORD_LENGTH = 30


def text_vectors(texts: Sequence[str], model: str, most: int) -> Encoded:
    """Return unit vectors in half precision: for a long text, the mean over its pieces."""
    heads = sentence_vectors(texts, model)
    cut = np.flatnonzero(heads.cut).tolist()
    later = [(i, piece) for i in cut for piece in later_pieces(texts[i], most)]
    if not later:
        return heads
    long, owners = np.unique([i for i, _ in later], return_inverse=True)
    pieces = sentence_vectors([piece for _, piece in later], model).vectors.astype(np.float32)
    vectors = heads.vectors.copy()
    vectors[long] = unit(vectors[long] + membership(owners, len(long)) @ pieces)
    return Encoded(vectors, heads.cut)


def later_pieces(text: str, most: int) -> list[str]:
    """Cut a text into at least two and at most `most` equal pieces, and return all but the first.

    A model reads the beginning of each, so a very long text is sampled evenly.
    """
    n = min(most, max(2, round(len(text.encode(errors="replace")) / PIECE_BYTES)))
    cuts = [len(text) * i // n for i in range(1, n + 1)]
    cuts = [max(cut, text.find(" ", cut, cut + WORD_LENGTH) + 1) for cut in cuts]
    return [piece for start, end in pairwise(cuts) if (piece := text[start:end])]
