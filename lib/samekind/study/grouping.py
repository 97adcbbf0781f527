"""The groups at one moment, as the user sees them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samekind.arrays import Flags, Floats, Ints, membership, unit
from samekind.corpus import Corpus
from samekind.study import names
from samekind.study.basis import Basis

EMPTY = -1
EMPTY_NAME = "(empty)"

# Marked on the map: this share of the texts at most, and this many per group at most.
EDGE_SHARE = 0.05
MAX_EDGE = 200
N_CENTRAL = 3
# A text more certain than this is not doubtful, however it ranks.
SURE = 0.9


@dataclass(frozen=True)
class Group:
    number: int
    name: str
    keywords: list[str]
    #: Positions of the most typical texts, best first.
    central: list[int]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Labels and confidence are by distinct text."""

    labels: Ints
    confidence: Floats
    groups: list[Group]

    @classmethod
    def describe(cls, basis: Basis, labels: Ints, confidence: Floats) -> "Grouping":
        numbers, column = np.unique(labels, return_inverse=True)
        vectors = basis.geometry.blend
        means = unit(membership(column, len(numbers)) @ vectors)
        central = []
        for group, mean in enumerate(means):
            texts = np.flatnonzero(column == group)
            typicality = (1 + vectors[texts] @ mean) * confidence[texts]
            n_central = min(N_CENTRAL, 1 + len(texts) // 10)
            central.append(texts[np.argsort(-typicality, kind="stable")[:n_central]].tolist())
        keywords = names.keywords(basis.telling_words, column, len(numbers))
        titles = names.names(keywords, [basis.corpus.texts[texts[0]] for texts in central])
        groups = zip(numbers.tolist(), titles, keywords, central, strict=True)
        return cls(labels, confidence, [Group(*group) for group in groups])

    def name_of(self, labels: Ints) -> list[str]:
        name = {EMPTY: EMPTY_NAME} | {group.number: group.name for group in self.groups}
        return [name[label] for label in labels.tolist()]

    def central(self) -> Flags:
        marked = np.zeros(len(self.labels), dtype=bool)
        marked[[text for group in self.groups for text in group.central]] = True
        return marked

    def edge(self) -> Flags:
        """Mark the most doubtful texts."""
        doubtful = np.flatnonzero((self.confidence < SURE) & ~self.central())
        most = min(MAX_EDGE, int(np.ceil(EDGE_SHARE * len(self.labels))))
        marked = np.zeros(len(self.labels), dtype=bool)
        marked[doubtful[np.argsort(self.confidence[doubtful], kind="stable")[:most]]] = True
        return marked

    def groups_frame(self, corpus: Corpus) -> pd.DataFrame:
        sizes = np.bincount(self.labels, weights=corpus.copies).astype(np.int64)
        least_sure = pd.Series(self.confidence).groupby(self.labels).idxmin()
        return pd.DataFrame(
            {
                "group": group.number,
                "name": group.name,
                "size": sizes[group.number],
                "keywords": ", ".join(group.keywords),
                "typical_text": corpus.as_typed(group.central[0]),
                "doubtful_text": corpus.as_typed(int(least_sure[group.number])),
            }
            for group in self.groups
        )

    def rows_frame(self, corpus: Corpus) -> pd.DataFrame:
        """The input's own columns are never replaced: if a name is taken, ours get a prefix."""
        labels = corpus.by_row(self.labels, EMPTY)
        added: dict[str, Any] = {
            "group": labels,
            "group_name": self.name_of(labels),
            "confidence": corpus.by_row(self.confidence.astype(np.float64).round(3), np.nan),
        }
        prefix = ""
        while any(prefix + name in corpus.frame.columns for name in added):
            prefix += "samekind_"
        return corpus.frame.assign(**{prefix + name: column for name, column in added.items()})

    def texts_frame(self, corpus: Corpus) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "text": corpus.texts,
                "copies": corpus.copies,
                "group": self.labels,
                "group_name": self.name_of(self.labels),
                "confidence": self.confidence,
                "central": self.central(),
                "edge": self.edge(),
            },
            index=pd.Index(corpus.first_row, name="row"),
        )
