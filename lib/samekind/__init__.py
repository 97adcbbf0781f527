"""Code open-ended survey answers with your own themes, and deliver shares with intervals."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from samekind.errors import InputError, InputWarning

if TYPE_CHECKING:
    from samekind import datasets
    from samekind.corpus.clicks import ClickLog
    from samekind.corpus.links import read_links
    from samekind.estimator import PairClustering
    from samekind.llm import LanguageModel
    from samekind.study import Choice, Codebook, Item, Question, Study

__all__ = [
    "Choice",
    "ClickLog",
    "Codebook",
    "InputError",
    "InputWarning",
    "Item",
    "LanguageModel",
    "PairClustering",
    "Question",
    "Study",
    "datasets",
    "read_links",
]
_HOMES = dict.fromkeys(("Choice", "Codebook", "Item", "Question", "Study"), "study") | {
    "PairClustering": "estimator",
    "LanguageModel": "llm",
    "ClickLog": "corpus.clicks",
    "read_links": "corpus.links",
}

# Both libraries read these once, as they start, and would otherwise report their use.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # On first use, so that `import samekind` and `samekind --help` load no numerical library.
    if name in _HOMES:
        return getattr(import_module(f"samekind.{_HOMES[name]}"), name)
    if name == "datasets":
        return import_module("samekind.datasets")
    raise AttributeError(f"module 'samekind' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
