"""Answers as a plain table, so that two people's can be pooled."""

from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd

from samekind.active import QuestionKind
from samekind.codebooks.state import PROGRAM, YOU
from samekind.corpus import Corpus, Source, read_table, tidy
from samekind.corpus.arguments import cells_of, key_in
from samekind.corpus.columns import named
from samekind.corpus.rows import of_source
from samekind.corpus.sources import origin_of
from samekind.corpus.texts import identifier
from samekind.errors import InputError, Note, count
from samekind.study.events.answers import WORDS, Answered
from samekind.study.replay import Replay

COLUMNS = ["left_text", "right_text", "answer"]
OPEN_ENDS = ["left_open_end", "right_open_end"]
KINDS: dict[str, Any] = {kind: kind for kind in [*get_args(QuestionKind), "audit"]}
MEANINGS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0"], True),
    **dict.fromkeys(["no", "n", "false", "0", "0.0"], False),
    **dict.fromkeys(["can't tell", "can’t tell", "skip", ""]),
}


def answers_table(replay: Replay) -> pd.DataFrame:
    """Return one row per pair. A "none of these" is a no to each group that was offered."""
    corpus, of = replay.embedded.corpus, replay.positions.of
    pairs, rows = [], []
    for own, time in ((entry.event, entry.time) for entry in replay.answers):
        for right in of(own.rights):
            pairs.append(pair := (*of([own.left]), right))
            author = PROGRAM if own.by_program else YOU
            rows.append((*map(corpus.as_typed, pair), WORDS[own.same], own.kind, time, author))
    table = pd.DataFrame(rows, columns=[*COLUMNS, "move", "time", "author"])
    return table.assign(**open_end_columns(corpus, pairs))


def open_end_columns(corpus: Corpus, pairs: list[Any]) -> dict[str, Any]:
    """Return the open-ends of the two texts of each pair, if the study has several."""
    ends = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    names = map(corpus.open_end_names, ends)
    return dict(zip(OPEN_ENDS, names, strict=True)) if corpus.open_ends[1:] else {}


def imported(replay: Replay, source: Source, note: Note) -> list[Answered]:
    """Return the table's answers about this study's texts, except those it already has."""
    frame = read_table(source, COLUMNS[0], None, note)
    if missing := [name for name in COLUMNS if not named(frame, name)]:
        raise InputError(
            f"The table of answers has no column {missing[0]!r}. It needs {', '.join(COLUMNS)}.",
            "answers_table_columns",
            way_out="export_answers writes such a table.",
        )
    lefts, rights, replies, moves, authors = (
        [*map(tidy, cells_of(frame, n))] for n in [*COLUMNS, "move", "author"]
    )
    if odd := [i for i, reply in enumerate(replies) if reply.casefold() not in MEANINGS]:
        raise InputError(
            f"The answers in {of_source(frame, origin_of(source), odd)} cannot be read, "
            f"such as {replies[odd[0]]!r:.40}. Write yes, no or can't tell."
        )
    given = [entry.event for entry in replay.answers]
    known = {(frozenset([a.left, right]), a.same) for a in given for right in a.rights}
    answers = []
    n_foreign = 0
    find = partial(key_in, replay.embedded.corpus)
    ones, others = (
        map(find, texts, map(identifier, cells_of(frame, name)))
        for texts, name in zip([lefts, rights], OPEN_ENDS, strict=True)
    )
    for one, other, reply, move, by in zip(ones, others, replies, moves, authors, strict=True):
        same = MEANINGS[reply.casefold()]
        if one is None or other is None:
            n_foreign += 1
        elif one != other and (answer := (frozenset([one, other]), same)) not in known:
            known.add(answer)
            kind = KINDS.get(move, "given")
            answers.append(
                Answered(one, other, kind, same, imported=True, by_program=by == PROGRAM)
            )
    if n_foreign == len(frame):
        raise InputError("None of these answers is about this study's texts. Check the file.")
    if n_foreign:
        note(f"Left out {count(n_foreign, 'answer')} about texts that this study does not have.")
    return answers
