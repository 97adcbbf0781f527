"""Concatenate tables, with their columns' labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind.corpus.columns import plain
from samekind.corpus.dictionary import (
    Description,
    codes_by_label,
    described,
    descriptions,
    labels_by_code,
)


class _Part(NamedTuple):
    """One table's part of a column."""

    name: Any
    cells: "pd.Series[Any]"
    about: Description


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate tables. Columns are matched by name, ignoring case and spacing.

    The result has a default index if all the tables have one.
    """
    columns: dict[tuple[str, int], dict[int, _Part]] = {}
    for n, frame in enumerate(frames):
        seen: Counter[str] = Counter()
        known, bare = descriptions(frame), frame.reset_index(drop=True)
        bare.attrs = {}  # pandas would copy them for each column
        for name, cells in bare.items():
            seen[key := plain(name)] += 1
            part = _Part(name, cells, known.get(str(name), {}))
            columns.setdefault((key, seen[key]), {})[n] = part
    lengths = [len(frame) for frame in frames]
    names = [next(iter(parts.values())).name for parts in columns.values()]
    abouts = [_merged([part.about for part in parts.values()]) for parts in columns.values()]
    joined = [_joined(parts, lengths) for parts in columns.values()]
    whole = pd.DataFrame(dict(enumerate(joined)), pd.RangeIndex(sum(lengths)))
    if not all(map(counts_rows, frames)):
        whole.index = frames[0].index.append([frame.index for frame in frames[1:]])
    known = {str(name): about for name, about in zip(names, abouts, strict=True) if about}
    return described(whole.set_axis(names, axis=1), known)


def counts_rows(frame: pd.DataFrame) -> bool:
    """Return whether a frame has the default index."""
    return frame.index.names == [None] and frame.index.equals(pd.RangeIndex(len(frame)))


def _joined(parts: dict[int, _Part], lengths: list[int]) -> "pd.Series[Any]":
    """Return one column from its parts, which are given by their tables' numbers."""
    labels = {n: labels_by_code(part.about) for n, part in parts.items()}
    pairs = {pair for own in labels.values() for pair in own.items()}
    # Codes cannot stand beside labels, nor beside codes that mean something else.
    by_label = len(dict(pairs)) < len(pairs) or any(
        labels[n] and isinstance(part.cells.dtype, pd.CategoricalDtype) for n, part in parts.items()
    )
    is_uniform = len(parts) == len(lengths) and len({p.cells.dtype for p in parts.values()}) == 1
    if is_uniform and len(dict(pairs)) == len(pairs):
        return pd.concat([part.cells for part in parts.values()], ignore_index=True)
    # As objects, or else 7 would turn into 7.0.
    pieces = [np.full(length, np.nan, object) for length in lengths]
    for n, (_, cells, _) in parts.items():
        pieces[n] = cells.to_numpy(object)
        if by_label and labels[n] and not isinstance(cells.dtype, pd.CategoricalDtype):
            pieces[n] = np.array([labels[n].get(cell, cell) for cell in pieces[n]], object)
    return pd.Series(np.concatenate(pieces), dtype=object)


def _merged(abouts: list[Description]) -> Description:
    """Merge the descriptions of one column. The first wins, and later ones add codes to it."""
    merged = Description()
    for about in filter(None, abouts):
        labels, codes = dict(merged.get("value_labels", [])), codes_by_label(merged)
        later = [pair for pair in about.get("value_labels", []) if pair[1] not in codes]
        others = [pair for pair in about.get("other_labels", []) if pair[1] not in codes]
        added: Any = {
            "value_labels": [pair for pair in later if pair[0] not in labels],
            "other_labels": [pair for pair in later if pair[0] in labels] + others,
            "missing": [p for p in about.get("missing", []) if p not in merged.get("missing", [])],
        }
        known: Any = merged
        lists: Any = {key: known.get(key, []) + own for key, own in added.items() if own}
        merged = about | merged | lists
    return merged
