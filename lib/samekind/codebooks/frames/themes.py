"""Themes that the user asks for: check them, add them to a tree, and list a tree as a table."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd

from samekind.codebooks.rules import checked_rule
from samekind.codebooks.tree import JOINT, MAX_DEPTH, SavedTheme, ThemeTree, key_of, path_of
from samekind.corpus.arguments import checked_name
from samekind.corpus.texts import as_words
from samekind.errors import InputError

COLUMNS = ["name", "description", "parent", "examples", "id", "rule"]
MAX_DESCRIPTION_CHARACTERS = 5_000
MAX_EXAMPLES = 100
# What a CSV export puts before a cell that a spreadsheet would take for a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


@dataclass(frozen=True)
class Wanted:
    """A theme that is asked for, by its full name."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    number: str = ""
    rule: str = ""

    @classmethod
    def checked(
        cls,
        name: Any,
        description: Any = None,
        examples: Any = None,
        number: Any = None,
        rule: Any = None,
    ) -> "Wanted":
        path, words = checked_path(name), checked_description(description)
        rule = "" if rule is None else _GUARD.sub("", checked_rule(rule))
        return cls(path, words, listed(examples), label(number), rule)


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
    """Return a list of examples, or those of a cell: one to a line, or separated by ; or |."""
    if isinstance(examples, str):
        examples = _GUARD.sub("", examples)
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
                details = {
                    "description": one.description,
                    "examples": one.examples,
                    "rule": one.rule,
                }
                theme = msgspec.structs.replace(theme, **details, number=one.number, bare=False)
            if theme is not themes.get(key[:depth]):
                themes[key[:depth]] = changed[theme.id] = theme
            parent = theme.id
    return list(changed.values())


def new_id() -> str:
    return secrets.token_hex(4)


def themes_frame(tree: ThemeTree) -> pd.DataFrame:
    """Return the themes as a table that `wanted_themes` reads, with rules if there are any."""
    themes, full = [theme for theme in tree if not theme.bare], tree.full_names
    rows = [
        (t.name, t.description, full.get(t.parent or "", ""), list(t.examples), t.number, t.rule)
        for t in themes
    ]
    table = pd.DataFrame(rows, pd.Index([full[t.id] for t in themes], name="theme"), COLUMNS)
    return table if tree.has_rules else table.drop(columns="rule")


def themes_file(tree: ThemeTree) -> pd.DataFrame:
    """Return `themes_frame` with each theme's examples in one cell, one to a line."""
    frame = themes_frame(tree).reset_index(drop=True)
    return frame.assign(examples=frame["examples"].map(_in_one_cell))


def _in_one_cell(examples: list[str]) -> str:
    """Join examples by newlines. A lone one with a separator is repeated, so it is not split."""
    is_ambiguous = len(examples) == 1 and len(listed(examples[0])) > 1
    return "\n".join(examples * 2 if is_ambiguous else examples)
