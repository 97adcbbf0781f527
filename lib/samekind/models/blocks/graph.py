"""The graph layer, and the sparse graph that it averages over."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import kneighbors_graph
from torch import Tensor, nn

from samekind._util.arrays import Ints, Matrix
from samekind.features.graph import link_graph
from samekind.models.blocks.layers import uniform
from samekind.models.blocks.products import product
from samekind.models.blocks.rows import Batch, SparseRows


def document_graph(rows: Matrix, links: Ints | None, n_neighbours: int) -> sparse.csr_array:
    """Return the symmetric 0/1 graph of the links or, without any, of the nearest rows."""
    n_rows = rows.shape[0]
    if links is None:
        nearest = kneighbors_graph(rows, min(n_neighbours, n_rows - 1), metric="cosine")
        links = np.column_stack(nearest.nonzero())
    return link_graph(links, n_rows)


def normalised_adjacency(graph: sparse.csr_array) -> sparse.csr_array:
    """Â = D^(-1/2) (A + I) D^(-1/2), where D holds the row sums of A + I."""
    looped = graph + sparse.eye_array(graph.shape[0])
    scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
    return sparse.csr_array(scale @ looped @ scale, dtype=np.float32)


class GraphLayer(nn.Module):  # type: ignore[misc]
    """Â H W, with Xavier's starting weights and no bias (Kipf and Welling, 2017)."""

    def __init__(self, n_inputs: int, n_outputs: int, random: np.random.Generator) -> None:
        super().__init__()
        self.weight = uniform((6 / (n_inputs + n_outputs)) ** 0.5, (n_inputs, n_outputs), random)

    def forward(self, adjacency: SparseRows, rows: Batch) -> Tensor:
        if isinstance(rows, SparseRows):
            return adjacency @ (rows @ self.weight)
        n_inputs, n_outputs = self.weight.shape
        # Both orders give the same result, so average the narrower matrix.
        if n_inputs < n_outputs:
            return product(adjacency @ rows, self.weight)
        return adjacency @ product(rows, self.weight)
