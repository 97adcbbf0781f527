"""Check the rows, texts and names that a study is given."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arguments import is_whole
from samekind._util.arrays import Flags, Ints
from samekind.corpus import Corpus, Table, text_key, tidy
from samekind.corpus.columns import named, plain
from samekind.corpus.layout import find_open_end
from samekind.corpus.readers.arrow import as_pandas
from samekind.errors import InputError, some

MAX_NAME_CHARACTERS = 200


def units_at(corpus: Corpus, rows: Any, open_end: Any = None, among: Flags | None = None) -> Ints:
    """Return the non-empty units at the given rows: one place, several, or a boolean mask.

    A place is a position, or a position and an open-end. `open_end` is the default for places that
    name none. Without one, a row must have a single response among the texts in the mask `among`.
    """
    positions, asked = _places(rows, len(corpus.text_of_unit) // corpus.width)
    number = {name: find_open_end(corpus.open_ends, name) for name in {*asked, open_end} - {None}}
    wanted = np.array([number.get(open_end if own is None else own, -1) for own in asked], np.intp)
    units = positions[:, None] * corpus.width + np.arange(corpus.width)
    is_meant = (texts := corpus.text_of_unit[units]) >= 0
    is_meant &= (wanted[:, None] < 0) | (wanted[:, None] == corpus.open_end_of_unit[units])
    if among is not None:
        is_meant &= among[texts] | ~(is_meant & among[texts]).any(axis=1, keepdims=True)
    if len(unclear := np.flatnonzero(is_meant.sum(axis=1) > 1)):
        names = corpus.open_end_names(texts[unclear[0], is_meant[unclear[0]]])
        raise InputError(
            f"Row {positions[unclear[0]]} has responses to {some(map(repr, names))}.",
            "unclear_open_end",
            way_out="Say which you mean with open_end=.",
        )
    return units[is_meant]


def texts_at(
    corpus: Corpus,
    rows: Any,
    open_end: Any = None,
    among: Flags | None = None,
    may_be_none: bool = False,
) -> Ints:
    """Return the distinct texts of `units_at`."""
    texts = np.unique(corpus.text_of_unit[units_at(corpus, rows, open_end, among)])
    if not (may_be_none or len(texts)):
        under = "" if open_end is None else f" under {open_end!r}"
        raise InputError(f"No row with a text{under} was given. Choose at least one.")
    return texts


def _places(rows: Any, n_rows: int) -> tuple[Ints, list[Any]]:
    """Return the position of each place, and its open-end or None."""

    def is_pair(place: Any) -> bool:
        return isinstance(place, tuple) and len(place) == 2 and isinstance(place[1], str)

    is_one = isinstance(rows, str) or is_pair(rows) or not isinstance(rows, Iterable)
    given = [rows] if is_one else list(rows)
    if len(given) == n_rows and all(isinstance(row, bool | np.bool_) for row in given):
        given = np.flatnonzero(given).tolist()
    places = [place if is_pair(place) else (place, None) for place in given]
    if unknown := [row for row, _ in places if not (is_whole(row) and 0 <= row < n_rows)]:
        raise InputError(
            f"These are no positions of rows: {some(f'{row!r:.40}' for row in unknown)}. Give "
            f"whole numbers from 0 to {n_rows - 1:,}, or one True or False for each row."
        )
    return np.array([row for row, _ in places], dtype=np.intp), [name for _, name in places]


def tidy_texts(texts: Any, text_column: Any) -> list[str]:
    """Return the tidy texts of one string, of several, or of a table's text columns."""
    if isinstance(texts := as_pandas(texts), pd.DataFrame):
        texts = Table.of(texts, text_column).cells
    elif isinstance(texts, str) or not isinstance(texts, Iterable):
        texts = [texts]
    return [tidy(text) for text in texts]


def key_in(corpus: Corpus, text: str, open_end: str = "") -> str | None:
    """Return a tidy text's key if the corpus has it, with or without the ' of a CSV export.

    Without the name of its `open_end`, only one of the corpus's open-ends may have the text.
    """
    tags = [own.tag for own in corpus.open_ends]
    if open_end:
        tags = [own.tag for own in corpus.open_ends if plain(own.name) == plain(open_end)]
    for stem in map(text_key, [text, text.removeprefix("'").strip()]):
        if len(keys := [stem + tag for tag in tags if stem + tag in corpus.position]) > 1:
            raise InputError(
                f"Several open-ends have the text {text!r:.60}, and the table does not say which "
                "it means. Give it a column open_end."
            )
        if keys:
            return keys[0]
    return None


def checked_name(name: Any, what: str) -> str:
    """Return a name in its tidy form, which may be empty."""
    if not isinstance(name, str) or len(name := tidy(name)) > MAX_NAME_CHARACTERS:
        raise InputError(f"{what} is a string of up to {MAX_NAME_CHARACTERS} characters.")
    return name


def cells_of(frame: pd.DataFrame, name: str) -> list[Any]:
    """Return a column's cells; None for each row if the table lacks it."""
    found = named(frame, name)
    return frame.iloc[:, found[0]].tolist() if found else [None] * len(frame)


def check_one_text_per_row(corpus: Corpus, in_passages: bool, **by_row: Any) -> None:
    """Refuse arguments that have one value for each row, where a row has several texts."""
    cause = "passages=True" if in_passages else "Several open_ends" if corpus.width > 1 else None
    for name, given in by_row.items():
        if cause and given is not None:
            raise InputError(f"{cause} cannot go with {name}, which are of one text in each row.")
