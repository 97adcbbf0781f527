"""The grid of all responses: search, filter and sort them, and code one or many."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from samekind import Codebook
from samekind._util.arrays import Ints
from samekind.coding import NO, YES
from samekind.corpus import Corpus, tidy
from samekind.errors import InputError, count
from samekind.groups.word_query import WordQuery
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code import grid_codes, screens
from samekind_widgets.workbench.code.book_part import GRID, BookPart
from samekind_widgets.workbench.code.grid_columns import (
    ChoiceColumn,
    Column,
    RowColumn,
    TextColumn,
    VariableColumn,
    distinctive,
)
from samekind_widgets.workbench.screen import queued

PAGE = 50
TITLES = {
    "row": "#",
    "open-end": "Open-end",
    "wave": "Wave",
    "text": "Response",
    "themes": "Themes",
    "sentiment": "Sentiment",
    "coder": "Coded by",
}
#: Begins the key of a variable's column, so that a variable may have any name.
VARIABLE = ":"


@dataclass(frozen=True)
class Query:
    """What the grid lists. Columns are given by their keys."""

    filters: dict[str, str] = field(default_factory=dict)
    order: str = "row"
    descending: bool = False
    #: The keys of the only texts to list, and a caption for them.
    only: tuple[str, ...] | None = None
    about: str = ""


@dataclass(frozen=True, eq=False)
class _Listing:
    serial: int
    corpus: Corpus
    book: Codebook
    query: Query
    #: The units that pass the filters, in the query's order.
    units: Ints


class Grid(BookPart):
    """The list is not filtered again while its rows are coded, so that none vanishes."""

    _query, _start, _serial = Query(), 0, 0
    _variables: tuple[str, ...] = ()
    _listing: _Listing | None = None
    #: Incremented when the study's rows change, which makes the page drop its ticks.
    _edition, _corpus = 0, None

    def handlers(self) -> Handlers:
        own: Handlers = {"filter": self._filter, "sort": self._sort, "page": self._turn}
        own = {**own, "variables": self._pick, "all": self._list_all}
        return {**own, "code": self._code, "mark": self._mark, "rule": self._save_rule}

    def turn_to(self, query: Query) -> None:
        self._query, self._listing = query, None
        self.screen.tabs.choose(GRID)

    def forget(self) -> None:
        """Apply the filters again when the grid is next shown."""
        self._listing = None

    def show(self) -> None:
        study, columns = self.study, self._columns()
        listing = self._listed(columns)
        units, query = listing.units[self._start : self._start + PAGE], listing.query
        cells = {key: column.cells(units) for key, column in columns.items()}
        if listing.corpus is not self._corpus:
            self._edition, self._corpus = self._edition + 1, listing.corpus  # type: ignore[assignment]
        themes = columns["themes"]
        assert isinstance(themes, grid_codes.ThemesColumn)
        self.state = {
            "listing": listing.serial,
            "edition": [self._edition, self.book.name],
            "columns": [
                {
                    "key": key,
                    "title": TITLES.get(key, key.removeprefix(VARIABLE)),
                    "options": None if column.options is None else list(column.options),
                    "filter": query.filters.get(key, ""),
                }
                for key, column in columns.items()
            ],
            "order": [query.order, query.descending],
            "about": query.about,
            "start": self._start,
            "page": PAGE,
            "found": len(listing.units),
            "estimated": not themes.is_exact and bool({"themes", "sentiment"} & {*query.filters}),
            "rows": [
                {"unit": int(unit), "cells": {key: own[i] for key, own in cells.items()}}
                for i, unit in enumerate(units)
            ],
            "themes": screens.palette(self.book).reset_index().to_dict("records"),
            "several": self.book.several,
            "sentiments": self._sentiments() if themes.is_exact else [],
            "variables": study.typed_columns.names_beside(study.text_columns),
        }

    def _sentiments(self) -> list[str]:
        if self.book.state.is_sentiment or (tones := self.book.tones) is None:
            return []
        return [tones.sentiment.coded.book.tree.full_names[id] for id in tones.ids]

    def _columns(self) -> dict[str, Column]:
        study, corpus = self.study, self.study.corpus
        found: dict[str, Column] = {"row": RowColumn(corpus)}
        if len(self.book.open_ends) > 1:
            found["open-end"] = ChoiceColumn(distinctive(study.open_ends), corpus.open_end_of_unit)
        if len(study.waves) > 1:
            found["wave"] = ChoiceColumn(study.waves, corpus.rows.wave[corpus.row_of_unit])
        found["text"] = TextColumn(corpus)
        with self.book.reading() as coded:
            found |= grid_codes.of_codebooks(self.book, coded)
        shown = (name for name in self._variables if name in study.typed_columns)
        return found | {VARIABLE + name: VariableColumn(study, name) for name in shown}

    def _listed(self, columns: dict[str, Column]) -> _Listing:
        """Return the listing. It is filtered again only if the filters or the rows have changed."""
        corpus, book, old = self.study.corpus, self.book, self._listing
        query = self._query = _still_valid(self._query, columns)
        if old and (old.corpus is not corpus or old.book != book):
            old = None
        if old and old.query == query:
            return old
        if old and (old.query.filters, old.query.only) == (query.filters, query.only):
            units = np.sort(old.units)
        else:
            units = _found(corpus, book, query, columns)
        ranks = columns[query.order].ranks(units)
        units = units[np.argsort(-ranks if query.descending else ranks, kind="stable")]
        self._serial, self._start = self._serial + 1, 0
        self._listing = _Listing(self._serial, corpus, book, query, units)
        return self._listing

    @queued
    def _filter(self, key: str, value: str) -> None:
        if key == "text" and value.strip():
            WordQuery(tidy(value))  # raises if it is malformed, before the list changes
        filters = {**self._query.filters, key: value.strip() and value}
        self.turn_to(replace(self._query, filters={k: v for k, v in filters.items() if v}))

    @queued
    def _sort(self, key: str) -> None:
        descending = key == self._query.order and not self._query.descending
        self._query = replace(self._query, order=key, descending=descending)

    @queued
    def _list_all(self) -> None:
        self.turn_to(Query(order=self._query.order, descending=self._query.descending))

    @queued
    def _turn(self, start: int) -> None:
        if self._listing and 0 <= start < len(self._listing.units):
            self._start = start

    @queued
    def _pick(self, names: list[str]) -> None:
        self._variables = tuple(names)

    @queued
    def _code(self, /, listing: int, unit: int, **given: Any) -> str:
        self.book.code(self._current(listing).corpus.place(unit), **given)
        return self.done(coded=unit)

    @queued
    def _mark(self, listing: int, units: list[int] | None, theme: str, has: bool) -> str | None:
        """Add a theme to some units, or remove it. None stands for all that are listed."""
        current, book = self._current(listing), self.book
        corpus, chosen = current.corpus, current.units if units is None else np.array(units)
        texts = np.unique(corpus.text_of_unit[chosen])
        with book.reading() as coded:
            is_it = np.array(coded.book.tree.names, dtype=str) == theme
            n_own = int(np.sum(coded.manual_marks(texts)[:, is_it] == (NO if has else YES)))
            n_out = int(corpus.copies[texts[~coded.answered[texts]]].sum()) if has else 0
        n_copies = int(corpus.copies[texts].sum()) - len(chosen)
        what = f"“{theme}” {'to' if has else 'from'} {count(len(chosen), 'response')}"

        def mark() -> str:
            self._current(listing)
            places = list(map(corpus.place, corpus.first_unit[texts].tolist()))
            if has and not is_it.any():
                book.add_theme(theme)
            book.mark(theme, **{"yes" if has else "no": places})
            self.send({"marked": True})
            return f"{'Added' if has else 'Removed'} {what}."

        if units is not None and not (n_own or n_copies or n_out):
            return mark()
        said = ["It counts as your own code, and the model learns from it. You can undo it."]
        if n_own:
            said.append(f"It replaces your earlier code for this theme in {count(n_own, 'text')}.")
        if n_copies:
            said.append(
                f"It also applies to {count(n_copies, 'other response')} with the same text."
            )
        if n_out:
            said.append(
                f"It brings {count(n_out, 'response')} that you set aside, or that gave no answer, "
                "into this codebook's base."
            )
        verb = "Add" if has else "Remove"
        self.bench.confirm(f"{verb} {what}?", " ".join(said), verb, mark)
        return None

    @queued
    def _save_rule(self, theme: str) -> None:
        book, search = self.book, self._query.filters.get("text", "")
        rules = dict(zip(book.state.tree.names, (t.rule for t in book.state.tree), strict=True))
        step = book.describe_theme if theme in rules else book.add_theme
        said = (
            f"Every response that the search “{search}” finds gets this theme, in later waves too, "
            "unless you code it otherwise. To change or remove the rule, edit the theme."
        )
        if len(self._query.filters) > 1 or self._query.only is not None:
            said += " The grid's other filters are not part of the rule."
        save = partial(step, theme, rule=f"{rules.get(theme, '')}\n{search}")
        self.bench.confirm_step(f"Save a rule for “{theme}”?", said, "Save the rule", save)

    def _current(self, serial: int) -> _Listing:
        listing = self._listing
        if not listing or listing.serial != serial or listing.corpus is not self.study.corpus:
            raise InputError("The list has just changed, so nothing was coded. Try again.")
        return listing


def _found(corpus: Corpus, book: Codebook, query: Query, columns: dict[str, Column]) -> Ints:
    wanted = corpus.under(book.state.open_ends)
    if query.only is not None:
        only = [corpus.position[key] for key in query.only if key in corpus.position]
        wanted &= np.isin(np.arange(len(corpus)), only)
    units = np.flatnonzero(corpus.by_unit(wanted, False))
    # The search is the slowest, so it reads only what the other filters leave.
    for key, value in sorted(query.filters.items(), key=lambda own: own[0] == "text"):
        units = units[columns[key].matches(units, value)]
    return units


def _still_valid(query: Query, columns: dict[str, Column]) -> Query:
    """Drop the filters and the order whose column or value no longer exists."""
    filters = {
        key: value
        for key, value in query.filters.items()
        if key in columns and ((options := columns[key].options) is None or value in options)
    }
    return replace(query, filters=filters, order=query.order if query.order in columns else "row")
