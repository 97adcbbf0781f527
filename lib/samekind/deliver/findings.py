"""Gather what a report or a workbook says of each codebook, or of the groups."""

from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import membership
from samekind.active import ASIDE
from samekind.codebooks import columns
from samekind.codebooks.auditing import Audit
from samekind.codebooks.pooling import authors
from samekind.codebooks.state import BookState
from samekind.deliver.base import Base
from samekind.deliver.breakdowns import Breakdown, Tables
from samekind.embedding import passages
from samekind.errors import InputError, count, some
from samekind.study import audit
from samekind.study.session import Session


@dataclass(frozen=True)
class Request:
    """What she asks a report or a workbook for. `Study.report` describes the fields."""

    by: Any = None
    period: str | None = None
    base: str = "answered"
    weight: Any = None
    rating: Any = None


def base_of(session: Session, book: BookState | None, base: Any, weight: Any) -> Base:
    """Return the base of a codebook, or with None of the groups."""
    corpus = session.embedded.corpus
    answered = session.labels() != ASIDE if book is None else session.coded(book).answered
    if book is None and corpus.is_cut:
        corpus, answered = corpus.whole, passages.in_texts(corpus, answered[:, None]).sum(1) > 0
    return Base.checked(corpus, answered, base, weight)


def tables_of(session: Session, book: BookState | None, base: Base) -> Tables:
    """Return the tables of a codebook, or with None of the groups."""
    if book is None:
        groups = [group for group in session.grouping.groups if group.number != ASIDE]
        numbers, labels = [group.number for group in groups], session.grouping.labels
        holds = membership(labels - ASIDE, labels.max() - ASIDE + 1)[np.array(numbers) - ASIDE].T
        if (corpus := session.embedded.corpus).is_cut:
            holds = passages.in_texts(corpus, holds)
        names = pd.Index([group.name for group in groups], name="group")
        return Tables(names, holds.tocsr(), base, np.ones(len(names), dtype=bool))
    coded, tree = session.coded(book), book.tree
    names = pd.Index(list(tree.full_names.values()), name="theme")
    innermost = np.array([not tree.children(theme.id) for theme in tree], dtype=bool)
    tone = session.replay.sentiment_book
    tones = cache(partial(columns.sentiments, coded, None if tone is None else session.coded(tone)))
    return Tables(names, sparse.csr_array(coded.all.decisions, dtype=float), base, innermost, tones)


def all_findings(session: Session, request: Request) -> list["Findings"]:
    """Return those of each codebook, sentiment last, and of the groups if she has worked on them.

    Someone who went straight to a codebook has no use for groups that she never looked at.
    """
    books = sorted(session.replay.books.values(), key=lambda book: book.is_sentiment)
    found = [Findings(session, book, request) for book in books if book.tree]
    replay = session.replay
    shaped = replay.answers or any(entry.event.group_ids for entry in replay.entries)
    if shaped or all(own.book and own.book.is_sentiment for own in found):
        found.append(Findings(session, None, request))
    return found


@dataclass(frozen=True, eq=False)
class Findings:
    """Of one codebook, or with None of the groups. A table that does not apply is None."""

    session: Session
    book: BookState | None
    request: Request

    @property
    def title(self) -> str:
        return "Groups" if self.book is None else self.book.name

    @cached_property
    def base(self) -> Base:
        return base_of(self.session, self.book, self.request.base, self.request.weight)

    @cached_property
    def tables(self) -> Tables:
        return tables_of(self.session, self.book, self.base)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Rows, share, low, high and depth: the largest first, each parent before its themes."""
        if self.book is None:
            totals = self.tables.totals().assign(low=np.nan, high=np.nan, depth=0)
            return totals.sort_values("share", ascending=False, kind="stable")
        tree, counts = self.book.tree, Audit(self.session, self.book).counts(self.base)
        rank = dict(
            zip(tree.full_names, counts["share"].rank(method="first", ascending=False), strict=True)
        )
        paths = [[rank[upper] for upper in reversed(tree.above(id))] for id in tree.full_names]
        counts["depth"] = [len(path) - 1 for path in paths]
        return counts.iloc[sorted(range(len(paths)), key=paths.__getitem__)]

    @cached_property
    def only_parents(self) -> set[str]:
        """The parents that have one theme and nothing else, and so would repeat its figures."""
        if self.book is None:
            return set()
        tree, rows = self.book.tree, self.shares["rows"]
        names, lone = (
            tree.full_names,
            (t.id for t in tree if t.bare and not tree.children(t.id)[1:]),
        )
        return {names[id] for id in lone if rows[names[id]] == rows[names[tree.children(id)[0]]]}

    @cached_property
    def breakdown(self) -> Breakdown | None:
        if self.request.by is None:
            return None
        return self.tables.by(self.request.by, self.request.period).in_order(self.shares.index)

    @cached_property
    def changes(self) -> pd.DataFrame | None:
        """Between the last two periods of the table or, without any, the last two added tables."""
        over_time = self.breakdown.over_time if self.breakdown else ()
        try:
            return self.tables.changes(next(iter(over_time), None), self.request.period)
        except InputError:  # there is only one wave
            return None

    @cached_property
    def together(self) -> pd.DataFrame | None:
        pairs = self.tables.together()
        return pairs if len(pairs) else None

    @cached_property
    def means(self) -> pd.DataFrame | None:
        if self.request.rating is None:
            return None
        return self.tables.means(self.request.rating).loc[self.shares.index]

    @cached_property
    def sentiment(self) -> pd.DataFrame | None:
        if self.book is None or self.session.replay.sentiment_book in (None, self.book):
            return None
        return self.tables.sentiment()

    @property
    def sentiment_columns(self) -> dict[str, Any]:
        """Each row's sentiment for each theme, which `sentiment` counts."""
        if self.sentiment is None or self.tables.tones is None:
            return {}
        by_row = self.tables.tones().reindex(self.session.embedded.corpus.text_of_row)
        return {f"{self.title} sentiment: {name}": own.to_numpy() for name, own in by_row.items()}

    @cached_property
    def accuracy(self) -> pd.DataFrame | None:
        if self.book is None or not (checked := Audit(self.session, self.book)).n_checked:
            return None
        return checked.accuracy().loc[self.shares.index]

    @cached_property
    def method(self) -> dict[str, str]:
        """How the figures came about, by heading."""
        settings, base = self.session.embedded.settings, self.base.description
        models = [settings.model, self.book.second if self.book and settings.model else None]
        means = "their words alone" if settings.encoder else "vectors that came with them"
        means = " and ".join(filter(None, models)) or means
        return {
            "Base": f"{base[0].upper()}{base[1:]}.",
            "Model": f"samekind {version('samekind')}, reading the texts by {means}.",
        } | (self._groups_method() if self.book is None else self._book_method(self.book))

    def _groups_method(self) -> dict[str, str]:
        replay = self.session.replay
        answers, placed = (
            count(len(replay.answers), "answer"),
            count(len(set(replay.placed)), "text"),
        )
        estimate = audit.Audit(replay).estimate
        unaudited = "None. The sizes count the model's mistakes too."
        cut = "The texts were cut into passages. A row counts in each group where it has one."
        return ({"Passages": cut} if replay.embedded.corpus.is_cut else {}) | {
            "By hand": f"{answers} to “same kind?” questions, and {placed} placed.",
            "Audit": unaudited if estimate is None else str(estimate.without_offer),
        }

    def _book_method(self, book: BookState) -> dict[str, str]:
        whole = [text for text, code in book.hers.items() if code.whole]
        n_rows = int(self.session.embedded.corpus.copies[whole].sum())
        coders = [f"{count(len(whole), 'distinct text')} ({count(n_rows, 'row')}) by hand"]
        if n_reviewed := len(book.hers) - len(whole):
            coders.append(f"{n_reviewed:,} more for single themes")
        coders += [f"{len(book.codes[name]):,} by {name}" for name in authors(book)]
        kind = "several themes, so shares need not add up to 100%" if book.several else "one theme"
        coded = f"{some(coders)}, and the rest" if book.codes else "All texts"
        return {
            "Coded": f"{coded} by the model. A text may have {kind}.",
            "Audit": Audit(self.session, book).about(self.shares),
        }
