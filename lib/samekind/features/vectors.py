"""Sentence vectors for many texts, with a progress bar and a cache on disk."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from samekind import tasks
from samekind._util.arrays import unit
from samekind._util.cache import cache_folder, digest
from samekind.errors import InputError
from samekind.features import encoders
from samekind.features.encoders import Encoded

# Texts between two saves of the cache, so that an interrupted run resumes near where it was.
CHUNK = 256
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB, cut)"


def sentence_vectors(texts: Sequence[str], model: str, cached: bool = True) -> Encoded:
    """Return unit vectors in half precision. The model is loaded only if some text is new.

    Without `cached`, they are all computed, stay in single precision, and are not kept.
    """
    if cached:
        with vector_cache(model, encoders.weights(model)) as cache:
            return _through(cache, texts, model)
    chunks = list(_encoded(texts, range(len(texts)), model))
    order = np.argsort(np.concatenate([chunk for chunk, _ in chunks]))
    return Encoded(
        np.concatenate([encoded.vectors for _, encoded in chunks])[order],
        np.concatenate([encoded.cut for _, encoded in chunks])[order],
    )


def _encoded(
    texts: Sequence[str], wanted: Sequence[int], model: str
) -> Iterator[tuple[list[int], Encoded]]:
    """Yield the positions and the unit vectors of the wanted texts, a chunk at a time."""
    # By length, so that a model that pads its batches pads little.
    ordered, encoder = sorted(wanted, key=lambda i: len(texts[i])), encoders.load(model)
    for start in range(0, len(ordered), CHUNK):
        chunk = ordered[start : start + CHUNK]
        encoded = encoder.encode([texts[i] for i in chunk])
        yield chunk, Encoded(unit(encoded.vectors), encoded.cut)


@contextmanager
def vector_cache(model: str, weights: str) -> Iterator[sqlite3.Connection]:
    """Open the cache of vectors: a file for each model, prefix, weights and precision.

    Its table vectors (key, vector, cut) is keyed by a digest of the text or image.
    """
    precision = " in 8 bits a token" if encoders.is_quantised(model) else ""
    reading = f"{encoders.prefix(model)}{model}@{weights}{precision}"
    file = cache_folder("vectors") / f"{digest(reading.encode())}.sqlite"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=60)) as cache:
            cache.execute(_TABLE)
            yield cache
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(
            f"The cache of vectors, {file}, cannot be used ({error}). Make room on its "
            "disk, or set SAMEKIND_CACHE to a folder that you can write to."
        ) from error
    except sqlite3.DatabaseError as error:
        file.unlink(missing_ok=True)
        raise InputError(
            f"The cache of vectors, {file}, was damaged ({error}) and has been deleted. "
            "No study depends on it. Try again."
        ) from error


def forget(strings: Iterable[str]) -> None:
    """Delete these strings' vectors from the caches of all models."""
    keys = [(digest(own.encode()),) for own in set(strings)]
    for file in cache_folder("vectors").glob("*.sqlite"):
        try:
            with closing(sqlite3.connect(file, timeout=60)) as cache, cache:
                cache.execute("PRAGMA secure_delete = ON")
                cache.executemany("DELETE FROM vectors WHERE key = ?", keys)
        except sqlite3.Error:
            file.unlink(missing_ok=True)


def _through(cache: sqlite3.Connection, texts: Sequence[str], model: str) -> Encoded:
    select = "SELECT vector, cut FROM vectors WHERE key = ?"
    place = {text: i for i, text in enumerate(dict.fromkeys(texts))}
    places, texts = [place[text] for text in texts], list(place)
    keys = [digest(text.encode()) for text in texts]
    rows = [cache.execute(select, [key]).fetchone() for key in keys]
    if new := [i for i, row in enumerate(rows) if row is None]:
        encoders.load(model)  # before the bar, since it may take long and says so itself
        with tasks.counting("Reading the texts", len(new)) as advance:
            for chunk, encoded in _encoded(texts, new, model):
                halves = encoded.vectors.astype("<f2")
                for i, vector, cut in zip(chunk, halves, encoded.cut, strict=True):
                    rows[i] = (vector.tobytes(), bool(cut))
                with cache:
                    cache.executemany(
                        "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                        [(keys[i], *rows[i]) for i in chunk],
                    )
                advance(len(chunk))
    if len({len(vector) for vector, _ in rows}) > 1:
        raise sqlite3.DatabaseError("its vectors differ in length")
    rows = [rows[i] for i in places]
    vectors = np.frombuffer(b"".join(vector for vector, _ in rows), dtype="<f2")
    # As integers, since half precision is slow. All bits of the exponent are set for NaN.
    if ((vectors.view("<u2") & 0x7C00) == 0x7C00).any():
        raise sqlite3.DatabaseError("it has vectors that are no numbers")
    return Encoded(vectors.reshape(len(rows), -1), np.array([bool(cut) for _, cut in rows]))
