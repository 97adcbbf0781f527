"""Cache of features and learners, reused between steps."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.recent import Recent
from samekind.codebooks import trust
from samekind.codebooks.state import BookState
from samekind.coding import Codes, Fit, Learner, SampleFeatures, Texts, Theme
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features.vectors import sentence_vectors
from samekind.features.words import WordCounts

# Learners that are kept: each codebook's, and those of their audits.
N_LEARNERS = 6


class CachedLearner:
    """A learner with its last two results of each kind, keyed by the codes that they come from."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self._fits, self._predictions = Recent[Fit](2), Recent[Floats](2)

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
        self.embedded = embedded
        #: By the size of the sample and the second encoder.
        self._features: dict[tuple[int, str | None], SampleFeatures] = {}
        #: By those, the themes, and whether a text may have several.
        self._learners = Recent[CachedLearner](N_LEARNERS)

    def of(self, book: BookState, n_texts: int, second: str | None) -> CachedLearner:
        """Return a learner for a codebook's themes, on the first `n_texts` texts."""
        tree, view = book.tree, (min(n_texts, self.embedded.n_sample), second)
        if view not in self._features:
            self._features[view] = _features(self.embedded, *view)
        themes = tuple(
            Theme(t.name, t.parent and tree[t.parent].name, t.description, t.examples)
            for t in (tree[id] for id in tree.learnt)
        )
        return self._learners.get(
            (view, themes, book.several),
            lambda: CachedLearner(Learner(self._features[view], themes, book.several)),
        )


def numbered_texts(embedded: EmbeddedCorpus, numbers: Ints) -> Texts:
    """Return some of a study's texts as the learner takes them."""
    vectors = None if embedded.settings.model is None else np.asarray(embedded.vectors)[numbers]
    return Texts([embedded.read_texts[i] for i in numbers], embedded.points(numbers), vectors)


def _features(embedded: EmbeddedCorpus, n: int, second: str | None) -> SampleFeatures:
    weights.check(embedded)
    texts, model = embedded.read_texts[:n], embedded.settings.model
    return SampleFeatures(
        texts,
        embedded.geometry.head(n),
        None if model is None else np.asarray(embedded.vectors)[:n],
        embedded.words if n == embedded.n_sample else WordCounts.of(texts),
        None if model is None else partial(_embed, model),
        None if second is None else partial(_embed, second),
        partial(numbered_texts, embedded),
    )


def _embed(model: str, strings: Sequence[str]) -> Floats:
    return sentence_vectors(strings, model).vectors
