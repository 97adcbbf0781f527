"""Compute the position of each text on the map."""

from typing import Any

import numpy as np

from samekind._util.arrays import Floats
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import Mix
from samekind.errors import InputError
from samekind.features import projection
from samekind.groups.grouping import Grouping

# On a map of what has been learnt, being sure of a group counts this much beside the text itself.
GROUP_WEIGHT = 0.7


def positions(
    embedded: EmbeddedCorpus, mix: Mix, method: str, learnt: Grouping | None, start: Any
) -> Floats:
    methods = {"tsne": projection.tsne_map, "umap": projection.umap_map}
    if (lay_out := methods.get(str(method).lower().replace("-", ""))) is None:
        raise InputError(f'method is {method!r:.80}. Give "tsne" or "umap".')
    points, seed = embedded.graph_in(mix).geometry.blend, embedded.settings.random_state
    if learnt is None and start is None:
        # Added texts go beside the first ones, so that the map stays the one that was known.
        return extended(embedded, lay_out(points[: embedded.graph.n_first], seed, None))
    start = None if start is None else extended(embedded, start)[: len(points)]
    if learnt is not None:
        column = np.unique(learnt.labels[: len(points)], return_inverse=True)[1]
        groups = np.zeros((len(points), column.max() + 1), dtype=np.float32)
        groups[np.arange(len(points)), column] = GROUP_WEIGHT * learnt.confidence[: len(points)]
        points = np.hstack([points, groups])
    return extended(embedded, lay_out(points, seed, start))


def extended(embedded: EmbeddedCorpus, known: Any) -> Floats:
    """Given the positions of the first texts, put each later one among its neighbours."""
    points, known = embedded.geometry.blend, np.asarray(known, dtype=np.float32)
    if known.ndim != 2 or known.shape[1] != 2 or not len(known) or not np.isfinite(known).all():
        raise InputError("start is not a map. Give what positions() returned.")
    if (n := len(known)) < len(points):
        known = np.vstack([known, projection.beside(points[:n], known, points[n:])])
    if (n := len(known)) < len(embedded.corpus):
        nearest = embedded.out_of_sample.texts[: projection.BESIDE, n - len(points) :]
        known = np.vstack([known, np.median(known[nearest], axis=0)])
    return known[: len(embedded.corpus)]
