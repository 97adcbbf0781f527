"""The views of texts that codebooks learn from. None depends on a theme or a code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from samekind._util.arrays import Floats, Ints, unit
from samekind.active.geometry import Geometry
from samekind.coding.inputs import OpenEnds, Texts
from samekind.features.clauses import Span, clauses
from samekind.features.graph import EXACT_LIMIT, NeighbourIndex
from samekind.features.words import WordCounts

#: Gives one vector for each of some strings, of which there is at least one.
Embed = Callable[[Sequence[str]], Floats]

# So many of the commonest words are embedded, each alone.
EMBEDDED_WORDS = 6_000
# A text outside the sample takes its neighbourhood from so many texts inside.
NEIGHBOURS = 7
# The compact view has so many principal directions, found on so many texts.
COMPACT_DIMENSIONS = 192
COMPACT_SAMPLE = 6_000
# In it the second encoder weighs this much, beside 1 for the first and for the neighbourhood.
SECOND_WEIGHT = 2.0
# Two open-ends with the same wording are this alike.
WORDING_SHARE = 0.5
# Unit vectors on this grid have dot products that single precision holds exactly.
GRID = 2**11


def exact(rows: Floats) -> Floats:
    """Round to the grid, so that a product is the same whatever order its sum is taken in."""
    return (np.round(rows * GRID) / GRID).astype(np.float32, copy=False)


class SampleFeatures:
    """A working sample. It caches its views, each computed when a codebook first needs it.

    `vectors` are the first encoder's, as `embed` gives them. Without `embed` they are not read:
    the user's own vectors are in the geometry's points already. `beyond` gives the texts that are
    numbered from the size of the sample up, so that codes on them teach too.
    """

    def __init__(
        self,
        texts: Sequence[str],
        geometry: Geometry,
        vectors: Floats | None,
        words: WordCounts,
        embed: Embed | None = None,
        embed_second: Embed | None = None,
        beyond: Callable[[Ints], Texts] | None = None,
        open_ends: OpenEnds | None = None,
    ) -> None:
        self.geometry, self.words, self.beyond, self.open_ends = geometry, words, beyond, open_ends
        self.embed, self.embed_second = embed, embed_second if embed else None
        asked = None if open_ends is None else open_ends.of_text
        self.sample = Reading(
            self, Texts(texts, geometry.points, vectors if embed else None, asked)
        )
        # Cache of `mean`, by its argument.
        self._means: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.geometry)

    @cached_property
    def word_weights(self) -> Floats:
        """The inverse document frequency of each word."""
        counts = self.sample.counts
        n_texts = np.bincount(counts.indices, minlength=counts.shape[1])
        return (1 + np.log((1 + len(self)) / (1 + n_texts))).astype(np.float32)

    def tfidf(self, counts: sparse.csr_array) -> sparse.csr_array:
        weighted = sparse.csr_array(counts, dtype=np.float32, copy=True)
        weighted.data = (1 + np.log(weighted.data)) * self.word_weights[weighted.indices]
        if weighted.nnz:
            weighted.data = exact(normalize(weighted).data)
        return weighted

    @cached_property
    def lexicon(self) -> "Lexicon | None":
        if self.embed is None or not self.words.vocabulary:
            return None
        common = np.sort(np.argsort(self.word_weights, kind="stable")[:EMBEDDED_WORDS])
        vectors = np.asarray(self.embed([self.words.vocabulary[i] for i in common]), np.float32)
        mean = vectors.mean(axis=0)
        return Lexicon(common, exact(unit(vectors - mean)), mean)

    def mean(self, view: str) -> Floats:
        """Return the sample's mean of a `Reading`'s raw vectors, on which all texts are centred."""
        if view not in self._means:
            mean = getattr(self.sample, view).mean(axis=0, dtype=np.float64)
            self._means[view] = mean.astype(np.float32)
        return self._means[view]

    @cached_property
    def axes(self) -> Floats:
        """The principal directions of the joined views, scaled to give a mean length of 1."""
        rows = self.sample.joined(slice(COMPACT_SAMPLE))
        variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
        kept = max(float(variances[-COMPACT_DIMENSIONS:].sum()), 0.25)
        return exact(axes[:, -COMPACT_DIMENSIONS:] / kept**0.5)

    @cached_property
    def open_end_vectors(self) -> Floats:
        """A unit vector for each open-end in the sample. Those with like wordings lie closer.

        All other open-ends have zeros, as does a last row for an unknown one. With a single
        open-end there is nothing to tell apart, and the vectors have no columns.
        """
        wordings, of_text = self.open_ends or OpenEnds([], np.empty(0, np.intp))
        # In the order of their first texts, which does not depend on the order of the rows.
        present = of_text[np.sort(np.unique(of_text, return_index=True)[1])]
        vectors = np.zeros((len(wordings) + 1, len(present) * (len(present) > 1)), np.float32)
        if len(present) > 1:
            cosines = np.eye(len(present))
            if self.embed is not None and (
                worded := [i for i, n in enumerate(present) if wordings[n]]
            ):
                found = unit(self.embed([wordings[present[i]] for i in worded]).astype(np.float32))
                cosines[np.ix_(worded, worded)] = found @ found.T
            likeness = WORDING_SHARE * cosines + (1 - WORDING_SHARE) * np.eye(len(present))
            vectors[present] = np.linalg.cholesky(likeness)
        return exact(vectors)

    def positions_of(self, texts: Texts) -> Ints:
        """Return the position in the sample of each text under its open-end, or -1."""
        return np.array([self._positions.get(own, -1) for own in texts.responses], dtype=np.intp)

    @cached_property
    def _positions(self) -> dict[tuple[str, int], int]:
        return {own: i for i, own in enumerate(self.sample.texts.responses)}

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex(self.geometry.points, NEIGHBOURS, indexed=len(self) >= EXACT_LIMIT)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Centred unit vectors of the commonest words, by their columns in the word counts."""

    columns: Ints
    vectors: Floats
    mean: Floats


@dataclass(frozen=True, eq=False)
class Clauses:
    """The clauses of many texts in one list. Text i has those from starts[i] to starts[i + 1]."""

    spans: list[Span]
    strings: list[str]
    starts: Ints


class Reading:
    """The views of some texts, in the sample's terms. No row depends on another."""

    def __init__(self, features: SampleFeatures, texts: Texts) -> None:
        self.features, self.texts = features, texts

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def counts(self) -> sparse.csr_array:
        words = self.features.words
        if self is self.features.sample:
            return words.counts[: len(self)]
        return words.count(self.texts.texts)

    @cached_property
    def tfidf(self) -> sparse.csr_array:
        return self.features.tfidf(self.counts)

    @cached_property
    def first(self) -> Floats:
        """Centred sentence vectors or, without an encoder, the points."""
        if self.features.embed is None:
            return exact(self.texts.points)
        return exact(unit(self.raw_first - self.features.mean("raw_first")))

    @cached_property
    def second(self) -> Floats:
        """Centred vectors of the second encoder. Without one they have no columns."""
        if self.features.embed_second is None:
            return np.empty((len(self), 0), np.float32)
        return exact(unit(self.raw_second - self.features.mean("raw_second")))

    @cached_property
    def asked(self) -> Floats:
        """The vector of each text's open-end."""
        open_ends = self.texts.open_ends
        return self.features.open_end_vectors[
            np.full(len(self), -1) if open_ends is None else open_ends
        ]

    @cached_property
    def blend(self) -> Floats:
        return exact(unit(self.texts.points + self.smooth))

    @cached_property
    def compact(self) -> Floats:
        """Both encoders and the neighbourhood in few dimensions, where themes have centres."""
        return exact(exact(self.joined(slice(None))) @ self.features.axes)

    def joined(self, rows: slice) -> Floats:
        views = [self.first[rows], SECOND_WEIGHT * self.second[rows], self.smooth[rows]]
        return unit(np.hstack(views))

    @cached_property
    def smooth(self) -> Floats:
        """Each text averaged with its neighbourhood. A text of the sample keeps its own."""
        features, geometry = self.features, self.features.geometry
        if self is features.sample:
            return geometry.smooth
        inside = features.positions_of(self.texts)
        smooth = geometry.smooth[inside]
        if (outside := inside < 0).any():
            found, shares = features.index.nearest(self.texts.points[outside])
            smooth[outside] = unit(np.einsum("ij,ijk->ik", shares, geometry.smooth[found]))
        return smooth

    @cached_property
    def clauses(self) -> Clauses:
        spans = [clauses(text) for text in self.texts.texts]
        pairs = zip(self.texts.texts, spans, strict=True)
        return Clauses(
            [span for own in spans for span in own],
            [text[start:end] for text, own in pairs for start, end in own],
            np.cumsum([0, *map(len, spans)]),
        )

    @cached_property
    def raw_first(self) -> Floats:
        assert self.features.embed is not None
        vectors = self.texts.vectors
        return self.features.embed(self.texts.texts) if vectors is None else vectors

    @cached_property
    def raw_second(self) -> Floats:
        assert self.features.embed_second is not None
        return self.features.embed_second(self.texts.texts)

    @cached_property
    def raw_clauses(self) -> Floats:
        """The first encoder's vector of each clause, in half precision, since there are many."""
        assert self.features.embed is not None
        starts, strings = self.clauses.starts, self.clauses.strings
        sizes = np.diff(starts)
        vectors = np.repeat(self.raw_first.astype(np.float16), sizes, axis=0)
        if len(parts := np.flatnonzero(np.repeat(sizes > 1, sizes))):
            vectors[parts] = self.features.embed([strings[i] for i in parts])
        return vectors

    def clause_vectors(self, rows: slice) -> Floats:
        return exact(unit(self.raw_clauses[rows] - self.features.mean("raw_clauses")))
