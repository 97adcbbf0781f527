"""The runs of a lesson, their maps, and the comparison of two runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment

from samekind._util.arrays import Flags, Floats, Ints, membership
from samekind.errors import InputError
from samekind.features.graph import nearest
from samekind.features.projection import principal_map, tsne_map
from samekind.papers.common.collection import Collection

# The share of the texts that the map marks as edge texts.
EDGE_SHARE = 0.05
NAME_WORDS = 3
#: The name of the k-means baseline run.
BEFORE = "Before"
COLOURINGS = ("cluster", "known label", "edge texts")
# t-SNE starts each text at the median position of this many of its new neighbours. Otherwise a text
# that changed cluster would stay in the old one.
START_NEIGHBOURS = 15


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


@dataclass(eq=False)
class Run:
    """One clustering. Only its picture's positions change, once t-SNE has laid it out."""

    name: str
    #: What sets it apart, such as the settings that differ from the defaults.
    detail: str
    picture: Picture
    #: From 0 to 1. Empty where no labels are known.
    scores: Mapping[str, float]
    #: Whole numbers for the table of runs, such as that of the answers.
    counts: Mapping[str, int] = field(default_factory=dict)
    #: The number of the training that it comes from, and that training's settings.
    training: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: Each row's weight, in a method that learns them.
    weights: Floats | None = None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name


class Known(NamedTuple):
    #: -1 where a row has none.
    labels: Ints
    names: Sequence[str]


class Side(NamedTuple):
    """The map and the confusion table of one side of a comparison."""

    texts: pd.DataFrame
    #: Rows by known label or, with none, by the other run's cluster; columns by cluster.
    confusion: pd.DataFrame | None


class Runs:
    """The runs on one data set. Each map is initialised from the first and aligned with it.

    Attributes:
        left, right: The names of the two that are compared. The right one is also exported.
        colouring: One of `COLOURINGS`.
        anchor: The positions of the first map.
    """

    def __init__(self, known: Known | None = None) -> None:
        self.known = known
        self.left = self.right = BEFORE
        self.colouring = COLOURINGS[0]
        self._runs: dict[str, Run] = {}
        self.anchor: Floats | None = None
        self._sides: tuple[tuple[Picture, Picture, str], tuple[Side, Side]] | None = None

    def __iter__(self) -> Iterator[Run]:
        return iter(self._runs.values())

    def get(self, name: str) -> Run | None:
        return self._runs.get(name)

    def add(self, run: Run, beside: str = BEFORE) -> None:
        """Add a run, replacing one of the same name but Before. A new one is shown by `beside`."""
        if run.name == BEFORE:
            self._runs = {BEFORE: run} | self._runs
            return
        is_new, self._runs = run.name not in self._runs, self._runs | {run.name: run}
        if is_new:
            self.left, self.right = beside if beside in self._runs else BEFORE, run.name

    def place(self, picture: Picture) -> Picture:
        """Return the picture with provisional positions, taken from the first map."""
        if self.anchor is None:
            return picture
        points = picture.embedding
        near = nearest(points, points, min(START_NEIGHBOURS, len(points)))
        return replace(picture, positions=np.median(self.anchor[near], axis=1))

    def laid_out(self, picture: Picture, seed: int) -> Floats:
        """Return t-SNE's positions for a picture."""
        start = None if self.anchor is None else self.place(picture).positions
        return self.lined_up(tsne_map(picture.embedding, seed, start))

    def move(self, embedding: Floats, positions: Floats) -> None:
        """Give these positions to each run on these vectors."""
        for run in self._runs.values():
            if run.picture.embedding is embedding:
                run.picture = replace(run.picture, positions=positions)

    def lined_up(self, positions: Floats) -> Floats:
        """Rotate and reflect a map to align it with the first one."""
        if self.anchor is None:
            self.anchor = positions
        return _turned(positions, self.anchor)

    def choose(
        self, left: str | None = None, right: str | None = None, colouring: str | None = None
    ) -> None:
        for name in filter(None, [left, right]):
            if name not in self._runs:
                raise InputError(f"There is no run {name!r}. Choose from: {', '.join(self._runs)}.")
        if colouring not in (None, *self.colourings):
            raise InputError(f"colouring is {colouring!r}. Give {' or '.join(self.colourings)}.")
        self.left, self.right = left or self.left, right or self.right
        self.colouring = colouring or self.colouring

    @property
    def colourings(self) -> list[str]:
        return [name for name in COLOURINGS if name != "known label" or self.known]

    def titles(self) -> dict[str, str]:
        return {name: run.title for name, run in self._runs.items()}

    def table(self) -> pd.DataFrame | None:
        """A row for each run, with its scores in percent."""
        runs = self._runs.values()
        counted = [name for run in runs for name in run.counts]
        rows = {
            run.name: {"differs by": run.detail, "clusters": len(np.unique(run.picture.labels))}
            | dict.fromkeys(counted, "")
            | dict(run.counts)
            | {name: 100 * score for name, score in run.scores.items()}
            for run in runs
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("run") if rows else None

    def sides(self) -> tuple[Side, Side] | None:
        """Return the two compared maps. Both use the right run's colours."""
        runs = self._runs
        if self.left not in runs or self.right not in runs:
            return None
        shown = (runs[self.left].picture, runs[self.right].picture, self.colouring)
        if self._sides is None or self._sides[0] != shown:
            self._sides = (shown, self._side_by_side(*shown))
        return self._sides[1]

    def _side_by_side(self, left: Picture, right: Picture, colouring: str) -> tuple[Side, Side]:
        known = self.known
        edges = left.frame()["edge"] & (colouring == "edge texts")

        def side(picture: Picture, rows: Known | None, title: str) -> Side:
            labels, names = picture.labels, picture.names
            if known and colouring == "known label":
                labels, names = known
            anchor = right.positions if self.anchor is None else self.anchor
            x, y = _turned(picture.positions, anchor).T
            texts = picture.frame().assign(x=x, y=y, edge=edges, central=False)
            texts["group"] = renumbered(labels, right.labels)
            texts["group_name"] = np.array([*names, "no label"], dtype=object)[labels]
            return Side(texts, confusion(rows, picture).rename_axis(title) if rows else None)

        if known:
            return side(left, known, "known label"), side(right, known, "known label")
        return side(left, None, ""), side(right, Known(left.labels, left.names), "on the left")


def _turned(positions: Floats, like: Floats) -> Floats:
    if positions is like:
        return positions
    centred = positions - positions.mean(axis=0)
    return centred @ orthogonal_procrustes(centred, like - like.mean(axis=0))[0]


def _matches(counts: pd.DataFrame) -> dict[int, int]:
    """Pair rows with columns one to one, as ACC does."""
    rows, columns = linear_sum_assignment(counts, maximize=True)
    return dict(zip(counts.index[rows], counts.columns[columns], strict=True))


def renumbered(labels: Ints, like: Ints) -> Ints:
    """Give each group the number of its match in `like`, or else a new one. -1 stays."""
    numbers = _matches(pd.crosstab(labels[labels >= 0], like[labels >= 0])) | {-1: -1}
    unmatched = sorted(set(labels.tolist()) - numbers.keys())
    numbers |= {label: int(like.max()) + 1 + i for i, label in enumerate(unmatched)}
    return np.array([numbers[label] for label in labels.tolist()])


def confusion(known: Known, picture: Picture) -> pd.DataFrame:
    """Count the rows by known label and cluster.

    The labels keep their order in every table, and the clusters follow the labels that they match.
    """
    labelled = known.labels >= 0
    counts = pd.crosstab(known.labels[labelled], picture.labels[labelled])
    matches, rows = _matches(counts), counts.index.tolist()
    columns = [*matches.values(), *counts.columns.difference(list(matches.values()))]
    return pd.DataFrame(
        counts.loc[rows, columns].to_numpy(),
        [known.names[label] for label in rows],
        pd.Index([picture.names[cluster] for cluster in columns], name="cluster"),
    )
