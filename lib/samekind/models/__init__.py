"""Published deep-clustering methods as scikit-learn estimators. docs/models.md is their manual."""

import os
from typing import Any

from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.models.adc import ADC
from samekind.models.blocks import archive
from samekind.models.blocks.model import Estimator, Model
from samekind.models.blocks.training import Epoch
from samekind.models.casc.estimator import CASC
from samekind.models.cjwle.estimator import CJWLE, VGG
from samekind.models.dascm.estimator import DASCM
from samekind.models.dcisr.estimator import DCISR
from samekind.models.dec import DEC, IDEC, SDEC, AEKMeans
from samekind.models.depict import DEPICT
from samekind.models.gae import GAE
from samekind.models.jule import JULE
from samekind.models.sdcn import AGCN, SDCMS, SDCN
from samekind.models.self_clustering.estimator import SelfClustering
from samekind.models.words import bag_of_words

__all__ = [
    "ADC",
    "AGCN",
    "CASC",
    "CJWLE",
    "DASCM",
    "DCISR",
    "DEC",
    "DEPICT",
    "EVERY_METHOD",
    "GAE",
    "IDEC",
    "JULE",
    "METHODS",
    "SDCMS",
    "SDCN",
    "SDEC",
    "VGG",
    "AEKMeans",
    "Epoch",
    "SelfClustering",
    "bag_of_words",
    "load",
]

#: The methods that read a matrix and are told `n_clusters`.
METHODS: tuple[type[Model], ...] = (
    *(AEKMeans, DEC, IDEC, GAE, SDCN, SDEC, ADC, DASCM),
    *(AGCN, SDCMS, DCISR),
)
#: All estimators, including those that read texts or maps or find the number of clusters.
EVERY_METHOD: tuple[type[Estimator], ...] = (
    *METHODS,
    *(SelfClustering, CASC, JULE, DEPICT, VGG, CJWLE),
)


def load(path: str | os.PathLike[str], device: str = "auto") -> Any:
    """Load a model that `save` wrote, for use on `device`."""
    content = archive.read(expanded(path))
    settings = {k: tuple(v) if type(v) is list else v for k, v in content["settings"].items()}
    for method in EVERY_METHOD:
        if method.__name__ == content["method"]:
            model = method().set_params(**settings | {"device": device})
            return model.restore(content["state"], content["weights"])
    raise InputError(f"This samekind has no method {content['method']!r}. Upgrade to read it.")
