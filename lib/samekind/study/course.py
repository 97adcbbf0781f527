"""A study's course: its log, the engine that follows the log, and the file that keeps it."""

from functools import cached_property
from typing import Any

import numpy as np

from samekind.active import Engine, Pair, first_groups
from samekind.arrays import Ints
from samekind.errors import Note
from samekind.study import resume
from samekind.study.basis import Basis
from samekind.study.grouping import Grouping
from samekind.study.log import Action, Entry, standing
from samekind.study.storage import Contents, StudyFile


class Course:
    """The log is the truth. A step joins it only once it is on disk, and all else follows it."""

    def __init__(self, basis: Basis, start: Ints, log: list[Entry], file: StudyFile | None) -> None:
        self.basis = basis
        self.log = log
        self.file = file
        self._start = start
        # The groups last described, and the length that the log had then.
        self._described: tuple[int, Grouping] | None = None

    @classmethod
    def reopen(cls, saved: Contents, file: StudyFile) -> "Course":
        """Show the saved groups as they are. The engine starts when it is first needed."""
        course = cls(saved.basis, saved.start, saved.log, file)
        course._described = (len(saved.log), saved.grouping)
        return course

    @classmethod
    def begin(
        cls, basis: Basis, file: StudyFile | None, saved: Contents | None, note: Note
    ) -> "Course":
        """Start a study, or go on with the `saved` one on this basis."""
        earlier = [] if saved is None else saved.log
        if file is not None and saved is not None and basis.same_problem(saved.basis):
            course = cls.reopen(Contents(basis, saved.start, saved.log, saved.grouping), file)
        else:
            settings = basis.settings
            start = first_groups(basis.geometry, settings.n_clusters, settings.random_state)
            course = cls(basis, start, earlier, file)
            if saved is not None:
                change = resume.what_changed(saved, basis)
                course.log = [*earlier, course._entry("rebuild", {"change": change})]
                note(change)
        if file is not None:
            file.write(Contents(basis, course._start, course.log, course.grouping), len(earlier))
        return course

    @property
    def answers(self) -> list[Entry]:
        return standing(self.log, self.basis.corpus)

    @property
    def grouping(self) -> Grouping:
        if self._described is None or self._described[0] != len(self.log):
            self._described = (len(self.log), self._describe(self.log))
        return self._described[1]

    def labels(self, n_answers: int | None = None) -> Ints:
        """Return each distinct text's group now, or after the first `n_answers` answers."""
        if n_answers is None and self._described and self._described[0] == len(self.log):
            return self._described[1].labels
        return self._follow(self.log).groups(n_answers).labels

    def question(self) -> Pair | None:
        return self._follow(self.log).question()

    def answer(self, pair: Pair, same: bool | None) -> None:
        corpus = self.basis.corpus
        left, right = corpus.keys[pair.left], corpus.keys[pair.right]
        details = {"left": left, "right": right, "move": pair.move, "same": same}
        entry = self._entry("answer", details)
        before = self.labels()
        labels, confidence = self._follow([*self.log, entry]).groups()
        entry.details["moved"] = int(corpus.copies[labels != before].sum())
        entry.details["confidence"] = float(np.average(confidence, weights=corpus.copies))
        self._record(entry)

    def undo(self) -> bool:
        if not (answers := self.answers):
            return False
        self._record(self._entry("undo", {"entry": answers[-1].number}))
        return True

    def _entry(self, action: Action, details: dict[str, Any]) -> Entry:
        return Entry(len(self.log) + 1, action, details)

    def _record(self, entry: Entry) -> None:
        log = [*self.log, entry]
        if self.file is None:
            self.log = log
        else:
            grouping = self._describe(log)
            self.file.append(entry, grouping)
            self.log, self._described = log, (len(log), grouping)

    def _describe(self, log: list[Entry]) -> Grouping:
        return Grouping.describe(self.basis, *self._follow(log).groups())

    def _follow(self, log: list[Entry]) -> Engine:
        corpus = self.basis.corpus
        self._engine.follow([entry.as_answer(corpus) for entry in standing(log, corpus)])
        return self._engine

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.basis.geometry, self._start, self.basis.settings.n_clusters)
