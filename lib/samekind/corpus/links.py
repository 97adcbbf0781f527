"""Read links between documents, in any supported form, as pairs of row positions."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arguments import expanded
from samekind._util.arrays import Ints
from samekind.corpus.columns import named
from samekind.corpus.readers.decoding import decode
from samekind.corpus.readers.files import TABLES
from samekind.corpus.readers.options import Options
from samekind.corpus.readers.paths import read_path
from samekind.corpus.texts import identifier, positions_of
from samekind.errors import InputError, some, tell

END_NAMES = (("source", "target"), ("from", "to"), ("citing", "cited"), ("src", "dst"))


def checked_links(links: Any, n_rows: int, among: str = "the") -> Ints:
    """Return pairs of row positions, from such pairs, an adjacency matrix or a NetworkX graph."""
    if sparse.issparse(links):
        if links.shape != (n_rows, n_rows):
            raise _refusal(f"has the shape {links.shape} for {n_rows:,} rows")
        return np.column_stack(links.nonzero())
    try:
        pairs = np.array(_pairs(links), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise _refusal("is not a list of pairs of numbers") from error
    if pairs.size and pairs.shape[1:] != (2,):
        raise _refusal(f"has the shape {pairs.shape}")
    if len(unknown := np.setdiff1d(pairs, np.arange(n_rows))):
        listed = some(f"{row:.15g}" for row in unknown)
        raise _refusal(f"names rows that are not among {among} {n_rows:,}: {listed}")
    return pairs.astype(np.intp).reshape(-1, 2)


def _refusal(fault: str) -> InputError:
    return InputError(
        f"links {fault}. Give pairs of row positions, a square SciPy sparse matrix or a NetworkX "
        "graph. The first row of data is position 0, whatever its number in a spreadsheet. "
        "samekind.read_links(links, ids) reads links between ids.",
        "bad_links",
    )


def each_link_once(pairs: Ints) -> Ints:
    """Return sorted pairs, without direction, repeats or links from a document to itself."""
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)


def read_links(links: Any, ids: Iterable[Any] | int) -> Ints:
    """Return links between documents as pairs of row positions, for `links=` anywhere.

    Args:
        links: A list of pairs, a NetworkX graph, or a file or DataFrame with a link on each row.
            Its ends are in the columns source and target (or from and to), or else the first two.
        ids: Each document's id, in the order of the rows. Or the number of rows, if the links
            give row positions.
    """
    position = positions_of(ids if isinstance(ids, Iterable) else range(ids), "document")
    if sparse.issparse(links):
        return checked_links(links, 1 + max(position.values(), default=-1))
    if isinstance(links, str | os.PathLike):
        links = _edge_list(links, position)
    pairs = _ends(links).to_numpy(object) if isinstance(links, pd.DataFrame) else _pairs(links)
    if any(np.shape(np.array(pair, dtype=object)) != (2,) for pair in pairs):
        raise InputError("A link must name two documents. Give pairs, or a table of two columns.")
    ends = [identifier(end) for pair in pairs for end in pair]
    if unknown := [repr(end) for end in dict.fromkeys(ends) if end not in position]:
        by_row = (
            f"Links are read as row positions, from 0 for the first row of data to "
            f"{len(position) - 1:,}: name the id column"
        )
        way_out = "Add those documents" if isinstance(ids, Iterable) else by_row
        raise InputError(
            f"The links name documents that are not there: {some(unknown)}. {way_out}, or drop "
            "those links."
        )
    return np.array([position[end] for end in ends], dtype=np.intp).reshape(-1, 2)


def _pairs(links: Any) -> Any:
    if callable(getattr(links, "edges", None)):  # NetworkX
        return list(links.edges())
    return links if hasattr(links, "shape") else list(links)


def _ends(table: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of the links' ends: by name, or else the first two."""
    for names in END_NAMES:
        if all(found := [named(table, name) for name in names]):
            return table.iloc[:, [columns[0] for columns in found]]
    first = [identifier(cell) for cell in table.iloc[:, :1].to_numpy(object).ravel()]
    counts = any(first == [str(i + start) for i in range(len(first))] for start in (0, 1))
    if table.shape[1] > 2 and counts:
        raise InputError(
            "The first column of the links counts the rows, so it is not clear which two columns "
            "are their ends. Name those source and target."
        )
    return table.iloc[:, :2]


def _edge_list(file: str | os.PathLike[str], known: dict[str, int]) -> pd.DataFrame:
    """Read a file of links. Its first line is a header unless it has a number or a known id."""
    path = expanded(file)
    if path.suffix.lower() in TABLES or not path.is_file():
        table = read_path(path, Options(), tell)
        # A first line that links a document to itself is read as two columns of one name.
        header = [str(name).removesuffix(" (2)") for name in table.columns]
        rows: list[list[Any]] = [header, *table.to_numpy(object).tolist()]
    else:  # as graph collections publish them: separated by spaces or tabs, with comments
        lines = [line for line in decode(path, tell).splitlines() if line.strip()]
        rows = [line.split("\t" if "\t" in line else None) for line in lines if line[0] not in "#%"]
    if not rows or not rows[0]:
        raise InputError(f"{path.name} holds no links. Give a table with one on each row.")
    first = [identifier(cell) for cell in rows[0][:2]]
    if first == ["0", "1"] and path.suffix.lower() == ".csv":
        tell(f"{path.name}: its first line, 0,1, is read as a link. If it is a header, reword it.")
    if any(end in known or end.isdecimal() for end in first):
        return pd.DataFrame(rows, dtype=object)
    return pd.DataFrame(rows[1:], dtype=object).rename(columns=dict(enumerate(rows[0])))
