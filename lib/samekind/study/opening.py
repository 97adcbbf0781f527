"""A new study's first questions and cards, from a sample, while the other texts are read."""

import uuid
import weakref
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from samekind._util.arguments import checked_answer
from samekind._util.arrays import Ints
from samekind._util.behind import Behind
from samekind.active import Engine, Pair, first_groups
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.sample import Sample
from samekind.errors import Note
from samekind.groups.first import Read, read
from samekind.groups.grouping import Grouping, n_kinds
from samekind.groups.question import Question
from samekind.study import asking
from samekind.study.events import Answered, Positions
from samekind.study.events.codebooks import AddCodebook
from samekind.study.file.schema import Snapshot, Start
from samekind.study.file.storage import OvertakenError, StudyFile
from samekind.study.log import Log
from samekind.study.replay import Replay
from samekind.study.session import Session

SAMPLE = 600
# About as many texts are read while the user answers a question. With fewer than twice as many, the
# study is ready soon enough without an opening.
TEXTS_PER_QUESTION = 1_500
MAX_QUESTIONS = 30
# No more groups are formed than leave each this many texts of the sample.
LEAST_SIZE = 6
_WHY = "The other texts are still being read, so this question is about the first of them."


def is_wanted(unread: EmbeddedCorpus) -> bool:
    """Return whether a new study begins with an opening: a model, many texts and no links."""
    is_slow = unread.settings.model is not None and len(unread.corpus) >= 2 * TEXTS_PER_QUESTION
    return is_slow and unread.links is None


def unread_snapshot(unread: EmbeddedCorpus) -> Snapshot:
    """Return a study that has its rows and settings, and as yet no vectors and no groups."""
    start = Start(np.empty(0, dtype=np.intp), unread.settings.n_clusters)
    return Snapshot(uuid.uuid4().hex, Replay(Log(), unread), start, Grouping.of_no_text())


class Opening:
    """Asks about a sample, for a number of answers that the size sets or until groups are needed.

    Its answers are saved as any others are, and the study's own engine replays them.
    """

    def __init__(self, snapshot: Snapshot, file: StudyFile | None, note: Note) -> None:
        self.file, self._note = file, note
        #: The study so far. It takes the steps that need no groups, and deals the early cards.
        self.unread = Session(snapshot, file, note)
        self._sample: tuple[Ints, Engine] | None = None
        self._reading: Behind[Read] | None = None
        #: The question that the user has been given, which stays open when the opening ends.
        self._open: Pair | None = None
        #: The number of answers that it was chosen from.
        self._n_answers = 0

    @property
    def replay(self) -> Replay:
        return self.unread.replay

    @property
    def reading(self) -> Behind[Read]:
        """The background reading of all texts. It starts on first use, and anew if it failed."""
        if self._reading is None or self._reading.has_failed:
            self._reading = Behind(partial(read, self.replay.whole))
            weakref.finalize(self, self._reading.cancel)
        return self._reading.resumed()

    def begin(self) -> None:
        """Read the sample, and have the other texts read behind it."""
        if self._sample is None:
            self._sample = _sample_engine(self.replay.whole)
            _ = self.reading

    def question(self) -> Question | None:
        """Return the open question; None once the opening has no more."""
        corpus, log = self.replay.whole.corpus, self.replay.log
        self._n_answers = len(log.of_kind(Answered))
        n_left = min(MAX_QUESTIONS, len(corpus) // TEXTS_PER_QUESTION) - self._n_answers
        # The cards end the opening whenever the texts have been read, which no question may show.
        has_cards = any(isinstance(entry.event, AddCodebook) for entry in log.entries)
        if n_left <= 0 or has_cards or not self.unread.snapshot.is_unread:
            return None
        self.begin()
        assert self._sample is not None
        texts, engine = self._sample
        place = {corpus.keys[text]: n for n, text in enumerate(texts)}
        positions = Positions(place, (len(place),))
        engine.replay([s for own in log.standing for _, s in own.event.steps(positions) or []])
        if (pair := engine.question()) is None:
            return None
        self._open = Pair(int(texts[pair.left]), int(texts[pair.right]), pair.kind)
        return asking.worded(corpus, *self._open, _WHY)

    def answer(self, asked: Question | str, same: Any) -> bool:
        """Save an answer to the open question. Return False if the whole study must take it."""
        question = self.question()
        if question is None or self._open is None or question.id != getattr(asked, "id", asked):
            return False
        left, right = question.id.split("-")
        answered, was = Answered(left, right, self._open.kind, checked_answer(same)), self.unread
        snapshot = replace(was.snapshot, replay=was.replay.with_log(was.log.plus(answered)))
        try:
            if self.file is not None:
                self.file.write(snapshot, was.snapshot)
        except OvertakenError:
            return False
        self.unread, self._open = Session(snapshot, self.file, self._note), None
        return True

    def session(self) -> Session:
        """Wait until all texts are read, and return the whole study, saved."""
        embedded, labels, notes = self.reading.result()
        while True:
            whole = saved = self.unread.snapshot
            if saved.is_unread:
                replay = Replay(saved.replay.log, embedded)
                start = Start(labels, saved.start.max_groups)
                whole = Snapshot(saved.identity_once_read, replay, start, None)
            session = Session(whole, self.file, self._note)
            if self._open is not None and len(session.log.of_kind(Answered)) >= self._n_answers:
                session.keep_open(self._open)
            try:
                if saved.is_unread:
                    session.save(saved)
                break
            except OvertakenError:
                self.unread.catch_up()
        for note in notes:
            self._note(note)
        return session


def _sample_engine(unread: EmbeddedCorpus) -> tuple[Ints, Engine]:
    """Return the sample's texts, and an engine that never widens: that is for the study's own."""
    settings, texts = unread.settings, np.flatnonzero(~unread.non_answers)[:SAMPLE]
    geometry = Sample(unread, texts).geometry
    n_groups = settings.n_clusters and min(settings.n_clusters, len(texts) // LEAST_SIZE)
    labels = first_groups(geometry, n_groups, settings.random_state)
    return texts, Engine(geometry, labels, n_kinds(labels))
