"""A log's split into training and test items, and the features of the training part."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from samekind._util.arrays import Floats, Ints, unit
from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError
from samekind.features.graph import nearest
from samekind.models.blocks.click_maps import ClickMaps, propagated, shares
from samekind.models.blocks.settings import check_settings, number, share, whole
from samekind.papers.cjwle import visual

# Visual features are cut to this many, which keeps a vector for each query small.
DIMENSIONS = 128
# One for each mixture of the three changes.
MOST_COPIES = 7


@dataclass(frozen=True)
class MapSettings:
    """The paper's NI, rho and K'."""

    n_sub_classes: int = whole(30)
    rate: float = share(0.8)
    n_neighbours: int = whole(15)


@dataclass(frozen=True)
class SplitSettings:
    #: The share of each class's items that are held out to be recognised.
    test_share: float = number(0.3, below=1)
    #: Only this many of the most clicked queries are clustered. The others follow their nearest.
    max_queries: int | None = whole(None, least=2)
    #: A ResNet's name or folder, or "pixels".
    visual: str = visual.NETWORK


class Split:
    """A train-test split of a log. The test items' classes affect only `test` itself.

    Attributes:
        train, test: Items of the log.
        queries: The log's queries that are clustered: the training queries.
        originals: The training items, then the original of each altered copy.
        clicks: Training queries by `originals`. A copy shares its original's clicks.
    """

    def __init__(self, log: ClickLog, settings: SplitSettings, seed: int) -> None:
        check_settings(settings)
        self.log, self.settings, self.seed = log, settings, seed
        random = np.random.default_rng(seed)
        by_class = (np.flatnonzero(log.classes == c) for c in np.unique(log.classes))
        held = [random.permutation(own)[: int(settings.test_share * len(own))] for own in by_class]
        self.test = np.sort(np.concatenate(held))
        self.train = np.setdiff1d(np.arange(len(log.items)), self.test)
        totals = log.clicks[:, self.train].sum(axis=1)
        most_clicked = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        self.queries = np.sort(most_clicked[: settings.max_queries])
        if len(self.queries) < 2:
            raise InputError(f"{log.name} has too few queries to merge. Give at least two.")
        copied = [] if log.images is None else [augmented(log.classes[self.train], random)]
        self.originals = np.concatenate([self.train, *(self.train[rows] for rows in copied)])
        self.clicks: sparse.csr_array = log.clicks[self.queries][:, self.originals]
        self._maps: dict[tuple[int, int], ClickMaps] = {}
        self._transfer: dict[int, sparse.csr_array] = {}

    @cached_property
    def texts(self) -> list[str]:
        return [self.log.queries[query] for query in self.queries]

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """V: the training queries' raw clicks on the training items."""
        return self.clicks[:, : len(self.train)]

    def spread(self, settings: MapSettings, rows: list[int] | None = None) -> sparse.csr_array:
        """Return VP: `vectors`, or some of its rows, with clicks propagated to similar items."""
        if (n := settings.n_neighbours) not in self._transfer:
            self._transfer[n] = shares(self.features[self.train], n)
        vectors = self.vectors if rows is None else self.vectors[rows]
        return propagated(vectors, self._transfer[n], settings.rate)

    def maps(self, settings: MapSettings) -> ClickMaps:
        """Return the click maps G, which equal M at a rate of 0."""
        check_settings(settings)
        if (key := (settings.n_sub_classes, settings.n_neighbours)) not in self._maps:
            features = np.vstack([self.features[self.train], self.features[len(self.log.items) :]])
            classes = self.log.classes[self.originals]
            self._maps[key] = ClickMaps.of(self.clicks, classes, features, *key, seed=self.seed)
        return replace(self._maps[key], rate=settings.rate)

    @cached_property
    def features(self) -> Floats:
        """The unit vector of each item of the log, and then of each copy."""
        found = self._raw_features()
        if not sparse.issparse(found):
            found = found - found[self.train].mean(axis=0)
        n_axes = min(DIMENSIONS, len(self.train), found.shape[1])
        return unit(found @ randomized_svd(found[self.train], n_axes, random_state=self.seed)[2].T)

    def _raw_features(self) -> Any:
        """Return each item's image features, given features or, failing both, clicks."""
        log = self.log
        if (images := log.images) is None:
            by_queries = log.clicks[self.queries].T.tocsr()
            return normalize(by_queries) if log.features is None else log.features

        def copy(number: int, item: int) -> Any:
            return visual.altered(images[item], [self.seed, number])

        readers = [partial(images.__getitem__, item) for item in range(len(images))]
        readers += [partial(copy, *pair) for pair in enumerate(self.originals[len(self.train) :])]
        return visual.visual_features(readers, self.settings.visual)

    @cached_property
    def stand_ins(self) -> Ints:
        """For each query of the log, the position of the training query that stands for it.

        Equation 10: another query takes the one whose clicked items look most like its own.
        """
        found = np.empty(len(self.log.queries), dtype=np.intp)
        found[self.queries] = np.arange(len(self.queries))
        if len(unseen := np.setdiff1d(np.arange(len(found)), self.queries)):
            known = unit(self.vectors @ self.features[self.train])
            looks = unit(self.log.clicks[unseen] @ self.features[: len(self.log.items)])
            found[unseen] = nearest(known, looks, 1)[:, 0]
        return found


def augmented(classes: Ints, random: np.random.Generator) -> Ints:
    """Return which items to copy, so that each small class grows to the mean size."""
    sizes = np.bincount(classes)
    wanted = np.clip(int(sizes[sizes > 0].mean()) - sizes, 0, MOST_COPIES * sizes)
    members = (random.permutation(np.flatnonzero(classes == c)) for c in range(len(sizes)))
    return np.concatenate([np.resize(own, n) for own, n in zip(members, wanted, strict=True)])
