"""A study's texts with all that is computed from them. No answer changes any of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import joblib
import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints, Matrix, unit
from samekind.active import ASIDE, Geometry, Voters, first_groups
from samekind.corpus import Corpus
from samekind.corpus.non_answers import are_exceptions, say_nothing
from samekind.embedding import pipeline
from samekind.embedding.pipeline import AnySpace, TextGraph, TextSpace, part
from samekind.embedding.settings import Settings
from samekind.embedding.views import MEANING, Mix, MixedSpace, SavedVectors, Views, second_vectors
from samekind.errors import InputError
from samekind.features.graph import neighbour_graph
from samekind.features.novelty import Novelty, novelty
from samekind.features.words import WordCounts


@dataclass(frozen=True, eq=False)
class EmbeddedCorpus:
    """Distinct texts with their vectors and graph.

    Texts arrive in stages. The first stage defines the space, and later ones are placed in it. The
    fields never change, so the caches below are valid for as long as the object lives.
    """

    corpus: Corpus
    settings: Settings
    #: One row per distinct text; None where the words alone are used.
    vectors: Matrix | None
    links: Ints | None
    #: The number of distinct texts at first, and after each arrival.
    stages: tuple[int, ...]
    #: The graph of the first few stages, if that has been built already.
    built: TextGraph[TextSpace] | None = None
    saved_second: SavedVectors | None = None
    #: Those of the graph's voters that the file holds, which spares placing their texts again.
    saved_voters: Voters = field(default_factory=Voters)
    #: The neighbours among the first sample, in each mix for which the file holds them.
    saved_neighbours: Mapping[Mix, sparse.csr_array] = field(default_factory=dict)
    #: Cache of graphs, by mix of views.
    _graphs: dict[Mix, TextGraph[Any]] = field(default_factory=dict, init=False)
    #: Cache of first groups, by mix and number of groups.
    _first_groups: dict[tuple[Mix, int | None], Ints] = field(default_factory=dict, init=False)

    @cached_property
    def read_texts(self) -> list[str]:
        """The distinct texts as they are read: without markup and shared passages."""
        return self.settings.read(self.corpus.texts)

    @cached_property
    def non_answers(self) -> Flags:
        """Mask of the texts that say nothing."""
        return self.say_nothing(self.corpus.texts)

    @property
    def find_tags(self) -> tuple[str] | None:
        """The tag of the one open-end whose texts are grouped; None if all are."""
        name = self.settings.find_in
        return None if name is None else (self.corpus.open_end(name).tag,)

    @cached_property
    def in_find(self) -> Flags:
        """Mask of the texts that are grouped. The others are set aside, but only in the groups."""
        return self.corpus.under(self.find_tags)

    def say_nothing(self, texts: Sequence[str]) -> Flags:
        """Mark the tidy texts that this study takes for non-answers."""
        return say_nothing(texts) if self._finds_non_answers else np.zeros(len(texts), dtype=bool)

    @cached_property
    def _finds_non_answers(self) -> bool:
        first = self.corpus.texts[: min(self.stages[0], pipeline.WORKING_SAMPLE)]
        return self.settings.finds_non_answers and are_exceptions(say_nothing(first))

    @property
    def graph(self) -> TextGraph[TextSpace]:
        """The graph by meaning. It is built on first use, so that a study opens without it."""
        if MEANING not in self._graphs:
            texts, n, graph = self.read_texts, self.stages[0], self.built
            if graph is None:
                vectors, seed = part(self.vectors, slice(n)), self.settings.random_state
                space = pipeline.reduce(texts[:n], vectors, self.links, seed)
                saved = self.saved_neighbours.get(MEANING)
                graph = pipeline.build_graph(space, space.fitted.points, saved)
            self._graphs[MEANING] = self._with_later_stages(graph, self.saved_voters)
        return self._graphs[MEANING]

    @property
    def known_voters(self) -> Voters:
        """The graph's voters, as far as they have been found."""
        built = Voters() if self._graph_if_built is None else self._graph_if_built.voters
        return max(built, self.saved_voters, key=len)

    def known_neighbours(self, mix: Mix) -> sparse.csr_array | None:
        """Return the neighbour graph of the first sample in a mix, if it has been found."""
        if (graph := self._graph_if_built if mix == MEANING else self._graphs.get(mix)) is None:
            return self.saved_neighbours.get(mix)
        return graph.geometry.head(graph.n_first).graph

    def graph_in(self, mix: Mix) -> TextGraph[TextSpace] | TextGraph[MixedSpace]:
        """Return the graph in a mix of views. Only the groups are formed in one."""
        if mix == MEANING:
            return self.graph
        if mix not in self._graphs:
            space = MixedSpace(self.graph.space, self._views, mix)
            points = space.points(self.read_texts, self.vectors, np.arange(self.graph.n_first))
            graph = pipeline.build_graph(space, points, self.saved_neighbours.get(mix))
            self._graphs[mix] = self._with_later_stages(graph, Voters())
        return self._graphs[mix]

    def first_groups(self, mix: Mix, n_groups: int | None) -> Ints:
        """Return the groups that a study would have begun with in this mix."""
        if (mix, n_groups) not in self._first_groups:
            geometry, seed = self.graph_in(mix).geometry, self.settings.random_state
            if (shown := self.in_find[: len(geometry)]).all():
                labels = first_groups(geometry, n_groups, seed)
            else:
                labels, points = np.full(len(geometry), ASIDE), geometry.points[shown]
                geometry = Geometry(points, neighbour_graph(points))
                labels[shown] = first_groups(
                    geometry, n_groups and min(n_groups, len(points)), seed
                )
            self._first_groups[mix, n_groups] = labels
        return self._first_groups[mix, n_groups]

    def second_vectors(self) -> Floats | None:
        """Return each text's vector by the second encoder, if the study has one."""
        model = self.settings.second
        return None if model is None else second_vectors(self.read_texts, model, self.saved_second)

    @cached_property
    def _views(self) -> Views:
        return Views(self.read_texts[: self.stages[0]], self.settings, self.saved_second)

    def _with_later_stages(self, graph: TextGraph[AnySpace], known: Voters) -> TextGraph[AnySpace]:
        for n_texts in self.stages:
            if n_texts > len(graph):
                graph = graph.extended(self.read_texts, self.vectors, n_texts, known)
        return graph

    @property
    def geometry(self) -> Geometry:
        return self.graph.geometry

    @property
    def n_sample(self) -> int:
        """The number of texts in the working sample, which are the first."""
        return min(len(self.corpus), pipeline.WORKING_SAMPLE)

    @property
    def is_all_sampled(self) -> bool:
        """Whether the working sample is the whole corpus."""
        return len(self.corpus) == self.n_sample

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the texts in their order, and of any vectors that the user gave."""
        given = None if self.settings.encoder else self.vectors
        return joblib.hash(["".join(self.corpus.keys), given])

    @property
    def out_of_sample(self) -> Voters:
        """The voters of the texts after the working sample."""
        return self.out_of_sample_in(MEANING)

    def out_of_sample_in(self, mix: Mix) -> Voters:
        return self.graph_in(mix).voters[self.n_sample - self.graph.n_first :]

    @cached_property
    def words(self) -> WordCounts:
        """The words of the working sample."""
        first = self.graph.space.words
        if first.counts.shape[0] == self.n_sample:
            return first
        return WordCounts.of(self.read_texts[: self.n_sample])

    def points(self, texts: Ints, mix: Mix = MEANING) -> Floats:
        """Return the points of these texts. Those outside the sample are made again each time."""
        known = self.geometry.points
        points, outside = known[np.minimum(texts, len(known) - 1)], texts >= len(known)
        if outside.any():
            points[outside] = self.graph.space.points(self.read_texts, self.vectors, texts[outside])
        return self.mixed(mix, [self.read_texts[i] for i in texts], points)

    def mixed(self, mix: Mix, texts: Sequence[str], points: Floats) -> Floats:
        """Return the points in a mix of any texts as they are read, given those by meaning."""
        return points if mix == MEANING else self._views.mixed(mix, texts, points)

    def novelty(self, vectors: Matrix | None, points: Floats) -> Novelty:
        """Mark other texts, given by their vectors and points, that are unlike all of these."""
        if self.settings.model is None:
            return novelty(self.geometry.points, points)
        # The space keeps only the words that the corpus has, which makes strangers look familiar.
        known = np.asarray(self.vectors)[: self.n_sample]
        return novelty(unit(known), unit(np.asarray(vectors)))

    def misfits(self, later: "EmbeddedCorpus") -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the keys of the unlike and of the foreign texts that `later` has beyond these."""
        if not len(new := np.arange(len(self.corpus), len(later.corpus))):
            return (), ()
        unlike, foreign = self.novelty(part(later.vectors, new), later.points(new))
        return later.corpus.keys_of(new[unlike]), later.corpus.keys_of(new[foreign])

    def grown(self, corpus: Corpus, vectors: Matrix | None, arrives: bool) -> "EmbeddedCorpus":
        """Return this with a corpus that begins with the same texts: a new stage if `arrives`."""
        stages = (*self.stages, len(corpus)) if arrives else self.stages
        built = self.graph if len(corpus) > len(self.corpus) else self._graph_if_built
        return replace(self, corpus=corpus, vectors=vectors, stages=stages, built=built)

    def plus(self, table: Corpus, vectors: Matrix | None) -> "EmbeddedCorpus":
        """Add a table, given with the vectors of its texts, as a new stage."""
        corpus = Corpus.joined([self.corpus, table], like=self.corpus)
        vectors = gathered(corpus, [(self.corpus, self.vectors), (table, vectors)])
        return self.grown(corpus, vectors, arrives=True)

    def without_last(self, n_tables: int) -> "EmbeddedCorpus":
        """Return this without its last few tables, each of which was a stage."""
        if not n_tables:
            return self
        corpus = Corpus.joined(self.corpus.parts()[:-n_tables], like=self.corpus)
        graph, n = self._graph_if_built, len(corpus)
        built = None if graph is None else graph.head(min(n, len(graph)))
        vectors, stages = part(self.vectors, slice(n)), self.stages[:-n_tables]
        known = self.saved_voters[: n - min(stages[0], pipeline.WORKING_SAMPLE)]
        return replace(
            self, corpus=corpus, vectors=vectors, stages=stages, built=built, saved_voters=known
        )

    @property
    def _graph_if_built(self) -> TextGraph[TextSpace] | None:
        return self._graphs.get(MEANING, self.built)


def gathered(corpus: Corpus, sources: Sequence[tuple[Corpus, Any]]) -> Matrix | None:
    """Take each text's vector from the first of these corpora, with their vectors, that has it."""
    matrices = [vectors for _, vectors in sources]
    if matrices[0] is None:
        return None
    check_widths(*matrices)
    row_of: dict[str, int] = {}
    for row, key in enumerate(key for source, _ in sources for key in source.keys):
        row_of.setdefault(key, row)
    rows = np.array([row_of[key] for key in corpus.keys], dtype=np.intp)
    if any(map(sparse.issparse, matrices)):
        return sparse.vstack([sparse.csr_array(m) for m in matrices], format="csr")[rows]
    if len(matrices) == 1 and np.array_equal(rows, np.arange(len(matrices[0]))):
        return matrices[0]
    return np.vstack(matrices)[rows]


def check_widths(ours: Matrix, *others: Matrix) -> None:
    for other in others:
        if other.shape[1] != ours.shape[1]:
            raise InputError(
                f"These embeddings have {other.shape[1]} columns and the study's have "
                f"{ours.shape[1]}. Make them with the same model."
            )
