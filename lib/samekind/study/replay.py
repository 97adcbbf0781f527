"""The log as it applies to the present texts: keys become positions, and events engine steps."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce
from itertools import compress
from typing import NamedTuple, cast

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind.active import Answer, Grow, Refocus, Step, edits
from samekind.codebooks.state import BookState
from samekind.corpus.columns import plain
from samekind.corpus.variables import Variables
from samekind.deliver.delivery import Delivery
from samekind.deliver.rows import with_waves
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import MEANING, Mix
from samekind.errors import InputError
from samekind.groups import non_answers
from samekind.study.events import Add, Answered, AnsweredByOther, Event, Move, Positions, SetAside
from samekind.study.events.base import Staged
from samekind.study.events.codebooks import BookEvent, Books, SetThemes
from samekind.study.events.codes import AboutTexts, PickQuote, Recode
from samekind.study.events.delivery import SetDelivery
from samekind.study.events.sources import NewTexts
from samekind.study.events.variables import SetVariable, edits_of
from samekind.study.log import Entry, Log
from samekind.study.pair_trust import PairTrust


class LeftOut(NamedTuple):
    #: For each text, the entry that set it aside, or 0.
    aside_at: Ints
    non_answers: Flags

    @property
    def are_in(self) -> Flags:
        return (self.aside_at == 0) & ~self.non_answers


class _Translations(NamedTuple):
    """Cache of the engine's steps for each entry. It is valid for one number of stages."""

    embedded: EmbeddedCorpus
    #: The steps that no entry made, which keep some texts out of the groups.
    unlogged: list[Staged]
    #: Where all the texts are, and those that are grouped.
    positions: Positions
    grouped: Positions
    #: By entry number.
    steps: dict[int, tuple[Event, list[Staged] | None]]
    #: Returns the variables with no edits. They cache each column that has been read.
    variables: Callable[[], Variables]


@dataclass
class _Folded:
    """Cache of the codebooks last computed. Its key is the log that they come from."""

    latest: tuple[Log, Books] | None = None


@dataclass(frozen=True, eq=False)
class Replay:
    """A log on a corpus. An entry about texts that have left it waits for them to come back."""

    log: Log
    #: With every addition that can still be redone.
    whole: EmbeddedCorpus
    _known: _Translations | None = field(default=None, repr=False)
    _folded: _Folded = field(default_factory=_Folded, repr=False)

    def with_log(self, log: Log) -> "Replay":
        """Return the replay of another log on the same texts, with the same caches."""
        return replace(self, log=log, _known=self._translations)

    @property
    def embedded(self) -> EmbeddedCorpus:
        """The texts without the additions that are undone."""
        return self._translations.embedded

    @property
    def positions(self) -> Positions:
        return self._translations.positions

    @cached_property
    def entries(self) -> list[Entry[Event]]:
        """The entries that stand and do not wait."""
        return [entry for entry in self.log.standing if self._staged(entry) is not None]

    @property
    def n_waiting(self) -> int:
        return len(self.log.standing) - len(self.entries)

    @cached_property
    def answers(self) -> list[Entry[Answered]]:
        """The answers among `entries`, in the order in which they are replayed."""
        by_number = {entry.number: entry for entry in self.log.of_kind(Answered)}
        return [by_number[n] for n in dict.fromkeys(self.step_entries) if n in by_number]

    @cached_property
    def answers_by_pair(self) -> dict[frozenset[str], list[Entry[Answered]]]:
        found: dict[frozenset[str], list[Entry[Answered]]] = {}
        for entry in self.answers:
            found.setdefault(entry.event.pair, []).append(entry)
        return found

    @cached_property
    def pair_trust(self) -> PairTrust:
        """How the other authors' answers compare with the user's."""
        others = [entry.event for entry in self.entries if isinstance(entry.event, AnsweredByOther)]
        manual = [entry.event for entry in self.entries if isinstance(entry.event, Answered)]
        return PairTrust(manual, others)

    @cached_property
    def step_entries(self) -> list[int]:
        """For each of the engine's steps, the number of the entry that it comes from."""
        return [number for number, _ in self._ordered]

    def steps(self) -> list[Step]:
        """Return what the engine replays. Arrivals need the graph, so this may build it."""
        ordered = zip(self._ordered, self.mixes, strict=False)
        return [step or self._arrival(number, mix) for (number, step), mix in ordered]

    @cached_property
    def mixes(self) -> list[Mix]:
        """The mix of views that the groups are formed in before each step, and after the last."""
        mixes = [MEANING]
        for _, step in self._ordered:
            mixes.append(cast("Mix", step.view) if isinstance(step, Refocus) else mixes[-1])
        return mixes

    def view_after(self, n_steps: int) -> Hashable:
        """Return the engine's name for its view after this many steps."""
        views = (step.view for _, step in self._ordered[:n_steps] if isinstance(step, Refocus))
        return [None, *views][-1]

    @property
    def mix(self) -> Mix:
        return self.mixes[-1]

    @property
    def formed_in(self) -> Mix:
        """The mix in which the groups were last formed anew. The map is drawn in it."""
        anew = (step for _, step in self._ordered[::-1] if isinstance(step, Refocus) and step.seeds)
        return next((cast("Mix", step.view) for step in anew), MEANING)

    def n_steps_before(self, entry: Entry[Event]) -> int:
        return self.step_entries.index(entry.number)

    @cached_property
    def placed(self) -> list[int]:
        """The texts that were moved or set aside by hand."""
        moves = (entry.event for entry in self.entries if isinstance(entry.event, Move | SetAside))
        return [text for move in moves for text in self.positions.of(move.texts)]

    def confirmed(self, labels: Ints) -> Flags:
        """Mark the texts placed by hand, and those that the user's yes joins to their group."""
        own = {entry.number for entry in self.answers if not entry.event.by_program}
        answers = (s for number, s in self._ordered if number in own and isinstance(s, Answer))
        yeses = [(answer.left, answer.right) for answer in answers if answer.same]
        pairs = np.array(yeses, dtype=np.intp).reshape(-1, 2)
        marked = np.zeros(len(labels), dtype=bool)
        marked[pairs[labels[pairs[:, 0]] == labels[pairs[:, 1]]]] = True
        marked[self.placed] = True
        return marked

    @cached_property
    def misfits(self) -> Flags | None:
        """Mark the texts that no group fitted when they came. None if none came later."""
        events = [entry.event for entry in self.log.of_kind(NewTexts)]
        if not any(isinstance(event, Add) or event.misfits for event in events):
            return None
        marked = np.zeros(len(self.embedded.corpus), dtype=bool)
        marked[list(self.positions.of(key for event in events for key in event.misfits))] = True
        return marked

    @cached_property
    def foreign(self) -> Ints:
        """For each text that came on another subject, the entry that brought it; else 0."""
        entries = np.zeros(len(self.embedded.corpus), np.intp)
        for entry in self.log.of_kind(NewTexts):
            entries[list(self.positions.of(entry.event.foreign))] = entry.number
        return entries

    @cached_property
    def left_out(self) -> LeftOut:
        """The texts that are set aside, and the non-answers. A move ends either."""
        nothing = self.embedded.non_answers.copy()
        aside_at = np.zeros(len(nothing), np.intp)
        for entry in (e for e in self.log.standing if isinstance(e.event, Move | SetAside)):
            for _, step in entry.event.steps(self.positions) or []:
                if isinstance(step, edits.MoveTexts | edits.SetAside):
                    aside_at[list(step.texts)] = entry.number * isinstance(step, edits.SetAside)
                if isinstance(step, edits.MoveTexts):
                    nothing[list(step.texts)] = step.to.id == non_answers.GROUP.id
        return LeftOut(aside_at, nothing)

    def new_keys(self, later: EmbeddedCorpus) -> tuple[str, ...]:
        """Return the keys that `later` has beyond these texts, if a codebook may need to know."""
        known = self.positions.of_key
        return tuple(key for key in later.corpus.keys if key not in known) if self.books else ()

    @cached_property
    def table_entries(self) -> list[int]:
        """The entry that brought each table. The source may have taken in the earliest ones."""
        added, n_tables = (
            [e.number for e in self.log.of_kind(Add)],
            len(self.embedded.corpus.tables),
        )
        return [0, *added[len(added) + 1 - n_tables :]]

    @cached_property
    def arrivals(self) -> Ints:
        """The entry with which each respondent came, or with which the last of their texts did."""
        corpus = self.embedded.corpus
        by_text, is_out = np.zeros(len(corpus), np.intp), self.embedded.non_answers.copy()
        for entry in self.log.standing:
            by_text[list(self.positions.of(entry.event.joining))] = entry.number
            if isinstance(entry.event, Move | SetAside):
                texts = np.array(self.positions.of(entry.event.texts), np.intp)
                by_text[texts[is_out[texts] & isinstance(entry.event, Move)]] = entry.number
                is_out[texts] = isinstance(entry.event, SetAside)
        tables = np.array(self.table_entries)[corpus.rows.table[corpus.rows.first_of_respondent]]
        return np.maximum(tables, corpus.by_respondent.reduced(np.maximum, by_text, 0))

    @cached_property
    def delivery(self) -> Delivery:
        changes = (entry.event.changes for entry in self.log.of_kind(SetDelivery))
        return reduce(Delivery.changed, changes, Delivery())

    @cached_property
    def variables(self) -> Variables:
        """The variables of the input's rows, with the user's edits."""
        edits = edits_of(entry.event for entry in self.log.of_kind(SetVariable))
        return self._translations.variables().edited(edits)

    @cached_property
    def vetoed(self) -> set[int]:
        """The texts that are quoted nowhere. A later star, or clearing the veto, ends that."""
        under: dict[int, str] = {}
        for pick in (entry.event for entry in self.log.of_kind(PickQuote)):
            for text in self.positions.of(pick.texts):
                if pick.starred is False:
                    under[text] = pick.theme
                elif pick.starred or under.get(text) == pick.theme:
                    under.pop(text, None)
        return set(under)

    @cached_property
    def books(self) -> Books:
        """The codebooks, by identity."""
        known, earlier = self._folded.latest or (Log(), {})
        n, entries = len(known), self.log.entries
        goes_on = 0 < n <= len(entries) and entries[n - 1] is known.entries[-1]
        if goes_on and all(isinstance(entry.event, BookEvent) for entry in entries[n:]):
            books = {id: book.copy() for id, book in earlier.items()}
            for entry in entries[n:]:
                if isinstance(entry.event, BookEvent) and self._staged(entry) is not None:
                    entry.event.replay_on(books, entry.number, self.positions)
        else:
            books = self.books_coded_before(len(self.log) + 1)
        self._folded.latest = (self.log, books)
        return books

    def books_coded_before(self, number: int) -> Books:
        """Return the codebooks with their present themes, but no code from this entry on."""
        books: Books = {}
        for entry in self.entries:
            event = entry.event
            if entry.number >= number and isinstance(event, SetThemes) and event.book in books:
                event = event.blind(books[event.book])
            is_later = entry.number >= number and isinstance(event, AboutTexts | Recode)
            if isinstance(event, BookEvent) and not is_later:
                event.replay_on(books, entry.number, self.positions)
        return books

    def book(self, id: str) -> BookState:
        if id not in self.books:
            raise InputError("That codebook is no longer in the study: it was removed or undone.")
        return self.books[id]

    @property
    def sentiment_book(self) -> BookState | None:
        return next((book for book in self.books.values() if book.is_sentiment), None)

    def book_named(self, name: str) -> BookState | None:
        return next((book for book in self.books.values() if plain(book.name) == plain(name)), None)

    @cached_property
    def undoable(self) -> tuple[int, ...]:
        """The entries that an undo would take back: the last batch to begin, of those it can."""
        is_sealed = False
        for last in sorted(self.entries, key=lambda own: (own.batch, own.number), reverse=True):
            is_sealed |= not last.event.undoable
            if last.event.undoable:
                batch = [entry for entry in self.log.standing if entry.batch == last.batch]
                if not (is_sealed and any(e.event.arrives or e.event.changes_input for e in batch)):
                    return tuple(entry.number for entry in batch)
        return ()

    @cached_property
    def _translations(self) -> _Translations:
        n_stages = 1 + len(self.log.arrivals)
        if self._known is not None and len(self._known.embedded.stages) == n_stages:
            return self._known
        embedded = self.whole.without_last(len(self.whole.stages) - n_stages)
        corpus, shown = embedded.corpus, embedded.in_find
        of_key = corpus.position
        positions = grouped = Positions(of_key, embedded.stages)
        hidden = positions.by_stage(compress(corpus.keys, ~shown))
        unlogged: list[Staged] = [(stage, edits.SetAside(texts)) for stage, texts in hidden]
        if texts := non_answers.first_texts(embedded):
            unlogged.append((0, edits.MoveTexts(texts, non_answers.GROUP, followers=False)))
        if not shown.all():
            grouped = Positions({key: n for key, n in of_key.items() if shown[n]}, embedded.stages)
        variables = cache(lambda: Variables(with_waves(corpus, corpus.frame, only_if_free=True)))
        return _Translations(embedded, unlogged, positions, grouped, {}, variables)

    def _staged(self, entry: Entry[Event]) -> list[Staged] | None:
        known = self._translations.steps
        if entry.number not in known or known[entry.number][0] is not entry.event:
            positions = self._translations.grouped if entry.event.regroups else self.positions
            known[entry.number] = (entry.event, entry.event.steps(positions))
        return known[entry.number][1]

    @cached_property
    def _ordered(self) -> list[tuple[int, Step | None]]:
        """Entry numbers with their steps; None for an arrival, and 0 for what no entry did.

        A step about a text that left the corpus and came back is put off until it has arrived.
        """
        arrivals = self.log.arrivals
        found: list[tuple[int, int, Step | None]] = [
            (stage, number, None) for stage, number in enumerate(arrivals, start=1)
        ]
        found += [(stage, 0, step) for stage, step in self._translations.unlogged]
        for entry in self.entries:
            own = bisect_right(arrivals, entry.number)
            staged = self._staged(entry) or []
            if isinstance(entry.event, AnsweredByOther):
                staged = self.pair_trust.weighed(entry.event, staged)
            found += [(max(own, stage), entry.number, step) for stage, step in staged]
        return [(number, step) for _, number, step in sorted(found, key=lambda step: step[0])]

    def _arrival(self, number: int, mix: Mix) -> Grow:
        embedded, stage = self.embedded, 1 + self.log.arrivals.index(number)
        graph, sizes = embedded.graph_in(mix), embedded.stages[stage - 1 : stage + 1]
        first, last = (min(size, embedded.n_sample) - graph.n_first for size in sizes)
        return Grow(number, sizes[1], graph.voters[first:last])
