"""Describe items by their clicks on merged queries, and score a merging by that."""

import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from samekind._util.arrays import Floats, Ints, membership, with_short_indices
from samekind.evaluation.cjwle.split import Split
from samekind.evaluation.metrics import scores


def merged_clicks(split: Split, labels: Ints) -> sparse.csr_array:
    """Equations 8 and 9: items by merged queries. `labels` are those of the training queries."""
    merging = membership(labels[split.stand_ins], labels.max() + 1)
    return sparse.csr_array((merging @ split.log.clicks).T)


def recognition_accuracy(split: Split, labels: Ints | None) -> float:
    """The share of the test items whose class a linear classifier tells from merged clicks.

    Without `labels`, it reads the clicks of every query of the log as they are.
    """
    clicks = split.log.clicks.T.tocsr() if labels is None else merged_clicks(split, labels)
    classes, features = split.log.classes, with_short_indices(normalize(clicks.sqrt()))
    classifier = LinearSVC(random_state=0).fit(features[split.train], classes[split.train])
    return float(classifier.score(features[split.test], classes[split.test]))


def merging_scores(split: Split, labels: Ints, weights: Floats | None = None) -> dict[str, float]:
    """Return, from 0 to 1, whichever scores the log allows.

    `accuracy` needs test items. `NMI` is against a simulated log's true groups, over its clean
    queries. Each `AUC` is the chance that a clean query is ranked above a noisy one.
    """
    found = {}
    if len(split.test) and len(np.unique(split.log.classes)) > 1:
        found["accuracy"] = recognition_accuracy(split, labels)
    if split.log.groups is not None:
        groups = split.log.groups[split.queries]
        clean = groups >= 0
        found["NMI"] = scores(groups[clean], labels[clean])["NMI"]
        if weights is not None:
            found["AUC of the weights"] = float(roc_auc_score(clean, weights))
            found["AUC of the totals"] = float(roc_auc_score(clean, split.vectors.sum(axis=1)))
    return found
