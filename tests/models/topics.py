"""Simulated word counts on three topics, and models small enough to fit them in a moment."""

import numpy as np
from scipy import sparse

from samekind import models

TOPIC = np.arange(90) % 3
N_WORDS = 120
SMALL = {
    "layers": (32, 8),
    "batch_size": 32,
    "pretrain_epochs": 12,
    "pretrain_learning_rate": 0.005,
    "max_epochs": 4,
    "retrain_epochs": 8,
    "pair_epochs": 5,
    "epochs": 120,
    "n_pairs": 10,
    "n_questions": 90,
}


def counts(on_topic):
    """Each text has 16 words, of which about this share are drawn from its topic's own."""
    random = np.random.default_rng(0)
    own = np.arange(N_WORDS) % 3 == TOPIC[:, None]
    chances = (1 - on_topic + 3 * on_topic * own) / N_WORDS
    return sparse.csr_array(random.multinomial(16, chances).astype(float))


WORDS = counts(on_topic=1)


TEXTS = [
    " ".join(f"w{word}" for word in np.repeat(np.arange(N_WORDS), row.astype(int)))
    for row in WORDS.toarray()
]
# As click maps: each topic's words are in two rows of their own.
MAPS = WORDS.toarray().reshape(90, 20, 2, 3).transpose(0, 3, 2, 1).reshape(90, 6, 20)
MAPS = MAPS.reshape(90, 6, 4, 5).sum(axis=3)
SMALL_MAPS = {"filters": 4, "kernel_size": 3, "epochs": 3, "code_size": 8, "rounds": 2}
OWN = {
    models.DCISR: {"epochs": 10},
    models.ADC: {"n_rounds": 2},
    **{
        method: {"epochs": 30, "learning_rate": 0.005}
        for method in (models.GAE, models.SDCN, models.AGCN, models.SDCMS)
    },
    models.SelfClustering: {
        "max_clusters": 8,
        "n_repeats": 2,
        "n_jobs": 1,
        "n_components": 3,
        "steps": 30,
    },
    models.CASC: {"dimensions": 8, "filters": 8, "code_size": 8, "steps": 12, "word_epochs": 3},
    models.JULE: SMALL_MAPS,
    models.DEPICT: SMALL_MAPS,
    models.VGG: SMALL_MAPS | {"epochs": 8},
    models.CJWLE: SMALL_MAPS,
}


def input_of(model):
    return TEXTS if isinstance(model, models.CASC) else MAPS if hasattr(model, "depth") else WORDS


def same_topic(left, right):
    return TOPIC[left] == TOPIC[right]


def small(method, **settings):
    takes = method().get_params()
    small = {"n_clusters": 3} | SMALL | OWN.get(method, {})
    return method(**{k: v for k, v in small.items() if k in takes} | settings)
