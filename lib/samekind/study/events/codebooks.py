"""Events that make a codebook and edit its themes."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import asdict, replace

from samekind.codebooks import frames
from samekind.codebooks.state import BookState, Code
from samekind.codebooks.tree import JOINT, SavedTheme, ThemeTree, key_of, path_of
from samekind.errors import InputError, count
from samekind.study.events.base import Event, Positions

if TYPE_CHECKING:
    from samekind.study.session import Session

Books = dict[str, BookState]


class BookEvent(Event, frozen=True):
    """A step in one codebook, which leaves the groups as they are."""

    regroups: ClassVar = False
    #: Whether the learner learns from it.
    teaches: ClassVar[bool] = True

    #: The codebook's identity.
    book: str

    def replay_on(self, books: Books, entry: int, positions: Positions) -> None:
        """Bring the codebooks up to this event, which is the entry of that number."""
        if (book := books.get(self.book)) is not None:
            self.apply(book, entry, positions)
            book.taught_at = entry if self.teaches else book.taught_at

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        raise NotImplementedError

    @property
    def theme_ids(self) -> Iterable[str]:
        """The themes that must be there for it."""
        return ()

    def checked(self, session: "Session") -> Event | None:
        book = session.replay.book(self.book)
        if not all(id in book.tree for id in self.theme_ids):
            raise InputError(
                f"A theme of “{book.name}” has just been merged or removed from somewhere else, so "
                "this step was not taken. Look at the themes and try again."
            )
        return self


class AddCodebook(BookEvent, frozen=True):
    action: ClassVar = "add codebook"

    name: str
    several: bool
    themes: tuple[SavedTheme, ...]
    second: str | None = None
    is_sentiment: bool = False
    from_subgroups: bool = False

    def checked(self, session: "Session") -> "AddCodebook":
        ThemeTree(self.themes).check()
        if other := session.replay.book_named(self.name):
            raise InputError(
                f"There is a codebook “{other.name}” already: study.codebook({other.name!r}) "
                "returns it. For a new one, choose another name."
            )
        return self

    def replay_on(self, books: Books, entry: int, positions: Positions) -> None:
        book = BookState(self.book, self.name, self.several, self.second, self.is_sentiment)
        book.grow(ThemeTree(self.themes), 0)
        books[self.book], book.taught_at = book, entry

    def describe(self, session: "Session") -> str:
        n_themes = sum(not theme.bare for theme in self.themes)
        return f"Began the codebook “{self.name}” with {count(n_themes, 'theme')}"


class RemoveCodebook(BookEvent, frozen=True):
    action: ClassVar = "remove codebook"

    called: str

    def replay_on(self, books: Books, entry: int, positions: Positions) -> None:
        books.pop(self.book, None)

    def describe(self, session: "Session") -> str:
        return f"Removed the codebook “{self.called}”"


class ThemeEdit(BookEvent, frozen=True):
    #: What was done, in the names of the time.
    what: str

    def checked(self, session: "Session") -> Event | None:
        """Try it on a copy, whose themes must still be sound afterwards."""
        super().checked(session)
        trial = session.replay.book(self.book).copy()
        self.apply(trial, 0, session.replay.positions)
        trial.tree.check()
        return self

    def describe(self, session: "Session") -> str:
        return self.what


class SetThemes(ThemeEdit, frozen=True):
    """Themes are added, described, renamed, moved or split. No code changes."""

    action: ClassVar = "set themes"

    #: Each as it is from now on.
    themes: tuple[SavedTheme, ...]
    #: Those of them that were there before, as they were.
    before: tuple[SavedTheme, ...] = ()

    @classmethod
    def _of(cls, book: BookState, what: str, themes: Sequence[SavedTheme]) -> "SetThemes":
        """A theme that gets its first child goes on being learnt, unless it is split into them."""
        tree, by_id = book.tree, {theme.id: theme for theme in themes}
        for parent in {theme.parent for theme in themes} - by_id.keys():
            if parent in tree and parent is not None and not tree.children(parent):
                by_id[parent] = replace(tree[parent], general=True)
        return cls(
            book.id, what, tuple(by_id.values()), tuple(tree[id] for id in by_id if id in tree)
        )

    @classmethod
    def adding(cls, book: BookState, *wanted: frames.Wanted) -> "SetThemes":
        if not wanted:
            raise InputError("No theme was given. Give at least one name.")
        for one in wanted:
            if (id := book.tree.exactly(one.name)) and not book.tree[id].bare:
                raise InputError(f"There is a theme “{book.tree.full_names[id]}” already.")
        what = count(len(wanted), "theme") if wanted[1:] else f"the theme “{wanted[0].name}”"
        return cls._of(book, f"Added {what}", frames.planted(book.tree, wanted))

    @classmethod
    def describing(
        cls, book: BookState, theme: Any, description: Any, examples: Any, number: Any
    ) -> "SetThemes":
        old = book.tree[book.tree.find(theme)]
        new = replace(
            old,
            description=frames.checked_description(_unless_none(description, old.description)),
            examples=frames.listed(_unless_none(examples, old.examples)),
            number=frames.label(_unless_none(number, old.number)),
            bare=False,
        )
        return cls._of(book, f"Described “{book.tree.full_names[old.id]}”", [new])

    @classmethod
    def renaming(cls, book: BookState, theme: Any, name: Any) -> "SetThemes":
        id, (*parents, own) = book.tree.find(theme), path_of(frames.checked_path(name))
        what = f"Renamed “{book.tree.full_names[id]}” to “{JOINT.join([*parents, own])}”"
        renamed = replace(book.tree[id], name=own)
        themes = _under(book.tree, renamed, JOINT.join(parents)) if parents else [renamed]
        return cls._of(book, what, themes)

    @classmethod
    def moving(cls, book: BookState, theme: Any, parent: Any) -> "SetThemes":
        old, tree = book.tree[book.tree.find(theme)], book.tree
        if parent is None:
            what = f"Moved “{tree.full_names[old.id]}” to the top"
            return cls._of(book, what, [replace(old, parent=None)])
        parent = frames.checked_path(parent)
        parent = tree.full_names[tree.find(parent)] if tree.lookup(parent) else parent
        what = f"Moved “{tree.full_names[old.id]}” under “{parent}”"
        return cls._of(book, what, _under(tree, old, parent))

    @classmethod
    def editing(cls, book: BookState, theme: Any, name: Any, description: Any) -> "SetThemes":
        old, name = book.tree[book.tree.find(theme)], frames.checked_path(name)
        (*parents, own), was = path_of(name), book.tree.full_names[old.id]
        description = frames.checked_description(description)
        new = replace(old, name=own, parent=None, description=description)
        new = replace(new, bare=old.bare and not description)
        what = f"Described “{was}”" if name == was else f"Changed “{was}” to “{name}”"
        themes = _under(book.tree, new, JOINT.join(parents)) if parents else [new]
        return cls._of(book, what, themes)

    @classmethod
    def rewording(
        cls, book: BookState, names: Mapping[str, str], descriptions: Mapping[str, str]
    ) -> "SetThemes":
        tree, themes = book.tree, dict[str, SavedTheme]()
        for theme, name in names.items():
            if JOINT in (name := frames.checked_path(name)):
                raise InputError(f"Give “{name}” without a parent. move_theme moves a theme.")
            old = tree[tree.find(theme)]
            themes[old.id] = replace(old, name=name)
        for theme, words in descriptions.items():
            old = themes.get(id := tree.find(theme), tree[id])
            themes[id] = replace(old, description=frames.checked_description(words), bare=False)
        if not themes:
            raise InputError("No name or description was given. Give at least one.")
        verbs = [verb for verb, own in [("renamed", names), ("described", descriptions)] if own]
        what = f"{' and '.join(verbs).capitalize()} {count(len(themes), 'theme')}"
        return cls._of(book, what, list(themes.values()))

    @classmethod
    def splitting(cls, book: BookState, theme: Any, into: list[frames.Wanted]) -> "SetThemes":
        old, tree = book.tree[book.tree.find(theme)], book.tree
        if len(into) < 2:
            raise InputError("A split takes two or more names, such as ['Manner', 'Speed'].")
        name, depth = tree.full_names[old.id], len(tree.above(old.id))
        paths = (
            part.name if key_of(part.name)[:depth] == key_of(name) else name + JOINT + part.name
            for part in into
        )
        parts = [
            dataclasses.replace(part, name=path) for part, path in zip(into, paths, strict=True)
        ]
        what = f"Split “{name}” into " + " and ".join(f"“{part.name}”" for part in into)
        return cls._of(
            book,
            what,
            [replace(old, general=book.several, split=True), *frames.planted(tree, parts)],
        )

    @property
    def theme_ids(self) -> Iterable[str]:
        return (theme.id for theme in self.before)

    def checked(self, session: "Session") -> Event | None:
        """Change only what she changed, since another kernel may have changed the rest."""
        BookEvent.checked(self, session)
        tree, themes = session.replay.book(self.book).tree, {t.id: t for t in self.themes}
        for old in self.before:
            own = {
                key: new for key, new in asdict(themes[old.id]).items() if new != getattr(old, key)
            }
            themes[old.id] = replace(tree[old.id], **own)
        before = tuple(tree[old.id] for old in self.before)
        return ThemeEdit.checked(
            replace(self, themes=tuple(themes.values()), before=before), session
        )

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        book.grow(book.tree.with_themes(self.themes), entry)
        _drop_childless_parents(book)


class MergeThemes(ThemeEdit, frozen=True):
    """Themes become the first of them, which holds wherever one of them did."""

    action: ClassVar = "merge themes"

    themes: tuple[str, ...]
    name: str | None = None

    @classmethod
    def of(cls, book: BookState, themes: Sequence[Any], name: Any) -> "MergeThemes":
        tree, ids = book.tree, list(dict.fromkeys(map(book.tree.find, themes)))
        if len(ids) < 2:
            raise InputError("A merge takes two or more different themes.")
        # Of a theme and its parent, the parent stays.
        keep = next(id for id in reversed(tree.above(ids[0])) if id in ids)
        if name is not None and JOINT in (name := frames.checked_path(name)):
            raise InputError("Give the merged theme's name without a parent. move_theme moves it.")
        what = "Merged " + " and ".join(f"“{tree.full_names[id]}”" for id in ids)
        ordered = (keep, *(id for id in ids if id != keep))
        return cls(book.id, what + (f" as “{name}”" if name else ""), ordered, name)

    @property
    def theme_ids(self) -> Iterable[str]:
        return self.themes

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        tree, (keep, *others), merged = book.tree, self.themes, set(self.themes)
        # Their names and descriptions become examples, so that it goes on finding their texts.
        gone = [tree[id] for id in (self.themes if self.name else others)]
        cues = (cue for theme in gone for cue in (theme.name, theme.description, *theme.examples))
        examples = dict.fromkeys([*tree[keep].examples, *cues])
        children = [c for id in self.themes for c in tree.children(id) if c not in merged]
        kept = replace(
            tree[keep],
            name=self.name or tree[keep].name,
            examples=tuple(e for e in examples if e not in ("", tree[keep].description)),
            bare=all(tree[id].bare for id in merged),
            split=all(tree[id].split for id in merged if id in tree.learnt or id == keep),
            general=bool(children) and not merged.isdisjoint(tree.learnt),
        )
        moved = [replace(tree[child], parent=keep) for child in children]
        book.tree = tree.with_themes([kept, *moved]).without(others)
        learnt = merged.intersection(tree.learnt)

        def rewritten(code: Code) -> Code:
            yes = code.yes if merged.isdisjoint(code.yes) else code.yes - merged | {keep}
            is_said = bool(learnt) and all(not code.said.isdisjoint(tree.above(i)) for i in learnt)
            # A no to a theme is one to all under it, which it may not have been for these.
            is_said &= code.said.issuperset(c for c in children if c in tree.learnt)
            return code._replace(yes=yes, said=code.said - merged | ({keep} if is_said else set()))

        book.rewrite(rewritten)
        book.quotes = {(keep if id in merged else id, t): s for (id, t), s in book.quotes.items()}
        _drop_childless_parents(book)


class RemoveTheme(ThemeEdit, frozen=True):
    """A theme goes. Those under it move up, and the codes for all others stand."""

    action: ClassVar = "remove theme"

    theme: str

    @classmethod
    def of(cls, book: BookState, theme: Any) -> "RemoveTheme":
        id = book.tree.find(theme)
        n_coded = sum(id in code.yes for code in book.hers.values())
        coded = f", which you had given {count(n_coded, 'text')}" if n_coded else ""
        return cls(book.id, f"Removed the theme “{book.tree.full_names[id]}”{coded}", id)

    @property
    def theme_ids(self) -> Iterable[str]:
        return (self.theme,)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        tree, gone = book.tree, {self.theme}
        children = tree.children(self.theme)
        moved = [replace(tree[child], parent=tree[self.theme].parent) for child in children]
        book.tree = tree.with_themes(moved).without(gone)

        # A text that had it still has the theme above it, unless that is only a heading.
        above = {id for id in tree.above(self.theme)[1:2] if not tree[id].bare}

        def rewritten(code: Code) -> Code:
            yes = code.yes - gone
            if yes != code.yes and not any(above.intersection(tree.above(id)) for id in yes):
                yes |= above
            inherited = children if self.theme in code.said - code.yes else []
            return code._replace(yes=yes, said=code.said.union(inherited) - gone)

        book.rewrite(rewritten)
        _drop_childless_parents(book)


def _unless_none(given: Any, default: Any) -> Any:
    return default if given is None else given


def _under(tree: ThemeTree, theme: SavedTheme, parent: str) -> list[SavedTheme]:
    """Return the theme under the parent of this full name, and that parent if it is new."""
    if (id := tree.exactly(parent)) is not None:
        return [replace(theme, parent=id)]
    *outer, new = frames.planted(tree, [frames.Wanted(parent)])
    return [*outer, replace(new, bare=True), replace(theme, parent=new.id)]


def _drop_childless_parents(book: BookState) -> None:
    """Drop each parent that was nothing else, once nothing is under it and no text has it."""
    tree = book.tree
    empty = {theme.id for theme in tree if theme.bare and not tree.children(theme.id)}
    coded = {id for codes in book.codes.values() if empty for c in codes.values() for id in c.yes}
    book.tree = tree.with_themes(replace(tree[id], bare=False) for id in empty & coded)
    if empty - coded:
        book.tree = book.tree.without(empty - coded)
        _drop_childless_parents(book)
