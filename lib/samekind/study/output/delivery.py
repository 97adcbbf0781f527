"""What is handed on: the rows with their groups, a summary, a report and the answers."""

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
from samekind.errors import Note, count
from samekind.study import layout2d
from samekind.study.audit import Audit
from samekind.study.grouping import EMPTY, RESERVED_NAMES, most_typical_first, n_kinds
from samekind.study.output import answer_tables, export, tables
from samekind.study.session import Session

N_EXAMPLES = 3
N_IN_REPORT = 5
# Examples are spread over this share of a group, its most typical, so that they are not all alike.
TYPICAL_SHARE = 0.25

Target = str | os.PathLike[str]


def rows_of(session: Session) -> pd.DataFrame:
    return tables.rows_frame(session.replay, session.grouping, session.coded_books(session.replay))


def write_rows(session: Session, path: Target, note: Note) -> Path:
    target = checked_target(session, path)
    export.write_table(rows_of(session), target, note, summary(session))
    return target


@contextmanager
def pending_export(
    session: Session, path: Target, inputs: list[Path]
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """Give a function that writes rows. They appear at the path only if the block ends well."""
    target = export.checked_target(checked_target(session, path), inputs)
    with drafted(target) as draft:
        yield lambda rows: export.write_table(rows, draft, session.note)


def write_answers(session: Session, path: Target, note: Note) -> Path:
    target = checked_target(session, path)
    export.write_table(answer_tables.answers_table(session.replay), target, note)
    return target


def write_report(session: Session, path: Target, by: Any, positions: Any) -> Path:
    from samekind.study.output.report import Report

    target = checked_target(session, path, [".html", ".htm"])
    corpus, embedded = session.embedded.corpus, session.embedded
    origin = corpus.tables[0].origin
    report = Report(
        title=f"Groups in {origin.name}" if origin else "Groups",
        facts=_facts(session),
        groups=tables.groups_frame(corpus, session.grouping),
        texts=tables.texts_frame(session.replay, session.grouping),
        crosstab=None if by is None else crosstab(session, by),
        examples=_examples(session, N_IN_REPORT),
        positions=layout2d.positions(embedded, "tsne", None, None)
        if positions is None
        else layout2d.extended(embedded, positions),
    )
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


def summary(session: Session) -> pd.DataFrame:
    """One row per group, largest first. The sizes add up to the number of rows."""
    corpus, grouping = session.embedded.corpus, session.grouping
    groups = tables.groups_frame(corpus, grouping).set_index("group")
    confirmed = corpus.copies * session.replay.confirmed(grouping.labels)
    frame = groups[["name", "size"]].assign(
        share=(groups["size"] / len(corpus.frame)).round(4),
        confirmed=pd.Series(confirmed).groupby(grouping.labels).sum(),
        keywords=groups["keywords"],
    )
    examples = _examples(session, N_EXAMPLES)
    for i in range(N_EXAMPLES):
        frame[f"example {i + 1}"] = ["".join(examples[group][i : i + 1]) for group in frame.index]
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


def _examples(session: Session, n: int) -> dict[int, list[str]]:
    examples = {}
    for group in session.grouping.groups:
        members = session.grouping.members(group)
        ranked = most_typical_first(session.embedded, members, session.grouping.confidence)
        stride = max(1, int(TYPICAL_SHARE * len(ranked)) // n)
        texts = map(session.embedded.corpus.as_typed, ranked[::stride][:n])
        examples[group.number] = [text[: export.XLSX_CHARACTERS] for text in texts]
    return examples


def _facts(session: Session) -> list[str]:
    corpus, labels = session.embedded.corpus, session.labels()
    n_groups = n_kinds(labels)
    n_answers = len(session.replay.answers)
    facts = [
        f"{count(int(corpus.copies[labels != ASIDE].sum()), 'text')} in {count(n_groups, 'group')}."
    ]
    facts.append(f"They were shaped by {count(n_answers, 'answer')}." if n_answers else "")
    if n_empty := int(np.count_nonzero(corpus.text_of_row < 0)):
        facts.append(f"{count(n_empty, 'row')} had no text.")
    return [*filter(None, facts), str(Audit(session.replay).estimate or "")]
