"""Find people's names in English texts, with a pretrained model that runs on this machine."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from samekind.errors import InputError
from samekind.features import hub

MODEL = "dslim/bert-base-NER"
# The quotes are searched again after each name that is hidden, and most stay the same.
N_CACHED = 2_000


def names_in(texts: Sequence[str], model: str = MODEL) -> list[str]:
    """Return the distinct names, as they are written. `model` must tag people as PER."""
    return list(dict.fromkeys(name for text in texts for name in _names(text, model) if name[1:]))


@lru_cache(maxsize=N_CACHED)
def _names(text: str, model: str) -> tuple[str, ...]:
    spans = (span for span in _tagger(model)(text) if span["entity_group"] == "PER")
    return tuple(text[span["start"] : span["end"]] for span in spans)


@cache
def _tagger(name: str) -> Any:
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

    def build(offline: bool) -> Any:
        model = AutoModelForTokenClassification.from_pretrained(name, local_files_only=offline)
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=offline)
        return pipeline(
            "ner", model, tokenizer=tokenizer, aggregation_strategy="first", device="cpu"
        )

    try:
        return hub.loaded(name, None, build)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {name!r}, which finds names, could not be loaded. Its first use needs a "
            "connection to download it.",
            "no_name_model",
        ) from error
