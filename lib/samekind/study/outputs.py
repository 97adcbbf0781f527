"""Gather a session's rows and `Results`, and hand them to `samekind.deliver`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.atomic_write import drafted
from samekind.codebooks import columns
from samekind.codebooks import results as book_results
from samekind.codebooks.state import PROGRAM, BookState
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.deliver import export, sheets, workbook
from samekind.deliver.cells import plain_rows
from samekind.deliver.delivery import Delivery
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
from samekind.deliver.results import Results
from samekind.deliver.rows import by_input_row, with_columns
from samekind.errors import InputError, count, some
from samekind.groups import results as group_results
from samekind.groups import tables
from samekind.groups.grouping import RESERVED_NAMES, Grouping
from samekind.study.audit import Audits
from samekind.study.file.storage import StudyFile
from samekind.study.replay import Replay
from samekind.study.session import Session

Target = str | os.PathLike[str]


def rows_of(session: Session, draft: tuple[Replay, Grouping] | None = None) -> pd.DataFrame:
    """Return the rows with their groups and themes, now or in a step that is about to be saved."""
    replay, grouping = draft or (session.replay, session.grouping)
    corpus, own = replay.embedded.corpus, session.grouped_in(replay, grouping)
    by_text = (grouping.labels, own.fine.labels, grouping.confidence, own.confirmed, own.misfits)
    themes = (
        columns.export_columns(coded, corpus, coded.all.decisions, np.arange(len(corpus)))
        for coded in (session.coded(book, replay) for book in replay.books.values())
    )
    return reduce(with_columns, themes, tables.rows_frame(corpus, own.fine, *by_text))


def of_groups(session: Session) -> Results:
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
    estimate = Audits(replay).estimate
    unaudited = "None. The sizes count the model's mistakes too."
    method["Audit"] = unaudited if estimate is None else str(estimate.without_offer)
    return group_results.results(session.grouped, replay.variables, method, replay.vetoed)


def of_codebook(session: Session, book: BookState) -> Results:
    replay, names = session.replay, session.grouping.identities.name_by_number.values()
    coded, sentiment = session.coded(book), replay.sentiment_book
    tone = None if sentiment is None else session.coded(sentiment)
    method = _model(session, session.second.for_codebook(book.second))
    return book_results.results(
        coded, tone, replay.variables, method, replay.misfits, names, replay.vetoed
    )


def _model(session: Session, second: str | None) -> dict[str, str]:
    settings = session.embedded.settings
    means = "their words alone" if settings.encoder else "vectors that came with them"
    if settings.model:
        means = f"{settings.model} and {second}" if second else settings.model
    return {"Model": f"samekind {version('samekind')}, reading the texts by {means}."}


def delivery(session: Session, choices: dict[str, Any]) -> Delivery:
    """Return the saved choices with those of one call."""
    return session.replay.delivery.overridden(session.replay.variables, choices)


def _findings(session: Session, chosen: Delivery) -> list[Findings]:
    """Return those of each codebook, sentiment last, and of the groups if they were worked on."""
    replay = session.replay
    books = sorted((b for b in replay.books.values() if b.tree), key=lambda b: b.is_sentiment)
    found = [of_codebook(session, book) for book in books]
    is_shaped = replay.answers or any(entry.event.group_ids for entry in replay.entries)
    if is_shaped or all(book.is_sentiment for book in books):
        found.append(of_groups(session))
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

    def add_sheets(book: sheets.Workbook) -> None:
        # Beside shares on another base, the summary's says which it has.
        renamed = {"share": "share of all rows, unweighted"} if findings else {}
        if corpus.is_cut:
            renamed = {"size": "passages", "share": "share of all passages, unweighted"}
        summary = tables.summary(session.grouped).rename(columns=renamed)
        book.add_table(EXPORT_SHEETS[1], plain_rows(chosen.export_mask.table(summary)))
        if findings:
            workbook.add_findings(book, findings)

    rows = rows_of(session)
    rows = reduce(with_columns, (own.sentiment_columns for own in findings), rows)
    rows = by_input_row(corpus, rows)
    labels, mask = _value_labels(session, rows), chosen.export_mask
    rows = with_columns(rows, session.replay.variables.derived())
    export.write_table(rows, target, session.note, add_sheets, labels, mask)
    return target


@contextmanager
def pending_export(
    session: Session, path: Target, inputs: list[Path]
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """Give a function that writes rows. They appear at the path only if the block ends well."""
    target = export.checked_target(checked_target(session, path), inputs)
    with export.pending_table(target, session.note) as write:
        yield partial(write, mask=session.replay.delivery.export_mask)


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
        title = "Themes" if session.replay.books else "Groups"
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


def _value_labels(session: Session, rows: pd.DataFrame) -> dict[str, dict[int, str]]:
    """Return the labels of the codes in the added columns: groups, sub-groups, and 0 and 1."""
    added = rows.iloc[:, session.embedded.corpus.frame.shape[1] :]
    groups = RESERVED_NAMES | {group.number: group.name for group in session.grouping.groups}
    themes = added.columns[added.dtypes == np.int8]
    subgroup = next(name for name in added.columns if name.endswith("subgroup"))
    numbered = {added.columns[0]: groups, subgroup: RESERVED_NAMES | session.subgrouping.names}
    return numbered | {name: {0: "No", 1: "Yes"} for name in themes}
