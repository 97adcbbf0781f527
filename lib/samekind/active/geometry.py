"""The views of the texts' vectors that the engine works in. None depends on an answer."""

import numpy as np
from scipy import sparse

from samekind._util.arrays import Floats, Ints, unit

# Steps of averaging each text with its neighbours. More blur small groups together.
SMOOTHING_STEPS = 6
# Among a handful of texts averaging leaves no difference, so each keeps this / n of its own vector.
OWN_SHARE = 4
# Likeness is exp(sharpness x (cosine - 1)): how far an answer about one text carries to others.
KERNEL_SHARPNESS = 4.0


class Geometry:
    """Unit vectors and their symmetric neighbour graph, with what is derived from the two.

    The first points may be those of an `earlier` geometry. Their views then stay as they were, so
    that adding texts moves none of the old ones.
    """

    def __init__(
        self, points: Floats, graph: sparse.csr_array, earlier: "Geometry | None" = None
    ) -> None:
        self.points = points
        self.graph = graph
        self.degree: Floats = np.maximum(graph.sum(axis=1), 1)
        #: One step of a random walk: the graph with rows that sum to 1.
        self.walk: sparse.csr_array = (sparse.diags_array(1 / self.degree) @ graph).tocsr()
        smooth = points
        for _ in range(SMOOTHING_STEPS):
            smooth = (smooth + self.walk @ smooth) / 2
        smooth += OWN_SHARE / len(points) * points
        self._mean: Floats = smooth.mean(axis=0) if earlier is None else earlier._mean
        #: Each text averaged with its neighbourhood, which makes groups rounder and further apart.
        self.smooth: Floats = unit(smooth - self._mean)
        if earlier is not None:
            self.smooth[: len(earlier)] = earlier.smooth
        #: Half the text's own vector and half its smoothed one: how alike two single texts are.
        self.blend = unit(points + self.smooth)
        # Texts, and an array whose first rows are their kernel rows. Replaced as one, so that an
        # interrupt cannot part them.
        self._kept: tuple[list[int], Floats] = ([], np.empty((0, len(points)), dtype=np.float32))

    def __len__(self) -> int:
        return len(self.smooth)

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
