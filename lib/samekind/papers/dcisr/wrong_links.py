"""Noisy links, which are the DCISR paper's motive. It does not try them: this test is ours."""

from dataclasses import replace
from numbers import Real

import numpy as np
from scipy import sparse

from samekind.errors import InputError
from samekind.models import DCISR
from samekind.models.blocks.graph import document_graph
from samekind.papers.common.collection import Collection


def with_wrong_links(
    data: Collection, share: float, seed: int = 0, n_neighbours: int = DCISR.n_neighbours
) -> Collection:
    """Return the data with one end of this share of the links moved to a random document.

    Data without links get each document's `n_neighbours` nearest first, as in the models. Under one
    seed, a larger share keeps the wrong links of a smaller one. The labels are not read, so a
    moved link can still join two of a kind.
    """
    if not isinstance(share, Real) or not 0 <= share <= 1:
        raise InputError(f"The share of wrong links is {share!r}. Give a number from 0 to 1.")
    graph = document_graph(data.matrix, data.links, n_neighbours)
    random = np.random.default_rng(seed)
    links = random.permutation(np.column_stack(sparse.triu(graph).nonzero()).astype(np.intp))
    links = random.permuted(links, axis=1)  # or the end that stays would be the earlier document
    others = (links[:, 0] + random.integers(1, len(data), size=len(links))) % len(data)
    n_wrong = round(share * len(links))
    links[:n_wrong, 1] = others[:n_wrong]
    return replace(data, links=links)
