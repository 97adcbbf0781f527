"""A model's clusters as the map draws them: placed, named, and with edge and central texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints, membership
from samekind.features.graph import nearest
from samekind.features.projection import principal_map
from samekind.papers.common.collection import Collection

# The share of the texts that the map marks as edge texts.
EDGE_SHARE = 0.05
NAME_WORDS = 3


@dataclass(frozen=True, eq=False)
class Picture:
    texts: Sequence[str]
    labels: Ints
    #: By cluster.
    names: Sequence[str]
    embedding: Floats
    positions: Floats
    edges: Ints
    centres: Ints

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        labels: Ints,
        names: Sequence[str],
        embedding: Floats,
        doubt: Floats | None = None,
    ) -> "Picture":
        """Place the texts by a quick projection. Those of the highest `doubt` are at the edges.

        Left out, it is how far a text is from its cluster's mean, over how far from the next.
        """
        sizes = np.bincount(labels)
        means = membership(labels, len(sizes)) @ embedding / np.maximum(sizes, 1)[:, None]
        own = np.linalg.norm(embedding - means[labels], axis=1)
        if doubt is None:
            doubt = own / np.maximum(_to_next_mean(embedding, means, sizes > 0, labels), 1e-9)
        edges = np.argsort(-doubt, kind="stable")[: max(1, round(EDGE_SHARE * len(labels)))]
        centres = pd.Series(own).groupby(labels).idxmin().to_numpy()
        return cls(texts, labels, names, embedding, principal_map(embedding), edges, centres)

    def frame(self) -> pd.DataFrame:
        rows = np.arange(len(self.texts))
        columns = {
            "text": self.texts,
            "x": self.positions[:, 0],
            "y": self.positions[:, 1],
            "group": self.labels,
            "group_name": np.array(self.names, dtype=object)[self.labels],
            "edge": np.isin(rows, self.edges),
            "central": np.isin(rows, self.centres),
        }
        return pd.DataFrame(columns)


def _to_next_mean(embedding: Floats, means: Floats, present: Flags, labels: Ints) -> Floats:
    if len(clusters := np.flatnonzero(present)) < 2:
        return np.ones(len(labels))
    first, second = clusters[nearest(means[clusters], embedding, 2)].T
    return np.linalg.norm(embedding - means[np.where(first == labels, second, first)], axis=1)


def row_at(texts: pd.DataFrame, x: float, y: float) -> int:
    """Return the index label of the map's point that is nearest to a place."""
    return int(texts.index.to_numpy()[np.hypot(texts["x"] - x, texts["y"] - y).argmin()])


def cluster_names(
    data: Collection, labels: Ints, n_clusters: int, n_words: int = NAME_WORDS
) -> list[str]:
    """Name each cluster by the words that weigh most in it, beyond their weight everywhere."""
    if data.vocabulary is None:
        return [f"cluster {cluster}" for cluster in range(n_clusters)]
    sums = (membership(labels, n_clusters) @ data.matrix).toarray()
    expected = np.outer(np.bincount(labels, minlength=n_clusters), sums.sum(axis=0) / len(labels))
    best = np.argsort(expected - sums, axis=1, kind="stable")[:, :n_words]
    return [", ".join(data.vocabulary[word] for word in words) for words in best]
