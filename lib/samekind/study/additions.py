"""Next month's rows: bring them into a study, or only sort them by it."""

import os
from typing import Any

import numpy as np
import pandas as pd

from samekind.corpus import Corpus, Source, Table, read_table
from samekind.corpus.columns import find_text_column, named
from samekind.corpus.corpus import origin_of
from samekind.corpus.embeddings import vectors_by_text
from samekind.errors import Note, count
from samekind.study import prediction
from samekind.study.embedded import vectors_for
from samekind.study.file.serialize import same_cells
from samekind.study.output import tables
from samekind.study.session import Session


def read(
    session: Session, source: Source, text_column: Any, sheet: str | None, note: Note
) -> Corpus:
    """Unless named, the text column is the one called like the study's, or else the clear one."""
    corpus = session.embedded.corpus
    ours = corpus.tables[0].frame.columns[corpus.column]
    is_table = isinstance(source, str | os.PathLike | pd.DataFrame)
    frame = read_table(
        source, ours if text_column is None and not is_table else text_column, sheet, note
    )
    name = ours if text_column is None and named(frame, ours) else text_column
    return Corpus.of(Table(frame, find_text_column(frame, name), origin_of(source)), note)


def add(session: Session, part: Corpus, embeddings: Any, note: Note) -> slice:
    """Return where the rows are in the study. A file that is there already is not added again."""
    (table,), first = part.tables, 0
    for old in session.embedded.corpus.tables:
        if table.origin and old.origin and same_cells(old.frame, table.frame):
            note(f"The study has the rows of {table.origin.name} already. None were added.")
            return slice(first, first + len(old.frame))
        first += len(old.frame)
    embedded = session.embedded.plus(
        part, vectors_for(part, session.embedded.settings, embeddings, note)
    )
    misfits = embedded.misfits()
    session.record([("add", {"n_rows": len(table.frame), "misfits": misfits})], embedded)
    if misfits:
        note(f"No group fits {count(len(misfits), 'new text')}: see the column fits_no_group.")
    return slice(first, None)


def assign(session: Session, part: Corpus, embeddings: Any, note: Note) -> pd.DataFrame:
    vectors = None if embeddings is None else vectors_by_text(embeddings, part, note)
    found = prediction.predict(session.embedded, session.grouping, part.texts, vectors)
    misfits = np.zeros(len(part), dtype=bool)
    if found.is_new.any():
        misfits[found.is_new] = session.embedded.features.unlike(found.vectors, found.points)
    confirmed = session.replay.confirmed(session.labels())[found.known] & ~found.is_new
    marks = {"confirmed": confirmed, "fits_no_group": misfits}
    return tables.with_groups(part, session.grouping, found.labels, found.confidence, marks)
