"""The codebooks' results at each moment of a study."""

from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np

from samekind._util.arrays import Floats
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learners import Learners
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.tones import Tones
from samekind.deliver.respondents import Respondents
from samekind.embedding.views import SecondEncoder
from samekind.errors import InputError
from samekind.study.replay import Replay


class CodedCache:
    """Keeps the results for one `Replay` and the learners for one corpus: the last asked for."""

    def __init__(self, second: SecondEncoder) -> None:
        self._second = second
        self._learners: Learners | None = None
        self._replay: Replay | None = None
        #: By the arguments of `get`.
        self._coded: dict[tuple[str, int | None], CodedTexts] = {}
        #: By codebook.
        self._final: dict[str, FinalThemes] = {}
        self._tones: dict[str, Tones] = {}

    def get(self, replay: Replay, id: str, before: int | None = None) -> CodedTexts:
        """Return a codebook's result: in this replay, or without the codes from `before` on."""
        embedded = replay.embedded
        if self._learners is None or self._learners.embedded is not embedded:
            self._learners = Learners(embedded)
        if replay is not self._replay:
            self._replay, self._coded, self._final, self._tones = replay, {}, {}, {}
        if (id, before) not in self._coded:
            book = replay.book(id) if before is None else replay.books_coded_before(before)[id]
            # It learns on the texts that there were when it was last taught. So adding rows changes
            # no earlier row's themes, and they get those that `assign` gives.
            n_texts = embedded.stages[bisect_right(replay.log.arrivals, book.taught_at)]
            learner = self._learners.of(book, n_texts, self._second.for_codebook(book.second))
            earlier = partial(self.get, replay, id)
            self._coded[id, before] = CodedTexts(
                embedded,
                book,
                learner,
                self._learners.searches,
                *replay.left_out,
                lambda: replay.arrivals,
                earlier,
            )
        return self._coded[id, before]

    def final(self, replay: Replay, id: str) -> FinalThemes:
        coded = self.get(replay, id)
        if id not in self._final:
            self._final[id] = FinalThemes(
                coded, replay.foreign, cache(partial(_weights, replay, coded))
            )
        return self._final[id]

    def tones(self, replay: Replay, id: str) -> Callable[[], Tones] | None:
        """Return what gives the sentiment of a codebook's themes, if the study codes sentiment."""
        if (tone := replay.sentiment_book) is None:
            return None
        themes, sentiment, known = self.final(replay, id), self.final(replay, tone.id), self._tones
        return lambda: known.get(id) or known.setdefault(id, Tones(themes, sentiment))


def _weights(replay: Replay, coded: CodedTexts) -> Floats:
    """Return the saved weights. Where they cannot be used, the tables say so, and all weigh 1."""
    respondents = Respondents(replay.embedded.corpus, replay.variables, coded.book.open_ends)
    if (name := replay.delivery.weight) is not None:
        with suppress(InputError):
            answered = respondents.holders.any(coded.answered)
            return respondents.weights(name, answered)
    return np.ones(len(respondents))
