"""Check the rows, texts and names that a study is given."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arguments import is_whole
from samekind._util.arrays import Ints
from samekind.corpus import Corpus, Table, text_key, tidy
from samekind.corpus.columns import named
from samekind.corpus.readers.arrow import as_pandas
from samekind.errors import InputError, some

MAX_NAME_CHARACTERS = 200


def texts_at(corpus: Corpus, rows: Any, may_be_none: bool = False) -> Ints:
    """Return the distinct texts of one row position, of several, or of a mask over the rows."""
    n_rows = len(corpus.text_of_row)
    given = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    if len(given) == n_rows and all(isinstance(row, bool | np.bool_) for row in given):
        given = np.flatnonzero(given).tolist()
    if unknown := [row for row in given if not (is_whole(row) and 0 <= row < n_rows)]:
        raise InputError(
            f"These are no positions of rows: {some(f'{row!r:.40}' for row in unknown)}. Give "
            f"whole numbers from 0 to {n_rows - 1:,}, or one True or False for each row."
        )
    texts = np.unique(corpus.text_of_row[np.array(given, dtype=np.intp)])
    if not (may_be_none or np.any(texts >= 0)):
        raise InputError("No row with a text was given. Choose at least one.")
    return texts[texts >= 0]


def tidy_texts(texts: Any, text_column: Any) -> list[str]:
    """Return the tidy texts of one string, of several, or of a table's text columns."""
    if isinstance(texts := as_pandas(texts), pd.DataFrame):
        texts = Table.of(texts, text_column).cells
    elif isinstance(texts, str) or not isinstance(texts, Iterable):
        texts = [texts]
    return [tidy(text) for text in texts]


def key_in(corpus: Corpus, text: str) -> str | None:
    """Return a tidy text's key if the corpus has it, with or without the ' of a CSV export."""
    keys = map(text_key, [text, text.removeprefix("'").strip()])
    return next((key for key in keys if key in corpus.position), None)


def checked_name(name: Any, what: str) -> str:
    """Return a name in its tidy form, which may be empty."""
    if not isinstance(name, str) or len(name := tidy(name)) > MAX_NAME_CHARACTERS:
        raise InputError(f"{what} is a string of up to {MAX_NAME_CHARACTERS} characters.")
    return name


def keys_at(corpus: Corpus, rows: Any, may_be_none: bool = False) -> tuple[str, ...]:
    """Return the keys of `texts_at`."""
    return corpus.keys_of(texts_at(corpus, rows, may_be_none))


def cells_of(frame: pd.DataFrame, name: str) -> list[Any]:
    """Return a column's cells; None for each row if the table lacks it."""
    found = named(frame, name)
    return frame.iloc[:, found[0]].tolist() if found else [None] * len(frame)
