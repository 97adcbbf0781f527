"""The append-only record of what a person did, from which everything else can be rebuilt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import pandas as pd

from samekind.active import Answer
from samekind.corpus import Corpus

Action = Literal["answer", "undo", "rebuild"]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Entry:
    """One act, numbered from 1. docs/study-file.md lists the details of each action."""

    number: int
    action: Action
    details: dict[str, Any]
    time: str = field(default_factory=_now)

    def as_answer(self, corpus: Corpus) -> Answer:
        left, right = (corpus.position[self.details[side]] for side in ("left", "right"))
        return Answer(left, right, self.details["move"], self.details["same"])


def not_undone(log: Iterable[Entry]) -> list[Entry]:
    answers = {}
    for entry in log:
        if entry.action == "answer":
            answers[entry.number] = entry
        elif entry.action == "undo":
            del answers[entry.details["entry"]]
    return list(answers.values())


def standing(log: Iterable[Entry], corpus: Corpus) -> list[Entry]:
    """Return the answers that count. One about a text that has gone waits for it to come back."""
    return [
        entry
        for entry in not_undone(log)
        if entry.details["left"] in corpus.position and entry.details["right"] in corpus.position
    ]


def answers_frame(entries: Iterable[Entry], corpus: Corpus) -> pd.DataFrame:
    rows = []
    for entry in entries:
        left, right, move, same = entry.as_answer(corpus)
        pair = (*corpus.first_row[[left, right]], corpus.as_typed(left), corpus.as_typed(right))
        outcome = (entry.details["moved"], entry.details["confidence"])
        rows.append((*pair, same, move, *outcome, pd.Timestamp(entry.time)))
    names = "left right left_text right_text answer move moved confidence time"
    # Objects, so that "can't tell" stays None beside True and False.
    return pd.DataFrame(rows, columns=names.split()).astype({"answer": object})
