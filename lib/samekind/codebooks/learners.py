"""Cache of features and learners, reused between steps."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.recent import Recent
from samekind.active import Geometry
from samekind.codebooks import trust
from samekind.codebooks.names.learner import NameLearner
from samekind.codebooks.rules import Searches
from samekind.codebooks.state import BookState
from samekind.codebooks.tree import ThemeTree
from samekind.coding import Codes, Fit, Learner, OpenEnds, SampleFeatures, Texts, Theme
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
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

    def fit(self, codes: Codes) -> Fit:
        key = (codes.texts.tobytes(), codes.marks.tobytes(), np.asarray(codes.weights).tobytes())
        return self._fits.get(key, partial(self.learner.fit, codes))

    def predictions(self, codes: Codes, is_manual: Flags, texts: Ints) -> Floats:
        key = tuple(array.tobytes() for array in (codes.texts, codes.marks, is_manual, texts))
        compute = partial(trust.predictions, self.learner, codes, is_manual, texts)
        return self._predictions.get(key, compute)


class Learners:
    """The learners of one corpus."""

    def __init__(self, embedded: EmbeddedCorpus) -> None:
        self.embedded, self.searches = embedded, Searches(embedded.corpus.texts)
        #: By the size of the sample, the second encoder and the open-ends.
        self._features = Recent[tuple[SampleFeatures, Numbering]](N_LEARNERS)
        #: By those, the themes, whether a text may have several, and whether they are names.
        self._learners = Recent[CachedLearner](N_LEARNERS)

    def of(self, book: BookState, n_texts: int, second: str | None) -> CachedLearner:
        """Return a learner for a codebook's themes, on the first `n_texts` texts."""
        view = (min(n_texts, self.embedded.n_sample), second, book.open_ends)
        features, numbering = self._features.get(view, partial(_features, self.embedded, *view))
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


def numbered_texts(embedded: EmbeddedCorpus, numbers: Ints) -> Texts:
    """Return some of a study's texts as the learner takes them."""
    vectors = None if embedded.settings.model is None else np.asarray(embedded.vectors)[numbers]
    texts, open_ends = [embedded.read_texts[i] for i in numbers], embedded.corpus.open_end_of_text
    return Texts(texts, embedded.points(numbers), vectors, open_ends[numbers])


def _features(
    embedded: EmbeddedCorpus, n: int, second: str | None, tags: tuple[str, ...] | None
) -> tuple[SampleFeatures, Numbering]:
    weights.check(embedded)
    corpus, model, geometry = embedded.corpus, embedded.settings.model, embedded.geometry.head(n)
    if not MIN_SAMPLE <= len(sample := np.flatnonzero(corpus.under(tags)[:n])) < n:
        sample = np.arange(n)
    else:
        geometry = Geometry(geometry.points[sample], neighbour_graph(geometry.points[sample]))
    order = np.r_[sample, np.setdiff1d(np.arange(len(corpus)), sample, assume_unique=True)]
    texts = [embedded.read_texts[text] for text in sample]
    # A long file's open-ends are often named by their questions.
    wordings = [own.wording or own.name * (" " in own.name) for own in corpus.open_ends]
    features = SampleFeatures(
        texts,
        geometry,
        None if model is None else np.asarray(embedded.vectors)[sample],
        embedded.words if len(sample) == embedded.n_sample else WordCounts.of(texts),
        None if model is None else partial(_embed, model),
        None if second is None else partial(_embed, second),
        lambda numbers: numbered_texts(embedded, order[numbers]),
        OpenEnds(wordings, corpus.open_end_of_text[sample]),
    )
    return features, Numbering(order, np.argsort(order))


def _embed(model: str, strings: Sequence[str]) -> Floats:
    return sentence_vectors(strings, model).vectors
