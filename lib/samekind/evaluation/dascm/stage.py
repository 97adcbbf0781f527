"""DASCM as it stood after one training, kept for the figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind.arrays import Floats, Ints, membership
from samekind.evaluation.collection import Collection
from samekind.features.projection import principal_map
from samekind.models import DASCM

# The share of the texts that the map marks as edge texts.
EDGE_SHARE = 0.05
NAME_WORDS = 3


@dataclass(frozen=True, eq=False)
class Stage:
    labels: Ints
    embedding: Floats
    #: On the map: a quick projection at first, then t-SNE's.
    positions: Floats
    names: list[str]
    edges: Ints
    centres: Ints
    n_questions: int
    #: ACC, NMI and ARI; where there are no labels, the mean confidence and the texts moved.
    figures: dict[str, float]

    @classmethod
    def of(cls, model: DASCM, data: Collection, before: "Stage | None") -> "Stage":
        labels = model.labels_
        moved = 0 if before is None else int(np.sum(labels != before.labels))
        unscored = {"confidence": float(model.assignment_.max(axis=1).mean()), "moved": moved}
        return cls(
            labels=labels,
            embedding=model.embedding_,
            positions=principal_map(model.embedding_),
            names=_names(data, labels, model.n_clusters),
            edges=model.edge_texts(max(1, round(EDGE_SHARE * len(data)))),
            centres=model.centre_texts_,
            n_questions=model.n_questions_,
            figures=data.scores(labels) or unscored,
        )

    def texts(self, data: Collection, edges: Ints | None = None) -> pd.DataFrame:
        """Return what the map draws, marking this stage's own edge texts unless given others."""
        rows = np.arange(len(data))
        columns = {
            "text": data.shown,
            "x": self.positions[:, 0],
            "y": self.positions[:, 1],
            "group": self.labels,
            "group_name": np.array(self.names, dtype=object)[self.labels],
            "edge": np.isin(rows, self.edges if edges is None else edges),
            "central": np.isin(rows, self.centres),
        }
        return pd.DataFrame(columns)


def _names(data: Collection, labels: Ints, n_clusters: int) -> list[str]:
    """Name each cluster by the words that weigh most in it, beyond their weight everywhere."""
    if data.vocabulary is None:
        return [f"cluster {cluster}" for cluster in range(n_clusters)]
    sums = (membership(labels, n_clusters) @ data.matrix).toarray()
    expected = np.outer(np.bincount(labels, minlength=n_clusters), sums.sum(axis=0) / len(labels))
    best = np.argsort(expected - sums, axis=1, kind="stable")[:, :NAME_WORDS]
    return [", ".join(data.vocabulary[word] for word in words) for words in best]
