"""A learner that matches spellings. It replaces the usual one for a list of names."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.recent import Recent
from samekind.codebooks.names.reading import LIKELY, NO_NAME, Mention, Reader, TaughtReader
from samekind.codebooks.names.spellings import CERTAIN, Spellings
from samekind.codebooks.names.teaching import taught_spellings
from samekind.coding import (
    NO,
    UNSAID,
    YES,
    Codes,
    Fit,
    Learner,
    Prediction,
    SampleFeatures,
    Texts,
    Theme,
)
from samekind.coding.views import BLOCK, POOL

# The chance that a leftover is a name outside the list, if it stands alone and if it does not.
OTHER_NAME, OTHER_WORDS = 0.7, 0.3
# Longer leftovers are prose.
LONGEST_NAME = 20
# The doubt about a leftover that is near no name, where that about a match is at most 0.25.
LEFTOVER_DOUBT = 0.05
# The number of cached readers: the present one, the last, and those of audits.
N_READERS = 4


class NameLearner(Learner):
    """Codes texts by the names in them. `strings` has every text, by its number."""

    def __init__(
        self,
        features: SampleFeatures,
        themes: Sequence[Theme],
        several: bool,
        strings: Sequence[str],
        filler: Set[str],
    ) -> None:
        super().__init__(features, themes, several)
        self.strings, self._untaught = strings, Reader(Spellings(themes), filler)
        self._readers = Recent[Reader](N_READERS)

    def fit(self, codes: Codes) -> "NameFit":
        plain, texts = self._untaught, [self.strings[text] for text in codes.texts]
        names = [theme.name for theme in self.themes]
        taught = taught_spellings(plain, names, texts, codes, self.several)
        reader = self._readers.get(tuple(taught.items()), lambda: TaughtReader(plain, taught))
        nothing = np.empty(0, np.float32)
        return NameFit(self, codes, None, codes.texts, nothing, nothing, reader)

    def aside(self) -> "NameLearner":
        return self


@dataclass(frozen=True, eq=False)
class NameFit(Fit):
    """The spellings after some codes. It has no model, and so no scores."""

    learner: NameLearner
    reader: Reader

    def of(self, texts: Ints) -> Prediction:
        found, marks = self.guess(texts), self._marks(texts)
        if not self.learner.several:
            marks[(marks == UNSAID) & (marks == YES).any(axis=1, keepdims=True)] = NO
        is_open, is_yes = marks == UNSAID, marks == YES
        return Prediction(
            found.probabilities * is_open + is_yes, found.decisions & is_open | is_yes
        )

    def guess(self, texts: Ints) -> Prediction:
        return self._predicted([self.learner.strings[text] for text in texts])

    def predict(self, texts: Texts) -> Prediction:
        return self._predicted(texts.texts)

    def next_text(self, leave_out: Flags | None = None) -> int | None:
        """Return the text whose doubtful spellings are commonest, of those that no code has."""
        n = len(self.learner.features)
        left = ~np.isin(np.arange(n), self.codes.texts) if leave_out is None else ~leave_out[:n]
        doubts = np.pad(self._doubts, (0, n - len(self._doubts)))
        return int(np.where(left, doubts, -1).argmax()) if left.any() else None

    def mentions(self, text: str) -> list[Mention]:
        """Return a text's mentions. A catch-all theme takes the leftovers that may be names."""
        found, other = self.reader.read(text), self.reader.spellings.catch_all
        if other is None:
            return found
        return [
            own._replace(theme=other, chance=OTHER_NAME if own.is_alone else OTHER_WORDS)
            if own.chance <= LIKELY and len(own.key) <= LONGEST_NAME
            else own
            for own in found
        ]

    def spans(self, texts: Sequence[str]) -> Ints:
        """Return texts by themes by (start, end): the name, or else the whole text."""
        spans = np.zeros((len(texts), len(self.learner.themes), 2), np.intp)
        for row, text in enumerate(texts):
            spans[row, :, 1] = len(text)
            for own in sorted(self.mentions(text), key=lambda own: (own.is_name, -own.start)):
                if own.theme != NO_NAME:
                    spans[row, own.theme] = own.start, own.end
        return spans

    def _predicted(self, texts: Sequence[str]) -> Prediction:
        chances = np.zeros((len(texts), len(self.learner.themes)), np.float32)
        for start in tasks.each(range(0, len(texts), BLOCK), "Coding the texts"):
            for row, text in enumerate(texts[start : start + BLOCK], start):
                found = [own for own in self.mentions(text) if own.theme != NO_NAME]
                if not self.learner.several:  # the first name, or else the first near miss
                    found = sorted(found, key=lambda own: not own.is_name)[:1]
                for own in found:
                    chances[row, own.theme] = max(chances[row, own.theme], own.chance)
        return Prediction(chances, chances > LIKELY)

    @cached_property
    def _doubts(self) -> Floats:
        """The doubt about each of the sample's first texts, which are a random part of it."""
        strings, read = self.learner.strings, self.reader.read
        settled = {own.key for text in self.codes.texts for own in read(strings[text])}
        doubtful = [
            {
                own.key: max(own.chance * (1 - own.chance), LEFTOVER_DOUBT * (not own.is_name))
                for own in read(text)
                if own.chance < CERTAIN and own.key not in settled
            }
            for text in strings[: min(POOL, len(self.learner.features))]
        ]
        n_texts = Counter(key for own in doubtful for key in own)
        return np.array([sum(n_texts[key] * p for key, p in own.items()) for own in doubtful])
