"""Simulated word counts on three topics, and models small enough to fit them in a moment."""

import numpy as np
from scipy import sparse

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


def same_topic(left, right):
    return TOPIC[left] == TOPIC[right]


def small(method, **settings):
    takes = method().get_params()
    return method(**{"n_clusters": 3} | {k: v for k, v in SMALL.items() if k in takes} | settings)
