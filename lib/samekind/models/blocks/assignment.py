"""DEC's equations (Xie, Girshick and Farhadi, 2016), numbered as in the DASCM paper."""

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor

from samekind._util.arrays import Floats

# As in the published code of DEC and SDCN.
KMEANS_RESTARTS = 20
_TINY = 1e-12


def soft_assignment(codes: Tensor, centres: Tensor) -> Tensor:
    """Equation 8, with alpha = 1: q_ij is proportional to 1 / (1 + |z_i - mu_j|²)."""
    closeness = 1 / (1 + (codes[:, None] - centres).square().sum(dim=2))
    return closeness / closeness.sum(dim=1, keepdim=True)


def target_distribution(assignment: Tensor) -> Tensor:
    """Equation 9: p_ij is proportional to q_ij² / f_j, where f_j sums q_ij over the texts."""
    sharpened = assignment.square() / assignment.sum(dim=0)
    return sharpened / sharpened.sum(dim=1, keepdim=True)


def kl_divergence(target: Tensor, assignment: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    """Equation 10, as a mean over the texts: the sum over j of p_ij log(p_ij / q_ij)."""
    terms = torch.xlogy(target, target) - target * assignment.clamp_min(_TINY).log()
    return (weights * terms.sum(dim=1)).mean()


def kmeans(codes: Floats, n_clusters: int, random: np.random.Generator) -> KMeans:
    seed = int(random.integers(2**31))
    return KMeans(n_clusters, n_init=KMEANS_RESTARTS, random_state=seed).fit(codes)
