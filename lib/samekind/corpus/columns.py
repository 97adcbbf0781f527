"""Find the column of free text in a table."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import pandas as pd
import regex

from samekind.errors import InputError, some

SAMPLE_SIZE = 2_000
# A column or a sheet is the clear choice when it holds this many times the prose of the next.
CLEAR_LEAD = 3

# A run of letters that is no part of an identifier or an address. Where a script has no spaces,
# two characters count as a word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,2}"
    r"|(?<!\S)\p{P}?[\p{L}\p{M}'’-]+\p{P}*(?!\S)"
)


def plain(name: Any) -> str:
    """Return a column's or a sheet's name without the case and spacing that people vary."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def prose(column: "pd.Series[Any]") -> float:
    """Measure the free text in a column. Names and categories, of a word or two, count little."""
    cells = {cell for cell in column.dropna().head(SAMPLE_SIZE) if isinstance(cell, str)}
    lengths = (len(_WORD.findall(cell[:500])) for cell in cells)
    return sum(max(words - 2, 0) + words / 10 for words in lengths)


def clear_best(scores: Sequence[float]) -> int | None:
    """Return the position of the score that is far ahead of the others, if one is."""
    *_, second, first = sorted([0, 0, *scores])
    return list(scores).index(first) if first > 0 and first >= CLEAR_LEAD * second else None


def named(frame: pd.DataFrame, name: Any) -> list[int]:
    """Return the positions of the columns with this name, or else with nearly this name."""
    exact = [i for i, column in enumerate(frame.columns) if str(column) == str(name)]
    return exact or [i for i, column in enumerate(frame.columns) if plain(column) == plain(name)]


def find_text_column(frame: pd.DataFrame, name: Any) -> int:
    """Return the position of the named column or, with no name, of the one clear candidate."""
    listed = some(map(repr, frame.columns), most=80)
    candidates = list(range(frame.shape[1])) if name is None else named(frame, name)
    if not candidates:
        raise InputError(f"There is no column {name!r}. Choose one of these: {listed}.")
    if len(candidates) == 1:
        return candidates[0]
    scores = [prose(frame.iloc[:, i]) for i in candidates]
    called_text = named(frame, "text")
    if name is None and len(called_text) == 1:
        cells = frame.iloc[:, called_text[0]].dropna()
        if scores[called_text[0]] > 0 or not any(str(cell).strip() for cell in cells):
            return called_text[0]
    if (best := clear_best(scores)) is not None:
        return candidates[best]
    if name is not None:
        raise InputError(f"Several columns are called {name!r}. Rename all but one of them.")
    raise InputError(
        "It is not clear which column holds the texts. Name it with text_column "
        f"(--text-column). The columns are: {listed}."
    )
