"""The groups as tables: by group, by sub-group, by input row and by distinct text."""

from collections.abc import Collection, Container, Iterable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.codebooks.columns import export_columns
from samekind.codebooks.learning import CodedTexts
from samekind.corpus import Corpus
from samekind.embedding import passages
from samekind.groups.grouping import EMPTY, Grouping, spread
from samekind.groups.subgroups import Subgrouping
from samekind.study.replay import Replay

N_EXAMPLES = 3


class Sorted(NamedTuple):
    """Where each distinct text of a corpus went."""

    groups: Ints
    subgroups: Ints
    confidence: Floats
    confirmed: Flags
    #: Marks those that fit no group. None where that was never asked.
    misfits: Flags | None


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


def subgroups_frame(corpus: Corpus, fine: Subgrouping) -> pd.DataFrame:
    members = [fine.members(subgroup) for subgroup in fine.subgroups]
    return pd.DataFrame(
        {
            "subgroup": [subgroup.number for subgroup in fine.subgroups],
            "group": [subgroup.group for subgroup in fine.subgroups],
            "name": [fine.names[subgroup.number] for subgroup in fine.subgroups],
            "size": [corpus.copies[texts].sum() for texts in members],
            "keywords": [", ".join(keywords) for keywords in fine.keywords()],
            "typical_text": [corpus.as_typed(int(texts[0])) for texts in members],
            "examples": [list(map(corpus.as_typed, spread(own, N_EXAMPLES))) for own in members],
        }
    )


def rows_frame(replay: Replay, fine: Subgrouping, books: list[CodedTexts]) -> pd.DataFrame:
    """Return the study's rows with their groups, their sub-groups and their themes."""
    corpus, grouping = replay.embedded.corpus, fine.grouping
    confirmed = replay.confirmed(grouping.labels)
    misfits = None if replay.misfits is None else replay.misfits & ~confirmed
    texts = np.arange(len(corpus))
    themes = [export_columns(coded, corpus, coded.all.decisions, texts) for coded in books]
    found = Sorted(grouping.labels, fine.labels, grouping.confidence, confirmed, misfits)
    return with_results(corpus, fine, found, themes)


def with_results(
    corpus: Corpus, named_by: Subgrouping, found: Sorted, themes: Iterable[dict[str, Any]]
) -> pd.DataFrame:
    """Return a corpus's rows with the columns of an export. `themes` has those of each codebook."""
    labels, fine = (corpus.by_row(own, EMPTY) for own in (found.groups, found.subgroups))
    groups: dict[str, Any] = {
        "group": labels,
        "group_name": named_by.grouping.name_of(labels),
        "confidence": corpus.by_row(found.confidence.astype(np.float64).round(3), np.nan),
        "confirmed": corpus.by_row(found.confirmed, False),
    }
    if found.misfits is not None:
        groups["fits_no_group"] = corpus.by_row(found.misfits, False)
    subgroups = {"subgroup": fine, "subgroup_name": named_by.name_of(fine)}
    return reduce(with_columns, [groups, subgroups, *themes], corpus.frame)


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
