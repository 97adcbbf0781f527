"""Pretrained models that turn a text into a sentence vector."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from samekind import tasks
from samekind._util.arguments import expanded
from samekind._util.arrays import Flags, Floats
from samekind.errors import InputError
from samekind.features import hub

TFIDF = "tfidf"
ENGLISH = "Xenova/all-MiniLM-L6-v2"
# The same model for torch, which can use a GPU. Its vectors have a cosine of about 0.99 to those.
ENGLISH_ON_GPU = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# For encoder="quality". They have twice the layers or the width, and take several times as long.
BEST_ENGLISH = "sentence-transformers/all-mpnet-base-v2"
BEST_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
# English is read with this model too. It sees tone and form, which MiniLM hardly does.
SECOND_ENGLISH = "intfloat/e5-small-v2"

# Pinned, so that next month's texts get vectors from the same weights as a saved study's.
REVISIONS = {
    ENGLISH: "751bff37182d3f1213fa05d7196b954e230abad9",
    ENGLISH_ON_GPU: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    BEST_ENGLISH: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    BEST_MULTILINGUAL: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    SECOND_ENGLISH: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}
# The length at which both MiniLM models were trained. The second model reads as far.
MAX_TOKENS = 128
# Starting torch and CUDA takes seconds, in which ONNX reads about this many texts.
GPU_FROM = 5_000
# No token is anywhere near this long on average, so the rest of a text need not be tokenised.
_CHARACTERS_PER_TOKEN = 40
# The E5 models that were trained with a prefix. The "instruct" ones take an instruction. A folder
# may have its publisher in front, as in intfloat_e5-small-v2.
_E5 = re.compile(r"(intfloat[-_]+)?(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?")


@dataclass(frozen=True)
class Encoded:
    """One vector per text, and whether the text was longer than the model reads."""

    vectors: Floats
    cut: Flags


class OnnxModel:
    """One of the default models with 8-bit weights, on the CPU. It needs no torch."""

    def __init__(self, name: str, offline: bool = False) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from samekind.features import bert

        file = partial(hub.file, name, REVISIONS[name], offline=offline)
        self._prefix = prefix(name)
        self._tokenizer = Tokenizer.from_file(file("tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._network = bert.Bert(
            bert.exported_weights(file("onnx/model_quantized.onnx"))
            if name == ENGLISH
            else load_file(file("model.safetensors"))
        )

    def encode(self, texts: Sequence[str]) -> Encoded:
        heads = [self._prefix + text[: MAX_TOKENS * _CHARACTERS_PER_TOKEN] for text in texts]
        tokenised = self._tokenizer.encode_batch(heads)
        vectors = self._network([own.ids for own in tokenised])
        return Encoded(vectors, np.array([bool(own.overflowing) for own in tokenised]))


class SentenceModel:
    """Any sentence-transformers model, by hub name or folder. None of its own code is run."""

    def __init__(self, name: str, offline: bool = False) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(
            name, revision=REVISIONS.get(name), trust_remote_code=False, local_files_only=offline
        )
        # Without its files, transformers makes an empty tokenizer, and every word is unknown.
        special = getattr(self._model.tokenizer, "all_special_tokens", None)
        if special and len(self._model.tokenizer) <= len(special) + 1:
            raise FileNotFoundError("its tokenizer's files are missing")
        self._prefix = prefix(name)
        if name in (ENGLISH_ON_GPU, SECOND_ENGLISH):
            self._model.max_seq_length = MAX_TOKENS

    def encode(self, texts: Sequence[str]) -> Encoded:
        limit = self._model.max_seq_length
        if not isinstance(limit, int):  # a static model, which reads a text of any length
            whole = [self._prefix + text for text in texts]
            vectors = self._model.encode(whole, show_progress_bar=False)
            return Encoded(vectors, np.zeros(len(texts), dtype=bool))
        heads = [self._prefix + text[: limit * _CHARACTERS_PER_TOKEN] for text in texts]
        tokenised = self._model.tokenizer(heads, truncation=True, max_length=limit + 1)
        cut = np.array([len(ids) > limit for ids in tokenised["input_ids"]])
        return Encoded(self._model.encode(heads, show_progress_bar=False), cut)


Encoder = OnnxModel | SentenceModel


def choose(encoder: str | os.PathLike[str], languages: Sequence[str], n_texts: int = 0) -> str:
    """Turn the user's `encoder` setting into the name that a study keeps.

    Many English texts get the model that can use a GPU. That is settled here, once, so that one
    study never holds vectors of both English models.
    """
    if encoder == "auto" and list(languages) == ["en"]:
        return ENGLISH_ON_GPU if n_texts >= GPU_FROM and _has_gpu() else ENGLISH
    if encoder == "auto":
        return MULTILINGUAL
    if encoder == "quality":
        return BEST_ENGLISH if list(languages) == ["en"] else BEST_MULTILINGUAL
    folder = expanded(encoder)
    return str(folder.resolve()) if encoder != TFIDF and folder.is_dir() else str(encoder)


def second(model: str | None, languages: Sequence[str]) -> str | None:
    """Return the model for a second view, if any. A user's own model gets none."""
    is_ours = model in (ENGLISH, ENGLISH_ON_GPU, BEST_ENGLISH)
    return SECOND_ENGLISH if is_ours and list(languages) == ["en"] else None


def prefix(name: str) -> str:
    """Return what a model expects before each text. E5 wants this for all but retrieval."""
    return "query: " if _E5.fullmatch(Path(name).name.lower()) else ""


def is_quantised(name: str) -> bool:
    """Return whether a model runs in 8 bits on this machine."""
    return name == ENGLISH or (name in (MULTILINGUAL, SECOND_ENGLISH) and not _has_gpu())


@cache
def _has_gpu() -> bool:
    if shutil.which("nvidia-smi") is None:  # spares the import
        return False
    import torch

    return bool(torch.cuda.is_available())


def load(name: str) -> Encoder:
    """Load a model. One that is on disk needs no network; any other is downloaded."""
    return _loaded(name, weights(name))


@lru_cache(maxsize=3)
def _loaded(name: str, _weights: str) -> Encoder:
    """Cache of loaded models, keyed by name and weights: a folder saved again is loaded again."""
    return _fetched(name)


def weights(name: str) -> str:
    """Name a model's weights. One that is neither pinned nor on disk is downloaded for this."""
    if name not in REVISIONS and hub.weights(name) is None:
        _fetched(name)
    return REVISIONS.get(name) or hub.weights(name) or "unknown"


def _fetched(name: str) -> Encoder:
    def build(offline: bool) -> Encoder:
        return (OnnxModel if is_quantised(name) else SentenceModel)(name, offline)

    try:
        return tasks.waiting_for(
            "Loading the model that reads the texts, which is downloaded the first time",
            lambda: hub.loaded(name, REVISIONS.get(name), build),
        )
    except Exception as error:  # the hub client, onnxruntime and torch share no error class
        cause = str(error.__context__ or error).strip().partition("\n")[0]
        found = hub.snapshot(name, REVISIONS.get(name))
        raise InputError(
            f"The model {name!r} could not be loaded ({cause})."
            + (f" If its files are damaged, delete {found.parents[1]}." if found else ""),
            "no_model",
            way_out="A model is downloaded once, so check its name and the network and try again, "
            'or use a model\'s folder as the encoder. encoder="tfidf" (--encoder tfidf) needs no '
            "download.",
        ) from error
