"""What a screen shows of a study's results: the figures of the report, one subject at a time."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from samekind.codebooks import insight
from samekind.codebooks.quotes import quotes as theme_quotes
from samekind.codebooks.tree import JOINT
from samekind.corpus.binning import BLANK, OTHER, as_numbers, bands
from samekind.deliver.breakdowns import MAX_VALUES
from samekind.deliver.findings import Findings, Request
from samekind.errors import InputError
from samekind.figures.style import colour
from samekind.groups.grouping import examples
from samekind_widgets.workbench.code import screens

if TYPE_CHECKING:
    from samekind.study.study import Study

# A column is offered for tables if this share of its rows has one of its commonest values.
MIN_BANDED = 0.5
# So many rows are looked at to tell.
N_LOOKED_AT = 2_000


class LastTable(NamedTuple):
    """The table that was added last."""

    name: str
    n_rows: int
    #: What rose and fell since the table before, as `Tables.changes` has it, the most first.
    changes: pd.DataFrame | None
    #: Its distinct texts that fit no theme or no group, by row.
    misfits: "pd.Series[str]"


def subjects(study: "Study") -> list[str | None]:
    """Return what has results: each codebook with themes, sentiment last, then None: the groups."""
    books = sorted(study._session.replay.books.values(), key=lambda book: book.is_sentiment)
    return [*(book.name for book in books if book.tree), None]


def findings(study: "Study", subject: str | None, request: Request) -> Findings:
    """Return the findings of a codebook, or with None of the groups. Read them under `held`."""
    replay = study._session.replay
    return Findings(
        study._session, None if subject is None else replay.book_named(subject), request
    )


def still_possible(study: "Study", request: Request) -> Request:
    """Drop from a request the columns that have gone, as when added rows are taken out again."""
    weight, rating = (
        own if own in study.columns else None for own in (request.weight, request.rating)
    )
    by = [name for name in request.by or () if name in study.columns] or None
    period = request.period if by == request.by else None
    return Request(by, period, request.base, weight, rating)


def shares(study: "Study", own: Findings) -> pd.DataFrame:
    """Return `Findings.shares` with a short name and a colour for each, as the report lists them.

    `attrs` has what the figures are `about`, and whether an audit has `corrected` them.
    """
    frame = own.shares.drop(list(own.only_parents))
    if own.book is None:
        colours = {group.name: colour(group.number) for group in own.session.grouping.groups}
        frame = frame.assign(short=frame.index, colour=frame.index.map(colours))
    else:
        paths = [name.split(JOINT) for name in frame.index]
        listed = [
            [n for n in range(1, len(path)) if JOINT.join(path[:n]) in frame.index]
            for path in paths
        ]
        short = [
            " › ".join(path[max(ns, default=0) :]) for path, ns in zip(paths, listed, strict=True)
        ]
        frame = frame.assign(
            short=short,
            depth=list(map(len, listed)),
            colour=screens.palette(study.codebook(own.book.name))["colour"],
        )
    corrected = bool(frame["low"].notna().any())
    as_coded = "Rows are counted as they are coded, without the correction."
    about = f"{own.shares.attrs['about']} {as_coded}" if corrected else own.base.about
    frame.attrs = {"about": about, "corrected": corrected}
    return frame


def commonest(shares: pd.DataFrame) -> str:
    """Return the name with the largest share, of those in `shares` that have none under them."""
    is_parent = shares["depth"].shift(-1) > shares["depth"]
    return str(shares["share"][~is_parent].fillna(0).idxmax())


def table_kinds(own: Findings) -> list[str]:
    """Return which of the tables "by", "sentiment", "together" and "means" can have figures."""
    book = own.book
    applies = {
        "by": True,
        "sentiment": book and not book.is_sentiment,
        "together": book and book.several,
        "means": True,
    }
    return [kind for kind, does in applies.items() if does]


def table_columns(study: "Study") -> list[Any]:
    """Return the columns that a table can be made by: not ids, nor other free texts."""
    frame, offered = study._corpus.frame, []
    looked_at = frame.iloc[:: max(1, len(frame) // N_LOOKED_AT)]
    for i, name in enumerate(frame.columns):
        try:
            band = bands(looked_at.iloc[:, i], None, MAX_VALUES)
        except InputError:  # unclear dates, which the table itself will explain
            offered.append(name)
            continue
        filled = band[band != BLANK]
        if i != study._corpus.column and len(filled) and (filled != OTHER).mean() >= MIN_BANDED:
            offered.append(name)
    return offered


def number_columns(study: "Study") -> list[Any]:
    """Return the columns that may hold survey weights."""
    frame = study._corpus.frame
    numbers = frame.iloc[:N_LOOKED_AT].apply(lambda own: pd.Series(as_numbers(own)))
    return list(frame.columns[(numbers >= 0).mean().to_numpy() >= MIN_BANDED])


def quotes(own: Findings, name: str, n: int) -> pd.DataFrame:
    """Return a theme's quotes as `Codebook.quotes` does, or a group's typical texts alike."""
    session = own.session
    if own.book is not None:
        return theme_quotes(session.coded(own.book), own.book.tree.find(name), n)
    corpus, grouping = session.embedded.corpus, session.grouping
    texts = examples(session.embedded, grouping, grouping.find(name), n)
    found = {"text": list(map(corpus.as_typed, texts)), "clause": "", "starred": False}
    return pd.DataFrame(found, pd.Index(corpus.first_row[texts], name="row"))


def arrival(own: Findings) -> LastTable | None:
    """Return what the last added table brought; None if none was added."""
    session = own.session
    corpus = session.embedded.corpus
    if len(corpus.tables) < 2:
        return None
    table = corpus.tables[-1]
    texts = np.unique(corpus.text_of_row[-len(table.frame) :])
    texts = texts[texts >= 0]
    if own.book is not None:
        texts = insight.fit_no_theme(session.coded(own.book), texts, session.replay.misfits)
    else:
        fits_not = ~session.replay.confirmed(session.grouping.labels)
        fits_not &= False if session.replay.misfits is None else session.replay.misfits
        texts = texts[fits_not[texts]]
    changes = replace(own, request=replace(own.request, by=None, period=None)).changes
    if changes is not None:
        changes = changes.drop(list(own.only_parents), errors="ignore")
        changes = changes.sort_values("change", key=abs, ascending=False, kind="stable")
    return LastTable(
        table.origin.name if table.origin else "The last table",
        len(table.whole.frame),
        changes,
        pd.Series(list(map(corpus.as_typed, texts)), corpus.first_row[texts]).sort_index(),
    )
