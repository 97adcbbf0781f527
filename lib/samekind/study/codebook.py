"""`Codebook`: named themes that a study's texts are coded with, learnt from a few codes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from samekind import tasks
from samekind._util.arguments import checked_count
from samekind.codebooks import auditing, columns, frames, insight, pooling, quotes
from samekind.codebooks.auditing import Audit
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.corpus import Source
from samekind.corpus.arguments import texts_at, tidy_texts
from samekind.deliver import findings
from samekind.deliver.breakdowns import Tables
from samekind.errors import count
from samekind.groups import prediction, suggestions
from samekind.llm import LanguageModel
from samekind.study import outputs as delivery
from samekind.study import second_coder
from samekind.study.advice import Advice
from samekind.study.events import Event
from samekind.study.events.codebooks import MergeThemes, RemoveTheme, SetThemes
from samekind.study.events.codes import CodeTexts, MarkTheme, PickQuote
from samekind.study.runs import Run
from samekind.study.session import Session

if TYPE_CHECKING:
    from samekind.study.study import Study

#: Takes a text and returns its themes' names: [] for none, None for can't tell.
Coder = Callable[[str], Iterable[str] | None]


@dataclass(frozen=True)
class Item:
    """A text to code."""

    #: The position of its first row.
    row: int
    text: str = field(repr=False)
    #: The full names of the themes that it has now, the likeliest first.
    suggested: list[str]
    #: Whether an audit drew it.
    audit: bool = False


class Codebook:
    """Themes of your own, with which a study's texts are coded. `Study.add_codebook` makes one.

    What you coded is never overridden, and the other texts follow. Each change is a step of the
    study, which saves it and can undo it. Rows are given by position, counting from 0. A theme is
    given by its full name, such as "Staff > Manner", or by its last part if that is clear.
    """

    def __init__(self, study: "Study", id: str) -> None:
        self._study, self._id = study, id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Codebook) and (other._study, other._id) == (self._study, self._id)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        with self._reading() as (_, book):
            sizes = f"{count(len(self.themes), 'theme')}, {count(len(book.hers), 'coded text')}"
            return f"<Codebook {book.name!r}: {sizes}>"

    @property
    def name(self) -> str:
        with self._reading() as (_, book):
            return book.name

    @property
    def several(self) -> bool:
        """Whether a text may have several themes."""
        with self._reading() as (_, book):
            return book.several

    # Coding

    def next_text(self) -> Item | None:
        """Return the text whose code would teach most, or an audit's next; None if none is left."""
        with self._reading() as (session, book):
            coded, corpus = session.coded(book), session.embedded.corpus
            drawn = Audit(session, book).to_code
            if (text := drawn[0] if drawn else coded.next_text(None)) is None:
                return None
            row = int(corpus.first_row[text])
            return Item(row, corpus.as_typed(text), coded.suggested(text), bool(drawn))

    def code(self, rows: Any, themes: Iterable[str] | None) -> None:
        """Give rows, and their copies, these themes and no others. [] is none; None is a skip."""
        self._take(lambda session, book: CodeTexts.of(session, book, rows, themes))

    def run(
        self, coder: Coder | LanguageModel, budget: int = 200, author: str | None = None
    ) -> int:
        """Put up to `budget` texts to `coder(text)`, and return how many.

        With an `author`, or from a language model, the codes are not yours. They count as far as
        they agree with yours and with the rest, no audit counts them, and the run is one step.
        """
        budget, n_coded = checked_count(budget, "budget"), 0
        if author is not None or isinstance(coder, LanguageModel):
            return second_coder.code_texts(Run(self._study, coder, author), self._id, budget)
        try:
            with tasks.counting("Coding", budget) as advance:
                while n_coded < budget and (item := self.next_text()):
                    themes = coder(item.text)
                    with self._reading() as (session, book):
                        session.record([CodeTexts.of(session, book, item.row, themes)])
                    n_coded += 1
                    advance(1)
        finally:
            self._study._changed()
        return n_coded

    def review(self, theme: str, *, doubtful: bool = False, n: int = 20) -> pd.DataFrame:
        """Return a theme's `n` likeliest or most doubtful texts of those you left open, by row."""
        with self._coded() as coded:
            id, n = coded.book.tree.find(theme), checked_count(n, "n", 1)
            return insight.to_review(coded, id, doubtful, n)

    def mark(self, theme: str, yes: Any = (), no: Any = ()) -> None:
        """Say which rows have a theme and which have not. It says nothing of their other themes."""
        self._take(lambda session, book: MarkTheme.of(session, book, theme, yes, no))

    @property
    def n_coded(self) -> int:
        """The number of distinct texts that you have coded or marked."""
        with self._reading() as (_, book):
            return len(book.hers)

    @property
    def advice(self) -> Advice:
        """Whether more codes would change little."""
        with self._coded() as coded:
            return insight.advise(coded)

    def suggest_themes(self, n: int = 10) -> pd.DataFrame:
        """Group the texts that fit no theme. Return the name, size, examples and rows of `n`."""
        with self._reading() as (session, book):
            n = checked_count(n, "n", 1)
            return insight.new_themes(session.coded(book), session.replay.misfits, n)

    def confusions(self) -> pd.DataFrame:
        """Return the pairs of themes that are taken for each other, and in how many texts."""
        with self._coded() as coded:
            return insight.confusions(coded)

    # A language model, or any other second coder

    def trial(
        self, coder: Coder | LanguageModel, n: int = 30, author: str | None = None
    ) -> pd.DataFrame:
        """Put `n` texts that you have coded to another coder, and return its `agreement`."""
        run = Run(self._study, coder, author)
        second_coder.trial(run, self._id, checked_count(n, "n", 1))
        return self.agreement(run.author)

    @property
    def authors(self) -> pd.DataFrame:
        """One row per other coder: its checks against you, its error rate, the codes that stand."""
        with self._coded() as coded:
            return second_coder.authors_frame(coded)

    def disputed(self) -> pd.DataFrame:
        """Return other coders' codes that the learner disputes and you have not checked."""
        with self._coded() as coded:
            return second_coder.disputed_frame(coded)

    def suggest_names(self, model: LanguageModel) -> pd.DataFrame:
        """Return a model's name and description for each theme that has texts."""
        with self._coded() as coded:
            samples = suggestions.theme_samples(coded)
        return suggestions.theme_names(self._study._session, model, samples)

    # Themes. No edit loses a code, and a text coded before a theme came says nothing of it.

    @property
    def themes(self) -> pd.DataFrame:
        """One row per theme, by its full name. `add_codebook` takes this table."""
        with self._reading() as (_, book):
            return frames.themes_frame(book.tree)

    def add_theme(
        self, name: str, description: str | None = None, examples: Any = None, id: Any = None
    ) -> None:
        """Add a theme, and its parents if they are new. `id` is its number in your code frame."""
        wanted = frames.Wanted.checked(name, description, examples, id)
        self._take(lambda _, book: SetThemes.adding(book, wanted))

    def add_themes(self, themes: Any) -> None:
        """Add themes in any form that `Study.add_codebook` takes, as one step."""
        self._take(lambda s, book: SetThemes.adding(book, *frames.wanted_themes(themes, s.note)))

    def describe_theme(
        self, theme: str, description: str | None = None, examples: Any = None, id: Any = None
    ) -> None:
        """Replace a theme's description, examples or id. What is None stays as it is."""
        self._take(lambda _, book: SetThemes.describing(book, theme, description, examples, id))

    def rename_theme(self, theme: str, name: str) -> None:
        """Rename a theme. It stays under its parent, unless the new name has another."""
        self._take(lambda _, book: SetThemes.renaming(book, theme, name))

    def move_theme(self, theme: str, parent: str | None) -> None:
        """Put a theme under a parent, which may be new; with None, at the top."""
        self._take(lambda _, book: SetThemes.moving(book, theme, parent))

    def edit_theme(self, theme: str, name: str, description: str) -> None:
        """Give a theme this full name and description, which may rename and move it in one step."""
        self._take(lambda _, book: SetThemes.editing(book, theme, name, description))

    def reword_themes(self, names: Mapping[str, str], descriptions: Mapping[str, str]) -> None:
        """Give themes new names, descriptions or both, as one step. Each stays under its parent."""
        self._take(lambda _, book: SetThemes.rewording(book, names, descriptions))

    def merge_themes(self, *themes: str, name: str | None = None) -> None:
        """Make themes one, which has all their texts. It has the first one's name, or `name`."""
        self._take(lambda _, book: MergeThemes.of(book, themes, name))

    def split_theme(self, theme: str, into: Any) -> None:
        """Put finer themes under a theme. Its coded texts keep it, and are shared out among them.

        `into` is a list of names, or a dict of names and descriptions.
        """
        parts = [into] if isinstance(into, str) else into
        self._take(
            lambda s, book: SetThemes.splitting(book, theme, frames.wanted_themes(parts, s.note))
        )

    def remove_theme(self, theme: str) -> None:
        """Remove a theme. Any under it move up."""
        self._take(lambda _, book: RemoveTheme.of(book, theme))

    def export_themes(self, path: str | os.PathLike[str]) -> Path:
        """Write `themes` as a table, which can begin a codebook in another study."""
        with self._reading() as (session, book):
            return delivery.write_table(session, path, frames.themes_file(book.tree))

    # Results

    @property
    def table(self) -> pd.DataFrame:
        """True where an input row has a theme. A parent that is nothing else has no column."""
        with self._coded() as coded:
            corpus = coded.embedded.corpus
            return columns.table(
                coded, corpus.by_row(coded.all.decisions, False), corpus.frame.index
            )

    def predict(self, texts: str | Iterable[Any], embeddings: Any = None) -> pd.DataFrame:
        """Return `table` for other texts, without changing the study. A bare string is one text."""
        with self._coded() as coded:
            tidied = tidy_texts(texts, self._study.text_columns)
            holds = columns.holds_of(coded, prediction.locate(coded.embedded, tidied, embeddings))
            index: pd.Index = pd.RangeIndex(len(tidied))
            if isinstance(texts, pd.DataFrame | pd.Series):
                index = texts.index
            return columns.table(coded, holds, index)

    def clauses(self, row: int) -> dict[str, str]:
        """Return the clause that carries each theme of a row."""
        with self._coded() as coded:
            texts = texts_at(coded.embedded.corpus, [row])
            text, names = (
                coded.embedded.read_texts[texts[0]],
                list(coded.book.tree.full_names.values()),
            )
            own = np.flatnonzero(coded.book.tree.innermost(coded.of(texts).decisions)[0])
            spans = columns.spans(coded, texts)[0] if len(own) else []
            return {names[i]: text[slice(*spans[i])] for i in own}

    @property
    def sentiments(self) -> pd.DataFrame:
        """The sentiment of each theme of each row; missing where the row has not the theme."""
        with self._reading() as (session, book):
            corpus = session.embedded.corpus
            tone = session.replay.sentiment_book
            by_text = columns.sentiments(
                session.coded(book), None if tone is None else session.coded(tone)
            )
            return by_text.reindex(corpus.text_of_row).set_axis(corpus.frame.index)

    # Shares

    def audit(self, n: int = 100) -> None:
        """Draw `n` rows at random. They are the next texts, and their codes correct `counts`.

        Called again before other texts are coded, it enlarges the same audit. 0 ends an audit.
        """
        self._take(lambda session, book: auditing.draw(session, book, n))

    def counts(self, *, base: str = "answered", weight: Any = None) -> pd.DataFrame:
        """Return each theme's and parent's rows in `table`, and its share with a 90% interval.

        After an audit the shares are corrected for the model's mistakes. Before, low and high are
        missing. `attrs["about"]` says which in words, and states the base.

        Args:
            base: "answered" leaves out the rows that are empty or set aside; "all" does not.
            weight: A column of survey weights.
        """
        with self._reading() as (session, book):
            audit = Audit(session, book)
            if not audit.n_checked and auditing.UNCORRECTED not in self._study.notes:
                session.note(auditing.UNCORRECTED)
            return audit.counts(findings.base_of(session, book, base, weight))

    def accuracy(self) -> pd.DataFrame:
        """Return each theme's precision and recall by the audit, with 90% intervals."""
        with self._reading() as (session, book):
            return Audit(session, book).accuracy()

    def audit_needed(
        self, width: float, *, base: str = "answered", weight: Any = None
    ) -> "pd.Series[Any]":
        """Return about how many more audited rows would bring each interval to `width`, as 0.05."""
        with self._reading() as (session, book):
            return Audit(session, book).more_needed(
                width, findings.base_of(session, book, base, weight)
            )

    def tables(self, *, base: str = "answered", weight: Any = None) -> Tables:
        """Return the themes' tables: by columns, together, by sentiment, and between waves."""
        with self._reading() as (session, book):
            return findings.tables_of(session, book, findings.base_of(session, book, base, weight))

    # Quotes

    def quotes(self, theme: str, n: int = 5) -> pd.DataFrame:
        """Return a theme's starred quotes, and short, typical and varied ones up to `n`, by row."""
        with self._coded() as coded:
            return quotes.quotes(coded, coded.book.tree.find(theme), checked_count(n, "n"))

    def star(self, theme: str, rows: Any, starred: bool = True) -> None:
        """Have rows quoted for a theme. With `starred=False`, take back a star or a veto."""
        self._take(lambda s, book: PickQuote.of(s, book, theme, rows, True if starred else None))

    def veto(self, theme: str, rows: Any) -> None:
        """Keep rows from being offered as quotes, for this theme or any other."""
        self._take(lambda session, book: PickQuote.of(session, book, theme, rows, False))

    # Two coders

    @property
    def codes(self) -> pd.DataFrame:
        """One row per code, by the text's row: text, themes, those left open, and its author."""
        with self._reading() as (session, book):
            return pooling.codes_table(session.embedded.corpus, book)

    def export_codes(self, path: str | os.PathLike[str]) -> Path:
        """Write `codes` as a table, for a colleague to import."""
        with self._reading() as (session, _):
            return delivery.write_table(session, path, self.codes.reset_index(drop=True))

    def import_codes(self, source: Source, author: str | None = None) -> int:
        """Take in a table of text and themes as `author`'s codes. Return how many were new.

        It is one step to undo. Where you have coded a text too, your code counts.
        """
        with self._study._changing() as session:
            events = pooling.imported(session, session.replay.book(self._id), source, author)
            session.record(events)
        return sum(len(event.keys) for event in events)

    def agreement(self, author: str | None = None) -> pd.DataFrame:
        """Return Cohen's kappa for each theme, on the texts that you and another both coded."""
        with self._reading() as (_, book):
            return pooling.agreement(book, author)

    def disagreements(self, author: str | None = None) -> pd.DataFrame:
        """Return the texts that you and another coder gave different themes, by row."""
        with self._reading() as (session, book):
            return pooling.disagreements(session.embedded.corpus, book, author)

    @contextmanager
    def _reading(self) -> Iterator[tuple[Session, BookState]]:
        with self._study.held():
            session = self._study._session
            yield session, session.replay.book(self._id)

    @contextmanager
    def _coded(self) -> Iterator[CodedTexts]:
        with self._reading() as (session, book):
            yield session.coded(book)

    def _take(self, event: Callable[[Session, BookState], Event]) -> None:
        self._study._take(lambda session: event(session, session.replay.book(self._id)))
