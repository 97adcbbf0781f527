"""Read earlier codes from a table's columns. It depends on the table alone, not on its texts."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind.codebooks.code_cells import (
    NO_THEME,
    WEAK_SEPARATORS,
    as_whole_number,
    known_keys,
    names_in_cell,
)
from samekind.codebooks.frames import Wanted, checked_path, checked_tree, label
from samekind.codebooks.tree import MAX_THEMES, ThemeTree, key_of
from samekind.corpus.columns import find_text_column, plain
from samekind.corpus.dictionary import value_labels, wording
from samekind.corpus.rows import NameRows, by_position
from samekind.errors import InputError, Note, count, some

_YES = "1 true yes y x ✓ ✔ selected checked mentioned quoted ja oui sí si wahr vrai 是"
_NO = "0 false no n unselected unchecked nein non falsch faux 否"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_FLAGS |= {f"not {word}": False for word in ("selected", "checked", "mentioned", "quoted")}
# What stands between a question and a theme in a header: "Topics: Price", "Q5_101", "Q5 [Price]".
_JOINT = re.compile(r": | - |[_.]| \[")


class RowCode(NamedTuple):
    """What the columns say of one row, by the themes' names or ids."""

    yes: tuple[str, ...]
    #: The themes that it does not have. None stands for all the others.
    no: tuple[str, ...] | None = None


class EarlierCodes(NamedTuple):
    #: One for each row of the table; None where it is not coded.
    rows: list[RowCode | None]
    #: The frame's themes, or else those that the columns name.
    themes: list[Wanted]


@dataclass(frozen=True)
class _Column:
    name: str
    #: The variable's label in an SPSS file, or else the name.
    title: str
    cells: list[Any]
    #: The other form of a labelled value: a code's label, or a label's code.
    labels: dict[str, str]
    codes: dict[str, str]

    @classmethod
    def of(cls, table: pd.DataFrame, name: Any) -> "_Column":
        column = table.iloc[:, find_text_column(table, name)]
        name = str(column.name)
        labels = {label(k): label(v) for k, v in value_labels(table).get(name, {}).items()}
        cells = [tuple(c) if pd.api.types.is_list_like(c) else c for c in column.tolist()]
        # As keys, True and 1 are one, and no two NaNs are.
        cells = [c if isinstance(c, str | tuple) else label(c) for c in cells]
        codes = {words: code for code, words in labels.items()}
        return cls(name, wording(table).get(name, name), cells, labels, codes)

    def flags(self) -> dict[Any, bool | None]:
        """Return whether each distinct value is a yes. It is None for what is neither."""
        found: dict[Any, bool | None] = {}
        for cell in dict.fromkeys(self.cells):
            if words := label(cell):
                forms = (self.labels.get(words, words), self.codes.get(words, words))
                flags = (_FLAGS.get(as_whole_number(plain(form))) for form in forms)
                found[cell] = next((flag for flag in flags if flag is not None), None)
        return found


def read_codes(
    table: pd.DataFrame,
    names: Any,
    themes: Sequence[Wanted],
    note: Note,
    name_rows: NameRows = by_position,
) -> EarlierCodes:
    """Read each row's code from one column, or from a list of columns.

    `themes` is the frame that the user gave, and may be empty.
    """
    tree = checked_tree(themes)
    if isinstance(names, pd.Index | pd.Series):
        names = names.tolist()
    is_list = isinstance(names, list)
    if is_list and not names:
        raise InputError("from_column is []. Name a column, or leave it out.", "bad_argument")
    columns = [_Column.of(table, name) for name in (names if is_list else [names])]
    if is_list and _are_flags(columns, tree):
        found = [_theme_of(column, columns, tree) for column in columns]
        rows = _read_flags(columns, found, note, name_rows)
    else:
        rows = _read_names(columns, tree, note)
        found = _commonest_spellings(rows)
    what = some(repr(column.name) for column in columns)
    if not any(rows):
        what = f"columns {what} are" if columns[1:] else f"column {what} is"
        raise InputError(f"The {what} empty. Name one in which some rows are coded.")
    if not themes and len(found) > MAX_THEMES:
        raise InputError(
            f"There are {len(found):,} different values in {what}, and a codebook has at most "
            f"{MAX_THEMES:,} themes. Name the column that holds the codes."
        )
    return EarlierCodes(rows, list(themes) or [Wanted(checked_path(name)) for name in found])


# Columns whose cells name themes


def _read_names(columns: list[_Column], tree: ThemeTree, note: Note) -> list[RowCode | None]:
    known = known_keys(tree)
    cells = dict.fromkeys(cell for column in columns for cell in column.cells)
    alone = {key_of(name) for cell in cells for name in names_in_cell(cell, known)}
    by_column = []
    for column in columns:
        names = {
            cell: [_in_frame(n, column, tree) for n in names_in_cell(cell, known, alone)]
            for cell in dict.fromkeys(column.cells)
        }
        by_column.append([names[cell] for cell in column.cells])
    # Unused places in Code 2 and Code 3 are often filled with 0.
    fillers = {"", "0"} if columns[1:] and not tree.lookup("0") else {""}
    none = None if tree.lookup(NO_THEME) else NO_THEME
    rows: list[RowCode | None] = []
    for row in zip(*by_column, strict=True):
        found = dict.fromkeys(name for own in row for name in own if name not in fillers)
        rows.append(RowCode(tuple(name for name in found if name != none)) if found else None)
    doubtful = [
        f"“{name}”"
        for name in _commonest_spellings(rows)
        if (parts := WEAK_SEPARATORS.split(name))[1:] and not alone.isdisjoint(map(key_of, parts))
    ]
    if doubtful and not len(tree):
        note(f"Each of these was read as one theme: {some(doubtful)}. Put ; between two themes.")
    return rows


def _in_frame(name: str, column: _Column, tree: ThemeTree) -> str:
    """Return the form of a value that the frame knows. Failing that, return its label."""
    forms = [column.labels.get(name, name), column.codes.get(name, name)]
    if found := next((form for form in forms if tree.lookup(form)), None):
        return found
    number = as_whole_number(forms[1])
    same = [theme.number for theme in tree if as_whole_number(theme.number) == number]
    return same[0] if len(same) == 1 else forms[0]


def _commonest_spellings(rows: list[RowCode | None]) -> list[str]:
    """Return the names that occur, in alphabetical order."""
    spellings = Counter(name for row in rows if row for name in row.yes)
    best = {key_of(name): name for name, _ in reversed(spellings.most_common())}
    return [best[key] for key in sorted(best)]


# A column for each theme


def _are_flags(columns: list[_Column], tree: ThemeTree) -> bool:
    """Return whether each column is a theme's yes or no, unlike Code 1, Code 2 and Code 3."""
    flags = [list(column.flags().values()) for column in columns]
    if all(None not in own for own in flags):
        return any(flags)
    # A stray value must be refused, and not turn 0 and 1 into themes.
    has_both = any({True, False} <= set(own) and own.count(None) <= 1 for own in flags)
    are_named = all(tree.lookup(column.title) for column in columns)
    return are_named or (has_both and not tree.lookup("1"))


def _theme_of(column: _Column, columns: list[_Column], tree: ThemeTree) -> str:
    """Return the theme that a column's header names, without a question that stands before it."""
    if not len(tree):
        common = os.path.commonprefix([own.title for own in columns])  # noqa: RUF071
        question = re.match(r".*?: |.* - |.* \[" if columns[1:] else r".*?: ", common)
        name = column.title.removeprefix(question[0] if question else "")
        return name.removesuffix("]") if question and question[0].endswith("[") else name
    for title in (column.title, column.name):
        ends = [title, *(title[joint.end() :] for joint in _JOINT.finditer(title))]
        for name in (own for end in ends for own in (end, end.rstrip("]").replace("_", " "))):
            if tree.lookup(name):
                return tree.full_names[tree.find(name)]
    raise InputError(
        f"The column {column.name!r} holds yes or no, but its header names no theme of the frame. "
        "Give it a theme's name or id, or leave it out."
    )


def _read_flags(
    columns: list[_Column], themes: list[str], note: Note, name_rows: NameRows
) -> list[RowCode | None]:
    flags = [column.flags() for column in columns]
    for column, own in zip(columns, flags, strict=True):
        if stray := [cell for cell, flag in own.items() if flag is None]:
            row = name_rows(np.array([column.cells.index(stray[0])]))
            raise InputError(
                f"The column {column.name!r} has {stray[0]!r:.40} in {row}. A theme's column holds "
                "1, 0 or nothing."
            )
    blank = None
    if all(all(own.values()) for own in flags):
        blank = False
        note("The columns have ticks and no 0, so in a row with a tick a blank was read as no.")
    rows: list[RowCode | None] = []
    for cells in zip(*(column.cells for column in columns), strict=True):
        said = [own.get(cell, blank) for own, cell in zip(flags, cells, strict=True)]
        yes, no = (
            tuple(theme for theme, own in zip(themes, said, strict=True) if own is flag)
            for flag in (True, False)
        )
        rows.append(RowCode(yes, no) if yes or (no and blank is None) else None)
    if n_zero := sum(row is not None and len(row.no or ()) == len(themes) for row in rows):
        note(
            f"{count(n_zero, 'row')} with 0 in every column coded as having none of these themes. "
            "Leave the cells blank in rows that are not coded yet."
        )
    return rows
