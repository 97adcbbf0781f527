"""A codebook's audits: the respondents that were drawn, and the sample that their codes make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import Draw
from samekind.coding import UNSAID, YES, Marks
from samekind.corpus.holders import Holders
from samekind.deliver.results import Audited
from samekind.errors import InputError
from samekind.estimate import audit
from samekind.estimate.shares import Sample


@dataclass(frozen=True, eq=False)
class Audits:
    """What a codebook's audits have drawn and checked. Other authors' codes do not count."""

    coded: CodedTexts

    @cached_property
    def holders(self) -> Holders:
        """Each respondent's texts in the base."""
        return self.coded.embedded.corpus.by_respondent.only(self.coded.answered)

    @cached_property
    def n_rows(self) -> int:
        """The number of respondents that an audit is drawn from."""
        return int(np.count_nonzero(self.holders.sizes))

    def draw(self, n: int, n_entries: int) -> list[tuple[int, int]]:
        """Return `n` random respondents, as a `Draw` has them. None is drawn twice in a series."""
        embedded, left = self.coded.embedded, self.holders.sizes > 0
        for own in self._series(Draw(n_entries + 1, ((-1, 0),), self.n_rows))[-1][:-1]:
            left[self._respondents(own) if own in self._open else self._settled(own)] = False
        if n and not left.any():
            raise InputError("Every row has been audited already.")
        texts, places = embedded.corpus.by_respondent.references
        random = np.random.default_rng([embedded.settings.random_state, n_entries])
        order = np.lexsort([places, texts])
        drawn = random.choice(order[left[order]], min(n, left.sum()), replace=False)
        return list(zip(texts[drawn].tolist(), places[drawn].tolist(), strict=True))

    @cached_property
    def to_code(self) -> list[int]:
        """The texts of the latest audit that still need a code, for all the present themes."""
        book = self.coded.book
        texts = self._texts([own for draw in self._open for own in self._respondents(draw)])
        manual, latest = book.manual_codes, max(book.since.values(), default=0)
        coded = [text for text in texts if text in manual and manual[text].whole]
        is_complete = (self._marks(coded) != UNSAID).all(axis=1)
        done = {
            t
            for t, full in zip(coded, is_complete, strict=True)
            if full or manual[t].knew >= latest
        }
        done |= book.skipped.get(None, set())
        return [text for text in texts if text not in done]

    @cached_property
    def checked(self) -> list[int]:
        """The respondents that the estimates rest on."""
        return self._coded_in(self._in_force)

    def audited(self, holders: Holders) -> Audited | None:
        """Return the checked respondents among those who hold some of these texts.

        They come with the model from before the draw, which they cannot leak into.
        """
        holders = holders.only(self.coded.answered)
        if not (checked := [own for own in self.checked if holders.sizes[own]]):
            return None
        first, own = self._in_force[0], holders.take(np.array(checked))
        texts, places = np.unique(own.texts, return_inverse=True)
        own, by_text = Holders(own.holders, places, own.n), self._marks(texts.tolist())
        marks = own.any(by_text == YES).astype(np.int8)
        # The rows that speak of a later theme are no random sample until all of them do.
        marks[:, (by_text == UNSAID).any(axis=0)] = UNSAID
        model, codes = self.coded.before(first.entry), self.coded.book.manual_codes
        return Audited(
            Sample(np.array(checked), marks, int(np.count_nonzero(holders.sizes))),
            own.any(model.of(texts).decisions),
            lambda: 1 - holders.reduced(np.multiply, 1 - model.all.probabilities, 1),
            max(self.n_rows - first.n_rows, 0),
            int(own.any(np.array([codes[text].by_program for text in texts])).sum()),
        )

    def _series(self, *more: Draw) -> list[list[Draw]]:
        """Split the audits into series, each of which is one random sample.

        A series ends when other texts are coded or the rows change. The choice of those texts
        depends on the audit, so the audit cannot correct a model that has learnt from them.
        """
        book, series = self.coded.book, list[list[Draw]]()
        for draw in (draw for draw in (*book.draws, *more) if draw.respondents):
            earlier = series[-1] if series else []
            drawn = set(self._texts([one for own in earlier for one in self._respondents(own)]))
            goes_on = bool(earlier) and earlier[0].n_rows == draw.n_rows
            goes_on = goes_on and not any(
                earlier[0].entry < code.entry < draw.entry and text not in drawn
                for codes in book.codes.values()
                for text, code in codes.items()
            )
            series[len(series) - goes_on :] = [[*earlier, draw] if goes_on else [draw]]
        return series

    @cached_property
    def _open(self) -> list[Draw]:
        """The draws of the latest series that have not been ended."""
        ended = max((d.entry for d in self.coded.book.draws if not d.respondents), default=0)
        return [draw for series in self._series()[-1:] for draw in series if draw.entry > ended]

    @cached_property
    def _in_force(self) -> list[Draw]:
        latest_first = reversed(self._series())
        return audit.in_force(latest_first, lambda series: len(self._coded_in(series))) or []

    def _coded_in(self, series: list[Draw]) -> list[int]:
        manual = self.coded.book.manual_codes
        settled = dict.fromkeys(own for draw in series for own in self._settled(draw))
        return [own for own in settled if all(text in manual for text in self._texts([own]))]

    def _settled(self, draw: Draw) -> list[int]:
        skipped, codes = self.coded.book.skipped.get(None, set()), self.coded.book.manual_codes
        return audit.settled_part(
            self._respondents(draw),
            lambda own: all(
                t in skipped or (t in codes and codes[t].whole) for t in self._texts([own])
            ),
        )

    def _respondents(self, draw: Draw) -> list[int]:
        """Return those of a draw who are still in the base."""
        found = self.coded.embedded.corpus.by_respondent.referred_to(draw.respondents)
        return [own for own in found if self.holders.sizes[own]]

    def _texts(self, respondents: list[int]) -> list[int]:
        return (
            self.holders.take(np.array(respondents, dtype=np.intp)).texts.tolist()
            if respondents
            else []
        )

    def _marks(self, texts: list[int]) -> Marks:
        book = self.coded.book
        return book.marks((book.manual_codes[text] for text in texts), book.tree.ids, stated=True)
