"""The log as a person reads it: what was done, and what came of it."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from samekind.study.answer_tables import open_end_columns
from samekind.study.events import Add, Answered, AnsweredByOther, Event, Refocus
from samekind.study.events.answers import regrouping
from samekind.study.log import Entry
from samekind.study.replay import Replay
from samekind.study.session import Session


def answers_frame(replay: Replay) -> pd.DataFrame:
    """Return a row for each answer that stands, with what came of it when it was given."""
    corpus, rows = replay.embedded.corpus, []
    for entry in replay.answers:
        answer, outcome = entry.event, entry.outcome
        left, right = replay.positions.of([answer.left, answer.right])
        pair = (*corpus.first_row[[left, right]], corpus.as_typed(left), corpus.as_typed(right))
        # Of answers imported together, the last has the outcome of all.
        effect = (0, np.nan) if outcome is None else (outcome.moved, outcome.confidence)
        rows.append((*pair, answer.same, answer.kind, *effect, entry.time, entry.number))
    names = "left right left_text right_text answer move moved confidence time step"
    # Objects, so that "can't tell" stays None beside True and False.
    frame = pd.DataFrame(rows, columns=names.split()).astype({"answer": object})
    frame = frame.assign(time=pd.to_datetime(frame["time"], utc=True))
    pairs = [replay.positions.of([e.event.left, e.event.right]) for e in replay.answers]
    return frame.assign(**open_end_columns(corpus, pairs))


def history_frame(session: Session) -> pd.DataFrame:
    """Return a row for each entry that stands, and one for each run of another author.

    An answer of a run that goes against the rest has a row of its own. Where a later step has
    changed what came of an entry, its logged outcome gives way to what the engine makes of it now.
    """
    replay, engine, corpus = session.replay, session.engine, session.embedded.corpus
    against = set(np.array(replay.step_entries)[np.logical_or(*engine.contradictions())].tolist())
    regrouped: Counter[int] = Counter()
    for number, change in zip(replay.step_entries, engine.regroupings(), strict=True):
        regrouped[number] += change
    rows: list[tuple[Any, ...]] = []
    amended_from = len(replay.log) + 1
    folded = _folded(replay, against)
    for first in {entry.batch: entry for entry in reversed(folded.values())}.values():
        run = replay.log.batch_of(first)
        what = run[0].event.describe_all(session, tuple(entry.number for entry in run))
        rows.append((first.number, first.time, run[0].event.action, what, "", None, "", "", False))
    for entry in (own for own in reversed(replay.entries) if own.number not in folded):
        event, texts = entry.event, ["", ""]
        if isinstance(event, Answered | AnsweredByOther):
            texts = list(map(corpus.as_typed, replay.positions.of([event.left, event.right])))
        effect = _effect(entry) if entry.number < amended_from else ""
        effect = effect or regrouping(regrouped[entry.number])
        story = (event.action, event.describe(session), effect, getattr(event, "same", None))
        rows.append((entry.number, entry.time, *story, *texts, entry.number in against))
        amended_from = min(amended_from, event.amends_from or amended_from)
    names = "step time action what effect answer left_text right_text contradicts"
    frame = pd.DataFrame(sorted(rows), columns=names.split()).astype({"answer": object})
    return frame.assign(time=pd.to_datetime(frame["time"], utc=True)).set_index("step")


def _folded(replay: Replay, against: set[int]) -> dict[int, Entry[Event]]:
    """Return, by number, the entries that are listed only as part of their run."""
    of_runs = list(filter(replay.log.is_of_run, replay.entries))
    sizes = Counter(entry.batch for entry in of_runs)
    return {e.number: e for e in of_runs if sizes[e.batch] > 1 and e.number not in against}


def last_step(session: Session) -> str:
    """Say what was last done and what came of it."""
    return _described(session, session.log.entries[-1]) if session.log.entries else ""


def last_run(session: Session) -> str:
    """Say what another author last did, whatever the user has done since."""
    last = next(filter(session.log.is_of_run, reversed(session.log.entries)), None)
    return "" if last is None else _described(session, last)


def _described(session: Session, last: Entry[Event]) -> str:
    """Describe the step that ends with this entry."""
    batch = session.log.batch_of(last)
    first = batch[0]
    if isinstance(last.event, Refocus) and len(batch) == 2:
        return f"{first.event.describe(session)}. {last.event.describe(session)}: {_effect(last)}."
    what = first.event.describe_all(session, tuple(entry.number for entry in batch))
    # Each answer of a run has an outcome of its own, and none is the run's.
    effect = "" if any(entry.outcome for entry in batch[:-1]) else _effect(last)
    if isinstance(first.event, Add) and last.outcome is not None:
        effect = first.event.effect(last.outcome)
    return f"{what}: {effect}." if effect else f"{what}."


def _effect(entry: Entry[Event]) -> str:
    return "" if entry.outcome is None else entry.event.effect(entry.outcome)
