"""A codebook's themes, which nest under parents and keep their identities through edits."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import regex

from samekind._util.arrays import Flags
from samekind._util.saved import Saved
from samekind.corpus.columns import plain
from samekind.corpus.texts import as_words
from samekind.errors import InputError, some

JOINT = " > "
MAX_THEMES = 1_000
MAX_DEPTH = 8
# A ">" separates levels between spaces or between letters, but not in "a->b", "a >10" or "<b>a".
_LEVEL = regex.compile(r"\s+[>＞](?:\s+|$)|(?<=\p{L}\p{M}*)(?<!</?\w+)\s*[>＞]\s*(?=\p{L})")


class SavedTheme(Saved, frozen=True):
    id: str
    #: Without its parents' names.
    name: str
    parent: str | None = None
    description: str = ""
    examples: tuple[str, ...] = ()
    #: Its number in the user's code frame.
    number: str = ""
    #: Whether it was only ever named as a parent. It then has no column in the table.
    bare: bool = False
    #: Whether it is learnt as a theme beside its children, as one is that got them later.
    general: bool = False
    #: Whether it was split into its children, so that each of its texts has one of them.
    split: bool = False
    #: Searches, one to a line. A text that any of them finds has the theme.
    rule: str = ""


def path_of(name: str) -> list[str]:
    """Return the names in a full name, the outermost first."""
    return [part.strip() for part in _LEVEL.split(name.strip())]


def one_level(name: str) -> str:
    """Return a name from the texts without the signs that would give it a parent."""
    return re.sub("[>＞]", "›", name)


def key_of(name: str) -> tuple[str, ...]:
    """Return what two full names share if they differ only in case and spacing."""
    return tuple(map(plain, path_of(name)))


class ThemeTree:
    """Themes in the order of a code frame: each parent, then what is under it."""

    def __init__(self, themes: Iterable[SavedTheme] = ()) -> None:
        self._given = {theme.id: theme for theme in themes}
        self._children: dict[str | None, list[str]] = {}
        for theme in self._given.values():
            self._children.setdefault(theme.parent, []).append(theme.id)

    def __contains__(self, id: object) -> bool:
        return id in self._given

    def __getitem__(self, id: str) -> SavedTheme:
        return self._given[id]

    def __iter__(self) -> Iterator[SavedTheme]:
        return (self._given[id] for id in self.full_names)

    def __len__(self) -> int:
        return len(self._given)

    def children(self, id: str | None) -> list[str]:
        return self._children.get(id, [])

    def below(self, id: str) -> list[str]:
        """Return a theme and all that are under it."""
        return [id, *(lower for child in self.children(id) for lower in self.below(child))]

    def above(self, id: str) -> list[str]:
        """Return a theme and its parents, the outermost last."""
        parent = self[id].parent
        return [id] if parent is None else [id, *self.above(parent)]

    @cached_property
    def full_names(self) -> dict[str, str]:
        """By identity, such as "Staff > Manner"."""
        ordered = (id for top in self.children(None) for id in self.below(top))
        return {id: JOINT.join(self[i].name for i in self.above(id)[::-1]) for id in ordered}

    @cached_property
    def ids(self) -> list[str]:
        return list(self.full_names)

    @cached_property
    def names(self) -> list[str]:
        """The full names, in the order of `ids`."""
        return list(self.full_names.values())

    @cached_property
    def learnt(self) -> list[str]:
        """The themes that the learner has a column for."""
        return [t.id for t in self if t.general or not self.children(t.id)]

    @cached_property
    def learnt_set(self) -> frozenset[str]:
        return frozenset(self.learnt)

    @cached_property
    def has_rules(self) -> bool:
        return any(theme.rule for theme in self)

    def innermost(self, holds: Flags) -> Flags:
        """Return `holds`, which has a column for each theme, without the parents of set themes."""
        column, implied = {id: i for i, id in enumerate(self.full_names)}, np.zeros_like(holds)
        for theme in self:
            if theme.parent is not None:
                implied[:, column[theme.parent]] |= holds[:, column[theme.id]]
        return holds & ~implied

    def with_themes(self, themes: Iterable[SavedTheme]) -> "ThemeTree":
        """Return the tree with these themes added, or in place of those of their identities."""
        return ThemeTree([*self._given.values(), *themes])

    def without(self, ids: Iterable[str]) -> "ThemeTree":
        gone = set(ids)
        return ThemeTree(theme for id, theme in self._given.items() if id not in gone)

    def check(self) -> None:
        """Refuse a tree that is no tree, is too large, or has one name twice."""
        if len(self) > MAX_THEMES:
            raise InputError(f"A codebook has at most {MAX_THEMES:,} themes, not {len(self):,}.")
        if lost := [t.name for t in self._given.values() if t.id not in self.full_names]:
            raise InputError(f"“{lost[0]}” would be under itself, or under a theme that is gone.")
        for name in self.full_names.values():
            key = key_of(name)
            if len(set(key)) < len(key):
                raise InputError(f"In “{name}” a theme is its own parent. Name the two apart.")
            if len(key) > MAX_DEPTH:
                raise InputError(f"“{name}” is too deep: themes nest up to {MAX_DEPTH} levels.")
        counts = Counter(map(key_of, self.full_names.values()))
        if twice := [name for name in self.full_names.values() if counts[key_of(name)] > 1]:
            raise InputError(
                f"There would be two themes called “{twice[0]}”. Rename one, or merge them."
            )
        numbers = Counter(theme.number for theme in self if theme.number)
        if twice := [number for number, n in numbers.items() if n > 1]:
            raise InputError(f"Two themes would have the id {twice[0]}. Give each its own.")

    def lookup(self, name: str) -> list[str]:
        """Return the themes that match a full name, or else the end of one, or else an id."""
        key = key_of(name)
        if key in self._by_key:
            return [self._by_key[key]]
        ending = [id for own, id in self._by_key.items() if own[-len(key) :] == key]
        return ending or [theme.id for theme in self if name and theme.number == name]

    def exactly(self, name: str) -> str | None:
        """Return the theme with this full name, if there is one."""
        return self._by_key.get(key_of(name))

    def find(self, name: Any) -> str:
        """Return the one theme that a name means."""
        found = self.lookup(name := as_words(name))
        if len(found) == 1:
            return found[0]
        if found:
            choices = some(f"“{self.full_names[id]}”" for id in found)
            raise InputError(f"“{name}” could be any of {choices}. Give its full name.")
        by_spelling = {plain(self[id].name): full for id, full in self.full_names.items()}
        by_spelling |= {plain(full): full for full in self.full_names.values()}
        nearest = difflib.get_close_matches(plain(name), by_spelling, n=1, cutoff=0)
        offer = f"The nearest is “{by_spelling[nearest[0]]}”." if nearest else "There is none yet."
        raise InputError(
            f"There is no theme “{name:.80}”. {offer}",
            "no_such_theme",
            way_out="add_theme makes a new one.",
        )

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], str]:
        return {key_of(name): id for id, name in self.full_names.items()}
