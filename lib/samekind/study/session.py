"""A study's session: its log, the engine that follows the log, and the file that keeps it."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samekind._util.arrays import Ints
from samekind.active import ASIDE, Engine, Groups, SampledEngine
from samekind.errors import InputError, Note, count
from samekind.study.embedded import EmbeddedCorpus
from samekind.study.file.schema import Snapshot
from samekind.study.file.storage import OvertakenError, StudyFile
from samekind.study.grouping import Grouping
from samekind.study.log import SOURCE_CHANGES, Draft, Log
from samekind.study.replay import Replay


class Session:
    """The log is the truth. A step joins it only once it is on disk, and all else follows it."""

    def __init__(self, snapshot: Snapshot, file: StudyFile | None, note: Note) -> None:
        self.file = file
        self._note = note
        # Replaced as one, so that an interrupt finds the study before a step or after it.
        self._snapshot = snapshot
        self._engine: tuple[Ints, SampledEngine] | None = None
        self._followed: Replay | None = None

    @property
    def replay(self) -> Replay:
        return self._snapshot.replay

    @property
    def embedded(self) -> EmbeddedCorpus:
        return self.replay.embedded

    @property
    def engine(self) -> Engine:
        """The engine, at the present. It starts when it is first needed."""
        return self._follow(self.replay)

    @property
    def grouping(self) -> Grouping:
        """The groups as they were last seen: from the file, until a step is taken."""
        if (grouping := self._snapshot.grouping) is None:
            grouping = Grouping.describe(self.embedded, self.engine.groups())
            self._snapshot = replace(self._snapshot, grouping=grouping)
        return grouping

    def labels(self, n_answers: int | None = None) -> Ints:
        """Return each distinct text's group now, or before the answer after the first so many."""
        if n_answers is not None:
            return self.engine.groups(len(self.replay.steps(n_answers))).labels
        return (self._snapshot.grouping or self.engine.groups()).labels

    def save(self, earlier: Log) -> None:
        """Write the whole study over a file that has this log."""
        if self.file is not None:
            self.file.write(replace(self._snapshot, grouping=self.grouping), earlier)

    def record(self, drafts: Sequence[Draft], embedded: EmbeddedCorpus | None = None) -> None:
        """Take steps, all or none. Adding rows also gives the new `embedded`."""
        while True:
            try:
                return self._record(drafts, embedded)
            except OvertakenError:
                self._catch_up(drafts)
            except InputError:
                raise
            except BaseException:
                # An interrupt may have come just after the file took the step.
                with contextlib.suppress(InputError):
                    self._reload()
                raise

    def _record(self, drafts: Sequence[Draft], embedded: EmbeddedCorpus | None) -> None:
        before, earlier = self.labels(), self.replay.log
        replay = Replay(earlier.plus(*drafts), embedded or self.replay.whole)
        engine = self._follow(replay)
        groups = engine.groups()
        outcome = _outcome(replay.embedded.corpus.copies, before, groups)
        if (
            drafts[-1][0] == "answer"
            and engine.regrouped
            and replay.answers[-1].number > len(earlier)
        ):
            outcome["regrouped"] = True
        self._followed = replay = replay.noting(**outcome)
        snapshot = replace(self._snapshot, replay=replay, grouping=None)
        if self.file is not None:
            snapshot = replace(snapshot, grouping=Grouping.describe(replay.embedded, groups))
            self.file.write(snapshot, earlier, whole=embedded is not None)
        self._snapshot = snapshot

    def _catch_up(self, drafts: Sequence[Draft]) -> None:
        """Take in what another kernel did. Answers and edits name texts, so they still hold."""
        assert self.file is not None
        n_steps = self._reload()
        news = f"{self.file.path.name} had {count(n_steps, 'step')} from somewhere else"
        if any(action in {"undo", "redo", "add"} for action, _ in drafts):
            raise InputError(
                f"{news}, such as another notebook, so this one was not taken. The study is now "
                "up to date: look at it and try again."
            )
        self._note(f"{news}, such as another notebook. They now count here too.")

    def _reload(self) -> int:
        """Become what the file holds, and return how many entries that added."""
        if self.file is None:
            return 0
        ours, saved = self._snapshot, self.file.read()
        known = ours.replay.log.entries
        if (
            saved is None
            or saved.identity != ours.identity
            or saved.replay.log.entries[: len(known)] != known
        ):
            raise InputError(
                f"{self.file.path} has been replaced by another study or an older copy, so this "
                "step was not taken. Save this one's answers with export_answers, or open the "
                "file again."
            )
        new = saved.replay.log.entries[len(known) :]
        if not any(entry.action in {"add", *SOURCE_CHANGES} for entry in new):
            replay = Replay(saved.replay.log, ours.replay.whole)  # with its features computed
            saved = replace(saved, replay=replay, start=ours.start)
        self._snapshot = saved
        return len(new)

    def _follow(self, replay: Replay) -> Engine:
        start = self._snapshot.start
        if self._engine is None or self._engine[0] is not start:
            first = replay.embedded.features.stages[0]
            self._followed = None
            most, n_texts = first.settings.n_clusters, len(first.texts)
            self._engine = (start, SampledEngine(first.geometry, start, most, n_texts))
        if self._followed is not replay:
            self._followed = None
            features = replay.embedded.features
            self._engine[1].lead(replay.steps(), features.geometry, features.followers)
            self._followed = replay
        return self._engine[1]


def _outcome(copies: Ints, before: Ints, after: Groups) -> dict[str, object]:
    n = min(len(before), len(after.labels))
    return {
        "moved": int(copies[:n][after.labels[:n] != before[:n]].sum()),
        "confidence": float(np.average(after.confidence, weights=copies)),
        "n_groups_before": n_kinds(before),
        "n_groups_after": n_kinds(after.labels),
    }


def n_kinds(labels: Ints) -> int:
    """Count the groups, without the texts set aside."""
    return int(np.count_nonzero(np.bincount(labels[labels != ASIDE])))
