"""A codebook's audits: the rows that were drawn, and the sample that their codes make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState, Draw
from samekind.coding import UNSAID, Marks
from samekind.deliver.results import Audited
from samekind.errors import InputError
from samekind.estimate import audit
from samekind.estimate.shares import Sample


def _series(draws: list[Draw], book: BookState) -> list[list[Draw]]:
    """Split the audits into series, each of which is one random sample.

    A series ends when other texts are coded or the rows change. The choice of those texts depends
    on the audit, so the audit cannot correct a model that has learnt from them.
    """
    series: list[list[Draw]] = []
    for draw in (draw for draw in draws if draw.texts):
        earlier = series[-1] if series else []
        drawn = {text for own in earlier for text in own.texts}
        goes_on = bool(earlier) and earlier[0].n_rows == draw.n_rows
        goes_on = goes_on and not any(
            earlier[0].entry < code.entry < draw.entry and text not in drawn
            for codes in book.codes.values()
            for text, code in codes.items()
        )
        series[len(series) - goes_on :] = [[*earlier, draw] if goes_on else [draw]]
    return series


@dataclass(frozen=True, eq=False)
class Audits:
    """What a codebook's audits have drawn and checked. Other authors' codes do not count."""

    coded: CodedTexts

    @property
    def book(self) -> BookState:
        return self.coded.book

    @cached_property
    def n_rows(self) -> int:
        """The number of rows that an audit is drawn from."""
        return int(self.coded.embedded.corpus.copies @ self.coded.answered)

    def draw(self, n: int, n_entries: int) -> list[int]:
        """Return the texts of `n` random rows. A continued audit draws no row twice."""
        embedded, new = self.coded.embedded, Draw(n_entries + 1, (-1,), self.n_rows)
        left = embedded.corpus.copies * self.coded.answered
        for own in _series([*self.book.draws, new], self.book)[-1][:-1]:
            np.subtract.at(left, list(own.texts) if own in self._open else self._settled(own), 1)
        if n and left.max() <= 0:
            raise InputError("Every row has been audited already.")
        random = np.random.default_rng([embedded.settings.random_state, n_entries])
        return audit.draw(left.clip(0), n, random)

    @cached_property
    def _open(self) -> list[Draw]:
        """The draws of the latest series that have not been ended."""
        draws = self.book.draws
        ended = max((draw.entry for draw in draws if not draw.texts), default=0)
        return [
            draw
            for series in _series(draws, self.book)[-1:]
            for draw in series
            if draw.entry > ended
        ]

    @cached_property
    def to_code(self) -> list[int]:
        """The texts of the latest audit that still need a code, for all the present themes."""
        texts = [text for draw in self._open for text in self._still_counting(draw)]
        manual, latest = self.book.manual_codes, max(self.book.since.values(), default=0)
        coded = [text for text in texts if text in manual and manual[text].whole]
        is_complete = (self._marks(coded) != UNSAID).all(axis=1)
        done = {
            t
            for t, full in zip(coded, is_complete, strict=True)
            if full or manual[t].knew >= latest
        }
        done |= self.book.skipped.get(None, set())
        return [text for text in texts if text not in done]

    @cached_property
    def checked(self) -> list[int]:
        """The texts of the rows that the estimates rest on."""
        return self._coded_in(self._in_force)

    @cached_property
    def audited(self) -> Audited | None:
        """The checked rows, with the model from before the draw, which they cannot leak into."""
        if not self.checked:
            return None
        first, texts, marks = self._in_force[0], np.array(self.checked), self._marks(self.checked)
        # The rows that speak of a later theme are no random sample until all of them do.
        marks[:, (marks == UNSAID).any(axis=0)] = UNSAID
        model = self.coded.before(first.entry)
        return Audited(
            Sample(texts, marks, max(first.n_rows, self.n_rows)),
            model.of(texts).decisions,
            lambda: model.all.probabilities,
            max(self.n_rows - first.n_rows, 0),
            sum(self.book.manual_codes[text].by_program for text in self.checked),
        )

    @cached_property
    def _in_force(self) -> list[Draw]:
        latest_first = reversed(_series(self.book.draws, self.book))
        return audit.in_force(latest_first, lambda series: len(self._coded_in(series))) or []

    def _coded_in(self, series: list[Draw]) -> list[int]:
        return [
            text
            for draw in series
            for text in self._settled(draw)
            if text in self.book.manual_codes
        ]

    def _settled(self, draw: Draw) -> list[int]:
        skipped, codes = self.book.skipped.get(None, set()), self.book.manual_codes
        return audit.settled_part(
            self._still_counting(draw), lambda t: t in skipped or (t in codes and codes[t].whole)
        )

    def _still_counting(self, draw: Draw) -> list[int]:
        return [text for text in draw.texts if self.coded.answered[text]]

    def _marks(self, texts: list[int]) -> Marks:
        manual = self.book.manual_codes
        return self.book.marks((manual[text] for text in texts), self.book.tree.ids, stated=True)
