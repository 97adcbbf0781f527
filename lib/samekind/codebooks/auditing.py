"""A codebook's audits: the respondents that were drawn, and the samples that their codes make."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import Draw
from samekind.coding import UNSAID
from samekind.corpus.holders import Holders
from samekind.errors import InputError
from samekind.estimate import audit


class Stratum(NamedTuple):
    """Respondents whose figures rest on one random sample."""

    is_member: Flags
    #: Mask of those that the sample was drawn from. The other members came later, and borrow it.
    could_be_drawn: Flags
    #: For each who is drawn and fully coded, the entry since which both are true; else 0.
    checked_at: Ints
    #: Mask of those who were drawn, and have a text that the user could not tell.
    is_skipped: Flags
    #: The entry of its first draw; 0 if it has none.
    first_draw: int

    @property
    def is_checked(self) -> Flags:
        return self.checked_at > 0

    @property
    def members(self) -> Ints:
        return np.flatnonzero(self.is_member)


@dataclass(frozen=True, eq=False)
class Audits:
    """What a codebook's audits have drawn and checked. Other authors' codes do not count.

    All draws from the same respondents add up to one sample, whatever was done between them.
    """

    coded: CodedTexts

    @cached_property
    def holders(self) -> Holders:
        """Each respondent's texts in the base."""
        return self.coded.embedded.corpus.by_respondent.only(self.coded.answered)

    def draw(self, n: int, arrivals: Sequence[int], n_entries: int) -> list[tuple[int, int]]:
        """Return `n` more respondents of those who came with these entries, as `Draw` has them."""
        embedded, draws = self.coded.embedded, self.coded.book.draws
        left = (self.holders.sizes > 0) & np.isin(self.coded.arrivals, arrivals)
        if n and not left.any():
            raise InputError("Nobody answered in that wave, so there is nothing to audit.")
        for own in draws:
            left[self._respondents(own) if own in self._open else self._settled(own)] = False
        if n and not left.any():
            raise InputError("Every row has been audited already.")
        texts, places = (own[left] for own in embedded.corpus.by_respondent.references)
        seed = f"{embedded.settings.random_state} {draws[0].entry if draws else n_entries + 1}"
        names = map("{} {}".format, embedded.corpus.keys_of(texts), places.tolist())
        drawn = audit.in_random_order(names, seed)[:n]
        return list(zip(texts[drawn].tolist(), places[drawn].tolist(), strict=True))

    @cached_property
    def to_code(self) -> list[int]:
        """The audited texts that still need a code, or one for themes that were added since."""
        book = self.coded.book
        manual, latest = book.manual_codes, max(book.since.values(), default=0)
        wanted: list[int] = []
        for draw in self._open:
            texts = self._texts(self._respondents(draw))
            coded = [text for text in texts if text in manual and manual[text].whole]
            marks = book.marks(map(manual.__getitem__, coded), book.tree.ids, stated=True)
            is_done = (marks != UNSAID).all(axis=1) | (max(draw.entry, latest) < book.kept_before)
            done = {
                t for t, ok in zip(coded, is_done, strict=True) if ok or manual[t].knew >= latest
            }
            wanted += [text for text in texts if text not in done]
        return [text for text in wanted if text not in book.skipped.get(None, ())]

    @cached_property
    def checked(self) -> list[int]:
        """The respondents who were drawn, and whose texts are all coded."""
        return sorted({own for found in self._checked.values() for own in found})

    @cached_property
    def strata(self) -> list[Stratum]:
        """The strata of all respondents, in the order of their arrival.

        Those who could be drawn by the same draws are a stratum, once enough of them are checked.
        Until then they borrow the sample of those who came before them.
        """
        draws = [draw for draw in self.coded.book.draws if draw.respondents]
        arrivals = self.coded.arrivals if draws else np.zeros(self.holders.n, np.intp)
        alike: dict[tuple[Draw, ...], list[int]] = {}
        for entry in np.unique(arrivals).tolist():
            alike.setdefault(tuple(d for d in draws if entry in d.arrivals), []).append(entry)
        found: list[Stratum] = []
        for own_draws, came in alike.items():
            own = self._stratum(np.isin(arrivals, came), own_draws)
            n_answered = int(np.count_nonzero(self.holders.sizes[own.is_member]))
            if found and own.is_checked.sum() < min(audit.ENOUGH, max(1, n_answered)):
                found[-1] = found[-1]._replace(is_member=found[-1].is_member | own.is_member)
            else:
                found.append(own)
        return found

    def _stratum(self, is_member: Flags, draws: Sequence[Draw]) -> Stratum:
        checked_at, is_settled = np.zeros(len(is_member), np.intp), np.zeros_like(is_member)
        for draw in reversed(draws):
            checked = self._checked[draw.entry]
            checked_at[checked] = np.maximum(draw.entry, self._coded_at[checked])
            is_settled[self._settled(draw)] = True
        is_skipped = is_member & is_settled & (checked_at == 0)
        first = draws[0].entry if draws else 0
        return Stratum(is_member, is_member, checked_at * is_member, is_skipped, first)

    @cached_property
    def _checked(self) -> dict[int, list[int]]:
        """The checked respondents of each draw, by its entry."""
        return {
            draw.entry: [
                own for own in self._settled(draw) if self._coded[own] == self.holders.sizes[own]
            ]
            for draw in self.coded.book.draws
        }

    @cached_property
    def _open(self) -> list[Draw]:
        """The draws that have not been ended."""
        draws = self.coded.book.draws
        ended = max((draw.entry for draw in draws if not draw.respondents), default=0)
        return [draw for draw in draws if draw.entry > ended]

    @cached_property
    def _coded(self) -> Ints:
        """The number of each respondent's texts that the user has coded."""
        return self._count([t for t, code in self.coded.book.manual_codes.items() if code.whole])

    @cached_property
    def _coded_at(self) -> Ints:
        """The entry in which the user first coded the last of each respondent's texts."""
        manual, entries = self.coded.book.manual_codes, np.zeros(len(self.coded.answered), np.intp)
        entries[list(manual)] = [code.entry for code in manual.values()]
        return self.holders.reduced(np.maximum, entries, 0)

    @cached_property
    def _is_reached(self) -> Flags:
        """Mask of the respondents with a text that the user has coded or skipped."""
        return self._coded + self._count(list(self.coded.book.skipped.get(None, ()))) > 0

    def _count(self, texts: list[int]) -> Ints:
        marked = np.zeros(len(self.coded.answered), np.intp)
        marked[texts] = 1
        return self.holders.reduced(np.add, marked, 0)

    def _settled(self, draw: Draw) -> list[int]:
        return audit.settled_part(self._respondents(draw), self._is_reached.__getitem__)

    def _respondents(self, draw: Draw) -> list[int]:
        """Return those of a draw who are still in the base."""
        found = self.coded.embedded.corpus.by_respondent.referred_to(draw.respondents)
        return [own for own in found if self.holders.sizes[own]]

    def _texts(self, respondents: list[int]) -> list[int]:
        return self.holders.take(np.array(respondents, dtype=np.intp)).texts.tolist()
