"""Add a later wave's rows to a study, or classify them without adding them."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from samekind.codebooks import columns, keeping
from samekind.corpus import Corpus, Source, Table, read_table, waves
from samekind.corpus.arguments import check_one_text_per_row
from samekind.corpus.dictionary import without_missing
from samekind.corpus.embeddings import vectors_by_text
from samekind.corpus.readers.arrow import as_pandas
from samekind.corpus.sources import origin_of
from samekind.deliver.rows import Export, export
from samekind.embedding import passages, pipeline, weights
from samekind.embedding.embedded import gathered
from samekind.embedding.locating import locate
from samekind.errors import Message, count, some
from samekind.groups import non_answers, prediction, tables
from samekind.groups.grouping import Grouping
from samekind.study import outputs
from samekind.study.events import Add
from samekind.study.events.codebooks import BookEvent
from samekind.study.events.codes import KeepThemes
from samekind.study.events.tones import KeepSentiments
from samekind.study.replay import Replay
from samekind.study.session import Session


def read(
    session: Session,
    source: Source,
    text_column: Any,
    *,
    wave: str | None = None,
    is_added: bool = False,
    id_column: Any = None,
    rename: Mapping[Any, Any] | None = None,
    sheet: str | None = None,
    **options: Any,
) -> Corpus:
    """Read more rows by the columns that are named like the study's, unless others are given."""
    corpus, note = session.embedded.corpus, session.note
    is_table = isinstance(source := as_pandas(source), str | os.PathLike | pd.DataFrame)
    wanted = corpus.tables[0].text_columns if text_column is None and not is_table else text_column
    frame = read_table(source, wanted, sheet, note, **options)
    frame = waves.with_names(corpus, frame, rename or {})
    layout = waves.layout_like(corpus, frame, text_column, id_column)
    part = Corpus.of(Table.as_read(frame, layout, origin_of(source), wave), note)
    if is_added and is_table:
        waves.tell_columns(corpus, part.tables[0], note)
    return passages.units(part, session.embedded.settings)


def add(
    session: Session,
    part: Corpus,
    embeddings: Any,
    overlap: bool | None,
    deliver: Callable[[Export], None],
) -> pd.DataFrame:
    """Take in a table's new rows and corrections, and return all its rows as the study has them.

    `deliver` gets them before they are saved. If it raises, nothing is added.
    """
    old, (table,), notes = session.embedded, part.tables, list[str]()
    new, rows, n_new, n_corrected = waves.arrival(old.corpus, part, overlap, notes.append)
    delivered = []

    def deliver_from(replay: Replay, grouping: Grouping) -> None:
        blocks = outputs.blocks(session, (replay, grouping))
        delivered.append(export(replay.embedded.corpus, blocks, rows))
        deliver(delivered[0])

    if new is None:
        name = table.origin.name if table.origin else "this table"
        notes.append(f"The study has the rows of {name} already. None were added.")
        deliver_from(session.replay, session.grouping)
    else:
        weights.check(old)
        vectors = pipeline.embed(part, old.settings, embeddings, session.note)
        embedded = old.plus(new, gathered(new, [(part, vectors)]))
        (misfits, foreign), nothing = old.misfits(embedded), non_answers.arriving(old, embedded)
        event = Add(
            n_new,
            n_corrected,
            misfits=misfits,
            foreign=foreign,
            non_answers=nothing,
            texts=session.replay.new_keys(embedded),
        )
        is_wave = len(embedded.corpus.rows.waves) > len(old.corpus.rows.waves)
        kept = _keeping(session) if is_wave else []
        session.record([event], embedded, deliver_from, then=kept)
        if kept:
            names = some(f"“{book.name}”" for book in session.replay.books.values() if book.tree)
            said = f"The earlier rows keep their themes in {names}, whatever the model learns next."
            notes.append(Message(said, "waves_kept", way_out="A codebook's recode() ends that."))
        if n_known := len(rows) - n_new:
            notes.insert(
                0, f"The study had {n_known:,} of these rows already, and took in {n_new:,}."
            )
        if misfits:
            what, way_out = count(len(misfits), "new text"), "The column fits_no_group marks them."
            notes.append(Message(f"No group fits {what}.", "misfits", way_out=way_out))
        if foreign and session.replay.books:
            notes.append(
                f"{count(len(foreign), 'new text')} seem to be on another subject. They get a "
                "theme only if you add it now, or give it to one of them."
            )
    for note in notes:
        session.note(note)
    return without_missing(delivered[0].frame)


def _keeping(session: Session) -> list[BookEvent]:
    """Return the events that keep each codebook's result as it is before the next entry."""
    events: list[BookEvent] = []
    for book in (book for book in session.replay.books.values() if book.tree):
        final = session.final(book)
        events.append(KeepThemes(book.id, keeping.themes_to_keep(final), len(session.log) + 1))
        if not book.is_sentiment and (tones := session.tones(book)):
            events.append(KeepSentiments(book.id, keeping.tones_to_keep(final, tones())))
    return events


def assign(session: Session, part: Corpus, embeddings: Any) -> pd.DataFrame:
    """Return the rows as `add` would, leaving the study as it is."""
    embedded, grouping = session.embedded, session.grouping
    check_one_text_per_row(part, part.is_cut, embeddings=embeddings)
    vectors = None if embeddings is None else vectors_by_text(embeddings, part, session.note)
    found = locate(
        embedded, part.texts, [part.open_ends[i].tag for i in part.open_end_of_text], vectors
    )
    labels, confidence = prediction.predict(embedded, session.replay.mix, grouping, found)
    confirmed = session.replay.confirmed(grouping.labels)[found.known] & ~found.is_new
    misfits, foreign = np.zeros((2, len(part)), dtype=bool)
    if session.replay.misfits is not None:
        misfits = session.replay.misfits[found.known] & ~confirmed
    fine = session.subgrouping
    cells = fine.cells.of_text[found.known]
    if found.texts:
        misfits[found.is_new], foreign[found.is_new] = embedded.novelty(found.vectors, found.points)
        cells[found.is_new] = fine.cells.of_points(found.points)
    by_text = tables.ByText(labels, fine.labels_of(labels, cells), confidence, confirmed, misfits)
    blocks = tables.blocks(part, fine, by_text, embedded.find_tags)
    for final in map(session.final, session.replay.books.values()):
        blocks.append(columns.block(final.coded, columns.of_located(final, found, foreign)))
    return without_missing(export(part, blocks).frame)
