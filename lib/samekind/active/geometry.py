"""The views of the texts' vectors that the engine works in. None depends on an answer."""

from functools import cached_property

import numpy as np
from scipy import sparse

from samekind._util.arrays import Floats, Ints, unit
from samekind.features.graph import neighbour_graph

# Steps of averaging each text with its neighbours. More blur small groups together.
SMOOTHING_STEPS = 6
# Among a handful of texts averaging leaves no difference, so each keeps this / n of its own vector.
OWN_SHARE = 4
# Likeness is exp(sharpness x (cosine - 1)): how far an answer about one text carries to others.
KERNEL_SHARPNESS = 4.0


class Geometry:
    """Unit vectors and their symmetric neighbour graph, with what is derived from the two."""

    def __init__(
        self,
        points: Floats,
        graph: sparse.csr_array,
        views: tuple[Floats, Floats, Floats, Floats] | None = None,
    ) -> None:
        """Derive the views, unless `extended` or `head` passes those that it knows."""
        self.points = points
        self.graph = graph
        if views is None:
            averaged = points
            for _ in range(SMOOTHING_STEPS):
                averaged = (averaged + self.walk @ averaged) / 2
            averaged += OWN_SHARE / len(points) * points
            mean = averaged.mean(axis=0)
            views = (*_views(points, averaged - mean), mean)
        #: Each text averaged with its neighbourhood, which makes groups rounder and further apart.
        self.smooth = views[0]
        #: Half the text's own vector and half its smoothed one: how alike two single texts are.
        self.blend = views[1]
        # What scaling and centring took from the smoothed points.
        self._lengths, self._mean = views[2:]
        # Cache of `kernel`, keyed by text: the texts, and an array that begins with their rows.
        # Both are replaced at once, so that an interrupt cannot leave them out of step.
        self._kept: tuple[list[int], Floats] = ([], np.empty((0, len(points)), dtype=np.float32))

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def degree(self) -> Floats:
        return np.maximum(self.graph.sum(axis=1), 1)

    @cached_property
    def walk(self) -> sparse.csr_array:
        """One step of a random walk: the graph with rows that sum to 1."""
        return (sparse.diags_array(1 / self.degree) @ self.graph).tocsr()

    def extended(self, new: Floats) -> "Geometry":
        """Return the geometry with more points at its end. The earlier texts' views are kept."""
        n, points = len(self), np.vstack([self.points, new])
        graph = neighbour_graph(points, self.graph)
        walk = sparse.diags_array(1 / np.maximum(graph[n:].sum(axis=1), 1)) @ graph[n:]
        to_old, to_new = walk[:, :n], walk[:, n:]
        from_old = (to_old @ sparse.diags_array(self._lengths)) @ self.smooth
        own = averaged = new - self._mean
        for _ in range(SMOOTHING_STEPS):
            averaged = (averaged + from_old + to_new @ averaged) / 2
        smooth, blend, lengths = _views(new, averaged + OWN_SHARE / len(points) * own)
        views = (np.vstack([self.smooth, smooth]), np.vstack([self.blend, blend]))
        return Geometry(points, graph, (*views, np.r_[self._lengths, lengths], self._mean))

    def head(self, n: int) -> "Geometry":
        """Return the geometry as it was with `n` points, before it was extended."""
        if n == len(self):
            return self
        views = (self.smooth[:n], self.blend[:n], self._lengths[:n], self._mean)
        return Geometry(self.points[:n], self.graph[:n, :n], views)

    def kernel(self, texts: Ints) -> Floats:
        """Return the likeness, 0 to 1, of these texts (rows) to every text (columns).

        The rows of the last call are reused, so a list that grows at its end costs one row per
        new text.
        """
        wanted, (known, rows) = texts.tolist(), self._kept
        if wanted == known[: len(wanted)]:
            return rows[: len(wanted)]
        old_row = dict(zip(known, rows, strict=False))
        if len(wanted) > len(rows) or wanted[: len(known)] != known:
            known, rows = [], np.empty((len(wanted) * 3 // 2, len(self)), dtype=np.float32)
        for row, text in enumerate(wanted[len(known) :], start=len(known)):
            rows[row] = old_row[text] if text in old_row else self._likeness(text)
        self._kept = (wanted, rows)
        return rows[: len(wanted)]

    def _likeness(self, text: int) -> Floats:
        return np.exp(KERNEL_SHARPNESS * (self.blend @ self.blend[text] - 1))


def _views(points: Floats, centred: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the smoothed and the blended points, and the lengths of the centred averages."""
    smooth = unit(centred)
    return smooth, unit(points + smooth), np.linalg.norm(centred, axis=1)
