"""Gather a session's rows and `Results`, and write its plain tables."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.atomic_write import drafted
from samekind.codebooks import columns
from samekind.codebooks import results as book_results
from samekind.codebooks.state import PROGRAM, BookState
from samekind.corpus.holders import Holders
from samekind.deliver import export, rows
from samekind.deliver.delivery import Delivery
from samekind.deliver.respondents import Respondents
from samekind.deliver.results import Results
from samekind.deliver.rows import Block, Export, with_columns
from samekind.errors import InputError, count, some
from samekind.groups import results as group_results
from samekind.groups import tables
from samekind.groups.grouping import Grouping
from samekind.study.audit import Audits
from samekind.study.file.storage import StudyFile
from samekind.study.replay import Replay
from samekind.study.session import Session

Target = str | os.PathLike[str]


def blocks(session: Session, draft: tuple[Replay, Grouping] | None = None) -> list[Block]:
    """Return the groups' and codebooks' columns, now or in a step that is about to be saved."""
    replay, grouping = draft or (session.replay, session.grouping)
    embedded, own = replay.embedded, session.grouped_in(replay, grouping)
    by_text = (grouping.labels, own.fine.labels, grouping.confidence, own.confirmed, own.misfits)
    found = tables.blocks(embedded.corpus, own.fine, tables.ByText(*by_text), embedded.find_tags)
    for final in (session.final(book, replay) for book in replay.books.values()):
        found.append(columns.block(final.coded, columns.of_study(final)))
    return found


def all_rows(
    session: Session, with_groups: bool = True, stand_ins: Callable[[str], str] | None = None
) -> Export:
    """Return the rows with their groups, themes and sentiments, derived variables and waves.

    With `stand_ins` for the names that quote a text, no respondent's own words are left in them.
    """
    corpus, books = session.embedded.corpus, session.replay.books.values()
    wanted = blocks(session)
    groups, wanted = wanted[: len(wanted) - len(books)], wanted[len(wanted) - len(books) :]
    # The second has the sub-groups, whose names are mostly phrases from a few texts.
    wanted = groups[: 2 if stand_ins is None else 1] * with_groups + wanted
    for book in (book for book in books if book.tree and not book.is_sentiment):
        wanted += [columns.sentiment_block(book, own()) for own in [session.tones(book)] if own]
    found = rows.export(corpus, [own.renamed(stand_ins) for own in wanted] if stand_ins else wanted)
    frame = with_columns(found.frame, session.replay.variables.derived())
    if stand_ins is not None:
        frame = frame.drop(columns=rows.free_texts(corpus, session.replay.variables))
    return found._replace(frame=rows.with_waves(corpus, frame))


def all_units(session: Session) -> pd.DataFrame:
    """Return a row for each passage or response, with the other cells of its input row."""
    corpus = session.embedded.corpus
    layout, frame = corpus.layout, corpus.frame.iloc[corpus.row_of_unit].reset_index(drop=True)
    cells = pd.array(corpus.cells, dtype=object)
    if layout.width == 1 and corpus.is_cut:
        frame.isetitem(layout.texts[0][0], cells)
    elif layout.width > 1:
        names = np.array([own.name for own in corpus.open_ends], object)[corpus.open_end_of_unit]
        frame = frame.drop(columns=corpus.tables[0].text_columns)
        frame = with_columns(frame, {"open_end": names, "text": cells})
    units = Holders.of(np.arange(len(frame)), corpus.text_of_unit, len(frame))
    for block in blocks(session):
        frame = with_columns(frame, block.columns(units.only(corpus.under(block.open_ends))))
    return with_columns(frame, {"row": corpus.row_of_unit})


def _respondents(
    session: Session, covered: Collection[str] | None, open_end: str | None
) -> Respondents:
    """Return the respondents to the open-ends that are `covered`, or to one of those."""
    corpus = session.embedded.corpus
    if not covers(session, covered, open_end):
        names = some(repr(own.name) for own in corpus.open_ends if own.tag in (covered or ()))
        raise InputError(
            f"These results are of {names or 'an open-end that is gone'}, not of {open_end!r}."
        )
    tags = covered if open_end is None else [corpus.open_end(open_end).tag]
    return Respondents(corpus, session.replay.variables, tags)


def covers(session: Session, covered: Collection[str] | None, open_end: str | None) -> bool:
    return (
        open_end is None
        or covered is None
        or session.embedded.corpus.open_end(open_end).tag in covered
    )


def of_groups(session: Session, open_end: str | None = None) -> Results:
    replay, method = session.replay, _model(session, None)
    if replay.embedded.corpus.is_cut:
        method["Passages"] = (
            "Responses were cut into passages. A respondent counts in each group that has one."
        )
    by_whom = Counter(entry.event.by_program for entry in replay.answers)
    answers, placed = count(by_whom[False], "answer"), count(len(set(replay.placed)), "text")
    method["By hand"] = f"{answers} to “same kind?” questions, and {placed} placed."
    others = {PROGRAM: by_whom[True]}
    others |= {name: own.n_answers for name, own in replay.pair_trust.records.items()}
    if listed := some(f"{count(n, 'answer')} by {name}" for name, n in others.items() if n):
        method["By others"] = f"{listed}."
    respondents = _respondents(session, replay.embedded.find_tags, open_end)
    estimate = Audits(replay).estimate
    unaudited = "None. The sizes count the model's mistakes too."
    method["Audit"] = unaudited if estimate is None else str(estimate.without_offer)
    return group_results.results(session.grouped, respondents, method, replay.vetoed)


def of_codebook(session: Session, book: BookState, open_end: str | None = None) -> Results:
    replay, names = session.replay, session.grouping.identities.name_by_number.values()
    method = _model(session, session.second.for_codebook(book.second))
    respondents, tones = _respondents(session, book.open_ends, open_end), None

    def of(own: BookState) -> Callable[[], Results]:
        final, by_theme = session.final(own), session.tones(own)
        return partial(
            book_results.results, final, by_theme, respondents, method, names, replay.vetoed
        )

    if replay.sentiment_book is not None:
        tones = cache(of(replay.sentiment_book))
    return replace(of(book)(), tones=tones)


def _model(session: Session, second: str | None) -> dict[str, str]:
    settings = session.embedded.settings
    means = "their words alone" if settings.encoder else "vectors that came with them"
    if settings.model:
        means = f"{settings.model} and {second}" if second else settings.model
    return {"Model": f"samekind {version('samekind')}, reading the texts by {means}."}


def delivery(session: Session, choices: dict[str, Any]) -> Delivery:
    """Return the saved choices with those of one call."""
    return session.replay.delivery.overridden(
        session.embedded.corpus, session.replay.variables, choices
    )


@contextmanager
def pending_export(
    session: Session, path: Target, inputs: list[Path]
) -> Iterator[Callable[[Export], None]]:
    """Give a function that writes rows. They appear at the path only if the block ends well."""
    target = export.checked_target(checked_target(session, path), inputs)
    with export.pending_table(target, session.note) as write:
        mask = session.replay.delivery.export_mask
        yield lambda own: write(own.frame, export.Options(mask, labels=own.labels, sets=own.sets))


def write_table(session: Session, path: Target, frame: pd.DataFrame) -> Path:
    export.write_table(frame, target := checked_target(session, path), session.note)
    return target


def write_study(session: Session, path: Target) -> Path:
    target = checked_target(session, path, [".samekind"])
    with drafted(target) as draft:
        StudyFile(draft).write(session.snapshot, None)
    return target


def checked_target(
    session: Session, path: Target, suffixes: Iterable[str] = export.SUFFIXES
) -> Path:
    inputs = session.replay.whole.corpus.origins
    return export.checked_target(
        path, [*inputs, session.file.path] if session.file else inputs, suffixes
    )
