"""One vector per text, joined from what it means, which words it uses and what it links to."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from samekind._util.arrays import Floats, Ints, Matrix, unit
from samekind.features.graph import link_graph

WORD_DIMENSIONS = 128
# Words weigh less than meaning. They catch the names and terms that a model blurs.
WORD_WEIGHT = 0.6
COUNT_DIMENSIONS = 64
LINK_STEPS = 4
# A text's own vector, beside the one averaged over its links.
UNLINKED_WEIGHT = 0.5
# Dense vectors with fewer non-zero entries than this share are taken for word counts.
COUNT_DENSITY = 0.2
HANDFUL = 30

Projection = Callable[[Matrix], Floats]


class Space:
    """The points of a corpus's texts, and the same construction for new texts.

    `vectors` are sentence vectors or the user's own, or None to use the words alone.
    """

    def __init__(
        self, vectors: Matrix | None, counts: sparse.csr_array, links: Ints | None, seed: int
    ) -> None:
        self._means: dict[str, Floats] = {}
        self._linked = links is not None and len(links) > 0
        self._words = _latent(counts, WORD_DIMENSIONS, seed)
        self._meaning: Projection = _dense
        if vectors is not None and _are_counts(vectors):
            dimensions = COUNT_DIMENSIONS if self._linked else WORD_DIMENSIONS
            self._meaning = _latent(sparse.csr_array(vectors), dimensions, seed)
        self.points = self._join(vectors, counts, links)

    def place(self, vectors: Matrix | None, counts: sparse.csr_array) -> Floats:
        """Return the points of new texts, which have no links."""
        return self._join(vectors, counts, None)

    def _join(self, vectors: Matrix | None, counts: sparse.csr_array, links: Ints | None) -> Floats:
        words = self._normalise("words", self._words(counts))
        main = words if vectors is None else self._normalise("meaning", self._meaning(vectors))
        if self._linked:
            averaged = main if links is None else _over_links(main, links)
            averaged = self._normalise("links", averaged)
            main = self._normalise("linked", np.hstack([averaged, UNLINKED_WEIGHT * main]))
        if vectors is not None:
            main = np.hstack([main, WORD_WEIGHT * words])
        return self._normalise("all", main)

    def _normalise(self, stage: str, rows: Floats) -> Floats:
        """Centre on the corpus, whose means each stage keeps from its first use, and scale."""
        if stage not in self._means:
            self._means[stage] = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        return unit(rows - self._means[stage])


def _dense(vectors: Matrix) -> Floats:
    rows = vectors.toarray() if isinstance(vectors, sparse.csr_array) else vectors
    return rows.astype(np.float32)


def _are_counts(vectors: Matrix) -> bool:
    n_texts, width = vectors.shape
    n_filled = (vectors != 0).sum()
    return bool(width > WORD_DIMENSIONS and n_filled < COUNT_DENSITY * n_texts * width)


def _latent(counts: sparse.csr_array, dimensions: int, seed: int) -> Projection:
    """Fit latent semantic analysis: a truncated SVD of TF-IDF."""
    # A word that only one text uses joins no two texts. Among a handful, it separates them.
    shared = np.flatnonzero((counts != 0).sum(axis=0) >= (2 if counts.shape[0] > HANDFUL else 1))
    if not len(shared):
        return lambda rows: np.zeros((rows.shape[0], 1), dtype=np.float32)
    # Logarithms suit counts. Weights that are not whole numbers are left as they are.
    whole = bool(np.all((counts.data >= 1) & (counts.data % 1 == 0)))
    weigh = TfidfTransformer(sublinear_tf=whole).fit(counts[:, shared])
    matrix = weigh.transform(counts[:, shared])
    _, strengths, axes = randomized_svd(matrix, min(dimensions, *matrix.shape), random_state=seed)
    axes = axes[strengths > 1e-4 * strengths[0]].T
    return lambda rows: weigh.transform(sparse.csr_array(rows)[:, shared]) @ axes


def _over_links(rows: Floats, links: Ints) -> Floats:
    graph = link_graph(links, len(rows)) + sparse.eye_array(len(rows), dtype=np.float32)
    walk = sparse.diags_array(1 / graph.sum(axis=1)) @ graph
    for _ in range(LINK_STEPS):
        rows = walk @ rows
    return rows
