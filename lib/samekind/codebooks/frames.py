"""Themes as people give them and take them away: names, descriptions, a table or a file."""

import os
import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import msgspec
import pandas as pd

from samekind.codebooks.tree import (
    JOINT,
    MAX_DEPTH,
    MAX_THEMES,
    SavedTheme,
    ThemeTree,
    key_of,
    path_of,
)
from samekind.corpus import read_table
from samekind.corpus.arguments import checked_name
from samekind.corpus.binning import as_words
from samekind.corpus.columns import named, plain
from samekind.errors import InputError, Message, Note, some

COLUMNS = ["name", "description", "parent", "examples", "id"]
MAX_DESCRIPTION_CHARACTERS = 5_000
MAX_EXAMPLES = 100
_EMPTY = Message(
    "The table of themes is empty.",
    "empty_theme_table",
    way_out="Fill it in, or give [] to begin with none.",
)
# What a CSV export puts before a cell that a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


@dataclass(frozen=True)
class Wanted:
    """A theme that is asked for, by its full name."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    number: str = ""

    @classmethod
    def checked(
        cls, name: Any, description: Any = None, examples: Any = None, number: Any = None
    ) -> "Wanted":
        return cls(
            checked_path(name), checked_description(description), listed(examples), label(number)
        )


def checked_path(name: Any) -> str:
    """Return a theme's full name in its tidy form."""
    if not isinstance(name, str):
        raise InputError(f"A theme's name is a string, not {name!r:.80}.")
    path = [checked_name(part, "A theme's name") for part in path_of(name)]
    if not all(path) or len(path) > MAX_DEPTH:
        raise InputError(
            f"{name!r:.80} is no name for a theme. Give one such as “Price” or “Staff > Manner”, "
            f"of up to {MAX_DEPTH} levels."
        )
    return JOINT.join(path)


def checked_description(description: Any) -> str:
    if len(words := as_words(description)) > MAX_DESCRIPTION_CHARACTERS:
        raise InputError(f"A description has up to {MAX_DESCRIPTION_CHARACTERS:,} characters.")
    return words


def listed(examples: Any) -> tuple[str, ...]:
    """Return a list of examples, or those of a cell: one to a line, or else parted by ; or |."""
    if isinstance(examples, str):
        examples = examples.splitlines() if "\n" in examples else re.split("[;；|]", examples)
    elif not pd.api.types.is_list_like(examples):
        examples = [examples]
    found = tuple(dict.fromkeys(filter(None, map(checked_description, examples))))
    if len(found) > MAX_EXAMPLES:
        raise InputError(f"A theme has up to {MAX_EXAMPLES} examples. Code the other texts.")
    return found


def label(cell: Any) -> str:
    """Return a cell as a name or an id. 7.0 is 7, since pandas makes floats beside a gap."""
    is_whole = isinstance(cell, float) and cell % 1 == 0
    return _GUARD.sub("", as_words(int(cell) if is_whole else cell))


def wanted_themes(themes: Any, note: Note) -> list[Wanted]:
    """Read themes in any form that `Study.add_codebook` takes."""
    if isinstance(themes, str | os.PathLike):
        return _from_table(read_table(themes, "name", None, note))
    if isinstance(themes, pd.DataFrame):
        return _from_table(themes)
    if isinstance(themes, Mapping):
        return [Wanted.checked(*item) for item in _few(themes.items())]
    if not isinstance(themes, Iterable) or isinstance(themes, bytes):
        raise InputError(
            f"themes is {themes!r:.80}. Give a list of names, a dict of names and descriptions, "
            "a DataFrame or the path of a table."
        )
    items = _few(sorted(themes, key=str) if isinstance(themes, set | frozenset) else themes)
    if items and all(isinstance(item, Mapping) for item in items):
        return _from_table(pd.DataFrame(items))
    return [Wanted.checked(name) for name in items]


def checked_themes(themes: Any, note: Note) -> pd.DataFrame:
    """Return themes as a table, or refuse them. It is quick, so it can go before slow work."""
    return themes_frame(checked_tree(wanted_themes(themes, note)))


def checked_tree(wanted: Iterable[Wanted]) -> ThemeTree:
    """Return the tree of these themes and their parents, or refuse it."""
    tree = ThemeTree(planted(ThemeTree(), wanted))
    tree.check()
    return tree


def planted(tree: ThemeTree, wanted: Iterable[Wanted]) -> list[SavedTheme]:
    """Return the themes that these add to a tree, with any parents that they need."""
    themes = {key_of(name): tree[id] for id, name in tree.full_names.items()}
    changed: dict[str, SavedTheme] = {}
    for one in wanted:
        key, path, parent = key_of(one.name), path_of(one.name), None
        if key in themes and not themes[key].bare:
            raise InputError(f"The theme “{one.name}” is there twice. Give each name once.")
        for depth, name in enumerate(path, start=1):
            theme = themes.get(key[:depth]) or SavedTheme(new_id(), name, parent, bare=True)
            if depth == len(path):
                details = {"description": one.description, "examples": one.examples}
                theme = msgspec.structs.replace(theme, **details, number=one.number, bare=False)
            if theme is not themes.get(key[:depth]):
                themes[key[:depth]] = changed[theme.id] = theme
            parent = theme.id
    return list(changed.values())


def new_id() -> str:
    return secrets.token_hex(4)


def themes_frame(tree: ThemeTree) -> pd.DataFrame:
    """Return the themes as a table that `wanted_themes` reads."""
    rows = [
        (t.name, t.description, tree.full_names.get(t.parent or "", ""), list(t.examples), t.number)
        for t in tree
        if not t.bare
    ]
    names = pd.Index([tree.full_names[t.id] for t in tree if not t.bare], name="theme")
    return pd.DataFrame(rows, names, COLUMNS)


def themes_file(tree: ThemeTree) -> pd.DataFrame:
    """Return `themes_frame` with each theme's examples in one cell, one to a line."""
    frame = themes_frame(tree).reset_index(drop=True)
    return frame.assign(examples=frame["examples"].map(_in_one_cell))


def _in_one_cell(examples: list[str]) -> str:
    """A lone example that holds a separator is given twice, since lines then part the cell."""
    is_ambiguous = len(examples) == 1 and len(listed(examples[0])) > 1
    return "\n".join(examples * 2 if is_ambiguous else examples)


def _few(items: Iterable[Any]) -> list[Any]:
    if len(found := list(islice(items, MAX_THEMES + 1))) > MAX_THEMES:
        raise InputError(f"A codebook has at most {MAX_THEMES:,} themes, and these are more.")
    return found


def _from_table(frame: pd.DataFrame) -> list[Wanted]:
    columns = {name: found[0] for name in COLUMNS if (found := named(frame, name))}
    # A text file's lines come as the column "text".
    for other in ["theme", "themes", "text"] if frame.shape[1] == 1 else ["theme"]:
        if "name" not in columns and (found := named(frame, other)):
            columns["name"] = found[0]
    if frame.empty:
        raise InputError(_EMPTY)
    if "name" not in columns:
        raise InputError(
            f"The table of themes has no column 'name', only: {some(frame.columns)}. It may also "
            f"have {', '.join(COLUMNS[1:])}."
        )
    rows = []
    for n, cells in enumerate(_few(frame.astype(object).itertuples(index=False))):
        cell = {name: cells[columns[name]] if name in columns else None for name in COLUMNS}
        if not label(cell["name"]):
            if any(map(as_words, cell.values())):
                raise InputError(f"Row {n} of the themes (counting from 0) has no name.")
            continue
        examples = cell["examples"]
        examples = _GUARD.sub("", examples) if isinstance(examples, str) else examples
        theme = Wanted.checked(
            label(cell["name"]), label(cell["description"]), examples, cell["id"]
        )
        rows.append((theme, label(cell["parent"])))
    if not rows:
        raise InputError(_EMPTY)
    return [replace(theme, name=_full_name(rows, i, ())) for i, (theme, _) in enumerate(rows)]


def _full_name(rows: list[tuple[Wanted, str]], row: int, lower: tuple[int, ...]) -> str:
    """Put a row's parents before its name. A parent is another row's name or id, or a new name."""
    theme, parent = rows[row]
    if not parent or key_of(theme.name)[:-1] == key_of(parent):
        return theme.name
    if row in lower:
        raise InputError(f"The theme “{theme.name}” is its own parent. Correct the column parent.")
    wanted = plain(parent).rstrip(".:")
    same = [i for i, (other, _) in enumerate(rows) if plain(other.name).rstrip(".:") == wanted]
    found = [i for i in same if not rows[i][1]] or same
    found = found or [i for i, (other, _) in enumerate(rows) if other.number == parent]
    if found[1:] and rows[found[0]][1]:
        raise InputError(f"Several themes are called “{parent}”. Give the parent's full name.")
    if len(lower) > MAX_DEPTH:
        raise InputError(f"“{theme.name}” is too deep: themes nest up to {MAX_DEPTH} levels.")
    above = _full_name(rows, found[0], (*lower, row)) if found else checked_path(parent)
    return f"{above}{JOINT}{theme.name}"
