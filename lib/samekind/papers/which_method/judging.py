"""Compare clusterings of the same texts: with each other, and with answers about pairs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import adjusted_rand_score

from samekind._util.arrays import Ints
from samekind.papers.common.runs import renumbered

#: Each method's clusters, by its name.
Clusterings = Mapping[str, Ints]
# Random pairs from which the questions are drawn, and the most questions.
POOL, MOST_QUESTIONS = 200_000, 500
LEVEL = 0.95


def agreement(clusterings: Clusterings) -> pd.DataFrame:
    """Return the adjusted Rand index of each two methods."""
    labels, names = clusterings.values(), list(clusterings)
    return pd.DataFrame([[adjusted_rand_score(a, b) for a in labels] for b in labels], names, names)


def support(clusterings: Clusterings, name: str) -> Ints:
    """Count, for each text, the other methods that put it in the match of one method's cluster."""
    own = clusterings[name]
    others = (labels for other, labels in clusterings.items() if other != name)
    return sum((renumbered(labels, own) == own for labels in others), np.zeros(len(own), np.intp))


def disputed_pairs(clusterings: Clusterings, seed: int) -> list[tuple[int, int]]:
    """Draw pairs of texts, weighted by the number of pairs of methods that disagree on them.

    The order is random and depends on no answer, so the first few are a fair sample of them all.
    """
    labels, random = np.array(list(clusterings.values())), np.random.default_rng(seed)
    pool = np.unique(np.sort(random.integers(labels.shape[1], size=(POOL, 2))), axis=0)
    n_joining = (labels[:, pool[:, 0]] == labels[:, pool[:, 1]]).sum(axis=0)
    weights = n_joining * (len(labels) - n_joining)
    pool, weights = pool[weights > 0], weights[weights > 0]
    # Sorting by exponential waiting times draws by weight, without replacement.
    order = np.argsort(random.exponential(1 / weights))[:MOST_QUESTIONS]
    return [(left, right) for left, right in pool[order].tolist()]


def answer_scores(
    clusterings: Clusterings, answers: Sequence[tuple[int, int, bool]]
) -> pd.DataFrame:
    """Score each method by the share of the answers that it agrees with, from 0 to 1.

    `low` and `high` are Wilson's interval. `behind` is true where a sign test, on the pairs that
    part a method from the leader, puts it behind. The leader is picked after the fact, so the
    test's level is divided among the other methods.
    """
    left, right, same = map(np.array, zip(*answers, strict=True))
    right_by = {name: (own[left] == own[right]) == same for name, own in clusterings.items()}
    best, rows = max(right_by.values(), key=np.sum), {}
    level = (1 - LEVEL) / max(1, len(right_by) - 1)
    for name, agrees in right_by.items():
        low, high = binomtest(int(agrees.sum()), len(agrees)).proportion_ci(LEVEL, "wilson")
        n_lost, n_parting = int(np.sum(best & ~agrees)), int(np.sum(best != agrees))
        behind = n_parting > 0 and binomtest(n_lost, n_parting).pvalue < level
        rows[name] = {"agrees": agrees.mean(), "low": low, "high": high, "behind": behind}
    return pd.DataFrame.from_dict(rows, orient="index")
