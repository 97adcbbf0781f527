"""Events that make a codebook and edit its themes."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from msgspec.structs import asdict, replace

from samekind.codebooks import edits, frames
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.codebooks.tree import JOINT, SavedTheme, ThemeTree
from samekind.coding import NO, UNSAID, YES
from samekind.errors import InputError, count
from samekind.study.events.base import Event, Keys, Positions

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
            texts = positions.of(self.decided)
            book.last_card = (entry, texts[0]) if len(texts) == 1 else None
            book.taught_at = entry if self.teaches else book.taught_at

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        raise NotImplementedError

    @property
    def decided(self) -> Keys:
        """The texts that the user coded or skipped with it."""
        return ()

    @property
    def theme_ids(self) -> Iterable[str]:
        """The themes that must be there for it."""
        return ()

    def place(self, session: "Session") -> str:
        books = session.replay.books
        if len(books) < 2 or self.book not in books:
            return ""
        name = f"“{books[self.book].name}”"
        return "" if name in self.describe(session) else f" in {name}"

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
    #: The tags of the open-ends that it is kept for. None for all.
    open_ends: tuple[str, ...] | None = None
    #: Whether it is a list of names.
    is_names: bool = False

    def checked(self, session: "Session") -> "AddCodebook":
        ThemeTree(self.themes).check()
        if other := session.replay.book_named(self.name):
            raise InputError(
                f"There is a codebook “{other.name}” already.",
                "codebook_exists",
                way_out=f"study.codebook({other.name!r}) returns it. For a new one, choose another "
                "name.",
            )
        return self

    def replay_on(self, books: Books, entry: int, positions: Positions) -> None:
        book = BookState(
            self.book,
            self.name,
            self.several,
            self.second,
            self.is_sentiment,
            self.open_ends,
            self.is_names,
        )
        book.grow(ThemeTree(self.themes), 0)
        book.first_names = {theme.id: theme.name for theme in self.themes}
        books[self.book], book.began, book.taught_at = book, entry, entry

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
        """Apply it to a copy of the codebook, and refuse it if the themes become invalid."""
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
    def of(cls, book: BookState, what: str, themes: Sequence[SavedTheme]) -> "SetThemes":
        """Return the edit. A theme that gains children is still learnt, unless it was split."""
        tree, by_id = book.tree, {theme.id: theme for theme in themes}
        for parent in {theme.parent for theme in themes} - by_id.keys():
            if parent in tree and parent is not None and not tree.children(parent):
                by_id[parent] = replace(tree[parent], general=True)
        return cls(
            book.id, what, tuple(by_id.values()), tuple(tree[id] for id in by_id if id in tree)
        )

    @property
    def theme_ids(self) -> Iterable[str]:
        return (theme.id for theme in self.before)

    def checked(self, session: "Session") -> Event | None:
        """Change only the edited fields, since another kernel may have changed the rest."""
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
        edits.set_themes(book, self.themes, entry)

    def blind(self, book: BookState) -> "SetThemes":
        """Return the edit without descriptions, examples and rules, which may quote the audit."""
        old = (
            book.tree[t.id] if t.id in book.tree else replace(t, examples=(), rule="")
            for t in self.themes
        )
        pairs = zip(self.themes, old, strict=True)
        themes = (
            replace(new, description=was.description, examples=was.examples, rule=was.rule)
            for new, was in pairs
        )
        return replace(self, themes=tuple(themes))


class MergeThemes(ThemeEdit, frozen=True):
    """Merge themes into the first of them, which then holds wherever any of them did."""

    action: ClassVar = "merge themes"

    themes: tuple[str, ...]
    name: str | None = None
    #: Of the coded texts that leave one of them open, those that likely have one, and those that
    #: have none. Without these, the merged theme would be learnt from its yeses alone.
    guessed: tuple[Keys, Keys] = ((), ())

    @classmethod
    def of(cls, coded: CodedTexts, themes: Sequence[Any], name: Any) -> "MergeThemes":
        book = coded.book
        tree, ids = book.tree, list(dict.fromkeys(map(book.tree.find, themes)))
        if len(ids) < 2:
            raise InputError("A merge takes two or more different themes.")
        # Of a theme and its parent, the parent stays.
        keep = next(id for id in reversed(tree.above(ids[0])) if id in ids)
        if name is not None and JOINT in (name := frames.checked_path(name)):
            raise InputError(
                "Give the merged theme's name without a parent.",
                "name_has_parent",
                way_out="move_theme moves it.",
            )
        what = "Merged " + " and ".join(f"“{tree.full_names[id]}”" for id in ids)
        ordered = (keep, *(id for id in ids if id != keep))
        texts, columns = np.array(list(coded.codes), np.intp), [coded.ids.index(id) for id in ids]
        marks = coded.marks(texts)[:, columns]
        guessed: tuple[Keys, Keys] = ((), ())
        texts = texts[(marks == UNSAID).any(axis=1) & (marks != YES).all(axis=1)]
        if len(texts) and YES in marks:
            found, keys_of = coded.of(texts), coded.embedded.corpus.keys_of
            has = found.decisions[:, columns].any(axis=1)
            # A theme holds below an even chance. Learnt as yeses, such texts would make it grow.
            is_likely = found.probabilities[:, columns].max(axis=1) >= 0.5
            guessed = (keys_of(texts[has & is_likely]), keys_of(texts[~has]))
        return cls(book.id, what + (f" as “{name}”" if name else ""), ordered, name, guessed)

    @property
    def theme_ids(self) -> Iterable[str]:
        return self.themes

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        edits.merge(book, self.themes, self.name)
        yeses, noes = map(positions.of, self.guessed)
        book.guesses[self.themes[0]] = dict.fromkeys(yeses, YES) | dict.fromkeys(noes, NO)


class RemoveTheme(ThemeEdit, frozen=True):
    """Remove a theme. Its children move up, and the codes for all other themes stay."""

    action: ClassVar = "remove theme"

    theme: str

    @classmethod
    def of(cls, book: BookState, theme: Any) -> "RemoveTheme":
        id = book.tree.find(theme)
        n_coded = sum(id in code.yes for code in book.manual_codes.values())
        coded = f", which you had given {count(n_coded, 'text')}" if n_coded else ""
        return cls(book.id, f"Removed the theme “{book.tree.full_names[id]}”{coded}", id)

    @property
    def theme_ids(self) -> Iterable[str]:
        return (self.theme,)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        edits.remove(book, self.theme)
