"""The queries' weights. The paper's formulas are lost; these are ours, from its description."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import laplacian

from samekind._util.arrays import Floats

MAX_STEPS = 500
TOLERANCE = 1e-6


def prior_weights(totals: Floats) -> Floats:
    """Return w0, which grows with the logarithm of a query's total clicks and has mean 1."""
    grown = np.log1p(np.maximum(totals, 0))
    return grown / grown.mean() if grown.any() else np.ones(len(totals))


def onto_simplex(weights: Floats) -> Floats:
    """Project onto the non-negative weights with mean 1."""
    falling = np.sort(weights)[::-1]
    shifts = (falling.cumsum() - len(weights)) / np.arange(1, len(weights) + 1)
    return np.maximum(weights - shifts[falling > shifts][-1], 0)


def query_weights(
    losses: Floats, prior: Floats, graph: sparse.csr_array, beta: float, gamma: float
) -> Floats:
    """Equation 6 with the network fixed, solved by projected gradients.

    It minimises Σ w_i l_i + beta |w - w0|² + gamma Σ G_ij (w_i - w_j)² over w ≥ 0 with Σ w = n.
    """
    roughness = 4 * gamma * sparse.csr_array(laplacian(graph))
    step = 1 / max(2 * beta + 2 * roughness.diagonal().max(), TOLERANCE)
    weights: Floats = prior.astype(np.float64)
    for _ in range(MAX_STEPS):
        gradient = losses + 2 * beta * (weights - prior) + roughness @ weights
        before, weights = weights, onto_simplex(weights - step * gradient)
        if np.abs(weights - before).max() < TOLERANCE:
            break
    return weights
