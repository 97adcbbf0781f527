"""The tone of texts before any code: learnt from general phrases, then from the study's words."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from samekind._util.arrays import Floats, Matrix
from samekind.coding.features import Reading, SampleFeatures, exact
from samekind.coding.inputs import Texts, Theme
from samekind.coding.sentiment import questions
from samekind.coding.sentiment.ready import MIXED, NEGATIVE, NEUTRAL, POSITIVE, ready_name
from samekind.features.clauses import CONTRAST, MAX_CHARACTERS
from samekind.features.words import words

# For each kind of phrase: its polarity, whether it is neutral, and whether a question that asks
# for praise or for faults gives it that tone.
_LABELS = {
    "positive": (1.0, 0.0, 0.0),
    "negative": (-1.0, 0.0, 0.0),
    "indifferent": (0.0, 1.0, 0.0),
    "factual": (0.0, 1.0, 0.5),
    "subjects": (0.0, 1.0, 1.0),
    "wishes": (-0.3, 0.0, 1.0),
}
# The ridge penalties for those three labels on the phrases' vectors, or else on their words.
PENALTIES = (8.0, 8.0, 1.0)
PENALTY_BY_WORDS = 0.5
# The second encoder's vectors lie close together, so they are stretched by this factor.
SECOND_SCALE = 3.0
# The words are fitted to the polarities of this many texts, and then have this share in a polarity.
WORD_SAMPLE = 6_000
WORD_SHARE = 0.4
WORD_PENALTY = 2.0
# The words' target is tanh(this x polarity), so that all clear cases count the same.
SHARPNESS = 4.0
WORD_SCALE = 0.6
# What a leaning question adds to every answer's polarity, and more to one with no tone of its own.
LEAN, LEAN_WITHOUT_TONE = 0.1, 1.0
# What declining a leaning question adds, the other way.
DECLINING = 0.6
# The cues of the ready themes. Each is a weighted sum of a text's polarity, its neutrality,
# whether it has a contrast, how far the sides of that are opposed, the conflict between its
# clauses, and 1.
CUES = {
    POSITIVE: (6.0, 0.0, 0.0, 0.0, 0.0, -0.2),
    NEGATIVE: (-6.0, 0.0, 1.0, 0.0, 0.0, 0.1),
    NEUTRAL: (0.0, 7.0, 0.0, 0.0, -5.0, -1.15),
    MIXED: (0.0, -3.0, 3.0, 5.0, 6.0, 0.5),
}
# The weight of the cues from the themes' own names and examples, beside those. Without an
# encoder, they are all that a language other than English has.
OWN_CUES, OWN_CUES_BY_WORDS = 0.4, 1.0

_HAN = regex.compile(r"\p{Han}")


class Tone:
    """Gives a codebook of sentiments its cues."""

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme]) -> None:
        self._features = features
        phrases, labels = _phrases()
        sample = features.sample.texts.texts[:WORD_SAMPLE]
        self._counter = TfidfVectorizer(analyzer=_terms, min_df=2, sublinear_tf=True)
        # The phrases twice, since a term must be in two texts.
        terms = self._counter.fit_transform([*sample, *phrases, *phrases])[: len(sample)]
        penalty = PENALTY_BY_WORDS if features.embed is None else np.array(PENALTIES)
        self._general = Ridge(penalty, solver="lsqr").fit(self._view(self._read(phrases)), labels)

        polarities = self._general.predict(self._view(features.sample)[:WORD_SAMPLE])[:, 0]
        # Most studies lean one way, and their plain words must not take on that tone.
        is_positive = polarities > 0
        weights = np.where(is_positive, is_positive.mean(), 1 - is_positive.mean()) ** -0.5
        targets = WORD_SCALE * np.tanh(SHARPNESS * polarities)
        self._own = Ridge(WORD_PENALTY, fit_intercept=False, solver="lsqr")
        self._own.fit(terms, targets, weights / weights.mean())

        wordings = features.open_ends.wordings if features.open_ends else []
        # The last is for an unknown open-end.
        self._leanings = np.array([*map(questions.leaning, wordings), 0], np.float32)
        self._cues = np.array([CUES[self._nearest_ready(theme)] for theme in themes])

    def leanings(self, texts: Texts) -> Floats:
        """Return 1 for each text that was asked for praise, -1 for faults, and otherwise 0."""
        open_ends = np.full(len(texts), -1) if texts.open_ends is None else texts.open_ends
        return self._leanings[open_ends]

    def cues(self, reading: Reading, own: Floats) -> Floats:
        """Return texts by themes, given the cues from the themes' `own` strings."""
        texts = reading.texts
        strings, leanings = texts.texts, self.leanings(texts)
        polarity, neutrality, toneless = self._general.predict(self._view(reading)).T
        polarity += WORD_SHARE * (self._own.predict(self._counter.transform(strings)) - polarity)
        toneless = toneless.clip(0, 1)
        neutrality *= 1 - abs(leanings) * toneless
        lean = LEAN + LEAN_WITHOUT_TONE * toneless
        polarity += leanings * np.where(questions.decline(strings), -DECLINING, lean)
        signs = np.c_[
            polarity,
            neutrality,
            *self._contrasts(strings),
            self._conflict(reading),
            np.ones(len(texts)),
        ]
        weight = OWN_CUES_BY_WORDS if self._features.embed is None else OWN_CUES
        return exact(signs @ self._cues.T + weight * own)

    def _contrasts(self, strings: Sequence[str]) -> Floats:
        """Return whether each text has a word of contrast, and how far its sides are opposed."""
        found = np.zeros((2, len(strings)))
        words = (CONTRAST.search(text, 1, MAX_CHARACTERS) for text in strings)
        if cuts := {row: word.span() for row, word in enumerate(words) if word}:
            sides = [
                side
                for row, (start, end) in cuts.items()
                for side in (strings[row][:start], strings[row][end:])
            ]
            polarities = self._general.predict(self._view(self._read(sides)))[:, 0].reshape(-1, 2)
            found[0, list(cuts)] = 1
            found[1, list(cuts)] = np.minimum(polarities.max(axis=1), -polarities.min(axis=1))
        return found

    def _conflict(self, reading: Reading) -> Floats:
        """Return how far each text has both a positive clause and a negative one, by its words."""
        clauses = reading.clauses
        own = self._own.predict(self._counter.transform(clauses.strings))
        starts = clauses.starts[:-1]
        highest, lowest = np.maximum.reduceat(own, starts), np.minimum.reduceat(own, starts)
        return np.minimum(highest, -lowest).clip(0)

    def _nearest_ready(self, theme: Theme) -> str:
        """Return the ready theme whose tone is nearest to a theme's name, such as "angry"."""
        if name := ready_name(theme):
            return name
        strings = [theme.name, *filter(None, [theme.parent, theme.description])]
        found = self._general.predict(self._view(self._read(strings)))
        signs = (*found.mean(axis=0)[:2], 0, 0, 0, 1)
        return max((POSITIVE, NEGATIVE, NEUTRAL), key=lambda name: np.dot(CUES[name], signs))

    def _read(self, strings: list[str]) -> Reading:
        return Reading(self._features, Texts(strings, np.empty((len(strings), 0), np.float32)))

    def _view(self, reading: Reading) -> Matrix:
        """Return both encoders' vectors or, without an encoder, the terms."""
        if self._features.embed is None:
            return sparse.csr_array(self._counter.transform(reading.texts.texts))
        parts = [reading.raw_first]
        if self._features.embed_second is not None:
            parts.append(SECOND_SCALE * reading.raw_second.astype(np.float64))
        return np.hstack(parts, dtype=np.float64)


def _phrases() -> tuple[list[str], Floats]:
    """Return the model-written phrases, and their labels."""
    kinds = tomllib.loads((files(__package__) / "phrases.toml").read_text(encoding="utf-8"))
    labels = [_LABELS[kind] for kind, listed in kinds.items() for _ in listed]
    return [phrase for listed in kinds.values() for phrase in listed], np.array(labels)


def _terms(text: str) -> list[str]:
    """Return a text's words, its pairs of words, which catch negation, and parts of its words."""
    found = words(text[:MAX_CHARACTERS])
    terms = [*found, *map(" ".join, pairwise(found))]
    for word in found:
        n = 1 if _HAN.match(word) else 4
        terms += [f"#{word[i : i + n]}" for i in range(len(word) - n + 1) if len(word) > n]
    return terms
