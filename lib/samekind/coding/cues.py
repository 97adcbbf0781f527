"""Cues: scores of texts against the names, descriptions and examples of themes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex
from scipy import sparse
from scipy.special import expit

from samekind._util.arrays import Floats, Matrix, unit
from samekind.coding.features import Embed, Reading, SampleFeatures, best_clause, exact
from samekind.coding.inputs import Theme
from samekind.features.words import words

# The weights of a theme's strings in its vector. All its examples share one weight.
NAME, WITH_PARENT, DESCRIPTION, EXAMPLES = 1.0, 0.5, 1.0, 1.5
# How much each cosine counts. With one theme to a text, the whole text tells most. With several,
# a theme may rest on one clause or one word.
ONE_THEME = {"first": 1.0, "second": 2.0, "words": 0.2}
SEVERAL_THEMES = {"first": 1.0, "second": 1.0, "clause": 1.0, "word": 1.0, "name_words": 1.0}
NO_ENCODER = {"words": 1.0}
# By words alone, a theme is met in full from about this cosine, however much else a text says.
FULL_COSINE = 0.2
# Names are centred on their own mean, which takes out what all short labels share. Themes that do
# not exclude each other must not become opposites, so plain words count as this many more names.
PLAIN_NAMES = 2.0
PLAIN_WORDS = 64
# With several themes, the texts whose cues are about this high or higher stand for their theme
# (pseudo-relevance feedback). FEEDBACK weighs likeness to them, by vectors and by words.
SURE = 1.5
FEEDBACK = (0.8, 0.25)
# Centred texts make all themes about equally large. With one theme to a text, this share of what
# centring took is given back, so that a theme can be rare or absent.
LEVEL_SHARE = 0.4
# The mean length of a centred vector is measured on this many texts.
LENGTH_SAMPLE = 1_000

_HAN = regex.compile(r"\p{Han}{2,}")


class Cues:
    """Scores texts against themes. On the sample the scores have a spread of about 1."""

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme], several: bool) -> None:
        self._features, self._themes, self._several = features, themes, several
        self._strings = [string for theme in themes for string, _ in _strings(theme)]
        owners = [i for i, theme in enumerate(themes) for _ in _strings(theme)]
        weights = [weight for theme in themes for _, weight in _strings(theme)]
        #: Themes by strings: each string's weight in its theme.
        self._owners = sparse.csr_array(
            (np.array(weights, np.float32), (owners, range(len(owners)))),
            (len(themes), len(owners)),
        )
        self._weights = SEVERAL_THEMES if several else ONE_THEME
        if features.embed is None:
            self._weights = NO_ENCODER
        # The mean and spread of the sample's scores, by the stage that they are standardised at.
        self._scales: dict[str, tuple[Floats, float]] = {}
        sample = features.sample
        raw = self._raw(sample)
        #: Mask of the themes that have cues. Without an encoder, one needs a word of the texts.
        self.has_cues = raw.std(axis=0) > 0
        if several:
            sure = expit(2 * (self._scaled("strings", raw) - SURE)) ** 4 * self.has_cues
            contrast = (sure - sure.mean(axis=0)).T
            contrast /= np.maximum(np.abs(contrast).sum(axis=1, keepdims=True), 1e-30)
            self._feedback = [exact(unit(contrast @ view)) for view in _feedback_views(sample)]
        self._levels = self._mean_cosines()
        self.sample = self._finished(sample, raw)
        #: Where cues are words alone, the usual cue of a text that has none of a theme's words.
        self.wordless: float | None = None
        if features.embed is None:
            self.wordless = float(np.median(self.sample[raw <= np.quantile(raw, 0.1)]))

    def of(self, reading: Reading) -> Floats:
        if reading is self._features.sample:
            return self.sample
        return self._finished(reading, self._raw(reading))

    def _finished(self, reading: Reading, raw: Floats) -> Floats:
        cues = self._scaled("strings", raw)
        if not self._several:
            return cues + LEVEL_SHARE * self._levels / self._scales["strings"][1]
        for i, view in enumerate(_feedback_views(reading)):
            cues += FEEDBACK[i] * self._scaled(f"feedback {i}", view @ self._feedback[i].T)
        return self._scaled("all", cues)

    def _mean_cosines(self) -> Floats:
        """Return each theme's cosine to the mean text, which centring removes from its cues."""
        features, levels = self._features, np.zeros(len(self._themes), np.float32)
        for cue, embed in (("first", features.embed), ("second", features.embed_second)):
            if embed is not None and cue in self._weights:
                mean, raw = features.mean(f"raw_{cue}"), getattr(features.sample, f"raw_{cue}")
                length = float(np.linalg.norm(raw[:LENGTH_SAMPLE] - mean, axis=1).mean())
                offset = (mean - self._vectors(embed).mean(axis=0)) / max(length, 1e-3)
                levels += self._weights[cue] * (getattr(self, cue) @ offset)
        return levels - levels.mean()

    def _scaled(self, stage: str, scores: Floats) -> Floats:
        """Standardise scores by the sample's mean and spread, which the first call sets."""
        if stage not in self._scales:
            mean = scores.mean(axis=0)
            self._scales[stage] = (mean, max(float((scores - mean).std()), 1e-6))
        mean, spread = self._scales[stage]
        return (scores - mean) / spread

    @cached_property
    def first(self) -> Floats:
        """Each theme's direction among the first encoder's centred vectors."""
        assert self._features.embed is not None
        return self._directions(self._features.embed)

    @cached_property
    def tfidf(self) -> sparse.csr_array:
        """Each theme's words, as a unit row of TF-IDF, and the Chinese words that contain them.

        The segmenter keeps phrases such as 价格便宜 whole, which the name 价格 must still meet.
        """
        known = self._features.words
        rows = self._features.tfidf(
            sparse.csr_array((self._owners > 0) @ known.count(self._strings))
        )
        longer = [(i, word) for i, word in enumerate(known.vocabulary) if _HAN.fullmatch(word)]
        wider = sparse.lil_array(rows.shape, dtype=np.float32)
        for row, theme in enumerate(self._themes):
            own = {word for string, _ in _strings(theme) for word in words(string)}
            for part in filter(_HAN.fullmatch, own):
                columns = [i for i, word in longer if part in word and word not in own]
                wider[row, columns] = exact(np.array(len(own) ** -0.5))
        return rows + wider.tocsr()

    def _raw(self, reading: Reading) -> Floats:
        total = np.zeros((len(reading), len(self._themes)), np.float32)
        for cue, weight in self._weights.items():
            total += weight * self._cosines(cue, reading)
        if self._several and self._features.embed is None:
            return np.tanh(total / FULL_COSINE)
        return total

    def _cosines(self, cue: str, reading: Reading) -> Floats | float:
        features = self._features
        match cue:
            case "first":
                return reading.first @ self.first.T
            case "second" if features.embed_second is not None:
                return reading.second @ self.second.T
            case "words":
                return (reading.tfidf @ self.tfidf.T).toarray()
            case "clause":
                return best_clause(reading.clause_lists, self.first)
            case "word" if features.lexicon is not None:
                return reading.best_word(self._to_words)
            case "name_words" if features.lexicon is not None:
                cosines, shares = self._name_words
                return reading.best_word(cosines) @ shares.T
        return 0.0

    @cached_property
    def second(self) -> Floats:
        assert self._features.embed_second is not None
        return self._directions(self._features.embed_second)

    def _vectors(self, embed: Embed) -> Floats:
        sums = self._owners @ np.asarray(embed(self._strings), np.float32)
        return sums / self._owners.sum(axis=1)[:, None]

    def _directions(self, embed: Embed) -> Floats:
        vectors = self._vectors(embed)
        centre = vectors.mean(axis=0)
        if self._several:
            features = self._features
            common = np.argsort(features.word_weights, kind="stable")[:PLAIN_WORDS]
            plain = [features.words.vocabulary[i] for i in common] or ["text"]
            pull = PLAIN_NAMES / (PLAIN_NAMES + len(vectors))
            centre += pull * (np.asarray(embed(plain), np.float32).mean(axis=0) - centre)
        return exact(unit(vectors - centre))

    @cached_property
    def _to_words(self) -> Floats:
        """The cosine of each embedded word to each theme."""
        lexicon, embed = self._features.lexicon, self._features.embed
        assert lexicon is not None
        assert embed is not None
        return lexicon.vectors @ exact(unit(self._vectors(embed) - lexicon.mean)).T

    @cached_property
    def _name_words(self) -> tuple[Floats, sparse.csr_array]:
        """The cosine of each embedded word to each word of a name, and each name's shares of those.

        A name such as "lost card" is met in full by a text that has a word like each of the two.
        """
        features, lexicon = self._features, self._features.lexicon
        assert lexicon is not None
        assert features.embed is not None
        names = [words(theme.name) or [theme.name] for theme in self._themes]
        listed = sorted({word for name in names for word in name})
        known = dict(zip(features.words.vocabulary, features.word_weights, strict=True))
        rarity = np.array([known.get(word, features.word_weights.max()) for word in listed])
        shares = np.array([[word in name for word in listed] for name in names]) * rarity
        vectors = exact(unit(np.asarray(features.embed(listed), np.float32) - lexicon.mean))
        shares /= shares.sum(axis=1, keepdims=True)
        return lexicon.vectors @ vectors.T, sparse.csr_array(shares)


def _strings(theme: Theme) -> list[tuple[str, float]]:
    name = theme.name.replace("_", " ")
    strings = [(name, NAME)]
    if theme.parent:
        strings.append((f"{theme.parent}: {name}", WITH_PARENT))
    if theme.description:
        strings.append((theme.description, DESCRIPTION))
    return strings + [(example, EXAMPLES / len(theme.examples)) for example in theme.examples]


def _feedback_views(reading: Reading) -> list[Matrix]:
    return [
        reading.first if reading.features.embed_second is None else reading.second,
        reading.tfidf,
    ]
