"""A codebook's state after replaying the log: its themes, and each coder's codes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind._util.saved import Saved
from samekind.codebooks.tree import ThemeTree
from samekind.coding import NO, UNSAID, YES, Marks
from samekind.corpus.arguments import checked_name
from samekind.errors import InputError, some

#: The author of the codes that a codebook takes from the groups. They only give it a start.
GROUPS = "(groups)"
#: The author of the user's own codes, in tables.
YOU = "you"
#: The author of those that a function gave in the user's place.
PROGRAM = "a program"


class CodedAlike(Saved, frozen=True):
    """Texts that have the same themes."""

    #: By their keys.
    texts: tuple[str, ...]
    themes: tuple[str, ...]
    #: Themes that the code says nothing of.
    left_open: tuple[str, ...] = ()


class KeptAlike(Saved, frozen=True):
    """Texts that had the same themes when a later wave came, as they are saved."""

    texts: tuple[str, ...]
    themes: tuple[str, ...]


class TonedAlike(Saved, frozen=True):
    """Texts that have the same sentiment, as a whole and for each theme."""

    texts: tuple[str, ...]
    #: Empty if the texts have none.
    whole: str
    by_theme: dict[str, str]


class Code(NamedTuple):
    """What one coder has said of one text."""

    yes: frozenset[str]
    #: The themes that it decides. Each that is not a yes is a no, as are the themes under it.
    said: frozenset[str]
    #: The number of the entry that first coded the text.
    entry: int
    #: Whether it gave all the text's themes, and not only a yes or a no for some.
    whole: bool
    #: The length of the log when it last gave them all.
    knew: int = -1
    #: Whether a function gave it in the user's place.
    by_program: bool = False
    #: The number of the entry that last gave it a theme, or all its themes.
    given: int = 0

    @property
    def coder(self) -> str:
        """Who gave it, if it has no other author."""
        return PROGRAM if self.by_program else YOU


class Draw(NamedTuple):
    """An audit's respondents, in random order. With none, an audit ends."""

    entry: int
    #: Each as one of their texts, and their place among the respondents who hold that text.
    respondents: tuple[tuple[int, int], ...]
    #: They were drawn from the respondents who came with these entries.
    arrivals: Sequence[int]


class Kept(NamedTuple):
    """Texts that had the same themes when a later wave came, and keep them."""

    texts: Ints
    code: Code

    @property
    def entry(self) -> int:
        return self.code.entry


class KeptTones(NamedTuple):
    """Texts that had the same sentiments when a later wave came, and keep them."""

    texts: Ints
    entry: int
    toned: TonedAlike


@dataclass(eq=False)
class BookState:
    """A codebook's themes and codes. It changes only while the log is replayed onto it."""

    id: str
    name: str
    several: bool
    #: The second encoder's name, if one is used.
    second: str | None
    is_sentiment: bool
    #: The tags of the open-ends that it is kept for. None for all.
    open_ends: tuple[str, ...] | None = None
    #: Whether its themes are names, which are found by their spelling.
    is_names: bool = False
    tree: ThemeTree = field(default_factory=ThemeTree)
    #: The number of the entry that added each theme.
    since: dict[str, int] = field(default_factory=dict)
    #: The number of the entry that began it.
    began: int = 0
    #: The names that the first themes began with.
    first_names: dict[str, str] = field(default_factory=dict)
    #: By author and by text. The user's own are under None.
    codes: dict[str | None, dict[int, Code]] = field(default_factory=dict)
    #: By author, the texts that each could not tell.
    skipped: dict[str | None, set[int]] = field(default_factory=dict)
    draws: list[Draw] = field(default_factory=list)
    #: A later item replaces an earlier one for its texts.
    kept: list[Kept] = field(default_factory=list)
    #: The respondents who came before this entry keep their themes.
    kept_before: int = 0
    #: A later item replaces an earlier one for its texts.
    kept_tones: list[KeptTones] = field(default_factory=list)
    #: The sentiment that the user gave a theme, by text and theme, in the order of giving.
    manual_tones: dict[tuple[int, str], str] = field(default_factory=dict)
    #: The theme that each merged theme became.
    merged_into: dict[str, str] = field(default_factory=dict)
    #: By merged theme and coded text: what the model had said where the code leaves it open.
    guesses: dict[str, dict[int, int]] = field(default_factory=dict)
    #: The starred quotes as theme and text, in the order of starring.
    starred: list[tuple[str, int]] = field(default_factory=list)
    #: The number of the last entry that taught it anything.
    taught_at: int = 0
    #: If its last entry was the user's code or skip of one text: that entry's number, and the text.
    last_card: tuple[int, int] | None = None

    @property
    def manual_codes(self) -> dict[int, Code]:
        """The codes that count as the user's, by text: those with no other author."""
        return self.codes.get(None, {})

    @property
    def other_authors(self) -> list[str]:
        return [author for author in self.codes if author is not None and author != GROUPS]

    def copy(self) -> "BookState":
        """Return a state that more events can be replayed onto, leaving this one as it is."""
        return replace(
            self,
            since=dict(self.since),
            codes={author: dict(codes) for author, codes in self.codes.items()},
            skipped={author: set(texts) for author, texts in self.skipped.items()},
            draws=list(self.draws),
            kept=list(self.kept),
            kept_tones=list(self.kept_tones),
            manual_tones=dict(self.manual_tones),
            merged_into=dict(self.merged_into),
            guesses=dict(self.guesses),
            starred=list(self.starred),
        )

    def grow(self, tree: ThemeTree, entry: int) -> None:
        """Replace the tree, and record the entry that added each new theme."""
        self.since |= {theme.id: entry for theme in tree if theme.id not in self.since}
        self.tree = tree

    def heir(self, id: str) -> str:
        """Return the theme that a theme has become through merges. It may have been removed."""
        while id in self.merged_into:
            id = self.merged_into[id]
        return id

    def known_at(self, n_entries: int) -> frozenset[str]:
        """Return the themes that a coder could see when the log had this many entries."""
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

    def theme_ids(self, themes: Any) -> tuple[str, ...]:
        """Return the themes of one name or of several. A theme implies its parents."""
        if isinstance(themes, bool | np.bool_ | bytes | dict):
            raise InputError(
                f"Give a list of themes, [] for none or None to skip, not {themes!r:.80}."
            )
        ids = set(map(self.tree.find, themes if pd.api.types.is_list_like(themes) else [themes]))
        ids -= {upper for id in ids for upper in self.tree.above(id)[1:]}
        ordered = tuple(id for id in self.tree.full_names if id in ids)
        if ordered[1:] and not self.several:
            names = some(f"“{self.tree.full_names[id]}”" for id in ordered)
            raise InputError(f"In “{self.name}” a text has at most one theme, not {names}.")
        return ordered

    def code(
        self,
        author: str | None,
        by_text: Mapping[int, CodedAlike],
        entry: int,
        as_of: int,
        by_program: bool,
    ) -> None:
        """Give texts their themes and no others, of those that the log had at length `as_of`."""
        known, codes = self.known_at(as_of), self.codes.setdefault(author, {})
        # In the order of their hashes, so that a sorted column teaches as a shuffled one does.
        for text, alike in sorted(by_text.items()):
            yes = frozenset(alike.themes)
            said = self.left_open(known - set(alike.left_open) if alike.left_open else known, yes)
            first = codes[text].entry if text in codes and author is None else entry
            codes[text] = Code(yes, said, first, True, as_of, by_program, entry)

    def mark(self, theme: str, yeses: Iterable[int], noes: Iterable[int], entry: int) -> None:
        """Give texts the user's yes or no for one theme."""
        codes, own = self.codes.setdefault(None, {}), frozenset([theme])
        below, blank = self.tree.below(theme), Code(frozenset(), frozenset(), entry, False)
        for text in noes:
            old = codes.get(text, blank)
            yes = old.yes.difference(below)
            is_whole = old.whole and (self.several or yes == old.yes)
            knew = old.knew if is_whole else -1
            codes[text] = old._replace(yes=yes, said=old.said | own, whole=is_whole, knew=knew)
        for text in yeses:
            old = codes.get(text, blank)
            kept = old.yes if self.several else old.yes.intersection(below)
            yes = kept if not kept.isdisjoint(below) else kept | own
            said = self.left_open(old.said | own if self.several else self.tree.learnt_set, yes)
            code = old._replace(yes=yes, said=said, given=entry)
            codes[text] = code if self.several else code._replace(whole=True, by_program=False)

    def rewrite(self, change: Callable[[Code], Code]) -> None:
        self.codes = {
            author: {text: change(code) for text, code in codes.items()}
            for author, codes in self.codes.items()
        }
        self.kept = [own._replace(code=change(own.code)) for own in self.kept]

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


def checked_author(author: Any) -> str | None:
    if author is not None and (author := checked_name(author, "An author")) in ("", GROUPS, YOU):
        raise InputError(f"{author!r} cannot be an author. Give a name, or None for yourself.")
    return author


# Every fit asks again for all the earlier codes. The key is the arguments: a tree never changes.
@lru_cache(maxsize=2**14)
def _all_marks(
    tree: ThemeTree, yes: frozenset[str], said: frozenset[str], exclusive: bool
) -> Marks:
    """Return what one code says of each theme."""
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
