"""The log as a person reads it: what was done, and what came of it."""

from itertools import islice

import numpy as np
import pandas as pd

from samekind.active import Answer
from samekind.errors import count
from samekind.study.log import Entry, Log
from samekind.study.replay import Replay
from samekind.study.session import Session

WORDS = {True: "yes", False: "no", None: "can't tell"}


def answers_frame(replay: Replay) -> pd.DataFrame:
    corpus, rows = replay.embedded.corpus, []
    for entry in replay.answers:
        left, right = corpus.position[entry["left"]], corpus.position[entry["right"]]
        pair = (*corpus.first_row[[left, right]], corpus.as_typed(left), corpus.as_typed(right))
        # Of answers imported together, the last has the outcome of all.
        outcome = (entry.details.get("moved", 0), entry.details.get("confidence", np.nan))
        rows.append((*pair, entry["same"], entry["move"], *outcome, entry.time, entry.number))
    names = "left right left_text right_text answer move moved confidence time step"
    # Objects, so that "can't tell" stays None beside True and False.
    frame = pd.DataFrame(rows, columns=names.split()).astype({"answer": object})
    return frame.assign(time=pd.to_datetime(frame["time"], utc=True))


def history_frame(session: Session) -> pd.DataFrame:
    corpus, flags, rows = (
        session.embedded.corpus,
        iter(session.engine.contradictions().tolist()),
        [],
    )
    for entry, steps in session.replay.acts:
        answers = [step for step in steps if isinstance(step, Answer)]
        texts = [corpus.as_typed(i) for a in answers[:1] for i in (a.left, a.right)] or ["", ""]
        contradicts = True in list(islice(flags, len(answers)))
        story = (entry.action, deed(entry), effect(entry), entry.details.get("same"))
        rows.append((entry.number, entry.time, *story, *texts, contradicts))
    names = "step time action what effect answer left_text right_text contradicts"
    frame = pd.DataFrame(rows, columns=names.split()).astype({"answer": object})
    return frame.assign(time=pd.to_datetime(frame["time"], utc=True)).set_index("step").sort_index()


def last_step(log: Log) -> str:
    """Say what was last done and what came of it."""
    if not log.entries:
        return ""
    entry = log.entries[-1]
    what = deed(entry)
    if entry.action in {"undo", "redo"}:
        first, *others = entry["entries"]
        what += f" ({'imported answers' if others else deed(log.entries[first - 1])})"
    elif "batch" in entry.details:
        what = f"Imported {count(entry.number - entry['batch'] + 1, 'answer')}"
    return f"{what}: {effect(entry)}." if effect(entry) else f"{what}."


def deed(entry: Entry) -> str:
    details = entry.details
    called = " and ".join(f"“{name}”" for name in details.get("called", []))
    texts = count(len(details.get("texts", [])), "text")
    match entry.action:
        case "answer" if entry["move"] == "pick" and entry["same"] is not None:
            return "Picked a group" if entry["same"] else "None of these"
        case "answer":
            return WORDS[entry["same"]].capitalize()
        case "revise":
            return f"Changed step {entry['entry']} to {WORDS[entry['same']]}"
        case "audit":
            return (
                f"Began an audit of {len(entry['pairs'])}" if entry["pairs"] else "Ended the audit"
            )
        case "move":
            return f"Moved {texts} to " + (called or f"a new group{_named(entry, ', ')}")
        case "set aside":
            return f"Set {texts} aside"
        case "merge":
            return f"Merged {called}"
        case "split":
            return f"Split {called}"
        case "rename":
            return f"Renamed {called}{_named(entry, ' to ')}"
        case "resize":
            return f"Set the number of groups to {entry['n_groups'] or 'be found'}"
        case "add":
            return f"Added {count(entry['n_rows'], 'row')}"
        case "extend" | "rebuild":
            return f"The input changed ({entry['change']})"
    return "Undone" if entry.action == "undo" else "Redone"


def _named(entry: Entry, before: str) -> str:
    return f"{before}“{entry['name']}”" if entry["name"] else ""


def effect(entry: Entry) -> str:
    details = entry.details
    if misfits := details.get("misfits"):
        return f"no group fits {count(len(misfits), 'text')}"
    if "moved" not in details or entry.action in {"audit", "rename", "add"}:
        return ""
    moved = f"{count(entry['moved'], 'text')} moved" if entry["moved"] else "no text moved"
    if entry["moved"] and entry.action in {"move", "set aside"}:  # with copies and followers
        moved = f"{count(entry['moved'], 'row')} moved in all"
    change = entry["n_groups_after"] - entry["n_groups_before"]
    if details.get("regrouped") and "batch" not in details and details["move"] != "widen":
        return f"{'split a group' if change > 0 else 'merged two groups'}, {moved}"
    return f"{count(entry['n_groups_after'], 'group')} now, {moved}" if change else moved
