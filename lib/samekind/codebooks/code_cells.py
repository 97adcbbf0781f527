"""The names of themes in one cell: "Price; Staff", "1, 2" or "['Price', 'Staff']"."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from samekind.codebooks.frames import label
from samekind.codebooks.tree import ThemeTree, key_of
from samekind.corpus.texts import as_words
from samekind.deliver.rows import SEPARATOR

#: The cell of a text that is coded and has no theme.
NO_THEME = "(none)"
#: Signs that separate two names only if both are themes: "Cost, fees" may be one.
WEAK_SEPARATORS = re.compile(r"[,，、]|(?<=\w)#(?=\w)|(?<=\d) (?=\d)")
# A name is sought in up to this many parts of a cell.
_MAX_PARTS = 4
_SEPARATORS = re.compile(r"[;；|\n]")
_ITEM = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d[\d.]*+"""
# A list as Python, NumPy, JSON or R writes it.
_LIST = re.compile(rf"(?:\[|\{{|c\(|\((?=['\"]))\s*(?:(?:{_ITEM})[,\s]*)*[\])}}]")
_WHOLE = re.compile(r"0*(\d+)(?:\.0+)?")

Keys = Container[tuple[str, ...]]


def known_keys(tree: ThemeTree) -> set[tuple[str, ...]]:
    """Return the keys by which a cell may name a theme: its full name, the end of that, its id."""
    keys = {key[i:] for key in map(key_of, tree.names) for i in range(len(key))}
    return keys | {key_of(theme.number) for theme in tree if theme.number}


def names_in_cell(cell: Any, known: Keys, elsewhere: Keys = ()) -> list[str]:
    """Return the names in a cell.

    Args:
        cell: A string, a number, a list or a missing value.
        known: The keys of the frame's themes, whose names are never split.
        elsewhere: The keys of names that stand alone in other cells.
    """
    if pd.api.types.is_list_like(cell):
        return [name for name in map(label, cell) if name]
    text = cell if isinstance(cell, str) else label(cell)
    if key_of(label(text)) not in known and _LIST.fullmatch(text.strip()):
        return [name for name in map(_unquoted, re.findall(_ITEM, text)) if name]

    def is_known(name: str) -> bool:
        return key_of(name) in known

    names = []
    for name in _split(text, _SEPARATORS, is_known):
        parts = _split(name, WEAK_SEPARATORS, is_known)
        are_themes = all(is_known(p) or key_of(p) in elsewhere or p.isdecimal() for p in parts)
        names += parts if are_themes else [name]
    return names


def cell_of_names(names: Sequence[str], known: Keys) -> str:
    """Return a cell that `names_in_cell` reads as these names: a JSON list if need be."""
    cell = SEPARATOR.join(names)
    # A table's reader takes "1.0" for the number 1.
    is_clear = cell != NO_THEME and not re.fullmatch(r"-?\d+\.0", cell)
    if is_clear and names_in_cell(cell, known) == list(names):
        return cell
    return json.dumps(list(names), ensure_ascii=False)


def as_whole_number(name: str) -> str:
    """Return "7" for "007" and "7.0", and any other name as it is."""
    return found[1] if (found := _WHOLE.fullmatch(name)) else name


def _split(text: str, separators: re.Pattern[str], is_known: Callable[[str], bool]) -> list[str]:
    """Split a text. A name may hold a separator, so the longest run that is one comes first."""
    if is_known(label(text)):
        return [label(text)]
    ends = [*(found.start() for found in separators.finditer(text)), len(text)]
    names, start = list[str](), 0
    while later := [end for end in ends if end >= start][:_MAX_PARTS]:
        end = next((e for e in later[::-1] if is_known(label(text[start:e]))), later[0])
        names, start = [*names, label(text[start:end])], end + 1
    return [name for name in names if name]


def _unquoted(item: str) -> str:
    if item[0].isdecimal():
        return item
    with suppress(ValueError):
        return as_words(json.loads(item))
    with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
        return as_words(ast.literal_eval(item))
    return as_words(item[1:-1])
