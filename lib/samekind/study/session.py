"""An open study: records each event, saves it, and keeps the engine up to date."""

import contextlib
import weakref
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from samekind._util.arrays import Floats, Ints
from samekind._util.behind import Behind
from samekind.active import ASIDE, Geometry, Groups, Pair, SampledEngine, refocus
from samekind.active.given_start import GivenStartEngine
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.codebooks.tones import Tones
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import SecondEncoder
from samekind.errors import InputError, Note, count
from samekind.groups import refocusing
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import Grouping, n_kinds
from samekind.groups.subgroups import Cells, Subgrouping
from samekind.study import checkpoints
from samekind.study.changes import changes_to_edited_groups
from samekind.study.coded import CodedCache
from samekind.study.events import (
    Add,
    Answered,
    AnsweredByOther,
    Event,
    Outcome,
    Refocus,
)
from samekind.study.file.schema import Snapshot, Start, at_version
from samekind.study.file.storage import OvertakenError, StudyFile
from samekind.study.log import Log
from samekind.study.replay import Replay


class Session:
    """An open study. All its state follows from the log, which an event joins once it is saved."""

    def __init__(
        self,
        snapshot: Snapshot,
        file: StudyFile | None,
        note: Note,
        engine: tuple[Start, SampledEngine] | None = None,
        replayed: Replay | None = None,
    ) -> None:
        self.file = file
        self.note = note
        #: The texts that the last step taken here put in another group.
        self.last_moved: Ints = np.empty(0, dtype=np.intp)
        self.second = SecondEncoder(note)
        # Replaced as one, so that an interrupt finds the study before a step or after it.
        self._snapshot = snapshot
        #: The engine, with the start that it is for. Another start needs another engine.
        self._engine = engine
        #: The replay that the engine has been brought to.
        self._replayed = replayed
        self._coded = CodedCache(self.second)
        self._reading_second: Behind[Floats | None] | None = None
        #: Cache of the last sub-groups, keyed by the corpus, the start and the groups.
        self._subgrouping: Subgrouping | None = None

    @property
    def replay(self) -> Replay:
        return self._snapshot.replay

    @property
    def snapshot(self) -> Snapshot:
        """The whole study as it is now, with its groups described."""
        grouping = self.grouping
        return replace(self._snapshot, grouping=grouping)

    @property
    def start(self) -> Start:
        return self._snapshot.start

    @property
    def log(self) -> Log:
        return self.replay.log

    @property
    def embedded(self) -> EmbeddedCorpus:
        return self.replay.embedded

    @property
    def engine(self) -> SampledEngine:
        """The engine, at the present. It starts when it is first needed."""
        return self._engine_at(self._snapshot)

    @property
    def grouping(self) -> Grouping:
        """The groups as they were last seen: from the file, until a step is taken."""
        if (grouping := self._snapshot.grouping) is None:
            self._snapshot = self._described(self._snapshot)
            return self.grouping
        return grouping

    @property
    def question(self) -> Pair | None:
        """The engine's question. The one in the file needs no engine."""
        grouping = self._snapshot.grouping
        return (grouping and grouping.question) or self.engine.question()

    @property
    def grouped(self) -> GroupedTexts:
        return self.grouped_in(self.replay, self.grouping)

    def grouped_in(self, replay: Replay, grouping: Grouping) -> GroupedTexts:
        """Return the groups in this replay, or in one that is about to be saved."""
        confirmed = replay.confirmed(grouping.labels)
        misfits = None if replay.misfits is None else replay.misfits & ~confirmed
        fine = self._subgroups(replay.embedded, grouping)
        answered = (grouping.labels != ASIDE) & ~replay.left_out.non_answers
        placed = replay.placed
        return GroupedTexts(
            replay.embedded, grouping, fine, placed, confirmed, misfits, answered, replay.formed_in
        )

    @property
    def subgrouping(self) -> Subgrouping:
        return self._subgroups(self.embedded, self.grouping)

    def _subgroups(self, embedded: EmbeddedCorpus, grouping: Grouping) -> Subgrouping:
        known, start = self._subgrouping, self._snapshot.start.labels
        if known is None or known.cells.embedded is not embedded or known.cells.start is not start:
            known = Subgrouping(Cells(embedded, start), grouping)
        elif known.grouping is not grouping:
            known = Subgrouping(known.cells, grouping)
        self._subgrouping = known
        return known

    def labels(self, n_answers: int | None = None) -> Ints:
        """Return each distinct text's group, now or as it was after `n_answers` answers."""
        if n_answers is None or n_answers == len(self.replay.answers):
            return self._groups.labels
        return self.engine.groups(self.replay.n_steps_before(self.replay.answers[n_answers])).labels

    def coded(self, book: BookState, replay: Replay | None = None) -> CodedTexts:
        """Return a codebook's result: now, or in a replay that is about to be saved."""
        return self._coded.get(replay or self.replay, book.id)

    def is_early(self, book: BookState) -> bool:
        """Return whether a codebook's cards come from a sample, and so need no other vectors."""
        return self._coded.is_early(self.replay, book)

    def for_cards(self, book: BookState) -> CodedTexts:
        """Return the result that a codebook's next card is chosen and ticked from."""
        return self._coded.get(self.replay, book.id, for_cards=True)

    def read_ahead(self, book: BookState) -> Behind[None] | None:
        """Return the job that reads a new codebook's texts while its first cards are dealt."""
        return self._coded.read_ahead(self.replay, book.id)

    def final(self, book: BookState, replay: Replay | None = None) -> FinalThemes:
        """Return the themes that a codebook's rows are exported with."""
        return self._coded.final(replay or self.replay, book.id)

    def tones(self, book: BookState) -> Callable[[], Tones] | None:
        return self._coded.tones(self.replay, book.id)

    def keep_open(self, pair: Pair) -> None:
        """Go on asking a question that was put before this session began, if it is unanswered."""
        keys, grouping = self.embedded.corpus.keys, self.grouping
        if frozenset([keys[pair.left], keys[pair.right]]) not in self.replay.answers_by_pair:
            self._snapshot = replace(self._snapshot, grouping=replace(grouping, question=pair))

    def fork(self) -> "Session":
        """Return a session with no file, in which to try steps. It shares the work done so far."""
        engine = (self.start, self.engine.fork())
        return Session(self._snapshot, None, lambda _: None, engine, self._replayed)

    def save(self, saved: Snapshot | None) -> None:
        """Write the study over a file that holds `saved`, or over none."""
        if self.file is not None:
            self.file.write(self.snapshot, saved)

    def record(
        self,
        events: Sequence[Event],
        embedded: EmbeddedCorpus | None = None,
        before_saving: Callable[[Replay, Grouping], None] | None = None,
        then: Sequence[Event] = (),
        batch: int | None = None,
    ) -> None:
        """Take events as one step, all or none.

        Adding rows also gives the new `embedded`. If `before_saving` raises, no step is taken.
        The events in `then` build on the others, so they cannot be checked beforehand. With a
        `batch`, they join the step that began with that entry.
        """
        while events := [checked for event in events if (checked := event.checked(self))]:
            try:
                return self._record([*events, *then], embedded, before_saving, batch)
            except OvertakenError:
                self.catch_up(events)
            except InputError:
                raise
            except BaseException:
                # An interrupt may have come just after the file took the step.
                with contextlib.suppress(InputError):
                    self._reload()
                raise
        return None

    def record_answers(
        self, answers: Sequence[Answered | AnsweredByOther], batch: int | None = None
    ) -> None:
        """Record answers and, in the same step, any change of view that they lead to."""
        n_before = len(self.engine.fit.answers)
        self.record(answers, batch=batch)
        is_due = refocusing.is_due(n_before, len(self.engine.fit.answers))
        if is_due and self.has_views and (event := self._refocus()):
            self.record([event], batch=self.log.entries[-1].batch)

    def read_second_ahead(self) -> None:
        """Have the second encoder read the texts while the user answers. It changes no result."""
        if self._reading_second is not None:
            self._reading_second.resumed()
        elif self.has_views and refocusing.may_want_second(self.embedded, len(self.replay.answers)):
            # If it fails, the answer that needs the model will say why.
            self._reading_second = Behind(self.embedded.second_vectors)
            weakref.finalize(self, self._reading_second.cancel)

    @property
    def has_views(self) -> bool:
        """Whether answers may change the view. They may not if the user gave the first groups."""
        return refocusing.has_views(self.embedded) and not self.start.given

    def _refocus(self) -> Refocus | None:
        """Return the event that takes the study to a better view, if there is one."""
        fit, embedded, present = self.engine.fit, self.embedded, self.replay.mix
        if not refocus.can_learn(fit):
            return None
        try:
            merits = refocusing.merits_of(fit, embedded, present, not self.second.has_failed)
        except InputError as error:
            if self.second.has_failed or present.tone:
                raise
            self.second.fail(error)
            return self._refocus()
        found = refocusing.chosen(fit, embedded, present, merits)
        return None if found is None else Refocus(*found)

    @property
    def _groups(self) -> Groups | Grouping:
        return self._snapshot.grouping or self.engine.groups()

    def _record(
        self,
        events: Sequence[Event],
        embedded: EmbeddedCorpus | None,
        before_saving: Callable[[Replay, Grouping], None] | None,
        batch: int | None,
    ) -> None:
        was, log = self._snapshot, self.log.plus(*events, batch=batch)
        replay = was.replay.with_log(log) if embedded is None else Replay(log, embedded)
        snapshot, moved, notes = replace(was, replay=replay), self.last_moved[:0], []
        if log.version != self.log.version:
            snapshot = at_version(was, log)
        elif not was.is_unread and any(event.regroups_in(self) for event in events):
            before, after = self._groups, self._engine_at(snapshot).groups()
            n = min(len(before.labels), len(after.labels))
            moved = np.flatnonzero(before.labels[:n] != after.labels[:n])
            outcome = _outcome(replay.embedded.corpus.copies, moved, before.labels, after)
            self._replayed = replay = replay.with_log(log.with_outcome(outcome))
            snapshot = replace(was, replay=replay, grouping=None)
            notes = changes_to_edited_groups(was.replay, before, replay, after, events[-1])
        if snapshot.grouping is None and (self.file is not None or before_saving is not None):
            is_same = snapshot.replay.embedded is was.replay.embedded
            snapshot = self._described(snapshot, was.grouping if is_same else None)
        if before_saving is not None and snapshot.grouping is not None:
            before_saving(snapshot.replay, snapshot.grouping)
        if self.file is not None:
            self.file.write(snapshot, was)
        self._snapshot, self.last_moved = snapshot, moved
        for note in notes:
            self.note(note)

    def _described(self, snapshot: Snapshot, earlier: Grouping | None = None) -> Snapshot:
        """Return a snapshot with its groups and, for a file, with what makes it quick to reopen."""
        replay, engine = snapshot.replay, self._engine_at(snapshot)
        grouping = Grouping.describe(replay.embedded, engine.groups(), earlier)
        if self.file is None:
            return replace(snapshot, grouping=grouping)
        return replace(
            snapshot,
            grouping=replace(grouping, question=engine.question()),
            checkpoints=checkpoints.renewed(snapshot.checkpoints, engine, replay),
        )

    def refresh(self) -> None:
        """Take in what another kernel did, so that a file has all the study's steps."""
        if self.file is not None and not self.file.holds(self._snapshot):
            with contextlib.suppress(InputError):  # replaced, so this session's work is its own
                self.catch_up()

    def catch_up(self, events: Sequence[Event] = ()) -> None:
        """Take in what another kernel did. Answers and edits name texts, so they still hold."""
        assert self.file is not None
        was, before = self.replay, self._groups
        if not (n_steps := self._reload()):  # it has only finished reading the texts
            return
        news = f"{self.file.path.name} had {count(n_steps, 'step')} from somewhere else"
        for note in changes_to_edited_groups(was, before, self.replay, self._groups, None):
            self.note(note)
        if not all(event.commutes for event in events):
            raise InputError(
                f"{news}, such as another notebook, so this one was not taken. The study is now "
                "up to date: look at it and try again."
            )
        self.note(f"{news}, such as another notebook. They now count here too.")

    def _reload(self) -> int:
        """Load the study from its file, and return how many entries that added."""
        if self.file is None:
            return 0
        ours, saved, known = self._snapshot, self.file.read(), self.log.entries
        if (
            saved is None
            or saved.identity not in (ours.identity, ours.identity_once_read)
            or saved.replay.log.entries[: len(known)] != known
        ):
            raise InputError(
                f"{self.file.path} has been replaced by another study or an older copy, so this "
                "step was not taken.",
                "file_replaced",
                way_out="Save this one's answers with export_answers, or open the file again.",
            )
        new = saved.replay.log.entries[len(known) :]
        is_same = (saved.identity, saved.replay.log.version) == (ours.identity, self.log.version)
        if is_same and not any(isinstance(entry.event, Add) for entry in new):
            saved = replace(saved, replay=ours.replay.with_log(saved.replay.log), start=ours.start)
        self._snapshot = saved
        return len(new)

    def _engine_at(self, snapshot: Snapshot) -> SampledEngine:
        start, replay, embedded = snapshot.start, snapshot.replay, snapshot.replay.embedded
        saved = None
        if self._engine is None or self._engine[0] is not start:
            saved = checkpoints.states(snapshot.checkpoints, replay)
            self._replayed, first = None, embedded.geometry.head(len(start.labels))
            kind = GivenStartEngine if start.given else SampledEngine
            engine = kind(first, start.labels, start.max_groups, embedded.stages[0])
            self._engine = (start, engine)
        if self._replayed is not replay:
            self._replayed = None
            views: dict[Hashable, Geometry] = {
                mix: embedded.graph_in(mix).geometry for mix in set(replay.mixes)
            }
            voters = embedded.out_of_sample_in(replay.mix)
            self._engine[1].replay_all(replay.steps(), embedded.geometry, voters, views, saved)
            self._engine[1].weigh(embedded.corpus.copies)
            self._replayed = replay
        return self._engine[1]


def _outcome(copies: Ints, moved: Ints, before: Ints, after: Groups) -> Outcome:
    confidence = float(np.average(after.confidence, weights=copies))
    n_moved = int(copies[moved].sum())
    return Outcome(n_moved, confidence, n_kinds(before), n_kinds(after.labels))
