"""A click log: how often each query led to each item, and what is known of the items."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arguments import expanded
from samekind._util.arrays import Floats, Ints
from samekind.corpus.columns import named
from samekind.corpus.pictures import Pictures, pictures_of
from samekind.corpus.rows import of_source
from samekind.corpus.sources import origin_of, read_table
from samekind.corpus.texts import identifier, positions_of, tidy
from samekind.errors import InputError, count, some, tell

#: The names under which each column is found.
COLUMNS = {
    "item": ("item", "image", "item_id", "item id", "id"),
    "query": ("query", "tag"),
    "clicks": ("clicks", "click", "click_count", "click count", "n_clicks", "count"),
    "class": ("class", "label"),
}
Table = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True, eq=False)
class ClickLog:
    """Items and queries are in the order of their names, whatever the order of the rows."""

    name: str
    #: Queries by items.
    clicks: sparse.csr_array = field(repr=False)
    queries: list[str] = field(repr=False)
    items: list[str] = field(repr=False)
    #: Each item's class, by its position in `class_names`.
    classes: Ints = field(repr=False)
    class_names: list[str] = field(repr=False)
    #: The items' images or their features. At most one is given.
    images: Pictures | None = field(default=None, repr=False)
    features: Floats | None = field(default=None, repr=False)
    #: In a simulated log, each query's true group; -1 for a noisy one. Used only for scoring.
    groups: Ints | None = field(default=None, repr=False)
    #: The files that it was read from.
    sources: tuple[Path, ...] = field(default=(), repr=False)

    @classmethod
    def read(
        cls,
        log: Table,
        items: Table | None = None,
        *,
        images: Any = None,
        features: Any = None,
        name: str | None = None,
    ) -> "ClickLog":
        """Read a log from files or DataFrames. Rows that repeat an item and a query add up.

        Args:
            log: A table with the columns item, query and clicks. Without clicks, a row is one.
            items: A table with the columns item and class. Left out, the log has the classes.
            images: A folder in which each item's image is named by its id, with or without
                the extension. Or an array with one image per row of `items`.
            features: In place of images, a matrix or a .npy file with one row per row of `items`.
        """
        if images is not None and features is not None:
            raise InputError("Give the items' images or their features, not both.")
        rows = read_table(log, None, None, tell)
        clicked = _column(rows, "item", "The log").map(identifier)
        listed = rows if items is None else items
        known = _classes(read_table(listed, None, None, tell), items)
        position = positions_of(known.index, "item")
        order = [position[item] for item in sorted(position)]
        if unknown := [repr(item) for item in clicked.unique() if item not in position]:
            raise InputError(
                f"The log has clicks on items that have no class: {some(unknown)}. Add them to "
                "the table of items, or drop those rows."
            )
        ids = known.index[order]
        items_clicked = ids.get_indexer(pd.Index(clicked))
        queries, matrix = _click_matrix(rows, origin_of(log), items_clicked, len(ids))
        classes, class_names = pd.factorize(known.iloc[order], sort=True)
        return cls(
            name or (Path(log).name if isinstance(log, str | os.PathLike) else "the log"),
            matrix,
            queries,
            ids.tolist(),
            classes,
            list(class_names),
            None if images is None else pictures_of(images, ids.tolist(), order, len(known)),
            None if features is None else _features(features, known.index)[order],
            sources=tuple(file for file in (origin_of(log), origin_of(listed)) if file),
        )

    def with_groups(self, groups: Mapping[str, int]) -> "ClickLog":
        return replace(self, groups=np.array([groups[query] for query in self.queries]))

    @property
    def summary(self) -> str:
        parts = f"{count(int(self.clicks.sum()), 'click')} from {len(self.queries):,} queries"
        items = f"{count(len(self.items), 'item')} of {len(self.class_names):,} classes"
        return f"{self.name}: {parts} on {items}."


def _column(table: pd.DataFrame, role: str, what: str) -> "pd.Series[Any]":
    if (found := _find(table, COLUMNS[role])) is None:
        raise InputError(
            f"{what} has no column {role!r}, but {some(map(repr, table.columns))}. Rename one."
        )
    return found


def _find(table: pd.DataFrame, names: Sequence[str]) -> "pd.Series[Any] | None":
    return next((table.iloc[:, i] for name in names for i in named(table, name)), None)


def _classes(table: pd.DataFrame, items: Table | None) -> "pd.Series[str]":
    """Return the class of each item, by its id."""
    what = "No table of items was given, and the log" if items is None else "The table of items"
    ids, classes = (_column(table, role, what).map(identifier) for role in ("item", "class"))
    pairs = pd.DataFrame({"item": ids, "class": classes})
    if items is None:
        pairs = pairs[pairs["class"] != ""].drop_duplicates()
        if len(torn := pairs.loc[pairs["item"].duplicated(), "item"]):
            raise InputError(
                f"Some items have two classes: {some(map(repr, torn))}. Give each one."
            )
    if len(blank := pairs.loc[(pairs["class"] == "") & (pairs["item"] != ""), "item"]):
        raise InputError(f"Some items have no class: {some(map(repr, blank))}. Give each one.")
    return pairs.set_index("item")["class"]


def _click_matrix(
    rows: pd.DataFrame, origin: Path | None, items: Ints, n_items: int
) -> tuple[list[str], sparse.csr_array]:
    queries = _column(rows, "query", "The log").map(tidy).to_numpy(object)
    typed = _find(rows, COLUMNS["clicks"])
    if typed is None:
        roles = {i for names in COLUMNS.values() for name in names for i in named(rows, name)}
        others = rows.iloc[:, [i for i in range(rows.shape[1]) if i not in roles]]
        if len(numeric := others.select_dtypes("number").columns):
            raise InputError(
                f"The log has no column 'clicks', but numbers in {some(map(repr, numeric))}. "
                "Rename the one that counts clicks or, if each row is one click, drop them."
            )
        tell("The log has no column 'clicks', so each row counts as one click.")
        typed = pd.Series(1, rows.index)
    clicks = pd.to_numeric(typed, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if len(bad := np.flatnonzero(~np.isfinite(clicks) | (clicks < 0))):
        listed = some(f"{typed.iloc[i]} for {queries[i]!r}" for i in bad)
        raise InputError(
            f"Clicks must be numbers from 0 up, and the log has {listed}, in "
            f"{of_source(rows, origin, bad.tolist())}. Correct or drop those rows."
        )
    if n_blank := int(np.sum(queries == "")):
        tell(f"{count(n_blank, 'row')} of the log had no query: left out.")
    if not (used := (queries != "") & (clicks > 0)).any():
        raise InputError("The log holds no clicks. Check its columns query and clicks.")
    codes, names = pd.factorize(queries[used], sort=True)
    entries = (clicks[used].astype(np.float32), (codes, items[used]))
    return list(names), sparse.csr_array(entries, (len(names), n_items))


def _features(features: Any, items: pd.Index) -> Floats:
    try:
        if isinstance(features, str | os.PathLike):
            features = np.load(expanded(features), allow_pickle=False)
        matrix = np.asarray(features.toarray() if sparse.issparse(features) else features, "f4")
    except (OSError, TypeError, ValueError, EOFError) as error:
        raise _refusal(f"cannot be read ({error})") from error
    if matrix.ndim != 2 or len(matrix) != len(items) or not matrix.size:
        raise _refusal(f"has the shape {matrix.shape} for {len(items):,} items")
    if len(bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise _refusal(f"holds NaN or infinity for the items {some(map(repr, items[bad]))}")
    return matrix


def _refusal(fault: str) -> InputError:
    advice = "Give a matrix of finite numbers, or a .npy file of one, with a row for each item."
    return InputError(f"features {fault}. {advice}", "bad_features")
