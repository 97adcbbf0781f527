"""Links between documents, in whichever form they come, as pairs of row positions."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind.arrays import Ints
from samekind.corpus.corpus import read_table
from samekind.corpus.identifiers import identifier, positions_of
from samekind.errors import InputError, some, tell

ADVICE = (
    "Give pairs of row positions, counting from 0, a square SciPy sparse matrix or a NetworkX "
    "graph. samekind.read_links(links, ids) reads links between ids."
)


def checked_links(links: Any, n_rows: int, among: str = "the") -> Ints:
    """Return pairs of row positions, from such pairs, an adjacency matrix or a NetworkX graph."""
    if sparse.issparse(links):
        if links.shape != (n_rows, n_rows):
            raise InputError(f"links has the shape {links.shape} for {n_rows:,} rows. {ADVICE}")
        return np.column_stack(links.nonzero())
    try:
        pairs = np.array(_pairs(links), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"links is not a list of pairs of numbers. {ADVICE}") from error
    if pairs.size and pairs.shape[1:] != (2,):
        raise InputError(f"links has the shape {pairs.shape}. {ADVICE}")
    if len(unknown := np.setdiff1d(pairs, np.arange(n_rows))):
        named = some(f"{row:.15g}" for row in unknown)
        raise InputError(
            f"links names rows that are not among {among} {n_rows:,}: {named}. {ADVICE}"
        )
    return pairs.astype(np.intp).reshape(-1, 2)


def read_links(links: Any, ids: Iterable[Any] | int) -> Ints:
    """Return links between documents as pairs of row positions, for `links=` anywhere.

    Args:
        links: A file or a DataFrame whose first two columns are the links' ends, a list of
            pairs, or a NetworkX graph. A file may have a header.
        ids: Each document's id, in the order of the rows. Or the number of rows, if the links
            give row positions.
    """
    position = positions_of(range(ids) if isinstance(ids, int) else ids, "document")
    if sparse.issparse(links):
        return checked_links(links, 1 + max(position.values(), default=-1))
    if isinstance(links, str | os.PathLike):
        links = _edge_list(links, position)
    pairs = links.to_numpy(object)[:, :2] if isinstance(links, pd.DataFrame) else _pairs(links)
    if any(np.shape(np.array(pair, dtype=object)) != (2,) for pair in pairs):
        raise InputError("A link must name two documents. Give pairs, or a table of two columns.")
    ends = [identifier(end) for pair in pairs for end in pair]
    if unknown := [repr(end) for end in dict.fromkeys(ends) if end not in position]:
        by_row = f"Links go by row position, from 0 to {len(position) - 1:,}: name the id column"
        way_out = by_row if isinstance(ids, int) else "Add those documents"
        raise InputError(
            f"The links name documents that are not there: {some(unknown)}. {way_out}, or drop "
            "those links."
        )
    return np.array([position[end] for end in ends], dtype=np.intp).reshape(-1, 2)


def _pairs(links: Any) -> Any:
    if callable(getattr(links, "edges", None)):  # NetworkX
        return list(links.edges())
    return links if hasattr(links, "shape") else list(links)


def _edge_list(file: str | os.PathLike[str], known: dict[str, int]) -> list[list[Any]]:
    """The first line is a link, and no header, if it names a document."""
    table = read_table(file, None, None, tell)
    # A first line that links a document to itself is read as two columns of one name.
    header = [str(name).removesuffix(" (2)") for name in table.columns]
    rows: list[list[Any]] = [header, *table.to_numpy(object).tolist()]
    if len(header) == 1:  # the ends are parted by spaces
        rows = [identifier(cell).split() for (cell,) in rows if identifier(cell)]
    is_header = not any(identifier(end) in known for end in rows[0][:2])
    return [row[:2] for row in rows[is_header:]]
