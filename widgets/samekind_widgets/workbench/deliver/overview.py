"""What the screen of Deliver offers to choose from."""

from typing import Any

import pandas as pd

from samekind import InputError, Study
from samekind.corpus import Corpus
from samekind.corpus.binning import BLANK, OTHER, as_numbers, bands
from samekind.deliver.tables import MAX_VALUES

# A column is offered for tables if this share of its rows has one of its commonest values.
MIN_BANDED = 0.5
# This many rows are looked at to tell.
N_LOOKED_AT = 2_000


def subjects(study: Study) -> list[str | None]:
    """Return what has results: each codebook with themes, sentiment last, then None: the groups."""
    books = [study.codebook(name).state for name in study.codebooks]
    return [*(b.name for b in sorted(books, key=lambda b: b.is_sentiment) if b.tree), None]


def table_columns(corpus: Corpus) -> list[Any]:
    """Return the columns that a table can be made by: not ids, nor other free texts."""
    frame, offered = corpus.frame, []
    looked_at = frame.iloc[:: max(1, len(frame) // N_LOOKED_AT)]
    for i, name in enumerate(frame.columns):
        try:
            band = bands(looked_at.iloc[:, i], None, MAX_VALUES)
        except InputError:  # unclear dates, which the table itself will explain
            offered.append(name)
            continue
        filled = band[band != BLANK]
        if i != corpus.column and len(filled) and (filled != OTHER).mean() >= MIN_BANDED:
            offered.append(name)
    return offered


def number_columns(corpus: Corpus) -> list[Any]:
    """Return the columns that may hold survey weights."""
    numbers = corpus.frame.iloc[:N_LOOKED_AT].apply(lambda own: pd.Series(as_numbers(own)))
    return list(corpus.frame.columns[(numbers >= 0).mean().to_numpy() >= MIN_BANDED])
