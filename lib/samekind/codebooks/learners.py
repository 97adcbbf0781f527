"""Cache of features and learners, reused between steps."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.behind import Behind
from samekind._util.cache import cached_array, digest, source_digest
from samekind._util.recent import Recent
from samekind.active import Geometry
from samekind.codebooks import trust
from samekind.codebooks.names.learner import NameLearner
from samekind.codebooks.rules import Searches
from samekind.codebooks.state import BookState
from samekind.codebooks.tree import ThemeTree
from samekind.coding import Codes, Fit, Learner, OpenEnds, Prediction, SampleFeatures, Texts, Theme
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.sample import Sample
from samekind.errors import InputError
from samekind.features.graph import neighbour_graph
from samekind.features.language import stop_words
from samekind.features.vectors import sentence_vectors
from samekind.features.words import WordCounts

# Learners that are kept: each codebook's, and those of their audits.
N_LEARNERS = 6
# Fits that each keeps: the present one, the one before the last code, and two audits'.
N_FITS = 4
# A codebook whose open-ends have fewer texts than this learns on those of all open-ends.
MIN_SAMPLE = 10
# Predictions for all texts that are kept in memory (the present one and an audit's), and on disk.
N_WHOLES, N_SAVED = 2, 8
N_PROBED = 500
_SAVED = np.dtype([("chance", np.float32), ("holds", bool)])
# A large codebook's first cards come from a learner on this many texts, while the rest are read.
EARLY_SAMPLE = 200
# About this many texts are read while the user codes one. With too few, the wait is short anyway.
TEXTS_PER_CARD, MIN_EARLY_CARDS = 600, 5


class _View(NamedTuple):
    """What a learner's features depend on."""

    #: It learns on those of the first `n` texts that answer its open-ends; if early, on a few.
    n: int
    second: str | None
    open_ends: tuple[str, ...] | None
    is_early: bool = False


class Numbering(NamedTuple):
    """A learner numbers first the texts of its sample, which are those of its open-ends."""

    #: The study's text for each of the learner's numbers, and the number of each text.
    texts: Ints
    numbers: Ints


class CachedLearner:
    """A learner with its last few results of each kind, keyed by the codes that they come from."""

    def __init__(self, learner: Learner, numbering: Numbering) -> None:
        self.learner, self.numbering = learner, numbering
        self._fits, self._predictions = Recent[Fit](N_FITS), Recent[Floats](2)
        self._wholes = Recent[Prediction](N_WHOLES)

    def fit(self, codes: Codes) -> Fit:
        return self._fits.get(codes.key, partial(self.learner.fit, codes))

    def of_all(self, fit: Fit, embedded: EmbeddedCorpus) -> Prediction:
        """Return the themes of all texts, by the learner's numbers. They are cached on disk too."""
        return self._wholes.get(fit.codes.key, partial(self._of_all, fit, embedded))

    def _of_all(self, fit: Fit, embedded: EmbeddedCorpus) -> Prediction:
        def predict() -> np.ndarray:
            found = fit.of(np.arange(len(embedded.corpus)))
            return np.rec.fromarrays([found.probabilities, found.decisions], _SAVED)

        # The probabilities of some texts stand for everything that shapes the model.
        probe = fit.of(np.arange(min(N_PROBED, embedded.n_sample))).probabilities
        described = (source_digest(), self.learner.themes, embedded.settings, embedded.fingerprint)
        arrays = [probe.tobytes(), self.numbering.texts.tobytes(), *fit.codes.key]
        key = digest(b"".join([repr(described).encode(), *arrays]))
        found = cached_array("themes", key, predict, N_SAVED)
        return Prediction(np.array(found["chance"]), np.array(found["holds"]))

    def predictions(self, codes: Codes, is_manual: Flags, texts: Ints) -> Floats:
        key = tuple(array.tobytes() for array in (codes.texts, codes.marks, is_manual, texts))
        compute = partial(trust.predictions, self.learner, codes, is_manual, texts)
        return self._predictions.get(key, compute)


class Learners:
    """The learners of one corpus."""

    def __init__(self, embedded: EmbeddedCorpus) -> None:
        self.embedded, self.searches = embedded, Searches(embedded.corpus.texts)
        #: By view.
        self._reading: dict[_View, Behind[None]] = {}
        self._features = Recent[tuple[SampleFeatures, Numbering]](N_LEARNERS)
        #: By view, the themes, whether a text may have several, and whether they are names.
        self._learners = Recent[CachedLearner](N_LEARNERS)

    def of(self, book: BookState, n_texts: int, second: str | None) -> CachedLearner:
        """Return a learner for a codebook's themes, on the first `n_texts` texts."""
        view = self._view(book, n_texts, second)
        if reading := self._reading.get(view):
            with suppress(InputError):  # the learner meets the same error, or tries again
                reading.result()
        return self._learner(book, view)

    def early(self, book: BookState, n_texts: int, second: str | None) -> CachedLearner:
        """Return a learner on a small sample, which needs none of the study's vectors."""
        return self._learner(book, self._view(book, n_texts, second)._replace(is_early=True))

    def is_early(self, book: BookState, n_texts: int, second: str | None) -> bool:
        """Return whether the codebook's next card should come from the early learner.

        That depends on the numbers of texts and codes alone, never on how fast the texts are read.
        """
        view = self._view(book, n_texts, second)
        n_cards = int(self.embedded.corpus.under(book.open_ends)[: view.n].sum()) // TEXTS_PER_CARD
        is_slow = self.embedded.settings.model is not None and not book.is_names and book.tree
        is_new = len(book.manual_codes) < n_cards and not (book.other_authors or book.draws)
        return bool(is_slow and is_new and n_cards >= MIN_EARLY_CARDS)

    def read_ahead(self, book: BookState, n_texts: int, second: str | None) -> Behind[None]:
        """Start encoding in the background what the full learner will need, and return that job."""
        if (view := self._view(book, n_texts, second)) not in self._reading:
            self._reading[view] = Behind(self._features_of(view)[0].encode_ahead)
            weakref.finalize(self, self._reading[view].cancel)
        return self._reading[view].resumed()

    def _view(self, book: BookState, n_texts: int, second: str | None) -> _View:
        return _View(min(n_texts, self.embedded.n_sample), second, book.open_ends)

    def _features_of(self, view: _View) -> tuple[SampleFeatures, Numbering]:
        return self._features.get(view, partial(_features, self.embedded, view))

    def _learner(self, book: BookState, view: _View) -> CachedLearner:
        features, numbering = self._features_of(view)
        themes = learnt_themes(book.tree)

        def learner() -> Learner:
            if not book.is_names:
                return Learner(features, themes, book.several)
            strings = [self.embedded.read_texts[text] for text in numbering.texts]
            filler = stop_words(self.embedded.settings.languages)
            return NameLearner(features, themes, book.several, strings, filler)

        key = (view, themes, book.several, book.is_names)
        return self._learners.get(key, lambda: CachedLearner(learner(), numbering))


def learnt_themes(tree: ThemeTree) -> tuple[Theme, ...]:
    """Return a tree's themes as the learner takes them."""
    return tuple(
        Theme(t.name, t.parent and tree[t.parent].name, t.description, t.examples)
        for t in (tree[id] for id in tree.learnt)
    )


def _features(embedded: EmbeddedCorpus, view: _View) -> tuple[SampleFeatures, Numbering]:
    corpus, model = embedded.corpus, embedded.settings.model
    sample = np.flatnonzero(corpus.under(view.open_ends)[: view.n])
    if view.is_early:
        sample = sample[:EARLY_SAMPLE]
        source = _own_space(embedded, sample)
    else:
        sample = sample if len(sample) >= MIN_SAMPLE else np.arange(view.n)
        source = _study_space(embedded, sample, view.n)
    order = np.r_[sample, np.setdiff1d(np.arange(len(corpus)), sample, assume_unique=True)]
    texts = source.read(sample)
    # A long file's open-ends are often named by their questions.
    wordings = [own.wording or own.name * (" " in own.name) for own in corpus.open_ends]
    features = SampleFeatures(
        texts.texts,
        source.geometry,
        texts.vectors,
        source.words,
        None if model is None else partial(_embed, model),
        None if view.second is None else partial(_embed, view.second),
        lambda numbers: source.read(order[numbers]),
        OpenEnds(wordings, corpus.open_end_of_text[sample]),
    )
    return features, Numbering(order, np.argsort(order))


class _Source(NamedTuple):
    """The space that a learner works in: its sample's neighbours and words."""

    geometry: Geometry
    words: WordCounts
    #: Returns any of the study's texts as the learner takes them.
    read: Callable[[Ints], Texts]


def _study_space(embedded: EmbeddedCorpus, sample: Ints, n_texts: int) -> _Source:
    weights.check(embedded)

    def read(numbers: Ints) -> Texts:
        vectors = None if embedded.settings.model is None else np.asarray(embedded.vectors)[numbers]
        texts = [embedded.read_texts[text] for text in numbers]
        open_ends = embedded.corpus.open_end_of_text[numbers]
        return Texts(texts, embedded.points(numbers), vectors, open_ends)

    if len(sample) < n_texts:
        points = embedded.geometry.points[sample]
        geometry = Geometry(points, neighbour_graph(points))
    else:
        geometry = embedded.geometry.head(n_texts)
    if len(sample) == embedded.n_sample:
        return _Source(geometry, embedded.words, read)
    return _Source(geometry, WordCounts.of([embedded.read_texts[text] for text in sample]), read)


def _own_space(embedded: EmbeddedCorpus, sample: Ints) -> _Source:
    own = Sample(embedded, sample)

    def read(numbers: Ints) -> Texts:
        texts, vectors = own.read(numbers)
        open_ends = embedded.corpus.open_end_of_text[numbers]
        return Texts(texts, own.space.place(texts, vectors), vectors, open_ends)

    return _Source(own.geometry, own.space.words, read)


def _embed(model: str, strings: Sequence[str]) -> Floats:
    return sentence_vectors(strings, model).vectors
