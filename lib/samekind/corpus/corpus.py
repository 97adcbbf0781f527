"""The user's tables, and the distinct texts in them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.corpus import limits
from samekind.corpus.columns import plain
from samekind.corpus.holders import Holders
from samekind.corpus.layout import Columns, Layout, OpenEnd, find_open_end
from samekind.corpus.rows import Rows
from samekind.corpus.sources import Source, origin_of, read_table
from samekind.corpus.table import Table
from samekind.corpus.texts import text_key, tidy, typed
from samekind.errors import InputError, Message, Note, count

# The labels of a spreadsheet's row of totals.
_TOTALS = {
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totale",
    "合计",
    "总计",
    "合計",
}


@dataclass(frozen=True, eq=False)
class Corpus:
    """The distinct texts of some tables. The same words under two open-ends are two texts.

    Texts are in the order of their keys, so nothing depends on the rows' order. Those that were
    added later come after the earlier ones. A *unit* is a response or a passage, as in `Table`.
    """

    #: The source, then each table that was added.
    tables: tuple[Table, ...]
    keys: list[str]
    texts: list[str]
    #: For each unit of each table, the position of its text. It is -1 where the unit is empty, or
    #: corrects a response that has a text already.
    saved_texts: Ints

    @classmethod
    def read(
        cls,
        source: "Source | Corpus",
        columns: Columns,
        note: Note,
        wave: str | None = None,
        **how: Any,
    ) -> "Corpus":
        """Read a source. `how` has the sheet, header and encoding of `read_table`."""
        if isinstance(source, Corpus):  # read already, as a lesson's file is
            return source
        frame = read_table(source, columns.first_text, how.pop("sheet", None), note, **how)
        layout = Layout.of(frame, columns, note)
        return cls.of(Table.as_read(frame, layout, origin_of(source), wave), note)

    @classmethod
    def of(cls, table: Table, note: Note) -> "Corpus":
        """Return a table's corpus, and note its empty rows. A table without texts is an error."""
        corpus = cls.unchecked(table)
        if not len(corpus):
            raise InputError(
                f"There are no texts: every row of the column {table.text_columns[0]!r} is empty.",
                "empty_column",
                way_out="Name the column that holds them with text_column (--text-column).",
            )
        if n_empty := int(np.sum(corpus.by_row().sizes == 0)):
            rows = f"{count(n_empty, 'row')} of {len(table.frame):,}"
            note(Message(f"{rows} had no text: kept, in group -1.", "empty_rows", rows=rows))
            _note_totals(corpus, note)
        return corpus

    @classmethod
    def unchecked(cls, table: Table) -> "Corpus":
        """Return a table's corpus, which may have no texts."""
        cells, (open_ends, asked) = _tidy_cells(table), table.open_ends
        if lost := [table.responses[i] for i in np.flatnonzero(asked < 0) if cells[i]]:
            rows = Rows((table,)).in_words(np.unique(lost))
            raise InputError(f"There is a text and no open-end in {rows}. Fill that in.")
        units = list(zip(cells, asked.tolist(), strict=True))
        key_of = {own: text_key(own[0]) + open_ends[own[1]].tag for own in set(units) if own[0]}
        spelling = {key_of[own]: own[0] for own in sorted(key_of)}
        keys = sorted(spelling)
        position = {key: i for i, key in enumerate(keys)}
        saved_texts = np.array([position[key_of[own]] if own[0] else -1 for own in units])
        return cls((table,), keys, [spelling[key] for key in keys], saved_texts)

    @classmethod
    def joined(cls, parts: Sequence["Corpus"], like: "Corpus | None" = None) -> "Corpus":
        """Concatenate corpora. The texts of `like` come first, in its order and spelling."""
        limits.check_rows(sum(len(part.saved_texts) for part in parts), "The study")
        tables = tuple(table for part in parts for table in part.tables)
        keys = np.concatenate([np.array([*p.keys, ""], object)[p.saved_texts] for p in parts])
        keys[~np.isin(np.arange(len(keys)), _units(Rows(tables), keys != "")[0])] = ""
        used = set(keys.tolist())
        spelling = {key: text for part in parts for key, text in part.spellings() if key in used}
        known = {key: text for key, text in like.spellings() if key in spelling} if like else {}
        known |= {key: spelling[key] for key in sorted(spelling.keys() - known.keys())}
        saved_texts = pd.Index(list(known), dtype=object).get_indexer(pd.Index(keys, dtype=object))
        return cls(tables, list(known), list(known.values()), saved_texts)

    def parts(self) -> list["Corpus"]:
        """Split into a corpus for each table. One with corrections is valid only in `joined`."""
        ends = np.cumsum([len(table.responses) for table in self.tables])
        parts = []
        for table, units in zip(self.tables, np.split(self.saved_texts, ends[:-1]), strict=True):
            used = np.unique(units[units >= 0])
            keys, texts = ([items[i] for i in used] for items in (self.keys, self.texts))
            units = np.where(units < 0, -1, np.searchsorted(used, units))
            parts.append(Corpus((table,), keys, texts, units))
        return parts

    @cached_property
    def whole(self) -> "Corpus":
        """The corpus of the texts that the passages were cut from, or else this one."""
        if not self.is_cut:
            return self
        return self.joined([self.unchecked(replace(table, cut=None)) for table in self.tables])

    # The texts

    def __len__(self) -> int:
        return len(self.texts)

    def keys_of(self, texts: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.keys[text] for text in texts)

    def spellings(self) -> Iterator[tuple[str, str]]:
        return zip(self.keys, self.texts, strict=True)

    @cached_property
    def position(self) -> dict[str, int]:
        """The position of the text that has each key."""
        return {key: i for i, key in enumerate(self.keys)}

    @cached_property
    def copies(self) -> Ints:
        """How many units hold each text."""
        return np.bincount(self.text_of_unit[self.text_of_unit >= 0])

    def as_typed(self, text: int) -> str:
        """Return a text as it was typed in its first unit."""
        return typed(self.cells[self.first_unit[text]])

    @cached_property
    def whole_text(self) -> Ints:
        """For each unit, the text of `whole` that it is from."""
        return self.whole.text_of_unit[self._units[1]]

    # The rows and their units

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.tables)

    @property
    def frame(self) -> pd.DataFrame:
        return self.rows.frame

    @property
    def layout(self) -> Layout:
        """The layout of `frame`."""
        return self.tables[0].layout

    @property
    def origins(self) -> list[Path]:
        return [table.origin for table in self.tables if table.origin]

    @property
    def is_cut(self) -> bool:
        """Whether the units are passages."""
        return self.tables[0].cut is not None

    @cached_property
    def text_of_unit(self) -> Ints:
        """For each unit, the position of its text; -1 where it is empty."""
        return self.saved_texts[self._units[0]]

    @cached_property
    def row_of_unit(self) -> Ints:
        return self._units[1] // self.layout.width

    @cached_property
    def first_unit(self) -> Ints:
        """The first unit that holds each text."""
        return np.unique(self.text_of_unit, return_index=True)[1][-len(self) :]

    def by_unit(self, values: np.ndarray, empty: Any) -> np.ndarray:
        """Spread one value per distinct text over the units."""
        units = values[self.text_of_unit]
        units[self.text_of_unit < 0] = empty
        return units

    def by_row(self) -> Holders:
        return Holders.of(self.row_of_unit, self.text_of_unit, len(self.rows))

    @cached_property
    def by_respondent(self) -> Holders:
        respondent = self.rows.respondent
        return Holders.of(respondent[self.row_of_unit], self.text_of_unit, respondent.max() + 1)

    # The open-ends

    @cached_property
    def open_ends(self) -> list[OpenEnd]:
        found: dict[str, OpenEnd] = {}
        for own in (own for table in self.tables for own in table.open_ends[0]):
            found.setdefault(own.tag, own)
        return list(found.values())

    @cached_property
    def open_end_of_unit(self) -> Ints:
        position = {own.tag: i for i, own in enumerate(self.open_ends)}
        saved = [
            np.array([*(position[own.tag] for own in open_ends), -1])[asked]
            for open_ends, asked in (table.open_ends for table in self.tables)
        ]
        return np.concatenate(saved)[self._units[0]]

    @cached_property
    def open_end_of_text(self) -> Ints:
        return self.open_end_of_unit[self.first_unit]

    def open_end_name(self, text: int) -> str:
        return self.open_ends[self.open_end_of_text[text]].name

    def open_end(self, name: Any) -> OpenEnd:
        """Return the open-end that has this name or wording."""
        return self.open_ends[find_open_end(self.open_ends, name)]

    def under(self, tags: Iterable[str] | None) -> Flags:
        """Return the mask of the texts of the open-ends with these tags. None means all."""
        wanted = None if tags is None else set(tags)
        is_wanted = [wanted is None or own.tag in wanted for own in self.open_ends]
        return np.array(is_wanted)[self.open_end_of_text]

    # Places. The user refers to a unit by its position and, where that has several, its open-end.

    @property
    def width(self) -> int:
        """The number of units at each position: a row's responses, or one passage."""
        return 1 if self.is_cut else self.layout.width

    @cached_property
    def first_row(self) -> Ints:
        """The first position that holds each text."""
        return self.first_unit // self.width

    def place(self, unit: int) -> tuple[int, str]:
        """Return a unit's position and open-end, as the user would give them."""
        return int(unit) // self.width, self.open_ends[self.open_end_of_unit[unit]].name

    def by_position(self, values: np.ndarray, empty: Any) -> np.ndarray:
        """Spread values by text over the positions, with a column for each open-end of a row."""
        units = self.by_unit(values, empty)
        return units if self.width == 1 else units.reshape(-1, self.width)

    def index(self, texts: Any) -> pd.Index:
        """Return the first place of each of these texts."""
        rows = pd.Index(self.first_row[texts], name="row")
        if self.width == 1:
            return rows
        return pd.MultiIndex.from_arrays(
            [rows, self.open_end_names(texts)], names=["row", "open_end"]
        )

    def listing(self, texts: Any, columns: Mapping[str, Any]) -> pd.DataFrame:
        """Return a table of texts, by place. Where there are several open-ends, it names them."""
        frame = pd.DataFrame(columns, self.index(texts))
        is_unsaid = self.width == 1 and len(self.open_ends) > 1
        return frame.assign(open_end=self.open_end_names(texts)) if is_unsaid else frame

    def open_end_names(self, texts: Any) -> np.ndarray:
        return np.array([own.name for own in self.open_ends], object)[self.open_end_of_text[texts]]

    @cached_property
    def _units(self) -> tuple[Ints, Ints]:
        return _units(self.rows, self.saved_texts >= 0)

    @cached_property
    def cells(self) -> list[Any]:
        """Each unit's text as it was typed."""
        saved = [cell for table in self.tables for cell in table.cells]
        return [saved[unit] for unit in self._units[0].tolist()]


def _note_totals(corpus: Corpus, note: Note) -> None:
    """Warn of a last row that has no text and is labelled as a total."""
    cells = (plain(cell).strip(":") for cell in corpus.frame.iloc[-1] if isinstance(cell, str))
    if not corpus.by_row().sizes[-1] and _TOTALS.intersection(cells):
        row = corpus.rows.in_words(np.array([len(corpus.rows) - 1]))
        note(
            f"There seem to be totals in {row}. Delete that row, or its weight and rating will "
            "count as a respondent's."
        )


def _units(rows: Rows, is_filled: Flags) -> tuple[Ints, Ints]:
    """Return the saved units that are in use, sorted by response, and the response of each.

    A response keeps its first non-empty text, so a correction can fill it in but not change it.
    """
    width = rows.tables[0].layout.width
    starts = np.cumsum([0, *(len(table.frame) * width for table in rows.tables)])
    saved = np.concatenate(
        [start + t.responses for start, t in zip(starts, rows.tables, strict=False)]
    )
    responses = rows.of_saved[saved // width] * width + saved % width
    if len(rows.of_saved) == len(rows):
        return np.arange(len(saved)), responses
    chosen = np.empty(len(rows) * width, dtype=np.intp)
    # Of several assignments to one response the last wins.
    for versions in (np.arange(len(saved))[::-1], np.flatnonzero(is_filled)[::-1]):
        chosen[responses[versions]] = saved[versions]
    kept = np.flatnonzero(chosen[responses] == saved)
    kept = kept[np.argsort(responses[kept], kind="stable")]
    return kept, responses[kept]


def _tidy_cells(table: Table) -> list[str]:
    most, cells = limits.MAX_CHARACTERS, table.cells
    if units := [i for i, cell in enumerate(cells) if isinstance(cell, str) and len(cell) > most]:
        rows = np.unique(table.responses[units] // table.layout.width)
        raise InputError(
            f"A text may have {most:,} characters, and there are more in "
            f"{Rows((table,)).in_words(rows)}. Shorten them, or split each into parts."
        )
    return [tidy(cell) for cell in cells]
