"""Data that several tests share."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from samekind import Study
from samekind.evaluation import LabelAnswerer
from samekind.study import outputs

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("SAMEKIND_DATA") or ROOT.parent / "shared" / "data").resolve()
needs_data = pytest.mark.skipif(
    not (DATA / "upstream").is_dir(), reason="needs the public data sets: set SAMEKIND_DATA"
)


def blobs(sizes, spread=0.5, seed=0):
    """Return synthetic texts that have no words, their vectors, and the blob of each."""
    generator = np.random.default_rng(seed)
    blob = np.repeat(np.arange(len(sizes)), sizes)
    vectors = np.eye(32)[blob] + generator.normal(0, spread / 32**0.5, (len(blob), 32))
    return [str(i) for i in range(len(blob))], vectors, blob


def blob_study(sizes, spread=0.5, **settings):
    texts, vectors, blob = blobs(sizes, spread)
    return Study(texts, embeddings=vectors, **settings), texts, blob


def answerer(frame, error_rate=0.0):
    return LabelAnswerer(frame["text"], frame["label"], error_rate)


def results(own):
    """What the tables and files of a study's groups, or of a codebook, are made from."""
    if isinstance(own, Study):
        return outputs.of_groups(own._session)
    return outputs.of_codebook(own.study._session, own.state)


def send(part, action, *buffers, **fields):
    """Give a widget a message, as its script in the page would."""
    part.receive(*buffers, action=action, **fields)


def agree(bench):
    """Press the main button of the dialog that is open."""
    question = bench.dialog.question
    send(bench.dialog, "reply", serial=question["serial"], choice=question["choices"][-1])


def static_model(folder, texts, seed):
    """Save a sentence-transformers model of random word vectors, which needs no download."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = dict.fromkeys(["?", *" ".join(texts).split()])
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    weights = np.random.default_rng(seed).normal(size=(len(words), 16)).astype(np.float32)
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)]).save(
        str(folder), create_model_card=False
    )
    return str(folder)


def coder(frame):
    """Simulate a coder who gives each text its label as its one theme."""
    return dict(zip(frame["text"], ([label] for label in frame["label"]), strict=True)).get


def opened_copy(path, folder):
    """Open a copy of a saved study, so that tests can share the work of making it."""
    return Study.open(shutil.copy(path, folder / path.name))


def until(holds):
    for _ in range(1_200):
        if holds():
            return
        time.sleep(0.05)
    pytest.fail("it never came about")
