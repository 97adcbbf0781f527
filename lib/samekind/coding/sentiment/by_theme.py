"""The sentiment of each theme of a text, from the clauses that carry it and from corrections."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from samekind._util.arrays import Flags, Floats, Ints, unit
from samekind.coding.features import Clauses, Reading
from samekind.coding.inputs import Texts
from samekind.coding.kernels import Rows
from samekind.coding.learner import Fit
from samekind.coding.passages import Passages
from samekind.coding.sentiment import questions
from samekind.coding.sentiment.ready import MIXED, NEUTRAL, ready_name
from samekind.features.clauses import CONTRAST

#: In place of a sentiment's number, where a text does not have the theme.
ABSENT = -1
# A clause's weight for a theme falls by a factor of e for each such step down in its score.
TEMPERATURE = 0.07
# A clause takes this much of the tone of the next one, and less of each further one by DECAY.
# Across a contrast it takes the opposite tone, by ACROSS_CONTRAST.
CONTEXT, DECAY, ACROSS_CONTRAST = 0.2, 0.7, -0.5
# How much the clauses count towards a theme's sentiment, beside the whole text.
CLAUSE_SHARE = 0.85
# Codes are of whole texts, so in a clause's log-odds the plain cues keep this share.
CUE_SHARE = 0.5
# A clause says less than a text, and so seems neutral too often. This is taken off its log-odds.
NEUTRAL_COST = 1.0
# Chances are raised by this much before their logarithm is taken.
FLOOR = 1e-3
# The number of latest corrections that are learnt from, and the noise of that regression.
MAX_CORRECTIONS = 1_000
NOISE = 2.0
# Corrections are the model's errors, and no sample of the texts, so they must not reach far.
# The kernel is the cosine to this power.
SHARPNESS = 2
# The share of the kernel that holds only within a theme.
WITHIN_THEME = 0.4


@dataclass(frozen=True, eq=False)
class Themed:
    """Texts with their themes, and with their sentiment as a whole."""

    texts: Texts
    #: Texts by themes.
    held: Flags
    #: Texts by sentiments. The likeliest is the one that the text has.
    whole: Floats
    #: Mask of the texts whose sentiment a code gave.
    is_coded: Flags


class ThemeSentiments:
    """Gives each theme of a text a sentiment.

    `corrected` has some texts and, texts by themes, the user's sentiments or ABSENT.
    """

    def __init__(
        self, topics: Fit, sentiment: Fit, corrected: tuple[Themed, Ints] | None = None
    ) -> None:
        self._passages, self._sentiment = Passages(topics), sentiment
        self._corrections = None
        if corrected is not None:
            themed, given = corrected
            mentions = Mentions(self._passages, sentiment, themed, given != ABSENT)
            wanted = np.eye(themed.whole.shape[1])[given[given != ABSENT]]
            kernel = _kernel(mentions, mentions) + NOISE * np.eye(len(wanted))
            self._corrections = mentions, linalg.solve(kernel, wanted - mentions.chances)

    def of(self, themed: Themed) -> Ints:
        """Return, texts by themes, the number of a sentiment, or ABSENT where the theme is."""
        found = np.full(themed.held.shape, ABSENT)
        if themed.held.any() and themed.whole.shape[1]:
            mentions = Mentions(self._passages, self._sentiment, themed, themed.held)
            chances = mentions.chances
            if self._corrections is not None:
                corrected, weights = self._corrections
                is_open = ~mentions.is_settled[mentions.texts, None]
                chances = chances + is_open * (_kernel(mentions, corrected) @ weights)
            found[themed.held] = chances.argmax(axis=1)
        return found


class Mentions:
    """Some themes of some texts, a row for each, in the order of `wanted.nonzero()`.

    A text's only theme is read from the whole text, unless the model finds that mixed. Any other is
    read from its clauses, and is not mixed: such a text is mixed because its themes differ.
    """

    def __init__(self, passages: Passages, sentiment: Fit, themed: Themed, wanted: Flags) -> None:
        self._passages, self._sentiment, self._themed = passages, sentiment, themed
        self._views = sentiment.learner.views
        self.texts, self.themes = wanted.nonzero()
        self._names = np.array([ready_name(theme) for theme in sentiment.learner.themes])
        is_mixed = self._names[themed.whole.argmax(axis=1)] == MIXED
        is_lone = themed.held.sum(axis=1) == 1
        #: Mask of the texts whose code says what the sentiment of each of their themes is.
        self.is_settled = themed.is_coded & (is_lone | ~is_mixed)
        is_cut = ~self.is_settled & (is_mixed | ~is_lone) & wanted.any(axis=1)
        self._cut, self._is_cut = np.flatnonzero(is_cut), is_cut[self.texts]

    @cached_property
    def chances(self) -> Floats:
        """Mentions by sentiments, before any correction."""
        chances, model = self._themed.whole[self.texts], self._sentiment.model
        if len(self._cut) and model is not None:
            rows = self._clause_rows
            learnt = model.chances(model.scores(rows))[:, : len(self._names)]
            by_clause = (1 - CUE_SHARE) * np.log(learnt + FLOOR) + CUE_SHARE * rows.cues
            odds = self._weights @ (_context(self._reading.clauses) @ by_clause)
            odds = CLAUSE_SHARE * odds + (1 - CLAUSE_SHARE) * np.log(chances[self._is_cut] + FLOOR)
            odds[:, self._names == NEUTRAL] -= NEUTRAL_COST
            odds[:, self._names == MIXED] = np.log(FLOOR) * 10
            chances[self._is_cut] = softmax(odds, axis=1)
        return chances

    @cached_property
    def views(self) -> tuple[Floats, sparse.csr_array, Floats]:
        """The unit vectors and the words of what each mention is read from, and its leaning."""
        whole = np.flatnonzero(~self._is_cut)
        parts = []
        if len(whole):
            rows = self._views.read(self._themed.texts[self.texts[whole]])
            parts.append((np.hstack([rows.first, rows.second]), rows.tfidf))
        if len(self._cut):
            rows, weights = self._clause_rows, self._weights
            parts.append((weights @ np.hstack([rows.first, rows.second]), weights @ rows.tfidf))
        order = np.argsort(np.r_[whole, np.flatnonzero(self._is_cut)])
        vectors = unit(np.vstack([own for own, _ in parts]))[order]
        words = sparse.vstack([own for _, own in parts], format="csr")[order]
        tone, texts = self._views.tone, self._themed.texts
        leanings = np.zeros(len(texts)) if tone is None else tone.leanings(texts)
        return vectors, normalize(words) if words.nnz else words, leanings[self.texts]

    @cached_property
    def _reading(self) -> Reading:
        return self._passages.read(self._themed.texts[self._cut])

    @cached_property
    def _clause_rows(self) -> Rows:
        texts, clauses = self._reading.texts, self._reading.clauses
        if texts.open_ends is not None:
            # What follows "Nothing." does not answer the question.
            open_ends = np.where(questions.decline(texts.texts), -1, texts.open_ends)
            texts = replace(texts, open_ends=open_ends)
        vectors = None if texts.vectors is None else self._reading.raw_clauses
        owners = np.repeat(np.arange(len(texts)), np.diff(clauses.starts))
        return self._views.read(replace(texts[owners], texts=clauses.strings, vectors=vectors))

    @cached_property
    def _weights(self) -> sparse.csr_array:
        """The mentions that are read from clauses, by the clauses. Each row sums to 1."""
        starts = self._reading.clauses.starts
        scores = self._passages.scores(self._reading, self._themed.held[self._cut])
        texts = np.searchsorted(self._cut, self.texts[self._is_cut])
        columns = [np.arange(starts[text], starts[text + 1]) for text in texts]
        pairs = zip(columns, self.themes[self._is_cut], strict=True)
        weights = [softmax(scores[own, theme] / TEMPERATURE) for own, theme in pairs]
        ends = np.cumsum([0, *map(len, columns)])
        return sparse.csr_array(
            (np.concatenate(weights), np.concatenate(columns), ends), (len(texts), starts[-1])
        )


def _context(clauses: Clauses) -> sparse.csr_array:
    """Return clauses by clauses: the weights with which each takes the tone of those round it."""
    n_contrasts = np.cumsum([bool(CONTRAST.match(clause)) for clause in clauses.strings])
    blocks = []
    for own in np.split(n_contrasts, clauses.starts[1:-1]):
        distances = abs(np.subtract.outer(range(len(own)), range(len(own))))
        weights = CONTEXT * DECAY ** (distances - 1.0)
        weights *= np.where(own[:, None] == own, 1, ACROSS_CONTRAST)
        np.fill_diagonal(weights, 1)
        blocks.append(weights / abs(weights).sum(axis=1, keepdims=True))
    return sparse.csr_array(sparse.block_diag(blocks))


def _kernel(left: Mentions, right: Mentions) -> Floats:
    """Return how alike mentions are. None is like one under a question that leans the other way."""
    vectors, words, leanings = left.views
    their_vectors, their_words, their_leanings = right.views
    likeness = (vectors @ their_vectors.T + (words @ their_words.T).toarray()) / 2
    likeness = likeness.clip(0) ** SHARPNESS
    is_same = left.themes[:, None] == right.themes
    kernel = likeness * (1 - WITHIN_THEME + WITHIN_THEME * is_same)
    return kernel * (1 - abs(leanings[:, None] - their_leanings) / 2)
