"""How well groups agree with known labels, from 0 (ARI: chance) to 1."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from samekind._util.arrays import Ints
from samekind.errors import InputError


def label_codes(labels: Iterable[Any]) -> Ints:
    """Number the labels from 0. One that is missing or blank gets -1."""
    cells = [label.strip() or None if isinstance(label, str) else label for label in labels]
    return pd.factorize(pd.Series(cells, dtype=object))[0]


def _labelled(labels: Iterable[Any], groups: Iterable[Any]) -> tuple[Ints, Ints]:
    truth, found = label_codes(labels), label_codes(groups)
    if len(truth) != len(found):
        raise InputError(
            f"There are {len(truth):,} labels for {len(found):,} rows. Give one label per row."
        )
    if np.all(truth < 0):
        raise InputError("No row has a label. Give labels for at least some of the rows.")
    return truth[truth >= 0], found[truth >= 0]


def accuracy(labels: Iterable[Any], groups: Iterable[Any]) -> float:
    """ACC: the share of rows that are right under the best one-to-one match of groups to labels.

    Rows without a label are left out, here and in `scores`.
    """
    table = contingency_matrix(*_labelled(labels, groups))
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def scores(labels: Iterable[Any], groups: Iterable[Any]) -> dict[str, float]:
    """Return ACC, NMI (normalised by the mean of the two entropies) and ARI."""
    truth, found = _labelled(labels, groups)
    return {
        "ACC": accuracy(truth, found),
        "NMI": float(normalized_mutual_info_score(truth, found)),
        "ARI": float(adjusted_rand_score(truth, found)),
    }


def one_each(labels: Iterable[Any]) -> list[Any]:
    """Return the labels, with None for a cell that lists several, such as "Price; Staff".

    Such a text has no one right group. A cell is a list if any of its parts is a label by itself.
    """
    cells = list(labels)
    named = {cell for cell in cells if isinstance(cell, str)}
    listing = {own for own in named if "; " in own and named.intersection(own.split("; "))}
    return [None if isinstance(cell, str) and cell in listing else cell for cell in cells]


def matched_scores(labels: Iterable[Any], groups: Iterable[Any]) -> dict[str, float]:
    """Return precision, recall and F1, each a mean over the labels, under ACC's match.

    A label that is left without a group scores 0.
    """
    table = contingency_matrix(*_labelled(labels, groups))
    rows, columns = linear_sum_assignment(table, maximize=True)
    hits, wanted, given = table[rows, columns], table.sum(axis=1)[rows], table.sum(axis=0)[columns]
    shares = {"precision": hits / given, "recall": hits / wanted, "F1": 2 * hits / (given + wanted)}
    return {name: float(share.sum() / len(table)) for name, share in shares.items()}
