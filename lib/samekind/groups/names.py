"""Name a group of texts by a short phrase that they share, such as "waiting time"."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from samekind._util.arrays import Ints, unit
from samekind._util.display import cut
from samekind.deliver.masking import Mask
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features import language
from samekind.features.words import WordCounts, words
from samekind.groups.keywords import Keywords, are_inflections
from samekind.groups.phrases import PARTICLES, Phrase, PhraseFinder, nominal, shared, spelling

NAME_CHARACTERS = 60
# Phrases are read in this many texts of a group, which by their order are a random sample.
MAX_READ = 200
N_CHOICES = 30
# A phrase scores the sum of its words' keyword scores, times the share of the texts that have it
# to this power. One word alone says less, and counts this much.
SUPPORT_POWER = 0.4
LONE_WORD = 0.8
# A phrase is a fragment if this share of its uses go on with one and the same content word,
# or most with a particle, as "top" does with "up".
FRAGMENT = 0.7
# A fragment counts this much, as does a phrase that is no noun phrase.
FLAWED = 0.4
# A phrase's log score gains the cosine and the dot product of its vector to the group's centre,
# with these weights. They favour a phrase whose texts, in the whole corpus, are like the group. The
# dot product is lower where those texts are few or scattered.
NEARNESS = (4.0, 7.0)
# Names that differ only in these words are twins.
_PRAISE = ("good", "great", "excellent", "best", "nice", "amazing", "awesome", "perfect", "love")
# A group is named by a whole text if this share of its rows are that text, or have no content word.
WHOLE_TEXT = 0.5
# A name that is taken from fewer texts than this is as revealing as a quote.
MIN_TEXTS = 5
_PRIVATE = Mask([])


class Taken:
    """The names in use. Two names are alike if they have the same content words in any order."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._keys = {key for name in names for key in _keys(name)}

    def is_free(self, name: str) -> bool:
        return self._keys.isdisjoint(_keys(name))

    def first_free(self, choices: Iterable[str]) -> str:
        """Take the first of these names that is free, or else the first with a number."""
        tried = []
        for name in choices:
            if self.is_free(name):
                self._keys.update(_keys(name))
                return name
            tried.append(name)
        numbered = (f"{tried[0]} ({n})" for n in count(2))
        name = next(name for name in numbered if name.casefold() not in self._keys)
        self._keys.add(name.casefold())
        return name


@lru_cache(maxsize=4096)
def _keys(name: str) -> tuple[str, str]:
    return name.casefold(), " ".join(sorted(stems_of(name))) or name.casefold()


def stems_of(name: str) -> set[str]:
    """Return the beginnings of a name's content words."""
    return {word.removesuffix("s")[:6] for word in words(name) if word not in _plain_words()}


@lru_cache(maxsize=1)
def _plain_words() -> frozenset[str]:
    return language.stop_words(["en"]) - {"no", "not", "cannot", "can't"} | {*_PRAISE}


class _Candidate(NamedTuple):
    score: float
    name: str
    content: tuple[str, ...]


class Namer:
    """Finds keywords and names for sets of a corpus's texts. Get one with `namer_of`."""

    def __init__(self, embedded: EmbeddedCorpus) -> None:
        corpus, codes = embedded.corpus, embedded.settings.languages
        self._texts, self._points = embedded.read_texts, embedded.geometry.blend
        unlisted = language.unlisted_stop_words(self._texts[: embedded.stages[0]], codes)
        stop_words = (language.stop_words(codes) | unlisted) - language.ANSWER_WORDS
        counted, sample = embedded.words, self._texts[: embedded.n_sample]
        # No part of an address is a keyword.
        masked = [_PRIVATE(text) if "@" in text or "＠" in text else text for text in sample]
        if masked != sample:
            counted = WordCounts.of(masked)
        self.keywords = Keywords(counted.without(stop_words))
        self.reading = PhraseFinder(stop_words, codes)
        # Counted in the source alone, so that adding rows changes no name.
        rows = corpus.saved_texts[: len(corpus.tables[0].responses)]
        self._copies = np.bincount(rows[rows >= 0], minlength=len(corpus)).clip(1)
        #: Cache of names, by the arguments of `choices`.
        self._remembered = lru_cache(maxsize=4096)(self._choices)

    def choices(
        self, texts: Ints, among: int | None = None, within: Ints | None = None
    ) -> list[str]:
        """Return names for these texts, the best first. There is at least one.

        They are told apart from the first `among` texts, and from a group that they are `within`.
        """
        packed = (
            None if own is None else own.astype(np.int32).tobytes() for own in (texts, within)
        )
        return self._remembered(*packed, among)

    def reveals(self, name: str, n_texts: int) -> bool:
        """Return whether the automatic name of this many texts may identify one of them."""
        return not (n_texts >= MIN_TEXTS and self.keywords.are_all_of(name))

    def _choices(self, packed: bytes, group: bytes | None, among: int | None) -> list[str]:
        texts = np.frombuffer(packed, np.int32)
        within = None if group is None else np.frombuffer(group, np.int32)
        if not len(sample := texts[texts < len(self._points)]):
            return [self._start_of(texts[0])]
        read = sample[:MAX_READ]
        phrases = self.reading.phrases([self._texts[text] for text in read])
        scores = self.keywords.scores(sample, among, within)
        points, copies = self._points[sample], self._copies[sample]
        candidates, centre = _candidates(phrases, scores)[:N_CHOICES], unit(points.sum(axis=0))
        means = self.keywords.means([own.content for own in candidates], self._points[:among])
        nearness = (NEARNESS[0] * unit(means) + NEARNESS[1] * means) @ centre
        merits = np.log([own.score for own in candidates]) + nearness
        found = [candidates[i].name for i in np.argsort(-merits.round(3), kind="stable")]
        typical = sample[np.lexsort([-(points @ points.sum(axis=0)).round(4), -copies])]
        if copies.max() > max(1, WHOLE_TEXT * copies.sum()):
            found.insert(0, self._start_of(typical[0]))
        elif copies[bare := self.keywords.lacking(sample)].sum() >= WHOLE_TEXT * copies.sum():
            found.insert(0, self._start_of(typical[np.isin(typical, sample[bare])][0]))
        return found + [self._start_of(text) for text in typical[:3]]

    def _start_of(self, text: int) -> str:
        # It is masked first, since a cut could hide an address from the mask.
        return cut(_PRIVATE(self._texts[text]), NAME_CHARACTERS)


#: Cache of namers, by corpus. An entry is dropped with its corpus.
_NAMERS: WeakKeyDictionary[EmbeddedCorpus, Namer] = WeakKeyDictionary()


def namer_of(embedded: EmbeddedCorpus) -> Namer:
    if embedded not in _NAMERS:
        _NAMERS[embedded] = Namer(embedded)
    return _NAMERS[embedded]


def _candidates(phrases: list[list[Phrase]], scores: dict[str, float]) -> list[_Candidate]:
    """Return the phrases that texts share, the best first. Ties go to the one that is met first."""
    found = []
    for own in (list(uses.values()) for uses in shared(phrases, 2)):
        content = own[0].content
        score = sum(scores.get(word, 0) for word in content) * len(own) ** SUPPORT_POWER
        if score <= 0 or any(are_inflections(*pair) for pair in combinations(content, 2)):
            continue
        score *= LONE_WORD if len(content) == 1 else 1
        score *= FLAWED if _is_fragment(own, scores) else 1
        score *= FLAWED + (1 - FLAWED) * nominal(own)
        found.append(_Candidate(score, spelling(own), content))
    return sorted(found, key=lambda candidate: -candidate.score)


def _is_fragment(uses: list[Phrase], scores: dict[str, float]) -> bool:
    for neighbours in (Counter(use.before for use in uses), Counter(use.after for use in uses)):
        ((word, n),) = neighbours.most_common(1)
        if word in scores and n >= FRAGMENT * len(uses):
            return True
    return 2 * sum(use.after in PARTICLES for use in uses) > len(uses)
