"""Next month's rows: bring them into a study, or only sort them by it."""

import os
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from samekind.codebooks import columns
from samekind.corpus import Corpus, Source, Table, matching, read_table
from samekind.corpus.columns import named
from samekind.corpus.corpus import origin_of
from samekind.corpus.embeddings import vectors_by_text
from samekind.corpus.readers.arrow import as_pandas
from samekind.deliver.rows import by_input_row, with_columns
from samekind.embedding import passages, pipeline, weights
from samekind.embedding.embedded import gathered
from samekind.embedding.locating import locate
from samekind.errors import Message, count
from samekind.groups import non_answers, prediction, tables
from samekind.groups.grouping import Grouping
from samekind.study import outputs
from samekind.study.events import Add
from samekind.study.replay import Replay
from samekind.study.session import Session


def read(
    session: Session, source: Source, text_column: Any, sheet: str | None = None, **options: Any
) -> Corpus:
    """Read more rows. The text column is the one called like the study's, unless one is named."""
    ours, note = session.embedded.corpus.tables[0].whole.text_columns, session.note
    is_table = isinstance(source := as_pandas(source), str | os.PathLike | pd.DataFrame)
    wanted = ours if text_column is None and not is_table else text_column
    frame = read_table(source, wanted, sheet, note, **options)
    if text_column is None and any(named(frame, name) for name in ours):
        text_column = ours
    part = Corpus.of(Table.of(frame, text_column, origin_of(source)), note)
    return passages.units(part, session.embedded.settings)


def add(
    session: Session, part: Corpus, embeddings: Any, deliver: Callable[[pd.DataFrame], None]
) -> pd.DataFrame:
    """Add the rows that the study does not have yet, and return all as `to_frame` has them.

    `deliver` gets them before they are saved. If it raises, nothing is added.
    """
    old, (table,) = session.embedded, part.tables
    # A file may be an export that has grown. A table in memory is taken as it is given.
    rows = np.full(len(part.text_of_row), -1)
    if table.origin is not None:
        rows = matching.known_rows(old.corpus, part)
        matching.tell_doubts(old.corpus, part, rows, session.note)
    is_new, n_new = rows < 0, int(np.sum(rows < 0))
    rows[is_new] = len(old.corpus.text_of_row) + np.arange(n_new)
    delivered = []

    def deliver_from(replay: Replay, grouping: Grouping) -> None:
        frame = outputs.rows_of(session, (replay, grouping)).iloc[rows]
        delivered.append(by_input_row(part, frame, replay.embedded.corpus.frame.shape[1]))
        deliver(delivered[0])

    if table.origin is not None and not n_new:
        session.note(f"The study has the rows of {table.origin.name} already. None were added.")
        deliver_from(session.replay, session.grouping)
        return delivered[0]
    weights.check(old)
    vectors = pipeline.embed(part, old.settings, embeddings, session.note)
    embedded = old.plus(new := part.only(is_new), gathered(new, [(part, vectors)]))
    misfits, nothing = old.misfits(embedded), non_answers.arriving(old, embedded)
    n_rows = len(embedded.corpus.tables[-1].whole.frame)
    session.record([Add(n_rows, misfits=misfits, non_answers=nothing)], embedded, deliver_from)
    if n_known := len(table.whole.frame) - n_rows:
        session.note(f"The study had {n_known:,} of these rows already, and took in {n_rows:,}.")
    if misfits:
        what = count(len(misfits), "new text")
        way_out = "The column fits_no_group marks them."
        session.note(Message(f"No group fits {what}.", "misfits", way_out=way_out))
    return delivered[0]


def assign(session: Session, part: Corpus, embeddings: Any) -> pd.DataFrame:
    """Return the rows as `add` would, leaving the study as it is."""
    embedded, grouping = session.embedded, session.grouping
    vectors = None if embeddings is None else vectors_by_text(embeddings, part, session.note)
    found = locate(embedded, part.texts, vectors)
    labels, confidence = prediction.predict(embedded, session.replay.mix, grouping, found)
    confirmed = session.replay.confirmed(grouping.labels)[found.known] & ~found.is_new
    misfits = np.zeros(len(part), dtype=bool)
    if session.replay.misfits is not None:
        misfits = session.replay.misfits[found.known] & ~confirmed
    fine = session.subgrouping
    cells = fine.cells.of_text[found.known]
    if found.texts:
        misfits[found.is_new] = embedded.unlike(found.vectors, found.points)
        cells[found.is_new] = fine.cells.of_points(found.points)
    themes = [
        columns.export_columns(coded, part, columns.holds_of(coded, found), found.known)
        for coded in map(session.coded, session.replay.books.values())
    ]
    finer = fine.labels_of(labels, cells)
    rows = tables.rows_frame(part, fine, labels, finer, confidence, confirmed, misfits)
    return by_input_row(part, reduce(with_columns, themes, rows))
