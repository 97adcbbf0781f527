"""Kernel ridge regression for many themes at once, each of which may lack some of the texts."""

import numpy as np
from scipy import linalg

from samekind._util.arrays import Flags, Floats, Ints


class Ridge:
    """One Cholesky factor of kernel + diag(noise), shared by all themes.

    The texts that are known for most themes come first. A theme's texts are then a head of that
    order, whose factor is a corner of the shared one, and a few more, which take a Schur
    complement. So themes that were added at different times cost no more than one.
    """

    def __init__(self, kernel: Floats, noise: Floats, known: Flags) -> None:
        self._order = np.argsort(-known.sum(axis=1), kind="stable")
        in_order = bool((np.diff(self._order) > 0).all())
        matrix = kernel.copy() if in_order else kernel[self._order][:, self._order]
        matrix[np.diag_indices_from(matrix)] += noise[self._order]
        # The transpose is the same matrix in Fortran's order, which spares LAPACK a copy.
        self._factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)

    def errors(self, weights: Floats) -> Floats:
        """Return each row's error under the fit to the others, from the dual weights.

        It is exact for columns that lack no row.
        """
        inverse = linalg.lapack.strtri(self._factor, lower=True)[0]
        return weights / np.einsum("ij,ij->j", inverse, inverse)[np.argsort(self._order), None]

    def solve(self, residuals: Floats, known: Flags | None = None) -> Floats:
        """Return the dual weights for each column, from its known rows alone. Others get 0."""
        factor, targets = self._factor, residuals[self._order].astype(np.float32)
        if not len(targets):
            return targets
        halfway = linalg.solve_triangular(factor, targets, lower=True, check_finite=False)
        extras = np.zeros_like(targets)
        for mask, columns in [] if known is None else _patterns(known[self._order]):
            head = int(mask.argmin())
            halfway[head:, columns] = 0
            if len(rest := head + np.flatnonzero(mask[head:])):
                across, tail = factor[rest, :head], factor[rest, head:]
                gap = targets[np.ix_(rest, columns)] - across @ halfway[:head, columns]
                weights = linalg.cho_solve(linalg.cho_factor(tail @ tail.T), gap)
                extras[np.ix_(rest, columns)] = weights
                halfway[:head, columns] -= across.T @ weights
        solved = linalg.solve_triangular(factor, halfway, trans=1, lower=True, check_finite=False)
        return (solved + extras)[np.argsort(self._order)]


def _patterns(known: Flags) -> list[tuple[Flags, Ints]]:
    """Return each different column that has a gap, with the columns that are like it."""
    columns: dict[bytes, list[int]] = {}
    for column in np.flatnonzero(~known.all(axis=0)):
        columns.setdefault(known[:, column].tobytes(), []).append(int(column))
    return [(known[:, alike[0]], np.array(alike)) for alike in columns.values()]


def leave_one_out(kernel: Floats, noise: Floats, residuals: Floats) -> Floats:
    """Return each row's error under the fit to all the other rows, in closed form."""
    inverse = linalg.inv(kernel + np.diag(noise), check_finite=False)
    return inverse @ residuals / np.diag(inverse)[:, None]
