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
from samekind._util.behind import Behind
from samekind.codebooks import (
    agreement,
    choosing,
    columns,
    edits,
    frame_check,
    frames,
    insight,
    pooling,
    prompting,
    quotes,
)
from samekind.codebooks.auditing import Audits
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.frames import qdc
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.results import FIRST_MENTIONS, of_first_mentions
from samekind.codebooks.state import BookState
from samekind.codebooks.tones import Tones
from samekind.corpus import Corpus, Source
from samekind.corpus.arguments import texts_at
from samekind.corpus.holders import Holders
from samekind.corpus.stacking import counts_rows
from samekind.deliver import shares
from samekind.deliver.findings import Findings
from samekind.deliver.results import Base
from samekind.deliver.tables import NO_SENTIMENT, Tables
from samekind.embedding.locating import locate_given
from samekind.errors import InputError, count, some
from samekind.groups import suggestions
from samekind.llm import LanguageModel, prompts
from samekind.study import outputs, runs
from samekind.study.advice import Advice
from samekind.study.events import Event
from samekind.study.events.codebooks import MergeThemes, RemoveTheme, SetThemes
from samekind.study.events.codes import (
    CodeTexts,
    DrawAudit,
    MarkTheme,
    PickQuote,
    Recode,
    SkipTexts,
)
from samekind.study.events.tones import SetSentiment
from samekind.study.handle import Handle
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
    #: The full names of the themes that the model suggests, the likeliest first. Empty in an audit.
    suggested: list[str]
    #: Whether an audit drew it.
    audit: bool = False
    #: The name of the open-end that it answers.
    open_end: str = ""


class Codebook:
    """Themes of your own, with which a study's texts are coded. `Study.add_codebook` makes one.

    What you coded is never overridden, and the other texts follow. Each change is a step of the
    study, which saves it and can undo it. Rows are given by position, counting from 0. A theme is
    given by its full name, such as "Staff > Manner", or by its last part if that is clear.
    """

    def __init__(self, study: "Study", handle: Handle, id: str) -> None:
        #: The study that it belongs to.
        self.study = study
        self._handle, self._id = handle, id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Codebook) and (other.study, other._id) == (self.study, self._id)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        sizes = f"{count(len(self.themes), 'theme')}, {count(self.n_coded, 'coded text')}"
        return f"<Codebook {self.name!r}: {sizes}>"

    @property
    def name(self) -> str:
        return self.state.name

    @property
    def several(self) -> bool:
        """Whether a text may have several themes."""
        return self.state.several

    @property
    def is_names(self) -> bool:
        """Whether it is a list of names, which are found by their spelling."""
        return self.state.is_names

    @property
    def open_ends(self) -> list[str]:
        """The names of the open-ends that it is for."""
        tags = self.state.open_ends
        return [own.name for own in self.study.corpus.open_ends if tags is None or own.tag in tags]

    # Coding

    def next_text(self) -> Item | None:
        """Return the text whose code would teach most, or an audit's next; None if none is left.

        On thousands of texts, the first few and their suggestions come from a sample, while the
        other texts are read in the background.
        """
        with self.dealing() as coded:
            if (text := choosing.next_text(coded)) is None:
                return None
            corpus, is_drawn = coded.embedded.corpus, bool(Audits(coded).to_code)
            row, suggested = int(corpus.first_row[text]), [] if is_drawn else coded.suggested(text)
            return Item(row, corpus.as_typed(text), suggested, is_drawn, corpus.open_end_name(text))

    def code(
        self,
        rows: Any,
        themes: Iterable[str] | None,
        *,
        new: Iterable[str] = (),
        sentiments: Mapping[str, str] | None = None,
        open_end: Any = None,
    ) -> None:
        """Give rows, and their copies, these themes and no others. [] is none; None is a skip.

        Themes in `new` are added to the codebook and given to the rows too, in the same step.
        `sentiments` sets that of some themes, as `set_sentiment` does. `open_end` says which
        response is meant, where a row has several.
        """
        wanted = [frames.Wanted.checked(name) for name in new]
        with self._handle.changing(wait=bool(sentiments)) as session:
            book, keys, entry = self.state, self._keys(rows, open_end), None
            events: list[Event] = []
            if wanted and themes is not None:
                book, entry = book.copy(), len(session.log) + 1
                events.append(adding := SetThemes.of(book, *edits.adding(book, *wanted)))
                adding.apply(book, entry, session.replay.positions)
                themes = [*themes, *(one.name for one in wanted)]
            events.append(CodeTexts.of(session, book, keys, themes, as_of=entry))
            for theme, sentiment in (sentiments or {}).items():
                events.append(SetSentiment.of(session, book, theme, keys, sentiment))
            n_checked = len(events) if entry is None else 1
            session.record(events[:n_checked], then=events[n_checked:])

    def run(
        self, coder: Coder | LanguageModel, budget: int = 200, author: str | None = None
    ) -> int:
        """Put up to `budget` texts to `coder(text)`, and return how many.

        A function stands in for you: its codes count as fully as yours, also in an audit, and
        exports and reports say that a program gave them. With an `author`, or from a language
        model, codes count as far as they agree with yours and with the rest, no audit counts them,
        and the run is one step.
        """
        budget, n_coded = checked_count(budget, "budget"), 0
        if author is not None or isinstance(coder, LanguageModel):
            return runs.code_texts(runs.Run(self._handle, coder, author), self._id, budget)
        try:
            with tasks.counting("Coding", budget) as advance:
                while n_coded < budget and (item := self.next_text()):
                    themes = coder(item.text)
                    with self._handle.reading() as session:
                        keys = self._keys(item.row, item.open_end)
                        event = CodeTexts.of(session, self.state, keys, themes, by_program=True)
                        session.record([event])
                    n_coded += 1
                    advance(1)
        finally:
            self._handle.changed()
        return n_coded

    def estimate_tokens(self, budget: int = 200) -> int:
        """Return about how many tokens a language model's `run` takes, without any reasoning."""
        with self._handle.reading() as session:
            n_texts = min(checked_count(budget, "budget"), len(session.embedded.corpus))
            return prompts.estimated_tokens(runs.code_samples(session, self._id), n_texts)

    def review(self, theme: str, *, doubtful: bool = False, n: int = 20) -> pd.DataFrame:
        """Return a theme's `n` likeliest or most doubtful texts of those you left open, by row."""
        with self.reading() as coded:
            id, n = coded.book.tree.find(theme), checked_count(n, "n", 1)
            return insight.to_review(coded, id, doubtful, n)

    def mark(self, theme: str, yes: Any = (), no: Any = (), *, open_end: Any = None) -> None:
        """Say which rows have a theme and which have not. It says nothing of their other themes."""
        keys = (self._keys(rows, open_end, may_be_none=True) for rows in (yes, no))
        self._take(lambda session, book: MarkTheme.of(session, book, theme, *keys))

    @property
    def n_coded(self) -> int:
        """The number of distinct texts that you have coded or marked."""
        return len(self.state.manual_codes)

    @property
    def advice(self) -> Advice:
        """Whether more codes would change little."""
        with self.reading() as coded:
            return Advice(*insight.advise(coded), None)

    def suggest_themes(self, n: int = 10) -> pd.DataFrame:
        """Draft up to `n` themes for the texts that fit none: name, size, examples and rows."""
        with self.reading() as coded:
            session, n = self._handle.session, checked_count(n, "n", 1)
            return insight.new_themes(coded, session.grouped, session.replay.misfits, n)

    def check_themes(self) -> pd.DataFrame:
        """Return the themes that are tiny, nearly the same or overlapping, each with an edit."""
        with self._handle.lock:
            return frame_check.problems(self.final)

    def confusions(self) -> pd.DataFrame:
        """Return the pairs of themes that are taken for each other, and in how many texts."""
        with self.reading() as coded:
            return insight.confusions(coded)

    # A language model, or any other second coder

    def trial(
        self, coder: Coder | LanguageModel, n: int = 30, author: str | None = None
    ) -> pd.DataFrame:
        """Put `n` texts that you have coded to another coder, and return its `agreement`."""
        run = runs.Run(self._handle, coder, author)
        runs.trial(run, self._id, checked_count(n, "n", 1))
        return self.agreement(run.author)

    @property
    def authors(self) -> pd.DataFrame:
        """One row per other coder: its checks against you, its error rate, the codes that stand."""
        with self.reading() as coded:
            return agreement.authors_frame(coded)

    def disputed(self) -> pd.DataFrame:
        """Return other coders' codes that the learner disputes and you have not checked."""
        with self.reading() as coded:
            return agreement.disputed_frame(coded)

    def suggest_names(self, model: LanguageModel) -> pd.DataFrame:
        """Return a model's name and description for each theme that has texts."""
        with self.reading() as coded:
            samples = prompting.theme_samples(coded)
        index = pd.Index(samples, name="theme")
        return suggestions.named(model, list(samples.values()), index, self._handle.note)

    # Themes. No edit loses a code, and a text coded before a theme came says nothing of it.

    @property
    def themes(self) -> pd.DataFrame:
        """One row per theme, by its full name. `add_codebook` takes this table."""
        return frames.themes_frame(self.state.tree)

    def add_theme(
        self,
        name: str,
        description: str | None = None,
        examples: Any = None,
        id: Any = None,
        *,
        rule: str | None = None,
    ) -> None:
        """Add a theme, and its parents if they are new. `id` is its number in your code frame."""
        self._edit(edits.adding, frames.Wanted.checked(name, description, examples, id, rule))

    def add_themes(self, themes: Any) -> None:
        """Add themes in any form that `Study.add_codebook` takes, as one step."""
        self._edit(edits.adding, *frames.wanted_themes(themes, self._handle.note))

    def describe_theme(
        self,
        theme: str,
        description: str | None = None,
        examples: Any = None,
        id: Any = None,
        *,
        rule: str | None = None,
    ) -> None:
        """Replace a theme's description, examples, id or rule. What is None stays as it is.

        A `rule` is a search by words, or several, one to a line; "" removes it. Each text that it
        finds has the theme, in every wave, unless your own code says otherwise.
        """
        self._edit(edits.describing, theme, description, examples, id, rule)

    def rename_theme(self, theme: str, name: str) -> None:
        """Rename a theme. It stays under its parent, unless the new name has another."""
        self._edit(edits.renaming, theme, name)

    def move_theme(self, theme: str, parent: str | None) -> None:
        """Put a theme under a parent, which may be new; with None, at the top."""
        self._edit(edits.moving, theme, parent)

    def edit_theme(self, theme: str, name: str, description: str, rule: str | None = None) -> None:
        """Give a theme this full name and description, which may rename and move it in one step."""
        self._edit(edits.editing, theme, name, description, rule)

    def reword_themes(self, names: Mapping[str, str], descriptions: Mapping[str, str]) -> None:
        """Give themes new names, descriptions or both, as one step. Each stays under its parent."""
        self._edit(edits.rewording, names, descriptions)

    def merge_themes(self, *themes: str, name: str | None = None) -> None:
        """Make themes one, which has all their texts. It has the first one's name, or `name`."""
        self._take(lambda session, book: MergeThemes.of(session.coded(book), themes, name))

    def split_theme(self, theme: str, into: Any) -> None:
        """Put finer themes under a theme. Its coded texts keep it, and are shared out among them.

        `into` is a list of names, or a dict of names and descriptions.
        """
        parts = [into] if isinstance(into, str) else into
        self._edit(edits.splitting, theme, frames.wanted_themes(parts, self._handle.note))

    def remove_theme(self, theme: str) -> None:
        """Remove a theme. Any under it move up."""
        self._take(lambda _, book: RemoveTheme.of(book, theme), wait=False)

    def export_themes(self, path: str | os.PathLike[str]) -> Path:
        """Write `themes` as a table for another study, or as a REFI-QDA codebook (.qdc)."""
        if Path(path).suffix.lower() == qdc.SUFFIX:
            target = outputs.checked_target(self._handle.session, path, [qdc.SUFFIX])
            return qdc.write(self.state.tree, target, self._handle.note)
        return outputs.write_table(self._handle.session, path, frames.themes_file(self.state.tree))

    # Results

    @property
    def table(self) -> pd.DataFrame:
        """True where an input row has a theme. A parent that is nothing else has no column."""
        with self.reading() as coded:
            holders, index = _by_position(coded.embedded.corpus)
            return columns.table(coded, holders.any(self.final.decisions), index)

    def predict(
        self, texts: str | Iterable[Any], embeddings: Any = None, *, open_end: Any = None
    ) -> pd.DataFrame:
        """Return `table` for other texts, without changing the study. A bare string is one text."""
        with self.reading() as coded:
            if open_end is None and len(self.open_ends) == 1:
                open_end = self.open_ends[0]
            found = locate_given(coded.embedded, texts, open_end, embeddings)
            index: pd.Index = pd.RangeIndex(len(found.known))
            if isinstance(texts, pd.DataFrame | pd.Series):
                index = texts.index
            holds = columns.of_located(self.final, found, np.zeros(len(index), dtype=bool)).holds
            return columns.table(coded, holds, index)

    def clauses(self, row: int, open_end: Any = None) -> dict[str, str]:
        """Return the clause that carries each theme of a row."""
        with self.reading() as coded:
            texts = texts_at(coded.embedded.corpus, [row], open_end, coded.in_scope)
            text, names = coded.embedded.read_texts[texts[0]], coded.book.tree.names
            own = np.flatnonzero(coded.book.tree.innermost(self.final.decisions[texts])[0])
            spans = columns.spans(coded, texts)[0] if len(own) else []
            return {names[i]: text[slice(*spans[i])] for i in own}

    @property
    def sentiments(self) -> pd.DataFrame:
        """The sentiment of each theme of each row; missing where the row has not the theme."""
        with self._handle.reading() as session:
            if (tones := self.tones) is None:
                raise InputError(NO_SENTIMENT)
            holders, index = _by_position(session.embedded.corpus)
            return tones.of_holders(holders).set_axis(index)

    def set_sentiment(
        self, theme: str, rows: Any, sentiment: str | None, *, open_end: Any = None
    ) -> None:
        """Say that rows have a theme with this sentiment. Like texts follow.

        The rows' other themes keep theirs. None leaves the sentiment to the model again.
        """
        with self._handle.changing() as session:
            book, keys = self.state, self._keys(rows, open_end)
            events: list[Event] = [SetSentiment.of(session, book, theme, keys, sentiment)]
            if sentiment is not None:
                events.append(MarkTheme.of(session, book, theme, keys, ()))
            session.record(events)

    # Shares

    def audit(self, n: int = 100, *, wave: str | None = None) -> None:
        """Draw `n` more respondents at random. Their texts come next, and correct the figures.

        They are drawn from one `wave` or else from all that came since the last wave was added.
        0 ends an audit.
        """
        n = checked_count(n, "n")
        self._take(lambda session, book: DrawAudit.of(session, book, n, wave))

    def recode(self) -> None:
        """Let the earlier waves follow the latest model and their audits. Your codes stand.

        Until then, they keep the themes that they had when the next wave was added.
        """
        self._take(lambda _, book: Recode(book.id, book.name))

    def counts(self, *, first_mention: bool = False, **choices: Any) -> pd.DataFrame:
        """Return each theme's and parent's respondents, and their share with an interval.

        They are counts of the exported rows, which an audit corrects. Before one, low and high are
        missing. `attrs["about"]` says so in words, and states the base. Choices such as
        `open_end`, `wave`, `weight` and `level` override `Study.delivery` for this call.
        With `first_mention`, a list of names counts each respondent's first name alone.
        """
        with self._handle.lock:
            base = self._findings(choices, first_mention).base
            found = shares.counts(base)
            if first_mention:
                said = f"{base.about} {FIRST_MENTIONS} {shares.about_intervals(base)}"
                found.attrs["about"] = said.strip()
            is_uncorrected = shares.UNCORRECTED in found.attrs["about"]
            if is_uncorrected and shares.UNCORRECTED not in self._handle.notes:
                self._handle.note(shares.UNCORRECTED)
            return found

    def accuracy(self, **choices: Any) -> pd.DataFrame:
        """Return the precision and recall of the model on the audited texts, with intervals."""
        with self._handle.lock:
            return shares.accuracy(self._audited(choices))

    def audit_needed(self, width: float, **choices: Any) -> "pd.Series[Any]":
        """Return about how many more respondents to audit for intervals of `width`, such as 0.1."""
        with self._handle.lock:
            return shares.more_needed(self._audited(choices), width)

    def tables(self, *, first_mention: bool = False, **choices: Any) -> Tables:
        """Return the themes' tables: by columns, together, by sentiment, and between waves."""
        return self._findings(choices, first_mention).tables

    # Quotes

    def quotes(self, theme: str, n: int = 5, *, open_end: Any = None) -> pd.DataFrame:
        """Return a theme's starred quotes, and short, typical and varied ones up to `n`, by row."""
        with self.reading() as coded:
            vetoed = self._handle.session.replay.vetoed
            corpus = coded.embedded.corpus
            texts = corpus.under(None if open_end is None else [corpus.open_end(open_end).tag])
            return quotes.quotes(
                coded, texts, self.final.on_sample, vetoed, theme, checked_count(n, "n")
            )

    def star(self, theme: str, rows: Any, starred: bool = True, *, open_end: Any = None) -> None:
        """Have rows quoted for a theme. With `starred=False`, take back a star or a veto."""
        self._pick(theme, rows, open_end, True if starred else None)

    def veto(self, theme: str, rows: Any, *, open_end: Any = None) -> None:
        """Keep rows from being quoted under any theme or group, even if they have a star."""
        self._pick(theme, rows, open_end, False)

    # Two coders

    @property
    def codes(self) -> pd.DataFrame:
        """One row per code, by the text's row: text, themes, those left open, and its author."""
        with self._handle.reading() as session:
            return pooling.codes_table(session.embedded.corpus, self.state)

    def export_codes(self, path: str | os.PathLike[str]) -> Path:
        """Write `codes` as a table, for a colleague to import."""
        with self._handle.writing() as session:
            return outputs.write_table(session, path, self.codes.reset_index().drop(columns="row"))

    def import_codes(self, source: Source, author: str | None = None) -> int:
        """Take in a table of text and themes as `author`'s codes. Return how many were new.

        It is one step to undo. Where you have coded a text too, your code counts.
        """
        with self._handle.changing() as session:
            corpus, as_of = session.embedded.corpus, len(session.log)
            found = pooling.imported(corpus, self.state, source, author, session.note)
            events = [CodeTexts(self._id, coded, as_of, author=own) for own, coded in found.items()]
            session.record(events)
        return sum(len(event.keys) for event in events)

    def agreement(self, author: str | None = None) -> pd.DataFrame:
        """Return Cohen's kappa for each theme, on the texts that you and another both coded."""
        return agreement.kappas(self.state, author)

    def disagreements(self, author: str | None = None) -> pd.DataFrame:
        """Return the texts that you and another coder gave different themes, by row."""
        with self._handle.reading() as session:
            return agreement.disagreements(session.embedded.corpus, self.state, author)

    # For widgets

    @property
    def state(self) -> BookState:
        """The themes and codes as they are now. It needs no learner, and later steps leave it."""
        with self._handle.lock:
            return self._handle.so_far.replay.book(self._id)

    @contextmanager
    def reading(self) -> Iterator[CodedTexts]:
        """Give the themes of every text, and keep other threads from the study meanwhile."""
        with self._handle.reading() as session:
            yield session.coded(self.state)

    @contextmanager
    def dealing(self) -> Iterator[CodedTexts]:
        """Like `reading`, but only for choosing and ticking cards, so that it can come sooner."""
        with self._handle.lock:
            handle, book = self._handle, self.state
            if handle.pending and handle.so_far.is_early(book):
                yield handle.so_far.for_cards(book)
            else:
                yield handle.session.for_cards(self.state)
                handle.session.read_ahead(self.state)

    @property
    def pending(self) -> Behind[Any] | None:
        """The background job that `reading` would now wait for, if there is one."""
        with self._handle.lock:
            job = self._handle.pending or self._handle.session.read_ahead(self.state)
            return None if job is None or job.is_done else job

    @property
    def final(self) -> FinalThemes:
        """The themes that the rows are exported with."""
        with self._handle.reading() as session:
            return session.final(self.state)

    @property
    def tones(self) -> Tones | None:
        """The sentiment of each theme in each text; None if the study codes no sentiment."""
        with self._handle.reading() as session:
            return None if (tones := session.tones(self.state)) is None else tones()

    @property
    def undone(self) -> tuple[int, set[str] | None] | None:
        """The text and the themes' identities of your code that was just undone, if one was."""
        with self._handle.lock:
            session = self._handle.so_far
            for event in (session.log.entries[n - 1].event for n in session.log.redoable[-1:]):
                if not isinstance(event, CodeTexts | SkipTexts) or event.book != self._id:
                    return None
                if len(texts := session.replay.positions.of(event.decided)) == 1:
                    is_own = isinstance(event, CodeTexts) and not event.by_program
                    return texts[0], set(event.theme_ids) if is_own else None
            return None

    def _findings(self, choices: dict[str, Any], first_mention: bool = False) -> Findings:
        with self._handle.reading() as session:
            chosen = outputs.delivery(session, choices)
            results = outputs.of_codebook(session, self.state, chosen.open_end)
            return Findings(
                of_first_mentions(self.final, results) if first_mention else results, chosen
            )

    def _audited(self, choices: dict[str, Any]) -> Base:
        if not (base := self._findings(choices).base).n_audited:
            raise InputError(
                f"“{self.name}” has not been audited.",
                "not_audited",
                way_out="Call audit(100), and code on.",
            )
        return base

    def _keys(self, rows: Any, open_end: Any, may_be_none: bool = False) -> tuple[str, ...]:
        """Return the keys of the texts at some places, which must answer the book's open-ends."""
        corpus = self.study.corpus
        in_scope = corpus.under(self.state.open_ends)
        if not in_scope[texts := texts_at(corpus, rows, open_end, in_scope, may_be_none)].all():
            other = corpus.open_end_name(texts[~in_scope[texts]][0])
            raise InputError(
                f"“{self.name}” is for {some(map(repr, self.open_ends))}, not for {other!r}."
            )
        return corpus.keys_of(texts)

    def _pick(self, theme: str, rows: Any, open_end: Any, starred: bool | None) -> None:
        self._take(
            lambda _, book: PickQuote.of(book, theme, self._keys(rows, open_end, True), starred)
        )

    def _edit(self, edit: Callable[..., edits.Edit], *arguments: Any) -> None:
        self._take(lambda _, book: SetThemes.of(book, *edit(book, *arguments)), wait=False)

    def _take(self, event: Callable[[Session, BookState], Event], wait: bool = True) -> None:
        self._handle.take(lambda session: event(session, self.state), wait=wait)


def _by_position(corpus: Corpus) -> tuple[Holders, pd.Index]:
    """Return the texts of each row with the input's index or, with passages, of each of those."""
    if not corpus.is_cut:
        return corpus.by_row(), corpus.frame.index
    n = len(corpus.text_of_unit)
    index = (
        pd.RangeIndex(n) if counts_rows(corpus.frame) else corpus.frame.index[corpus.row_of_unit]
    )
    return Holders.of(np.arange(n), corpus.text_of_unit, n), index
