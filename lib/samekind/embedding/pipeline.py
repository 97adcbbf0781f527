"""From texts to their neighbour graph: embed, reduce, and find each text's neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from scipy import sparse

from samekind import tasks
from samekind._util.arrays import Floats, Ints, Matrix
from samekind.active import Geometry, Voters
from samekind.active.voting import N_VOTERS
from samekind.corpus import Corpus
from samekind.corpus.embeddings import vectors_by_text
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Note, count
from samekind.features.graph import EXACT_LIMIT, NeighbourIndex, neighbour_graph
from samekind.features.space import Space
from samekind.features.words import WordCounts

#: The engine works on this many texts. They come in the order of their hashes, so the first ones
#: are a random sample.
WORKING_SAMPLE = 30_000
# Texts that are placed at once, which bounds the memory.
BLOCK = 10_000


class _Space(Protocol):
    def points(self, texts: list[str], vectors: Matrix | None, wanted: Ints) -> Floats: ...


AnySpace = TypeVar("AnySpace", bound=_Space)


def embed(corpus: Corpus, settings: Settings, embeddings: Any, note: Note) -> Matrix | None:
    """Return a vector for each distinct text; None where the words alone are used."""
    check_embeddings_wanted(settings, embeddings)
    if settings.encoder is None:
        return vectors_by_text(embeddings, corpus, note)
    if settings.model is None:
        return None
    encoded = settings.encoded(settings.read(corpus.texts))
    if n_cut := int(corpus.copies[encoded.cut].sum()):
        spread = f"up to {settings.pieces} pieces spread over each"
        note(
            f"{count(n_cut, 'text')} had to be cut for the model, which reads "
            f"{spread if settings.pieces > 1 else 'only the beginning'}. Word counts and keywords "
            "use the whole text."
        )
    return encoded.vectors


def reduce(texts: list[str], vectors: Matrix | None, links: Ints | None, seed: int) -> "TextSpace":
    """Fit the space to the working sample or, since links join any two texts, to all of them."""
    tasks.announce("Counting words")
    n = WORKING_SAMPLE if links is None else len(texts)
    words = WordCounts.of(texts[:n])
    return TextSpace(words, Space(part(vectors, slice(n)), words.counts, links, seed))


def build_graph(
    space: AnySpace, points: Floats, saved: sparse.csr_array | None = None
) -> "TextGraph[AnySpace]":
    """Join each text of the working sample, given by its point, to its nearest neighbours.

    `saved` is an earlier result of that search, which is most of the work.
    """
    tasks.announce("Finding each text's neighbours")
    points = points[:WORKING_SAMPLE]
    is_known = saved is not None and saved.shape[0] == len(points)
    neighbours = saved if is_known else neighbour_graph(points)
    return TextGraph(space, Geometry(points, neighbours), len(points), Voters())


def check_embeddings_wanted(settings: Settings, embeddings: Any) -> None:
    """Refuse vectors where the study makes its own, and their absence where it cannot."""
    if settings.encoder is None and embeddings is None:
        raise InputError(
            "This study was made from your own vectors, so it needs them for new texts too.",
            "own_vectors_needed",
            way_out="Give them as embeddings=..., or name their column with --vector-column.",
        )
    if settings.encoder is not None and embeddings is not None:
        raise InputError(
            "This study makes its own vectors. Leave out embeddings (--vector-column)."
        )


def part(vectors: Matrix | None, rows: slice | Ints) -> Matrix | None:
    return None if vectors is None else vectors[rows]


@dataclass(frozen=True, eq=False)
class TextSpace:
    """The space of a study's first texts. Every other text comes into it through `place`."""

    words: WordCounts
    fitted: Space

    def place(self, texts: Sequence[str], vectors: Matrix | None) -> Floats:
        """Return the points of texts that the space was not fitted to."""
        return self.fitted.place(vectors, self.words.count(texts))

    def points(self, texts: list[str], vectors: Matrix | None, wanted: Ints) -> Floats:
        """Return the points of some of the study's texts, given all the texts and vectors."""
        known = self.fitted.points
        points, new = known[np.minimum(wanted, len(known) - 1)], wanted >= len(known)
        if new.any():
            points[new] = self.place([texts[i] for i in wanted[new]], part(vectors, wanted[new]))
        return points


@dataclass(frozen=True, eq=False)
class TextGraph(Generic[AnySpace]):
    """The working sample's geometry, and the voters of every text after the first sample."""

    space: AnySpace
    geometry: Geometry
    #: The size of the sample before any text was added.
    n_first: int
    voters: Voters
    #: Shared by all graphs with this geometry, since an index can take seconds to build.
    _shared_index: NeighbourIndex | None = None

    def __len__(self) -> int:
        return self.n_first + len(self.voters)

    def voters_of(self, points: Floats) -> Voters:
        """Return the voters of other texts. A text's do not depend on its companions."""
        found, weights = self._index.nearest(points)
        padding = ((0, N_VOTERS - found.shape[1]), (0, 0))
        return Voters(np.pad(found.T.astype(np.int32), padding), np.pad(weights.T, padding))

    def extended(
        self, texts: list[str], vectors: Matrix | None, n_texts: int, known: Voters
    ) -> Self:
        """Take in the texts up to `n_texts`. They join the sample while it has room.

        `known` are the voters of some texts after the first sample, which are not sought again.
        """
        new, room = np.arange(len(self), n_texts), WORKING_SAMPLE - len(self.geometry)
        voters, joining = [self.voters], []
        for start in tasks.each(range(0, len(new), BLOCK), "Placing the other texts"):
            block = new[start : start + BLOCK]
            saved = known[block[0] - self.n_first : block[-1] + 1 - self.n_first]
            if start >= room and len(saved) == len(block):
                voters.append(saved)
                continue
            points = self.space.points(texts, vectors, block)
            voters.append(self.voters_of(points))
            joining += [points[: room - start]] if start < room else []
        if not joining:
            return replace(self, voters=Voters.joined(voters), _shared_index=self._index)
        geometry = self.geometry.extended(np.vstack(joining))
        return replace(self, geometry=geometry, voters=Voters.joined(voters), _shared_index=None)

    def head(self, n_texts: int) -> "TextGraph[AnySpace]":
        """Return the graph as it was with `n_texts`."""
        geometry = self.geometry.head(min(n_texts, len(self.geometry)))
        return TextGraph(self.space, geometry, self.n_first, self.voters[: n_texts - self.n_first])

    @cached_property
    def _index(self) -> NeighbourIndex:
        blend = self.geometry.blend
        return self._shared_index or NeighbourIndex(blend, N_VOTERS, len(blend) >= EXACT_LIMIT)
