"""Events that code texts in a codebook, draw its audits and pick its quotes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from msgspec.structs import replace

from samekind.codebooks.auditing import Audits
from samekind.codebooks.state import (
    GROUPS,
    BookState,
    Code,
    CodedAlike,
    Draw,
    Kept,
    KeptAlike,
    checked_author,
)
from samekind.errors import InputError, count, some
from samekind.study.events.base import Event, Keys, Outcome, Positions, Staged
from samekind.study.events.codebooks import BookEvent, Books

if TYPE_CHECKING:
    from samekind.study.session import Session


class AboutTexts(BookEvent, frozen=True):
    """An event that waits while all its texts are missing from the input."""

    @property
    def keys(self) -> Keys:
        raise NotImplementedError

    def steps(self, positions: Positions) -> list[Staged] | None:
        return [] if any(key in positions.of_key for key in self.keys) else None


class _Decision(AboutTexts, frozen=True):
    """A code or a skip."""

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        if not entries[1:]:
            return self.describe(session)
        events = [session.log.entries[number - 1].event for number in entries]
        own = [event for event in events if isinstance(event, CodeTexts | SkipTexts)]
        n_coded, n_skipped = (
            sum(len(event.keys) for event in own if isinstance(event, kind))
            for kind in (CodeTexts, SkipTexts)
        )
        who = " and ".join(dict.fromkeys(event.author or "You" for event in own))
        skipped = f" and skipped {n_skipped:,}" if n_skipped else ""
        return f"{who} coded {count(n_coded, 'text')}{skipped}"


class CodeTexts(_Decision, frozen=True):
    """Texts get these themes and no others, of all that there were when the coder saw them."""

    action: ClassVar = "code"

    coded: tuple[CodedAlike, ...]
    #: The length of the log as the coder knew it. It says nothing of themes that came later.
    as_of: int
    #: The themes' names at the time, where all the texts have the same.
    called: tuple[str, ...] = ()
    #: None for the user.
    author: str | None = None
    #: Whether a function coded in the user's place.
    by_program: bool = False
    #: The themes that had been merged into those given. With a merge undone, it does not count.
    merged: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        session: "Session",
        book: BookState,
        texts: Keys,
        themes: Any,
        author: Any = None,
        as_of: int | None = None,
        by_program: bool = False,
    ) -> "CodeTexts | SkipTexts":
        author = checked_author(author)
        if themes is None:
            return SkipTexts(book.id, texts, author)
        ids = book.theme_ids(themes)
        called = tuple(book.tree.full_names[id] for id in ids)
        coded = (CodedAlike(texts, ids),)
        return cls(book.id, coded, as_of or len(session.log), called, author, by_program)

    def without(self, book: BookState, absent: Iterable[str]) -> "CodeTexts":
        """Return the code as it must be saved if an undo or a redo may bring these themes back."""
        given, heirs = set(self.theme_ids), {id: book.heir(id) for id in absent}
        left_open = tuple(id for id, heir in heirs.items() if heir not in book.tree)
        coded = tuple(replace(alike, left_open=left_open) for alike in self.coded)
        return replace(self, coded=coded, merged=tuple(id for id in heirs if heirs[id] in given))

    @property
    def keys(self) -> Keys:
        return tuple(key for alike in self.coded for key in alike.texts)

    @property
    def placed(self) -> Keys:
        return self.keys if self.author is None else ()

    decided = placed

    @property
    def is_by_other(self) -> bool:
        return self.author is not None

    @property
    def theme_ids(self) -> Iterable[str]:
        return (id for alike in self.coded for id in alike.themes)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        if self.is_by_other and not all(id in book.tree for id in self.theme_ids):
            return  # the user added that theme during the run, and has undone that
        if any(id in book.tree for id in self.merged):
            return
        by_text = {text: alike for alike in self.coded for text in positions.of(alike.texts)}
        book.code(self.author, by_text, entry, self.as_of, self.by_program)

    def describe(self, session: "Session") -> str:
        texts, themes = count(len(self.keys), "text"), some(f"“{name}”" for name in self.called)
        if self.author == GROUPS:
            return f"Took {texts} from the groups as a start"
        who = "A program" if self.by_program else self.author
        who = "Coded" if who is None else f"{who} coded"
        if self.coded[1:] or (self.coded[0].themes and not themes):
            return f"{who} {texts}"
        return f"{who} {texts}: {themes or 'no theme'}"


class SkipTexts(_Decision, frozen=True):
    """The coder could not tell. The texts are not offered to that coder again."""

    action: ClassVar = "skip"
    teaches: ClassVar = False

    texts: Keys
    author: str | None = None

    @property
    def keys(self) -> Keys:
        return self.texts

    @property
    def decided(self) -> Keys:
        return self.texts if self.author is None else ()

    @property
    def is_by_other(self) -> bool:
        return self.author is not None

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        book.skipped.setdefault(self.author, set()).update(positions.of(self.texts))

    def describe(self, session: "Session") -> str:
        who = "Skipped" if self.author is None else f"{self.author} skipped"
        return f"{who} {count(len(self.texts), 'text')}"


class MarkTheme(AboutTexts, frozen=True):
    """A yes or a no for one theme, which says nothing of the others."""

    action: ClassVar = "mark"

    theme: str
    called: str
    yes: Keys = ()
    no: Keys = ()

    @classmethod
    def of(
        cls, session: "Session", book: BookState, theme: Any, yeses: Keys, noes: Keys
    ) -> "MarkTheme":
        id = book.tree.find(theme)
        if not yeses + noes:
            raise InputError("No row with a text was given. Give some as yes, as no, or both.")
        if set(yeses) & set(noes):
            raise InputError("A text is among both the yeses and the noes, itself or as a copy.")
        event = cls(book.id, id, book.tree.full_names[id], yeses, noes)
        earlier = filter(None, map(book.manual_codes.get, session.replay.positions.of(yeses)))
        if not book.several and (others := {i for code in earlier for i in code.yes} - {id}):
            names = some(sorted(f"“{book.tree.full_names[other]}”" for other in others))
            session.note(f"A text has one theme here, so “{event.called}” replaces your {names}.")
        return event

    @property
    def keys(self) -> Keys:
        return self.yes + self.no

    @property
    def placed(self) -> Keys:
        return self.keys

    @property
    def theme_ids(self) -> Iterable[str]:
        return (self.theme,)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        book.mark(self.theme, positions.of(self.yes), positions.of(self.no), entry)

    def describe(self, session: "Session") -> str:
        return f"Reviewed “{self.called}”: {len(self.yes):,} yes, {len(self.no):,} no"


class DrawAudit(BookEvent, frozen=True):
    """Respondents drawn at random, whose texts are coded next. With none, an audit ends."""

    action: ClassVar = "audit codes"
    teaches: ClassVar = False

    #: One text of each respondent, and their place among those who hold it.
    texts: Keys
    places: tuple[int, ...]
    #: They are of those who came with the entries `among`, or else from entry `since` on.
    since: int = 0
    among: tuple[int, ...] = ()

    @classmethod
    def of(cls, session: "Session", book: BookState, n: int, wave: Any) -> "DrawAudit":
        """Draw from one wave, or else from all that do not keep their themes."""
        coded, corpus = session.coded(book), session.embedded.corpus
        among: tuple[int, ...] = ()
        if wave is not None:
            is_own = corpus.rows.wave_of_respondent == corpus.rows.find_wave(wave)
            shares = pd.Series(is_own).groupby(coded.arrivals).mean()
            among = tuple(shares.index[shares >= min(0.5, shares.max())].tolist())
        arrivals = among or range(book.kept_before, len(session.log) + 1)
        drawn = Audits(coded).draw(n, arrivals, len(session.log))
        texts, places = corpus.keys_of(text for text, _ in drawn), tuple(own for _, own in drawn)
        return cls(book.id, texts, places, 0 if among else book.kept_before, among)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        drawn = zip(self.texts, self.places, strict=False)
        found = ((text, place) for key, place in drawn for text in positions.of([key]))
        book.draws.append(Draw(entry, tuple(found), self.among or range(self.since, entry)))

    def describe(self, session: "Session") -> str:
        return (
            f"Began an audit of {count(len(self.texts), 'respondent')}"
            if self.texts
            else "Ended the audit"
        )


class KeepThemes(AboutTexts, frozen=True):
    """The texts keep the themes that they have, as a later wave is added."""

    action: ClassVar = "keep"
    teaches: ClassVar = False

    kept: tuple[KeptAlike, ...]
    #: The number of the entry that adds the wave.
    before: int

    def steps(self, positions: Positions) -> list[Staged]:
        return []

    def effect(self, outcome: Outcome) -> str:
        return ""

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        if positions.cache.get(entry, (None,))[0] is not self:
            known, found = book.tree.learnt_set, []
            for own in self.kept:
                yes, texts = frozenset(own.themes), np.array(positions.of(own.texts), np.intp)
                code = Code(yes, book.left_open(known, yes), entry, True)
                found.append(Kept(texts, code))
            positions.cache[entry] = (self, found)
        book.kept, book.kept_before = book.kept + positions.cache[entry][1], self.before

    def describe(self, session: "Session") -> str:
        return (
            f"Kept the themes of {count(sum(len(own.texts) for own in self.kept), 'earlier text')}"
        )


class Recode(BookEvent, frozen=True):
    """Earlier waves follow the latest model again."""

    action: ClassVar = "recode"

    called: str

    def checked(self, session: "Session") -> Event | None:
        return self if session.replay.book(self.book).kept_before else None

    def replay_on(self, books: Books, entry: int, positions: Positions) -> None:
        super().replay_on(books, entry, positions)
        if self.book in books and books[self.book].is_sentiment:
            for book in books.values():
                book.kept_tones = []

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        book.kept, book.kept_tones, book.kept_before = [], [], 0

    def describe(self, session: "Session") -> str:
        return f"Recoded the earlier waves in “{self.called}”"


class AboutThemeOfTexts(AboutTexts, frozen=True):
    """An event about one theme of some texts, which teaches the learner nothing."""

    teaches: ClassVar = False

    theme: str
    called: str
    texts: Keys

    @property
    def keys(self) -> Keys:
        return self.texts

    @property
    def placed(self) -> Keys:
        return self.texts

    @property
    def theme_ids(self) -> Iterable[str]:
        return (self.theme,)


class PickQuote(AboutThemeOfTexts, frozen=True):
    """Texts are starred or vetoed as quotes."""

    action: ClassVar = "quote"

    #: True for a star, False for a veto, None for neither.
    starred: bool | None

    @classmethod
    def of(cls, book: BookState, theme: Any, texts: Keys, starred: bool | None) -> "PickQuote":
        id = book.tree.find(theme)
        return cls(book.id, id, book.tree.full_names[id], texts, starred)

    def checked(self, session: "Session") -> Event | None:
        return super().checked(session) if self.texts else None

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        """A veto is about the text in every codebook, so `Replay.vetoed` keeps those."""
        picked = [(self.theme, text) for text in positions.of(self.texts)]
        book.starred = [own for own in book.starred if own not in picked]
        book.starred += picked if self.starred else []

    def describe(self, session: "Session") -> str:
        verb = {True: "Starred", False: "Vetoed", None: "Cleared"}[self.starred]
        return f"{verb} {count(len(self.texts), 'quote')} of “{self.called}”"
