"""Keep a study's vectors to one set of a model's weights."""

from dataclasses import replace

import numpy as np

from samekind._util.arrays import unit
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.settings import Settings
from samekind.errors import InputError
from samekind.features import encoders

# A model whose files have changed is still the same if it gives this many of the study's texts
# their old vectors. Half precision and another processor cost less than this much of the cosine.
N_PROBES = 16
MIN_COSINE = 0.999


def recorded(settings: Settings) -> Settings:
    """Return the settings with the weights that their model has now."""
    if settings.model is None:
        return settings
    return replace(settings, weights=encoders.weights(settings.model))


def are_unchanged(embedded: EmbeddedCorpus) -> bool:
    """Return whether the study's model would make the study's vectors again."""
    model, saved = embedded.settings.model, embedded.settings.weights
    if model is None or encoders.weights(model) == saved:
        return True
    old = unit(np.asarray(embedded.vectors)[:N_PROBES].astype(np.float32))
    new = unit(embedded.settings.encoded(embedded.read_texts[:N_PROBES]).vectors.astype(np.float32))
    # As a distance, which also holds for the zeros that a static model gives to unknown words.
    return old.shape == new.shape and bool(
        ((old - new) ** 2).sum(axis=1).max() < 2 - 2 * MIN_COSINE
    )


def check(embedded: EmbeddedCorpus) -> None:
    """Refuse to put new vectors beside those of other weights."""
    if not are_unchanged(embedded):
        raise InputError(
            f"The model {embedded.settings.model!r} has other weights than when this study was "
            "made, so new texts cannot be compared with the study's.",
            "other_weights",
            way_out="Put the earlier model back, or run Study(...) again with this study's path: "
            "that reads all its texts anew, and keeps your answers.",
        )
