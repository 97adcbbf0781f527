"""A codebook as the log leaves it: its themes, and what each coder has said of each text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from samekind.codebooks.tree import ThemeTree
from samekind.coding import NO, UNSAID, YES, Marks

#: The author of the codes that a codebook takes from the groups. They only give it a start.
GROUPS = "(groups)"


class Code(NamedTuple):
    """What one coder has said of one text."""

    yes: frozenset[str]
    #: The themes that it speaks of. Each that is not a yes is a no, as is all that is under it.
    said: frozenset[str]
    #: The number of the entry that first coded the text.
    entry: int
    #: Whether it gave all the text's themes, and not only a yes or a no for some.
    whole: bool
    #: The length of the log when it last gave them all.
    knew: int = -1


class Draw(NamedTuple):
    """An audit's rows, as their texts in random order. With none, an audit ends."""

    entry: int
    texts: tuple[int, ...]
    #: The number of rows that they were drawn from.
    n_rows: int


@dataclass(eq=False)
class BookState:
    """It is changed only while the log is replayed onto it."""

    id: str
    name: str
    several: bool
    #: The second encoder, where one serves.
    second: str | None
    is_sentiment: bool
    tree: ThemeTree = field(default_factory=ThemeTree)
    #: The number of the entry that added each theme.
    since: dict[str, int] = field(default_factory=dict)
    #: By author and by text. Her own are under None.
    codes: dict[str | None, dict[int, Code]] = field(default_factory=dict)
    #: By author, the texts that each could not tell.
    skipped: dict[str | None, set[int]] = field(default_factory=dict)
    draws: list[Draw] = field(default_factory=list)
    #: By theme and text: True for a quote that she starred, False for one that she vetoed.
    quotes: dict[tuple[str, int], bool] = field(default_factory=dict)
    #: The number of the last entry that taught it anything.
    taught_at: int = 0

    @property
    def hers(self) -> dict[int, Code]:
        return self.codes.get(None, {})

    def copy(self) -> "BookState":
        """Return a state that more events can be replayed onto, leaving this one as it is."""
        return replace(
            self,
            since=dict(self.since),
            codes={author: dict(codes) for author, codes in self.codes.items()},
            skipped={author: set(texts) for author, texts in self.skipped.items()},
            draws=list(self.draws),
            quotes=dict(self.quotes),
        )

    def grow(self, tree: ThemeTree, entry: int) -> None:
        """Take a tree that may have new themes."""
        self.since |= {theme.id: entry for theme in tree if theme.id not in self.since}
        self.tree = tree

    def known_at(self, n_entries: int) -> frozenset[str]:
        """Return the themes that a coder had before her, when the log had so many entries."""
        if n_entries >= max(self.since.values(), default=0):
            return self.tree.learnt_set
        return frozenset(id for id in self.tree.learnt if self.since[id] <= n_entries)

    def left_open(self, said: frozenset[str], yes: frozenset[str]) -> frozenset[str]:
        """Take from `said` the parents of the yeses, and the themes that a yes is split into."""
        tree = self.tree
        implied = [upper for id in yes for upper in tree.above(id)[1:]]
        parents = (id for id in yes if tree[id].split or id not in tree.learnt_set)
        implied += [lower for id in parents for lower in tree.below(id)]
        return said if said.isdisjoint(implied) else said.difference(implied)

    def rewrite(self, change: Callable[[Code], Code]) -> None:
        self.codes = {
            author: {text: change(code) for text, code in codes.items()}
            for author, codes in self.codes.items()
        }

    def marks(self, codes: Iterable[Code], themes: list[str], stated: bool = False) -> Marks:
        """Return what the codes (rows) say of these themes (columns), parents or not.

        With one theme to a text, a yes rules out the themes that came later too, unless only what
        was `stated` is wanted.
        """
        known: dict[tuple[frozenset[str], frozenset[str]], int] = {}
        rows = [known.setdefault(code[:2], len(known)) for code in codes]
        distinct = np.array(
            [_all_marks(self.tree, *code, not (self.several or stated)) for code in known],
            dtype=np.int8,
        )
        column = {id: i for i, id in enumerate(self.tree.full_names)}
        distinct = distinct.reshape(len(known), len(column))[:, [column[id] for id in themes]]
        return distinct[np.array(rows, dtype=np.intp)]


@lru_cache(maxsize=2**14)
def _all_marks(
    tree: ThemeTree, yes: frozenset[str], said: frozenset[str], exclusive: bool
) -> Marks:
    """Return what one code says of each theme. Every fit asks again for all the earlier codes'."""
    marks: dict[str, int] = {}
    holds = {upper for id in yes for upper in tree.above(id)}
    for id in tree.full_names:
        parent = tree[id].parent
        is_no = id in said or (parent is not None and marks[parent] == NO)
        if exclusive and yes and id not in holds:
            # With one theme to a text, only a theme under that one can still hold.
            is_no |= not yes & set(tree.above(id))
        marks[id] = YES if id in holds else NO if is_no else UNSAID
    for id in reversed(tree.full_names):
        children = tree.children(id)
        if marks[id] == UNSAID and children and not tree[id].general:
            marks[id] = NO if all(marks[child] == NO for child in children) else UNSAID
    return np.array(list(marks.values()), dtype=np.int8)
