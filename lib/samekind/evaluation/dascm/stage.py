"""DASCM as it stood after one training, kept for the figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints
from samekind.evaluation.collection import Collection
from samekind.evaluation.picture import EDGE_SHARE, NAME_WORDS, cluster_names, map_frame
from samekind.features.projection import principal_map
from samekind.models import DASCM

__all__ = ["EDGE_SHARE", "NAME_WORDS", "Stage"]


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
            names=cluster_names(data, labels, model.n_clusters),
            edges=model.edge_texts(max(1, round(EDGE_SHARE * len(data)))),
            centres=model.centre_texts_,
            n_questions=model.n_questions_,
            figures=data.scores(labels) or unscored,
        )

    def texts(self, data: Collection, edges: Ints | None = None) -> pd.DataFrame:
        """Return what the map draws, marking this stage's own edge texts unless given others."""
        marked = self.edges if edges is None else edges
        return map_frame(data.shown, self.positions, self.labels, self.names, marked, self.centres)
