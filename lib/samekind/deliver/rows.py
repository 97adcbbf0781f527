"""Add the columns of the groups and the codebooks to the input's rows."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.corpus import Corpus
from samekind.corpus.columns import named
from samekind.corpus.holders import Holders
from samekind.corpus.variables import Variables
from samekind.deliver.masking import has_prose

#: Separates the names in one cell.
SEPARATOR = "; "
WAVE_COLUMN = "wave"
#: The type of a theme's column: 1, 0, or missing outside the base.
DICHOTOMY = pd.Int8Dtype()


class Block(NamedTuple):
    """Columns that belong together. If the input has one of their names, all get a prefix."""

    #: Returns the columns, given the texts of each row.
    columns: Callable[[Holders], dict[str, Any]]
    #: The tags of the open-ends that it covers. None for all.
    open_ends: Collection[str] | None = None
    #: Whether a wide table also gets the columns for all those open-ends together.
    has_total: bool = False
    #: The labels of the values, by column.
    labels: Mapping[str, Mapping[int, str]] = {}

    def renamed(self, rename: Callable[[str], str]) -> "Block":
        """Return the block with other names for its themes or groups."""

        def columns(holders: Holders) -> dict[str, Any]:
            return {
                rename(name): np.frompyfunc(cell, 1, 1)(own) if own.dtype == object else own
                for name, own in self.columns(holders).items()
            }

        @cache
        def cell(value: Any) -> Any:
            return rename(value) if isinstance(value, str) else value

        labels = {name: {k: rename(v) for k, v in own.items()} for name, own in self.labels.items()}
        return self._replace(columns=columns, labels=labels)


class Export(NamedTuple):
    frame: pd.DataFrame
    #: The labels of the values, for the added columns of codes.
    labels: dict[str, Mapping[int, str]]
    #: The 0/1 columns of each codebook and open-end, by a title.
    sets: dict[str, list[str]]


def export(corpus: Corpus, blocks: Iterable[Block], rows: Ints | None = None) -> Export:
    """Return a corpus's rows, or some of them, with these columns after their own."""
    frame, holders = corpus.frame, corpus.by_row()
    if rows is not None:
        frame, holders = frame.iloc[rows], holders.take(rows)
    added, taken = Export(frame, {}, {}), dict[str, Any]()
    for block in blocks:
        for start, tags in _scopes(corpus, block):
            columns = block.columns(holders.only(corpus.under(tags)))
            start = (
                free_prefix({*frame.columns, *taken}, [start + name for name in columns]) + start
            )
            taken |= {start + name: column for name, column in columns.items()}
            added.labels.update({start + name: own for name, own in block.labels.items()})
            if themes := [start + n for n, own in columns.items() if own.dtype == DICHOTOMY]:
                added.sets[start + next(iter(columns))] = themes
                added.labels.update({name: {0: "No", 1: "Yes"} for name in themes})
    return added._replace(frame=with_columns(frame, taken))


def free_texts(corpus: Corpus, variables: Variables) -> list[Any]:
    """Return the columns of the open-ends, and any others that hold prose and no categories."""
    texts = {name for table in corpus.tables for name in table.text_columns}
    layout, frame = corpus.layout, corpus.frame
    kept = {frame.columns[i] for i in (layout.id_column, layout.open_end_column) if i is not None}
    others = (name for name, own in frame.items() if name not in kept and has_prose(own))
    texts |= {name for name in others if variables[name].type == "text"}
    return [name for name in frame if name in texts]


def with_waves(corpus: Corpus, frame: pd.DataFrame, only_if_free: bool = False) -> pd.DataFrame:
    """Return a corpus's rows with a column for their waves, if there are several."""
    if not corpus.rows.waves[1:] or (only_if_free and named(frame, WAVE_COLUMN)):
        return frame
    waves = pd.Categorical.from_codes(corpus.rows.wave, pd.Index(corpus.rows.waves), ordered=True)
    return with_columns(frame, {WAVE_COLUMN: waves if only_if_free else waves.astype(object)})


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
    """Return the prefix that keeps added columns from replacing the input's; "" if none clash."""
    prefix = ""
    while any(prefix + name in columns for name in added):
        prefix += "samekind_"
    return prefix


def _scopes(corpus: Corpus, block: Block) -> Iterator[tuple[str, Collection[str] | None]]:
    """Yield the prefix and the open-ends of each set of a block's columns."""
    if corpus.layout.width == 1:
        yield "", block.open_ends
        return
    covered = [o for o in corpus.open_ends if block.open_ends is None or o.tag in block.open_ends]
    yield from ((f"{own.name} ", [own.tag]) for own in covered)
    if block.has_total and covered[1:]:
        yield "", block.open_ends
