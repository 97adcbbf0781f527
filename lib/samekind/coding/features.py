"""The views of texts that codebooks learn from. None depends on a theme or a code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from samekind._util.arrays import Floats, Ints, unit
from samekind.active.geometry import Geometry
from samekind.coding.inputs import OpenEnds, Texts
from samekind.features.clauses import Span, clauses
from samekind.features.graph import EXACT_LIMIT, NeighbourIndex
from samekind.features.words import WordCounts

#: Gives one vector for each of some strings, of which there is at least one.
Embed = Callable[[Sequence[str]], Floats]
#: For each text, an array of its clauses' centred unit vectors, as integers in steps of the grid.
ClauseLists = NDArray[np.object_]

# This many of the commonest words are embedded, each alone.
EMBEDDED_WORDS = 6_000
# A text outside the sample takes its neighbourhood from this many texts inside.
NEIGHBOURS = 7
# The compact view has this many principal directions, found on this many texts.
COMPACT_DIMENSIONS = 192
COMPACT_SAMPLE = 6_000
# In it the second encoder weighs this much, beside 1 for the first and for the neighbourhood.
SECOND_WEIGHT = 2.0
# Two open-ends with the same wording are this alike.
WORDING_SHARE = 0.5
# Character n-grams are taken within the words of a text's first this many characters.
GRAM_CHARACTERS = 1_000
GRAMS = HashingVectorizer(
    analyzer="char_wb", ngram_range=(3, 4), n_features=2**15, alternate_sign=False, norm=None
)
# A text's peaks are its best matches to this many common words, and to this many clauses.
PEAK_WORDS, PEAK_CLAUSES = 320, 128
# A text in capitals with more letters than this is read in lower case.
LONGEST_ACRONYM = 4
# Means and lengths are taken from this many texts.
SCALE_SAMPLE = 2_000
# Texts at a time, where each brings all its words or clauses.
BLOCK = 250
# Vectors up to this length on this grid have dot products that single precision holds exactly.
LONGEST, GRID = 1.9, 2**11


def exact(rows: Floats) -> Floats:
    """Round to the grid, so that a product is the same whatever order its sum is taken in."""
    return (np.round(rows * GRID) / GRID).astype(np.float32, copy=False)


def bounded(rows: Floats) -> Floats:
    """Shorten the rows that are too long for exact products, and round all to the grid."""
    return exact(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True) / LONGEST, 1))


def highest(counts: sparse.csr_array, values: Floats) -> Floats:
    """Return the highest of each column of `values` among each text's words, or 0 without words."""
    best = np.zeros((counts.shape[0], values.shape[1]), np.float32)
    for start in range(0, len(best), BLOCK):
        ends = counts.indptr[start : start + BLOCK + 1]
        if len(worded := np.flatnonzero(np.diff(ends))):
            own = values[counts.indices[ends[0] : ends[-1]]]
            best[start + worded] = np.maximum.reduceat(own, ends[worded] - ends[0])
    return best


def best_clause(clauses: ClauseLists, directions: Floats) -> Floats:
    """Return each text's highest cosine of a clause to each of the unit `directions`."""
    best = np.empty((len(clauses), len(directions)), np.float32)
    for start in range(0, len(best), BLOCK):
        own = clauses[start : start + BLOCK].tolist()
        cosines = np.concatenate(own, dtype=np.float32) @ directions.T / GRID
        starts = np.cumsum([0, *map(len, own[:-1])])
        best[start : start + BLOCK] = np.maximum.reduceat(cosines, starts)
    return best


class SampleFeatures:
    """A working sample. It caches its views, each computed when a codebook first needs it.

    `vectors` are the first encoder's, as `embed` gives them. Without `embed` they are not read:
    the user's own vectors are in the geometry's points already. `numbered` gives any texts by
    their numbers. Those beyond the sample come after it, and codes on them teach too.
    """

    def __init__(
        self,
        texts: Sequence[str],
        geometry: Geometry,
        vectors: Floats | None,
        words: WordCounts,
        embed: Embed | None = None,
        embed_second: Embed | None = None,
        numbered: Callable[[Ints], Texts] | None = None,
        open_ends: OpenEnds | None = None,
    ) -> None:
        self.geometry, self.words, self.open_ends = geometry, words, open_ends
        self._numbered = numbered
        self._embed, self.embed_second = embed, embed_second if embed else None
        self.embed: Embed | None = None if embed is None else self._embed_quietly
        asked = None if open_ends is None else open_ends.of_text
        self.sample = Reading(
            self, Texts(texts, geometry.points, vectors if embed else None, asked)
        )
        # Cache of `mean`, by its argument.
        self._means: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.geometry)

    def texts(self, numbers: Ints) -> Texts:
        assert self._numbered is not None
        return self._numbered(numbers)

    def encode_ahead(self) -> None:
        """Put the sample's words, clauses and second vectors in the cache of vectors.

        It fills no cached property, whose locks would hold up other threads.
        """
        assert self.embed is not None
        texts = self.sample.texts.texts
        cut = ((text, spans) for text in texts if len(spans := clauses(text)) > 1)
        parts = [text[start:end] for text, spans in cut for start, end in spans]
        if strings := [self.words.vocabulary[i] for i in self._embedded_words] + parts:
            self.embed(strings)
        if self.embed_second is not None:
            self.embed_second(texts)

    def is_shouted(self, text: str) -> bool:
        """Return whether a text is in capitals that the first encoder would read differently."""
        return text.isupper() and sum(map(str.isupper, text)) > LONGEST_ACRONYM and self._sees_case

    @cached_property
    def _sees_case(self) -> bool:
        assert self._embed is not None
        lower, upper = unit(self._embed(["good service", "GOOD SERVICE"]).astype(np.float32))
        return bool(lower @ upper < 0.999)

    def _embed_quietly(self, strings: Sequence[str]) -> Floats:
        assert self._embed is not None
        return self._embed([text.lower() if self.is_shouted(text) else text for text in strings])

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
    def gram_weights(self) -> tuple[Floats, float]:
        """The inverse document frequency of each n-gram, and a text's mean length by those."""
        grams = self.sample.raw_grams
        n_texts = np.bincount(grams.indices, minlength=grams.shape[1])
        weights = (1 + np.log((1 + len(self)) / (1 + n_texts))).astype(np.float32)
        return weights, float(np.sqrt(grams @ weights**2).mean()) or 1.0

    @cached_property
    def anchors(self) -> tuple[Floats, Floats]:
        """The cosines of all embedded words to the commonest, and the sample's first clauses."""
        clauses = np.concatenate(self.sample.clause_lists[:PEAK_CLAUSES].tolist())[:PEAK_CLAUSES]
        cosines: Floats = np.empty((0, 0), np.float32)
        if (lexicon := self.lexicon) is not None:
            common = np.argsort(self.word_weights[lexicon.columns], kind="stable")[:PEAK_WORDS]
            cosines = lexicon.vectors @ lexicon.vectors[common].T
        return cosines, clauses.astype(np.float32) / GRID

    @cached_property
    def peak_scale(self) -> tuple[Floats, float]:
        """The mean of the peaks, and their mean distance from it."""
        peaks = self.sample.raw_peaks(slice(SCALE_SAMPLE))
        mean = peaks.mean(axis=0)
        return mean, max(float(np.linalg.norm(peaks - mean, axis=1).mean()), 1e-3)

    @cached_property
    def lexicon(self) -> "Lexicon | None":
        if self.embed is None or not self.words.vocabulary:
            return None
        common = self._embedded_words
        vectors = np.asarray(self.embed([self.words.vocabulary[i] for i in common]), np.float32)
        mean = vectors.mean(axis=0)
        return Lexicon(common, exact(unit(vectors - mean)), mean)

    @property
    def _embedded_words(self) -> Ints:
        return np.sort(np.argsort(self.word_weights, kind="stable")[:EMBEDDED_WORDS])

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
    def raw_grams(self) -> sparse.csr_array:
        """Which character n-grams each text has, also in words that the sample does not know."""
        words = WordCounts.of([text[:GRAM_CHARACTERS] for text in self.texts.texts])
        by_word = GRAMS.transform([*words.vocabulary, ""])[:-1]
        return sparse.csr_array(words.counts @ by_word > 0, dtype=np.float32)

    @cached_property
    def grams(self) -> sparse.csr_array:
        """Weighted n-grams. They are only half normalised, as a longer text has more themes."""
        (weights, usual), grams = self.features.gram_weights, self.raw_grams.copy()
        lengths = np.sqrt(grams @ weights**2)
        divisors = np.maximum(np.sqrt(lengths * usual), lengths / LONGEST)
        grams.data = exact(weights[grams.indices] / np.repeat(divisors, np.diff(grams.indptr)))
        return grams

    @cached_property
    def peaks(self) -> Floats:
        """How near a text's best word or clause is to each anchor, whatever else the text says."""
        if self.features.embed is None:
            return self.first
        mean, spread = self.features.peak_scale
        return bounded((self.raw_peaks(slice(None)) - mean) / spread)

    def raw_peaks(self, rows: slice) -> Floats:
        cosines, clauses = self.features.anchors
        by_words = [self.best_word(cosines, rows)] if cosines.size else []
        return np.hstack([*by_words, best_clause(self.clause_lists[rows], clauses)])

    def best_word(self, cosines: Floats, rows: slice = slice(None)) -> Floats:
        """Return the highest of each column of `cosines` among each text's embedded words."""
        assert self.features.lexicon is not None
        return highest(self.counts[rows][:, self.features.lexicon.columns], cosines)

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
        texts, vectors = self.texts.texts, self.texts.vectors
        if vectors is None:
            return self.features.embed(texts)
        if shouted := [i for i, text in enumerate(texts) if self.features.is_shouted(text)]:
            vectors = vectors.copy()
            vectors[shouted] = self.features.embed([texts[i] for i in shouted])
        return vectors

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

    @cached_property
    def clause_lists(self) -> ClauseLists:
        """Without an encoder, a text is its only clause."""
        starts: Ints
        if self.features.embed is None:
            vectors, starts = (self.first * GRID).astype(np.int16), np.arange(len(self) + 1)
        else:
            mean, starts = self.features.mean("raw_clauses"), self.clauses.starts
            parts = np.array_split(self.raw_clauses, 1 + len(self) // BLOCK)
            vectors = np.vstack([np.round(unit(p - mean) * GRID).astype(np.int16) for p in parts])
        return np.fromiter((vectors[a:b] for a, b in pairwise(starts)), object, len(self))
