"""Sort texts into your own groups by answering a few "same kind?" questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from samekind.errors import InputError, InputWarning

if TYPE_CHECKING:
    from samekind import datasets
    from samekind.estimator import PairClustering
    from samekind.study import Choice, Question, Study

__all__ = [
    "Choice",
    "InputError",
    "InputWarning",
    "PairClustering",
    "Question",
    "Study",
    "datasets",
]


def __getattr__(name: str) -> Any:
    # On first use, so that `import samekind` and `samekind --help` load no numerical library.
    if name in {"Choice", "Question", "Study"}:
        return getattr(import_module("samekind.study"), name)
    if name == "PairClustering":
        return import_module("samekind.estimator").PairClustering
    if name == "datasets":
        return import_module("samekind.datasets")
    raise AttributeError(f"module 'samekind' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
