"""Equations 3 to 6 of the paper. Equations 1, 2 and 7 to 10 are among the shared blocks."""

import numpy as np
from scipy import sparse, stats
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.pairwise import cosine_similarity

from samekind._util.arrays import Floats, Ints, Matrix, membership
from samekind.features.graph import link_graph


def edge_texts(assignment: Floats) -> Ints:
    """Equation 3: every text, from the highest entropy of its assignment to the lowest.

    The paper prints argmin, and its prose says the most uncertain texts.
    """
    return np.argsort(-stats.entropy(assignment.astype(np.float64), axis=1), kind="stable")


def centre_texts(similarity: Floats) -> Ints:
    """Equation 4: a distinct most similar text for each centroid (clusters by texts)."""
    return linear_sum_assignment(similarity, maximize=True)[1]


def word_similarity(rows: Matrix, labels: Ints, n_clusters: int) -> Floats:
    """The cosine of each row to its cluster's mean row; less than any cosine for other clusters.

    The paper does not say how it measures similarity, and this is ours. DEC draws a cluster's
    codes into one spot, so which of them is the nearest to its centre is close to chance.
    """
    members = membership(labels, n_clusters)
    return np.where(members.toarray(), cosine_similarity(members @ rows, rows), -2)


def pair_matrix(yes_pairs: Ints, n_texts: int) -> sparse.csr_array:
    """Equation 5: M is 1 at (i, j) and (j, i) where i and j were said to be the same kind."""
    return link_graph(yes_pairs, n_texts)


def reconstruction_target(rows: Matrix, pairs: sparse.csr_array, mean: bool) -> Matrix:
    """Equation 6: Y = MX + X.

    With `mean`, the rows of M are first scaled to sum to 1, which is ours. Without it, a centre
    text's target is the sum of hundreds of texts, and its error outweighs all the others.
    """
    if mean:
        pairs = sparse.diags_array(1 / np.maximum(pairs.sum(axis=1), 1)) @ pairs
    return pairs @ rows + rows
