"""Gather a session's rows and `Results`, and hand them to `samekind.deliver`."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.atomic_write import drafted
from samekind.codebooks import columns
from samekind.codebooks import results as book_results
from samekind.codebooks.state import GROUPS, PROGRAM, BookState
from samekind.corpus.holders import Holders
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.deliver import export, rows, sheets, workbook
from samekind.deliver.cells import plain_rows
from samekind.deliver.delivery import Delivery
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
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


def all_rows(session: Session, with_groups: bool = True) -> Export:
    """Return the rows with their groups, themes and sentiments, derived variables and waves."""
    corpus, books = session.embedded.corpus, session.replay.books.values()
    wanted = blocks(session)
    wanted = wanted if with_groups else wanted[len(wanted) - len(books) :]
    for book in (book for book in books if book.tree and not book.is_sentiment):
        wanted += [columns.sentiment_block(book, own()) for own in [session.tones(book)] if own]
    found = rows.export(corpus, wanted)
    frame = with_columns(found.frame, session.replay.variables.derived())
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
    if not _covers(session, covered, open_end):
        names = some(repr(own.name) for own in corpus.open_ends if own.tag in (covered or ()))
        raise InputError(
            f"These results are of {names or 'an open-end that is gone'}, not of {open_end!r}."
        )
    tags = covered if open_end is None else [corpus.open_end(open_end).tag]
    return Respondents(corpus, session.replay.variables, tags)


def _covers(session: Session, covered: Collection[str] | None, open_end: str | None) -> bool:
    return (
        open_end is None
        or covered is None
        or session.embedded.corpus.open_end(open_end).tag in covered
    )


def of_groups(session: Session, open_end: str | None = None) -> Results:
    replay, method = session.replay, _model(session, None)
    if replay.embedded.corpus.is_cut:
        method["Passages"] = (
            "The texts were cut into passages. A row counts in each group where it has one."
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
    return book_results.results(
        session.final(book),
        session.tones(book),
        _respondents(session, book.open_ends, open_end),
        method,
        names,
        replay.vetoed,
    )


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


def _findings(session: Session, chosen: Delivery) -> list[Findings]:
    """Return those chosen, or else each codebook's and, if they were worked on, the groups'."""
    replay, open_end = session.replay, chosen.open_end
    books = [b for b in replay.books.values() if b.tree and _covers(session, b.open_ends, open_end)]
    is_shaped = bool(replay.answers) or any(entry.event.group_ids for entry in replay.entries)
    has_groups = is_shaped and _covers(session, replay.embedded.find_tags, open_end)
    has_groups |= all(book.is_sentiment for book in books)
    if chosen.report_on:
        named = [replay.book_named(name) for name in chosen.report_on if name != GROUPS]
        if None in named:
            known = some(map(repr, [*(book.name for book in replay.books.values()), GROUPS]))
            raise InputError(
                f"report_on is {some(map(repr, chosen.report_on))}. Give some of: {known}."
            )
        books, has_groups = list(filter(None, named)), GROUPS in chosen.report_on
    books.sort(key=lambda book: book.is_sentiment)
    found = [of_codebook(session, book, open_end) for book in books]
    found += [of_groups(session, open_end)] if has_groups else []
    return [Findings(results, chosen) for results in found]


def write_rows(session: Session, path: Target, choices: dict[str, Any]) -> Path:
    """Write the rows. A workbook also gets the groups' summary, and any shares and tables."""
    target, corpus = checked_target(session, path), session.embedded.corpus
    chosen, saved = delivery(session, choices), session.replay.delivery
    is_workbook, unmasked = target.suffix.lower() == ".xlsx", chosen.changed({"mask": None})
    if not is_workbook and unmasked not in (Delivery(), saved.changed({"mask": None})):
        raise InputError(f"Only a workbook has tables beside the rows, and {target.name} is none.")
    if choices.get("only_starred"):
        raise InputError(f"{target.name} holds every text. only_starred is for a report.")
    has_findings = is_workbook and (session.replay.books or unmasked != Delivery())
    findings = _findings(session, chosen) if has_findings else []
    has_groups = not findings or any(own.results.kind == "group" for own in findings)

    def add_sheets(book: sheets.Workbook) -> None:
        # Beside shares on another base, the summary's says which it has.
        renamed = {"share": "share of all rows, unweighted"} if findings else {}
        if corpus.is_cut or corpus.open_ends[1:]:
            units = "passages" if corpus.is_cut else "responses"
            renamed = {"size": units, "share": f"share of all {units}, unweighted"}
        if has_groups:
            summary = tables.summary(session.grouped).rename(columns=renamed)
            book.add_table(EXPORT_SHEETS[1], plain_rows(chosen.export_mask.table(summary)))
        if findings:
            workbook.add_findings(book, findings)

    frame, labels, sets = all_rows(session, has_groups or bool(session.replay.placed))
    export.write_table(frame, target, session.note, add_sheets, labels, chosen.export_mask, sets)
    return target


@contextmanager
def pending_export(
    session: Session, path: Target, inputs: list[Path]
) -> Iterator[Callable[[Export], None]]:
    """Give a function that writes rows. They appear at the path only if the block ends well."""
    target = export.checked_target(checked_target(session, path), inputs)
    with export.pending_table(target, session.note) as write:
        mask = session.replay.delivery.export_mask
        yield lambda own: write(own.frame, labels=own.labels, mask=mask, sets=own.sets)


def write_table(session: Session, path: Target, frame: pd.DataFrame) -> Path:
    export.write_table(frame, target := checked_target(session, path), session.note)
    return target


def write_study(session: Session, path: Target) -> Path:
    target = checked_target(session, path, [".samekind"])
    with drafted(target) as draft:
        StudyFile(draft).write(session.snapshot, None)
    return target


def write_report(session: Session, path: Target, choices: dict[str, Any], positions: Any) -> Path:
    from samekind.deliver.report import Report

    target, chosen = checked_target(session, path, [".html", ".htm"]), delivery(session, choices)
    if (title := chosen.title) is None:
        origin = session.embedded.corpus.tables[0].origin
        title = "Themes" if session.replay.books and chosen.report_on != (GROUPS,) else "Groups"
        title += f" in {origin.name}" if origin else ""
    findings, mask = _findings(session, chosen), Mask.checked(chosen.mask)
    vetoed = [session.embedded.read_texts[text] for text in session.replay.vetoed]
    report = Report(findings, title, mask, chosen.only_starred, vetoed, positions)
    with drafted(target) as draft:
        draft.write_text(report.html(), encoding="utf-8", errors="replace")
    return target


def checked_target(
    session: Session, path: Target, suffixes: Iterable[str] = export.SUFFIXES
) -> Path:
    inputs = session.replay.whole.corpus.origins
    return export.checked_target(
        path, [*inputs, session.file.path] if session.file else inputs, suffixes
    )
