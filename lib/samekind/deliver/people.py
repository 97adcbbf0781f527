"""Find people's names in English texts, with a pretrained model that runs on this machine."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from samekind.errors import InputError
from samekind.features import hub

MODEL = "dslim/bert-base-NER"


def names_in(texts: Sequence[str], model: str = MODEL) -> list[str]:
    """Return the distinct names, as they are written. `model` must tag people as PER."""
    found = _tagger(model)(list(texts)) if texts else []
    names = (
        text[span["start"] : span["end"]]
        for text, spans in zip(texts, found, strict=True)
        for span in spans
        if span["entity_group"] == "PER"
    )
    return list(dict.fromkeys(name for name in names if name[1:]))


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
