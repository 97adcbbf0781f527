"""The fine level: every group opens into sub-groups.

Each of the first groups is cut once into cells, which no answer changes. A sub-group is the part
of a cell that lies in one group. So a step changes only the sub-groups of the texts that it moves.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from samekind._util.arguments import is_whole
from samekind._util.arrays import Floats, Ints, membership, unit
from samekind.active import ASIDE, Ballots, Voters
from samekind.corpus import tidy
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError, some
from samekind.groups.grouping import RESERVED_NAMES, Grouping, most_typical_first
from samekind.groups.names import Taken, namer_of

# A cell has about this many times the square root of the number of texts: 40 cells for 3,000.
CELL_SIZE = 1.4
# A part of a cell is a sub-group from this many texts on, if they are also this share of the cell.
MIN_TEXTS = 4
MIN_SHARE = 0.2
# A sub-group has its cell's name while it has this share of the cell's texts.
NAME_SHARE = 0.6
RESTARTS = 3
# A first group's cells are found from this many of its texts, which by their order are a sample.
MAX_FITTED = 4_000


@dataclass(frozen=True, eq=False)
class Cells:
    """A fine partition of the texts, nested in the first groups."""

    embedded: EmbeddedCorpus
    #: The first group of each text of the first sample.
    start: Ints

    @cached_property
    def of_text(self) -> Ints:
        """The cell of every text. Those after the first sample get theirs by the vote."""
        cells, graph = self._of_first, self.embedded.graph
        for first, last in pairwise([graph.n_first, *self.embedded.stages]):
            voters = graph.voters[first - graph.n_first : last - graph.n_first]
            cells = np.r_[cells, _voted(cells, voters)]
        return cells

    def of_points(self, points: Floats) -> Ints:
        """Return the cells of texts that the study does not have."""
        return _voted(self.of_text, self.embedded.graph.voters_of(points))

    @cached_property
    def counted(self) -> Ints:
        """The texts that the cells are formed on: the first sample without its non-answers."""
        return np.flatnonzero(~self.embedded.non_answers[: len(self.start)])

    @cached_property
    def likeness(self) -> Floats:
        """The cosine between each two cells."""
        centres = unit(membership(self._of_first, self._of_first.max() + 1) @ self._points)
        return centres @ centres.T

    def members(self, cell: int) -> Ints:
        return self.counted[self._of_first[self.counted] == cell]

    def first_group(self, cell: int) -> Ints:
        """Return the texts of the first group that a cell is part of."""
        number = self.start[np.argmax(self._of_first == cell)]
        return self.counted[self.start[self.counted] == number]

    @property
    def _points(self) -> Floats:
        return self.embedded.geometry.blend[: len(self.start)]

    @cached_property
    def _of_first(self) -> Ints:
        """Cells are numbered by first group, and in each from the largest down."""
        cells, n_cells = np.zeros(len(self.start), dtype=np.intp), 0
        size = CELL_SIZE * np.sqrt(len(self.counted))
        for number in np.unique(self.start):
            texts = np.flatnonzero(self.start == number)
            fitted = np.intersect1d(texts, self.counted)
            n = min(max(2, round(len(fitted) / size)), len(fitted) // MIN_TEXTS)
            own = self._cut(texts, fitted, n) if n > 1 else np.zeros(len(texts), dtype=np.intp)
            cells[texts] = n_cells + np.argsort(np.argsort(-np.bincount(own), kind="stable"))[own]
            n_cells = cells[texts].max() + 1
        return cells

    def _cut(self, texts: Ints, fitted: Ints, n: int) -> Ints:
        kmeans = KMeans(n, n_init=RESTARTS, random_state=self.embedded.settings.random_state)
        # It warns where texts share a vector and fewer cells come out.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return kmeans.fit(self._points[fitted[:MAX_FITTED]]).predict(self._points[texts])


def _voted(cells: Ints, voters: Voters) -> Ints:
    return voters.vote(Ballots(cells, np.ones(len(cells), dtype=np.float32)))[0]


@dataclass(frozen=True)
class Subgroup:
    #: cell + n_cells * rank, where rank 0 is the part of the group that holds most of the cell.
    number: int
    group: int
    cell: int


@dataclass(frozen=True, eq=False)
class Subgrouping:
    """The sub-groups of the groups at one moment."""

    cells: Cells
    grouping: Grouping

    @cached_property
    def subgroups(self) -> list[Subgroup]:
        """By group, and in each by number."""
        cells, sizes = self.cells, self._part_sizes(self.cells.counted)
        n_cells, everything = len(cells.likeness), self._part_sizes(slice(None))
        is_part = sizes >= np.maximum(MIN_TEXTS, MIN_SHARE * sizes.sum(axis=0))
        for row in np.flatnonzero(~is_part.any(axis=1)):
            is_part[row, (sizes if sizes[row].any() else everything)[row].argmax()] = True
        rank = np.argsort(np.lexsort([-sizes, ~is_part], axis=0), axis=0)
        found = [
            Subgroup(int(cell + n_cells * rank[row, cell]), self._numbers[row], int(cell))
            for row, cell in zip(*np.nonzero(is_part), strict=True)
        ]
        return sorted(found, key=lambda subgroup: (subgroup.group, subgroup.number))

    @cached_property
    def of_group(self) -> dict[int, list[Subgroup]]:
        return {group: list(own) for group, own in groupby(self.subgroups, lambda s: s.group)}

    @cached_property
    def labels(self) -> Ints:
        """Each distinct text's sub-group."""
        return self.labels_of(self.grouping.labels, self.cells.of_text)

    def labels_of(self, groups: Ints, cells: Ints) -> Ints:
        """Return the sub-groups of texts, given their groups and cells.

        Texts of a cell that has no sub-group in their group go to the one most like that cell.
        """
        labels = groups.astype(np.intp)
        for number in np.unique(groups[groups >= 0]):
            own = self.of_group[number]
            likeness = self.cells.likeness[[subgroup.cell for subgroup in own]]
            likeness[np.arange(len(own)), [subgroup.cell for subgroup in own]] = np.inf
            of_cell = np.array([subgroup.number for subgroup in own])[likeness.argmax(axis=0)]
            labels[groups == number] = of_cell[cells[groups == number]]
        return labels

    @cached_property
    def names(self) -> dict[int, str]:
        """Each sub-group's name, by its number. No two are alike."""
        taken = Taken(RESERVED_NAMES.values())
        found = {}
        for subgroup in sorted(self.subgroups, key=lambda subgroup: subgroup.number):
            found[subgroup.number] = taken.first_free(self._choices(subgroup))
        return found

    def name_of(self, labels: Ints) -> list[str]:
        name = RESERVED_NAMES | self.names
        return [name[label] for label in labels.tolist()]

    def find(self, subgroup: Any) -> Subgroup:
        """Return the sub-group that has this number or this name."""
        for own in self.subgroups:
            if isinstance(subgroup, str):
                if self.names[own.number].casefold() == tidy(subgroup).casefold():
                    return own
            elif is_whole(subgroup) and own.number == subgroup:
                return own
        raise InputError(
            f"There is no sub-group {subgroup!r:.80}. Give a sub-group's name, or one of these "
            f"numbers: {some(sorted(own.number for own in self.subgroups), 30)}."
        )

    def members(self, subgroup: Subgroup) -> Ints:
        """Return a sub-group's texts, the most typical first."""
        texts = np.flatnonzero(self.labels == subgroup.number)
        return most_typical_first(self.cells.embedded, texts, self.grouping.confidence)

    def keywords(self) -> list[list[str]]:
        sample = self.labels[: self.cells.embedded.n_sample]
        members = [np.flatnonzero(sample == subgroup.number) for subgroup in self.subgroups]
        return namer_of(self.cells.embedded).keywords.of(members)

    def _choices(self, subgroup: Subgroup) -> Iterator[str]:
        """Yield the names that a sub-group could have, the best first."""
        cells, labels = self.cells, self.grouping.labels
        texts = cells.members(subgroup.cell)
        inside = texts[labels[texts] == subgroup.group]
        if not len(inside):  # it is made of non-answers, or of later texts
            yield self.grouping.by_number[subgroup.group].name
            texts = np.flatnonzero(self.labels == subgroup.number)
        elif len(inside) < NAME_SHARE * len(texts):
            texts = inside
        among = len(cells.start) if len(inside) else None
        within = cells.first_group(subgroup.cell) if len(inside) else None
        yield from namer_of(cells.embedded).choices(texts, among, within)

    @cached_property
    def _numbers(self) -> list[int]:
        return [group.number for group in self.grouping.groups if group.number != ASIDE]

    def _part_sizes(self, texts: Ints | slice) -> Ints:
        """Count these texts by group (rows) and cell (columns)."""
        labels, cells = self.grouping.labels[texts], self.cells.of_text[texts]
        sizes = np.zeros((len(self._numbers), len(self.cells.likeness)), dtype=np.intp)
        kept = labels != ASIDE
        np.add.at(sizes, (np.searchsorted(self._numbers, labels[kept]), cells[kept]), 1)
        return sizes
