"""Published deep-clustering methods as scikit-learn estimators. docs/models.md is their manual."""

import os
from pathlib import Path

from samekind.errors import InputError
from samekind.models.adc import ADC
from samekind.models.blocks import archive
from samekind.models.blocks.model import Model
from samekind.models.blocks.training import Epoch
from samekind.models.dascm.estimator import DASCM
from samekind.models.dec import DEC, AEKMeans
from samekind.models.gae import GAE
from samekind.models.idec import IDEC
from samekind.models.sdcn import SDCN
from samekind.models.sdec import SDEC
from samekind.models.words import bag_of_words

__all__ = [
    "ADC",
    "DASCM",
    "DEC",
    "GAE",
    "IDEC",
    "METHODS",
    "SDCN",
    "SDEC",
    "AEKMeans",
    "Epoch",
    "bag_of_words",
    "load",
]

# `load` and the contract test both go by this list.
METHODS: tuple[type[Model], ...] = (AEKMeans, DEC, IDEC, GAE, SDCN, SDEC, ADC, DASCM)


def load(path: str | os.PathLike[str], device: str = "auto") -> Model:
    """Read a model that `save` wrote, on whichever device."""
    content = archive.read(Path(path).expanduser())
    for method in METHODS:
        if method.__name__ == content["method"]:
            return method._restored(content, device)
    raise InputError(f"This samekind has no method {content['method']!r}. Upgrade to read it.")
