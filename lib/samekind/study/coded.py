"""The codebooks' results at each moment of a study."""

from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np

from samekind._util.arrays import Floats
from samekind._util.behind import Behind
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learners import Learners
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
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
        self._coded: dict[tuple[str, int | None, bool], CodedTexts] = {}
        #: By codebook.
        self._final: dict[str, FinalThemes] = {}
        self._tones: dict[str, Tones] = {}

    def get(
        self, replay: Replay, id: str, before: int | None = None, for_cards: bool = False
    ) -> CodedTexts:
        """Return a codebook's result: in this replay, or without the codes from `before` on.

        If it is `for_cards`, it may come from the early learner, and serves for a few texts only.
        """
        embedded, learners = replay.embedded, self._learners_of(replay)
        if replay is not self._replay:
            self._replay, self._coded, self._final, self._tones = replay, {}, {}, {}
        if (key := (id, before, for_cards)) not in self._coded:
            book = replay.book(id) if before is None else replay.books_coded_before(before)[id]
            learner = learners.early if for_cards and self.is_early(replay, book) else learners.of
            self._coded[key] = CodedTexts(
                embedded,
                book,
                learner(book, *self._setting(replay, book)),
                learners.searches,
                *replay.left_out,
                lambda: replay.arrivals,
                partial(self.get, replay, id, for_cards=for_cards),
            )
        return self._coded[key]

    def read_ahead(self, replay: Replay, id: str) -> Behind[None] | None:
        """While the early learner deals a codebook's cards, read for the full one meanwhile."""
        if not self.is_early(replay, book := replay.book(id)):
            return None
        return self._learners_of(replay).read_ahead(book, *self._setting(replay, book))

    def is_early(self, replay: Replay, book: BookState) -> bool:
        return self._learners_of(replay).is_early(book, *self._setting(replay, book))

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

    def _learners_of(self, replay: Replay) -> Learners:
        if self._learners is None or self._learners.embedded is not replay.embedded:
            self._learners = Learners(replay.embedded)
        return self._learners

    def _setting(self, replay: Replay, book: BookState) -> tuple[int, str | None]:
        """Return the number of texts that a codebook learns on, and its second encoder.

        It learns on the texts that there were when it was last taught. So adding rows changes no
        earlier row's themes, and the new rows get those that `assign` gives.
        """
        n_texts = replay.embedded.stages[bisect_right(replay.log.arrivals, book.taught_at)]
        return n_texts, self._second.for_codebook(book.second)


def _weights(replay: Replay, coded: CodedTexts) -> Floats:
    """Return the saved weights. Where they cannot be used, the tables say so, and all weigh 1."""
    respondents = Respondents(replay.embedded.corpus, replay.variables, coded.book.open_ends)
    if (name := replay.delivery.weight) is not None:
        with suppress(InputError):
            answered = respondents.holders.any(coded.answered)
            return respondents.weights(name, answered)
    return np.ones(len(respondents))
