"""The groups as tables: by group, by sub-group, by input row and by distinct text."""

from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.active import ASIDE
from samekind.corpus import Corpus
from samekind.deliver.rows import with_columns
from samekind.deliver.sheets import MAX_CHARACTERS
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import EMPTY, RESERVED_NAMES, Grouping, spread
from samekind.groups.subgroups import Subgrouping

N_EXAMPLES = 3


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


def summary(grouped: GroupedTexts) -> pd.DataFrame:
    """Return one row per group, largest first. The sizes add up to the number of rows."""
    corpus, grouping = grouped.embedded.corpus, grouped.grouping
    groups = groups_frame(corpus, grouping).set_index("group")
    frame = groups[["name", "size"]].assign(
        share=(groups["size"] / len(corpus.frame)).round(4),
        confirmed=pd.Series(corpus.copies * grouped.confirmed).groupby(grouping.labels).sum(),
        keywords=groups["keywords"],
    )
    found = [spread(grouped.ranked(group), N_EXAMPLES) for group in grouping.groups]
    for i in range(N_EXAMPLES):
        texts = ("".join(map(corpus.as_typed, own[i : i + 1])) for own in found)
        frame[f"example {i + 1}"] = [text[: MAX_CHARACTERS // 2] for text in texts]
    frame = frame.iloc[np.lexsort([-frame["size"].to_numpy(), frame.index == ASIDE])]
    if n_empty := int(np.count_nonzero(corpus.text_of_row < 0)):
        share = round(n_empty / len(corpus.frame), 4)
        empty = {"name": RESERVED_NAMES[EMPTY], "size": n_empty, "share": share, "confirmed": 0}
        frame = pd.concat([frame, pd.DataFrame([empty], index=[EMPTY])])
    return frame.reset_index(names="group")


def rows_frame(
    corpus: Corpus,
    fine: Subgrouping,
    groups: Ints,
    subgroups: Ints,
    confidence: Floats,
    confirmed: Flags,
    misfits: Flags | None,
) -> pd.DataFrame:
    """Return a corpus's rows with their groups and sub-groups, given those by distinct text."""
    groups, subgroups = (corpus.by_row(own, EMPTY) for own in (groups, subgroups))
    columns: dict[str, Any] = {
        "group": groups,
        "group_name": fine.grouping.name_of(groups),
        "confidence": corpus.by_row(confidence.astype(np.float64).round(3), np.nan),
        "confirmed": corpus.by_row(confirmed, False),
    }
    if misfits is not None:
        columns["fits_no_group"] = corpus.by_row(misfits, False)
    finer = {"subgroup": subgroups, "subgroup_name": fine.name_of(subgroups)}
    return with_columns(with_columns(corpus.frame, columns), finer)


def texts_frame(grouped: GroupedTexts) -> pd.DataFrame:
    corpus, grouping = grouped.embedded.corpus, grouped.grouping
    return pd.DataFrame(
        {
            "text": corpus.texts,
            "copies": corpus.copies,
            "group": grouping.labels,
            "group_name": grouping.name_of(grouping.labels),
            "confidence": grouping.confidence,
            "confirmed": grouped.confirmed,
            "fits_no_group": False if grouped.misfits is None else grouped.misfits,
            "central": grouping.central(),
            "edge": grouping.edge(),
        }
        | ({"context": corpus.contexts} if corpus.is_cut else {}),
        index=pd.Index(corpus.first_row, name="row"),
    )
