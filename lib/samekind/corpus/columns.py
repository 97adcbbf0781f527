"""Find the column of free text in a table."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import pandas as pd
import regex

from samekind._util.display import cut
from samekind.corpus.dictionary import descriptions, wording
from samekind.errors import InputError, UnclearInput, some

SAMPLE_SIZE = 2_000
# A column or a sheet is the clear choice when it holds this many times the prose of the next.
CLEAR_LEAD = 3
# A column of at most this many short values, with this many rows each on average, is categorical.
MAX_CATEGORIES, MIN_COPIES = 20, 4
# How many columns a message lists, and how much of each one's question.
N_LISTED = 80
WORDING_CHARACTERS = 80

# A run of letters that is no part of an identifier or an address. Where a script has no spaces,
# two characters count as a word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,2}"
    r"|(?<!\S)\p{P}?[\p{L}\p{M}'’-]+\p{P}*(?!\S)"
)
# "E404 X200" has no word, but it is a text, as an id, a number or a date is not.
_TWO_CODES = regex.compile(r"\p{L}\d+\s+\p{L}")
# What survey tools put between a question's code, its wording and an option: "Q1. Why? [Other]".
# The last is the dot in the name of a nested field.
_JOINT = regex.compile(r"(?<=^\S+)[.:] | - | \[|\]$|(?<=\w)\.(?=[\p{L}_])")


def plain(name: Any) -> str:
    """Normalise a column's or sheet's name for matching: its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def n_words(text: str) -> int:
    """Count the words at a text's start, which is enough to tell prose from a name or a code."""
    return len(_WORD.findall(text[:500]))


def prose(column: "pd.Series[Any]") -> float:
    """Measure the free text in a column. Names and categories, of a word or two, count little."""
    return sum(max(words - 2, 0) + words / 10 for words in _lengths(column))


def has_sentences(column: "pd.Series[Any]") -> bool:
    """Return whether a column's distinct strings have three words or more, on average."""
    lengths = _lengths(column)
    return sum(lengths) >= 3 * len(lengths) > 0


def _lengths(column: "pd.Series[Any]") -> list[int]:
    cells = column.dropna().head(SAMPLE_SIZE)
    return [n_words(cell) for cell in {cell for cell in cells if isinstance(cell, str)}]


def most_prose(frame: pd.DataFrame, name: Any = None) -> float:
    """Return the prose of the named column or, with no name, of the one that has most."""
    wanted = range(frame.shape[1]) if name is None else called(frame, name)
    return max((prose(frame.iloc[:, i]) for i in wanted), default=0)


def clear_best(scores: Sequence[float]) -> int | None:
    """Return the position of the score that is far ahead of the others, if one is."""
    *_, second, first = sorted([0, 0, *scores])
    return list(scores).index(first) if first > 0 and first >= CLEAR_LEAD * second else None


def named(frame: pd.DataFrame, name: Any) -> list[int]:
    """Return the positions of the columns with this name, or else with nearly this name."""
    exact = [i for i, column in enumerate(frame.columns) if str(column) == str(name)]
    return exact or [i for i, column in enumerate(frame.columns) if plain(column) == plain(name)]


def called(frame: pd.DataFrame, name: Any) -> list[int]:
    """Return the positions of the columns that match by name, else by id or wording or a part."""
    if found := named(frame, name):
        return found
    known, wanted = descriptions(frame), plain(name)
    titles = [
        [plain(column), plain(about.get("id", column)), plain(about.get("wording", column))]
        for column in frame.columns
        for about in [known.get(str(column), {})]
    ]
    found = [i for i, own in enumerate(titles) if wanted in own]
    # Qualtrics ends the wording of every "Other" box with " - Text".
    if found or wanted in ("", "text"):
        return found
    return [i for i, own in enumerate(titles) if any(wanted in _parts(title) for title in own)]


def _parts(title: str) -> set[str]:
    """Return every run of a title's pieces, which `_JOINT` separates."""
    joints = list(_JOINT.finditer(title))
    starts, ends = [0, *(j.end() for j in joints)], [*(j.start() for j in joints), len(title)]
    return {title[start:end] for start in starts for end in ends}


def find_text_column(frame: pd.DataFrame, name: Any) -> int:
    """Return the position of the named column or, with no name, of the one clear candidate."""
    everything = list(range(frame.shape[1]))
    candidates = everything if name is None else called(frame, name)
    if not candidates:
        listed = _listed(frame, everything)
        raise InputError(f"There is no column {name!r}. Choose one of these: {listed}.")
    if len(candidates) == 1:
        return candidates[0]
    if name is None and (usual := _usual_column(frame)) is not None:
        return usual
    if name is None or named(frame, name):
        best = clear_best([prose(frame.iloc[:, i]) for i in candidates])
        if best is not None and (name is not None or not _is_category(frame.iloc[:, best])):
            return candidates[best]
    listed = _listed(frame, candidates)
    if name is None:
        raise UnclearInput(
            "It is not clear which column holds the texts.",
            "unclear_column",
            way_out="Name it with text_column (--text-column). The columns, with the most prose "
            f"first, are: {listed}.",
            listed=listed,
        )
    if named(frame, name):
        raise InputError(f"Several columns are called {name!r}. Rename all but one of them.")
    raise InputError(f"{name!r} fits several columns. Choose one of these: {listed}.")


def _is_category(column: "pd.Series[Any]") -> bool:
    """Return whether a column holds a few short values, each many times, as a region does."""
    n_distinct, n_filled = len(_lengths(column)), min(column.count(), SAMPLE_SIZE)
    return n_distinct <= min(MAX_CATEGORIES, n_filled / MIN_COPIES) and not has_sentences(column)


def _usual_column(frame: pd.DataFrame) -> int | None:
    """Return the default text column: "text", the format's own, or a JSON record's top level."""
    if len(found := named(frame, "text")) == 1:
        column = frame.iloc[:, found[0]]
        cells = [str(cell) for cell in column.dropna() if str(cell).strip()]
        if prose(column) > 0 or not cells or any(map(_TWO_CODES.search, cells[:SAMPLE_SIZE])):
            return found[0]
    for name, about in descriptions(frame).items():
        if about.get("is_text") and (found := named(frame, name)):
            return found[0]
    # A record's own sentences come before those of its nested objects, such as a user's profile.
    names = [str(column) for column in frame.columns]
    outer = [i for i, name in enumerate(names) if "." not in name or not _is_nested(name, names)]
    if len(outer) < len(names):
        best = clear_best([prose(frame.iloc[:, i]) for i in outer])
        if best is not None and has_sentences(frame.iloc[:, outer[best]]):
            return outer[best]
    return None


def _is_nested(name: str, names: Sequence[str]) -> bool:
    """Return whether a name is a field of another column. pandas' "comment.1" is only a repeat."""
    outer, _, field = name.partition(".")
    return outer in names and not field.isdecimal()


def _listed(frame: pd.DataFrame, positions: Sequence[int]) -> str:
    """List columns for a message, each with its question, and those with most prose first."""
    questions, shown = wording(frame), []
    for name in frame.columns[sorted(positions, key=lambda i: -prose(frame.iloc[:, i]))]:
        question = cut(" ".join(questions.get(str(name), "").split()), WORDING_CHARACTERS)
        shown.append(f"{name!r} ({question})" if question else repr(name))
    return some(shown, most=N_LISTED)
