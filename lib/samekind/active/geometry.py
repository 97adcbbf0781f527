"""The views of the texts' vectors that the engine works in. None depends on an answer."""

import numpy as np
from scipy import sparse

from samekind.arrays import Floats, Ints, normalise, unit

# Steps of averaging each text with its neighbours. Eight already blur small groups together.
SMOOTHING_STEPS = 4
# Likeness is exp(sharpness x (cosine - 1)): how far an answer about one text carries to others.
KERNEL_SHARPNESS = 4.0


class Geometry:
    """Unit vectors and their symmetric neighbour graph, with what is derived from the two."""

    def __init__(self, points: Floats, graph: sparse.csr_array) -> None:
        self.graph = graph
        self.degree: Floats = np.maximum(graph.sum(axis=1), 1)
        #: One step of a random walk: the graph with rows that sum to 1.
        self.walk: sparse.csr_array = (sparse.diags_array(1 / self.degree) @ graph).tocsr()
        smooth = points
        for _ in range(SMOOTHING_STEPS):
            smooth = (smooth + self.walk @ smooth) / 2
        #: Each text averaged with its neighbourhood, which makes groups rounder and further apart.
        self.smooth = normalise(smooth)
        #: Half the text's own vector and half its smoothed one: how alike two single texts are.
        self.blend = unit(points + self.smooth)
        self._kernel = np.empty((0, len(points)), dtype=np.float32)
        self._kernel_texts: list[int] = []

    def __len__(self) -> int:
        return len(self.smooth)

    def kernel(self, texts: Ints) -> Floats:
        """Return the likeness, 0 to 1, of these texts (rows) to every text (columns).

        The rows of the last call are reused as far as the two lists agree, so a list that grows
        at its end costs one row per new text. The result is valid until the next call.
        """
        wanted = texts.tolist()
        if len(wanted) > len(self._kernel):
            grown = np.empty((len(wanted) * 3 // 2, len(self)), dtype=np.float32)
            grown[: len(self._kernel)] = self._kernel
            self._kernel = grown
        for row, text in enumerate(wanted):
            if self._kernel_texts[row : row + 1] != [text]:
                cosine = self.blend @ self.blend[text]
                self._kernel[row] = np.exp(KERNEL_SHARPNESS * (cosine - 1))
                self._kernel_texts[row:] = [text]
        return self._kernel[: len(wanted)]
