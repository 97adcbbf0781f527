"""The codebooks' results at each moment of a study."""

from bisect import bisect_right
from functools import partial

from samekind.codebooks.learners import Learners
from samekind.codebooks.learning import CodedTexts
from samekind.embedding.views import SecondEncoder
from samekind.study.replay import Replay


class CodedCache:
    """Keeps the results for one `Replay` and the learners for one corpus: the last asked for."""

    def __init__(self, second: SecondEncoder) -> None:
        self._second = second
        self._learners: Learners | None = None
        self._replay: Replay | None = None
        #: By the arguments of `get`.
        self._coded: dict[tuple[str, int | None], CodedTexts] = {}

    def get(self, replay: Replay, id: str, before: int | None = None) -> CodedTexts:
        """Return a codebook's result: in this replay, or without the codes from `before` on."""
        embedded = replay.embedded
        if self._learners is None or self._learners.embedded is not embedded:
            self._learners = Learners(embedded)
        if replay is not self._replay:
            self._replay, self._coded = replay, {}
        if (id, before) not in self._coded:
            book = replay.book(id) if before is None else replay.books_coded_before(before)[id]
            # It learns on the texts that there were when it was last taught. So adding rows changes
            # no earlier row's themes, and they get those that `assign` gives.
            n_texts = embedded.stages[bisect_right(replay.log.arrivals, book.taught_at)]
            learner = self._learners.of(book, n_texts, self._second.for_codebook(book.second))
            earlier = partial(self.get, replay, id)
            self._coded[id, before] = CodedTexts(embedded, book, learner, *replay.left_out, earlier)
        return self._coded[id, before]
