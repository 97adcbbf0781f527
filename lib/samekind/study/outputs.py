"""What is handed on: the rows with their groups and themes, a report, and the answers."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.atomic_write import drafted
from samekind.active import ASIDE
from samekind.corpus.binning import bands
from samekind.corpus.columns import find_text_column
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.deliver import export, sheets, workbook
from samekind.deliver.cells import plain_rows
from samekind.deliver.findings import Request, all_findings
from samekind.deliver.masking import Mask
from samekind.errors import InputError
from samekind.groups import tables
from samekind.groups.grouping import EMPTY, RESERVED_NAMES, examples
from samekind.study import answer_tables
from samekind.study.file.storage import StudyFile
from samekind.study.session import Session

N_EXAMPLES = 3

Target = str | os.PathLike[str]


def rows_of(session: Session) -> pd.DataFrame:
    books = session.coded_books(session.replay)
    return tables.rows_frame(session.replay, session.subgrouping, books)


def write_rows(session: Session, path: Target, request: Request) -> Path:
    """Write the rows. A workbook also gets the groups' summary, and any shares and tables."""
    target = checked_target(session, path)
    if target.suffix.lower() != ".xlsx" and request != Request():
        raise InputError(f"Only a workbook has tables beside the rows, and {target.name} is none.")

    has_findings = target.suffix.lower() == ".xlsx" and (
        session.replay.books or request != Request()
    )
    findings = all_findings(session, request) if has_findings else []

    def add_sheets(book: sheets.Workbook) -> None:
        # Beside shares on another base, the summary's says which it has.
        renamed = {"share": "share of all rows, unweighted"} if findings else {}
        if session.embedded.corpus.is_cut:
            renamed = {"size": "passages", "share": "share of all passages, unweighted"}
        book.add_table(EXPORT_SHEETS[1], plain_rows(summary(session).rename(columns=renamed)))
        if findings:
            workbook.add_findings(book, findings)

    rows = rows_of(session)
    for own in findings:
        rows = tables.with_columns(rows, own.sentiment_columns)
    rows = tables.by_input_row(session.embedded.corpus, rows)
    export.write_table(rows, target, session.note, add_sheets, _value_labels(session, rows))
    return target


@contextmanager
def pending_export(
    session: Session, path: Target, inputs: list[Path]
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """Give a function that writes rows. They appear at the path only if the block ends well."""
    target = export.checked_target(checked_target(session, path), inputs)
    with drafted(target) as draft:
        yield lambda rows: export.write_table(rows, draft, session.note)


def write_table(session: Session, path: Target, frame: pd.DataFrame) -> Path:
    export.write_table(frame, target := checked_target(session, path), session.note)
    return target


def write_answers(session: Session, path: Target) -> Path:
    return write_table(session, path, answer_tables.answers_table(session.replay))


def write_study(session: Session, path: Target) -> Path:
    target = checked_target(session, path, [".samekind"])
    with drafted(target) as draft:
        StudyFile(draft).write(session.snapshot, None)
    return target


def write_report(
    session: Session,
    path: Target,
    request: Request,
    title: str | None,
    mask: Any,
    only_starred: bool,
    positions: Any,
) -> Path:
    from samekind.deliver.report import Report

    target = checked_target(session, path, [".html", ".htm"])
    if title is None:
        origin = session.embedded.corpus.tables[0].origin
        title = ("Themes" if session.replay.books else "Groups") + (
            f" in {origin.name}" if origin else ""
        )
    findings = all_findings(session, request)
    page = Report(session, findings, title, Mask.checked(mask), only_starred, positions).html()
    with drafted(target) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return target


def checked_target(
    session: Session, path: Target, suffixes: Iterable[str] = export.SUFFIXES
) -> Path:
    inputs = session.replay.whole.corpus.origins
    return export.checked_target(
        path, [*inputs, session.file.path] if session.file else inputs, suffixes
    )


def summary(session: Session) -> pd.DataFrame:
    """Return one row per group, largest first. The sizes add up to the number of rows."""
    corpus, grouping = session.embedded.corpus, session.grouping
    groups = tables.groups_frame(corpus, grouping).set_index("group")
    confirmed = corpus.copies * session.replay.confirmed(grouping.labels)
    frame = groups[["name", "size"]].assign(
        share=(groups["size"] / len(corpus.frame)).round(4),
        confirmed=pd.Series(confirmed).groupby(grouping.labels).sum(),
        keywords=groups["keywords"],
    )
    found = [examples(session.embedded, grouping, group, N_EXAMPLES) for group in grouping.groups]
    for i in range(N_EXAMPLES):
        texts = ("".join(map(corpus.as_typed, own[i : i + 1])) for own in found)
        frame[f"example {i + 1}"] = [text[: sheets.MAX_CHARACTERS // 2] for text in texts]
    frame = frame.iloc[np.lexsort([-frame["size"].to_numpy(), frame.index == ASIDE])]
    if n_empty := int(np.count_nonzero(corpus.text_of_row < 0)):
        share = round(n_empty / len(corpus.frame), 4)
        empty = {"name": RESERVED_NAMES[EMPTY], "size": n_empty, "share": share, "confirmed": 0}
        frame = pd.concat([frame, pd.DataFrame([empty], index=[EMPTY])])
    return frame.reset_index(names="group")


def crosstab(session: Session, by: Any) -> pd.DataFrame:
    corpus, grouping = session.embedded.corpus, session.grouping
    band = bands(corpus.frame.iloc[:, find_text_column(corpus.frame, by)])
    counts = pd.crosstab(corpus.by_row(grouping.labels, EMPTY), band.cat.codes)
    counts = counts.reindex(
        list(grouping.by_number), columns=range(len(band.cat.categories)), fill_value=0
    )
    counts.index = pd.Index([group.name for group in grouping.groups], name="group_name")
    return counts.set_axis(pd.Index(band.cat.categories, name=band.name), axis=1)


def _value_labels(session: Session, rows: pd.DataFrame) -> dict[str, dict[int, str]]:
    """Return the labels of the codes in the added columns: groups, sub-groups, and 0 and 1."""
    added = rows.iloc[:, session.embedded.corpus.frame.shape[1] :]
    groups = RESERVED_NAMES | {group.number: group.name for group in session.grouping.groups}
    themes = added.columns[added.dtypes == np.int8]
    subgroup = next(name for name in added.columns if name.endswith("subgroup"))
    numbered = {added.columns[0]: groups, subgroup: RESERVED_NAMES | session.subgrouping.names}
    return numbered | {name: {0: "No", 1: "Yes"} for name in themes}
