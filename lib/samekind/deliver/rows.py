"""Add columns to the input's rows, and roll passages up to those rows."""

import re
from collections.abc import Collection, Container
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.corpus import Corpus

#: Separates the names in one cell.
SEPARATOR = "; "
# The sub-groups' columns have a prefix of their own where the input has one of their names.
OF_MAIN_PASSAGE = re.compile("group(_name)?|confidence|(samekind_)*subgroup(_name)?")


def by_input_row(corpus: Corpus, rows: pd.DataFrame, n_own: int | None = None) -> pd.DataFrame:
    """Roll an export of passages up. Its first `n_own` columns are the input's own."""
    if not corpus.is_cut:
        return rows
    added = rows.iloc[:, n_own or corpus.frame.shape[1] :]
    return with_columns(corpus.whole.frame, _rolled_up(corpus, added))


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


def _rolled_up(corpus: Corpus, added: pd.DataFrame) -> dict[str, Any]:
    """Aggregate the export's columns from passages to input rows. The first is the group.

    A row's group is the one that holds most of its text, and `groups` and `subgroups` name all
    that hold any. It has a theme if any passage has, and is confirmed if all are.
    """
    added, rows = added.reset_index(drop=True), corpus.whole_row
    labels = added.iloc[:, 0].to_numpy()
    main, prefix = _main_passages(corpus, labels), str(added.columns[0]).removesuffix("group")
    columns: dict[str, Any] = {}
    for name, column in added.items():
        own = str(name).removeprefix(prefix)
        if column.dtype == bool and own.endswith("confirmed"):
            rolled = column.groupby(rows).all()
        elif column.dtype in (bool, np.int8):
            rolled = column.groupby(rows).max()
        elif OF_MAIN_PASSAGE.fullmatch(own):
            rolled = column.iloc[main]
        else:
            lists = column.fillna("").astype(str).str.split(SEPARATOR).explode()
            rolled = _all_of(lists, rows)
        columns[own] = rolled.to_numpy()
        if own.endswith("_name") and OF_MAIN_PASSAGE.fullmatch(own):
            names = _all_of(column.where(labels >= 0, ""), rows)
            columns[own.removesuffix("_name") + "s"] = names.to_numpy()
    return columns


def _main_passages(corpus: Corpus, labels: Ints) -> Ints:
    """Return, for each row, its longest passage in the group that holds most of its text."""
    lengths = corpus.by_row(np.array(list(map(len, corpus.texts))), 0)
    in_group = pd.Series(lengths).groupby([corpus.whole_row, labels]).transform("sum")
    order = np.lexsort([-lengths, -in_group.to_numpy(), labels < 0, corpus.whole_row])
    return order[np.unique(corpus.whole_row[order], return_index=True)[1]]


def _all_of(values: "pd.Series[Any]", rows: Ints) -> "pd.Series[Any]":
    """Join each row's distinct values. They are indexed by passage."""
    return values.groupby(rows[values.index]).agg(
        lambda own: SEPARATOR.join(filter(None, dict.fromkeys(own)))
    )
