"""The groups as tables: by group, by input row and by distinct text."""

from collections.abc import Collection, Container
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus import Corpus
from samekind.study import passages
from samekind.study.codebooks.columns import export_columns
from samekind.study.codebooks.learning import CodedTexts
from samekind.study.grouping import EMPTY, Grouping
from samekind.study.replay import Replay


def groups_frame(corpus: Corpus, grouping: Grouping) -> pd.DataFrame:
    sizes = pd.Series(corpus.copies).groupby(grouping.labels).sum()
    least_sure = pd.Series(grouping.confidence).groupby(grouping.labels).idxmin()
    return pd.DataFrame(
        {
            "group": group.number,
            "name": group.name,
            "size": sizes[group.number],
            "keywords": ", ".join(group.keywords),
            "typical_text": corpus.as_typed(group.central[0]),
            "doubtful_text": corpus.as_typed(int(least_sure[group.number])),
        }
        for group in grouping.groups
    )


def rows_frame(replay: Replay, grouping: Grouping, books: list[CodedTexts]) -> pd.DataFrame:
    """Return the study's rows with their groups and their themes."""
    confirmed, misfits = replay.confirmed(grouping.labels), replay.misfits
    marks = {"confirmed": confirmed}
    if misfits is not None:
        marks["fits_no_group"] = misfits & ~confirmed
    corpus = replay.embedded.corpus
    frame = with_groups(corpus, grouping, grouping.labels, grouping.confidence, marks)
    for coded in books:
        themes = export_columns(coded, corpus, coded.all.decisions, np.arange(len(corpus)))
        frame = with_columns(frame, themes)
    return frame


def with_groups(
    corpus: Corpus, named_by: Grouping, labels: Ints, confidence: Floats, marks: dict[str, Flags]
) -> pd.DataFrame:
    labels = corpus.by_row(labels, EMPTY)
    added: dict[str, Any] = {
        "group": labels,
        "group_name": named_by.name_of(labels),
        "confidence": corpus.by_row(confidence.astype(np.float64).round(3), np.nan),
    }
    added |= {name: corpus.by_row(flags, False) for name, flags in marks.items()}
    return with_columns(corpus.frame, added)


def by_input_row(corpus: Corpus, rows: pd.DataFrame, n_own: int | None = None) -> pd.DataFrame:
    """Roll an export of passages up. Its first `n_own` columns, or the corpus's, are hers."""
    if not corpus.is_cut:
        return rows
    added = rows.iloc[:, n_own or corpus.frame.shape[1] :]
    return with_columns(corpus.whole.frame, passages.rolled_up(corpus, added))


def with_columns(frame: pd.DataFrame, added: dict[str, Any]) -> pd.DataFrame:
    """Return the frame with these columns after its own, all with a prefix if a name is taken."""
    if not added:
        return frame
    prefix = free_prefix(frame.columns, added)
    columns = pd.DataFrame({prefix + name: column for name, column in added.items()})
    whole = pd.concat([frame.reset_index(drop=True), columns], axis=1).set_axis(frame.index)
    whole.attrs = frame.attrs
    return whole


def free_prefix(columns: Container[Any], added: Collection[str]) -> str:
    """The input's own columns are never replaced: if a name is taken, ours get a prefix."""
    prefix = ""
    while any(prefix + name in columns for name in added):
        prefix += "samekind_"
    return prefix


def texts_frame(replay: Replay, grouping: Grouping) -> pd.DataFrame:
    corpus, confirmed = replay.embedded.corpus, replay.confirmed(grouping.labels)
    return pd.DataFrame(
        {
            "text": corpus.texts,
            "copies": corpus.copies,
            "group": grouping.labels,
            "group_name": grouping.name_of(grouping.labels),
            "confidence": grouping.confidence,
            "confirmed": confirmed,
            "fits_no_group": False if replay.misfits is None else replay.misfits & ~confirmed,
            "central": grouping.central(),
            "edge": grouping.edge(),
        }
        | ({"context": corpus.contexts} if corpus.is_cut else {}),
        index=pd.Index(corpus.first_row, name="row"),
    )
