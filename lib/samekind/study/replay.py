"""The log as it applies to the texts of now: keys become positions, and entries engine steps."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind.active import Answer, QuestionKind, Step, edits
from samekind.study.embedded import EmbeddedCorpus
from samekind.study.log import SOURCE_CHANGES, Entry, Log


@dataclass(frozen=True, eq=False)
class Replay:
    """An entry about texts that have left the corpus waits for them to come back."""

    log: Log
    #: With every addition that can still be redone.
    whole: EmbeddedCorpus

    def noting(self, **details: Any) -> "Replay":
        """Add details to the last entry."""
        return Replay(self.log.noting(**details), self.whole)

    @cached_property
    def embedded(self) -> EmbeddedCorpus:
        embedded = self.whole
        while len(embedded.features.stages) > 1 + len(self.log.arrivals):
            embedded = embedded.before_addition
        return embedded

    @cached_property
    def acts(self) -> list[tuple[Entry, list[Step]]]:
        """The entries that count, in the order in which they are followed, with their steps."""
        stages, arrivals = self.embedded.features.stages, [e.number for e in self.log.arrivals]
        sizes = [len(stage.texts) for stage in stages]
        acts = []
        for entry in self.log.standing:
            stage = bisect_right(arrivals, entry.number)
            steps: list[Step] = []
            if entry.action == "answer":
                if not (answers := self.pairs_of(entry)):
                    continue
                last = max(max(answer.left, answer.right) for answer in answers)
                stage, steps = max(stage, bisect_right(sizes, last)), list(answers)
            elif entry.action in {"move", "set aside", "merge", "split", "rename", "resize"}:
                if (edit := self._edit(entry, sizes[stage])) is None:
                    continue
                steps = [edit]
            acts.append(((stage, entry.number not in arrivals), entry, steps))
        return [(entry, steps) for _, entry, steps in sorted(acts, key=lambda act: act[0])]

    @cached_property
    def answers(self) -> list[Entry]:
        return [entry for entry, _ in self.acts if entry.action == "answer"]

    @cached_property
    def moved(self) -> set[int]:
        """The texts that were moved or set aside by hand."""
        moves = (edits.MoveTexts, edits.SetAside)
        steps = (step for _, own in self.acts for step in own)
        return {text for step in steps if isinstance(step, moves) for text in step.texts}

    def confirmed(self, labels: Ints) -> Flags:
        """Mark the texts moved by hand, and those that a yes joins to another of their group."""
        yeses = (step for entry in self.answers if entry["same"] for step in self.pairs_of(entry))
        pairs = np.array([(yes.left, yes.right) for yes in yeses], dtype=np.intp).reshape(-1, 2)
        marked = np.zeros(len(labels), dtype=bool)
        marked[pairs[labels[pairs[:, 0]] == labels[pairs[:, 1]]]] = True
        marked[list(self.moved)] = True
        return marked

    @cached_property
    def misfits(self) -> Flags | None:
        """Mark the texts that no group fitted when they came. None if none came later."""
        lists = [
            e["misfits"] for e in self.log.standing if e.action == "add" or e.details.get("misfits")
        ]
        if not lists:
            return None
        keys = set().union(*lists)
        return np.array([key in keys for key in self.embedded.corpus.keys])

    @property
    def n_waiting(self) -> int:
        return len(self.log.standing) - len(self.acts)

    def steps(self, n_answers: int | None = None) -> list[Step]:
        """Return what the engine follows: all, or what came before the answer after so many."""
        stage_of = {entry.number: i for i, entry in enumerate(self.log.arrivals, start=1)}
        stop = None if n_answers is None else self.answers[n_answers:][:1]
        steps: list[Step] = []
        for entry, own in self.acts:
            if stop and entry is stop[0]:
                break
            if entry.number in stage_of:
                stage = self.embedded.features.stages[stage_of[entry.number]]
                own = [edits.Grow(stage.geometry, len(stage.texts))]
            steps += own
        return steps

    @cached_property
    def undoable(self) -> list[int]:
        """The last act, or all the answers that were imported with it."""
        sealed = max((e.number for e in self.log.standing if e.action in SOURCE_CHANGES), default=0)
        last = max(
            (
                entry
                for entry, _ in self.acts
                if entry.action not in SOURCE_CHANGES
                and (entry.action != "add" or entry.number > sealed)
            ),
            key=lambda entry: entry.number,
            default=None,
        )
        if last is None or "batch" not in last.details:
            return [] if last is None else [last.number]
        return [e.number for e in self.log.standing if e.details.get("batch") == last["batch"]]

    def pairs_of(self, entry: Entry) -> list[Answer]:
        """A "none of these" is a no to each group that was offered."""
        position, details = self.embedded.corpus.position, entry.details
        others = details.get("others", []) if details["same"] is False else []
        if details["left"] not in position or details["right"] not in position:
            return []
        move: QuestionKind = "place" if details["move"] == "audit" else details["move"]
        decisive = details.get("regrouped", False)
        return [
            Answer(position[details["left"]], position[key], move, details["same"], decisive)
            for key in [details["right"], *others]
            if key in position
        ]

    def _edit(self, entry: Entry, n_texts: int) -> edits.Edit | None:
        def present(keys: list[str]) -> edits.Texts:
            found = (self.embedded.corpus.position.get(key, n_texts) for key in keys)
            return tuple(text for text in found if text < n_texts)

        if entry.action == "resize":
            return edits.Resize(entry["n_groups"] and min(entry["n_groups"], n_texts))
        texts = present(entry.details.get("texts", []))
        groups = tuple(filter(None, map(present, entry.details.get("groups", []))))
        match entry.action:
            case "move" if texts and len(groups) == len(entry["groups"]):
                return edits.MoveTexts(texts, groups[0] if groups else (), entry["name"])
            case "set aside" if texts:
                return edits.SetAside(texts)
            case "merge" if groups:
                return edits.MergeGroups(groups)
            case "split" if groups:
                return edits.SplitGroup(groups[0])
            case "rename" if groups:
                return edits.Rename(groups[0], entry["name"])
        return None
