"""Read a column of dates as people write them. dateutil parses each; this settles day and month."""

import datetime
import re
import unicodedata
from typing import Any, ClassVar

import pandas as pd
from dateutil import parser

from samekind.errors import InputError

# A column is one of dates if this share of its filled cells are.
MOSTLY = 0.9
# So many cells are tried before all are.
N_TRIED = 200
LONGEST = 60

# Dates go by the day as it was written, so the time and its zone are dropped.
_TIME = re.compile(
    r"T?(?<![\d:])\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[AaPp]\.?[Mm]\.?)?"
    r"(?:\s*(?:[A-Z]{1,5}\b)?(?:[+-]\d\d?(?::?\d\d)?\b)?)?|上午|下午"
)
_ALL_DIGITS = re.compile(r"(\d\d?)\W+(\d\d?)\W+(\d\d|\d{4})\W*")
# Such as 4.13.0 or 5.1.12. With dots, a date has a whole year or two digits in each part.
_VERSION = re.compile(r"(?!\d\d\.\d\d\.\d\d$)\d{1,3}\.\d{1,3}\.\d{1,3}")
# Two days that differ in year and month, which shows whether a cell has its own.
_DEFAULTS = (datetime.datetime(2001, 1, 1), datetime.datetime(2002, 2, 1))


class _Words(parser.parserinfo):  # type: ignore[misc]
    JUMP: ClassVar = [*parser.parserinfo.JUMP, *"年月日号년월일"]


_PARSER = parser.parser(_Words())


def as_dates(words: "pd.Series[str]", are_expected: bool = False) -> "pd.Series[Any] | None":
    """Return the day of each filled cell, given as its text; None if the column is not of dates.

    Where dates `are_expected`, half the cells are enough, and 20260105 is one too.
    """
    if are_expected:
        words = words.astype(str).str.replace(
            r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1-\2-\3", regex=True
        )
    tried = words.iloc[:: max(1, len(words) // N_TRIED)]
    if tried.map(lambda cell: _day(_date_part(cell), True)).count() <= len(tried) / 3:
        return None
    parts = words.map({cell: _date_part(cell) for cell in words.unique()})
    readable = [part for part in parts.unique().tolist() if _day(part, True)]
    if parts.isin(readable).mean() < (0.5 if are_expected else MOSTLY):
        return None
    day_first = _is_day_first(readable, words.name)
    return pd.to_datetime(parts.map({part: _day(part, day_first) for part in readable}))


def _date_part(cell: str) -> str:
    part = _TIME.sub(" ", unicodedata.normalize("NFKC", cell[: LONGEST + 1])).strip(" ,")
    return re.sub(r"^([A-Za-z]{3})-(\d\d)$", r"\1 20\2", part)  # how Excel shows a month


def _day(part: str, day_first: bool) -> datetime.datetime | None:
    """Return None unless it has a year and a month. A number, or a range such as 10-50, has not."""
    numbers = re.findall(r"\d+", part)
    has_year = any(len(number) == 4 for number in numbers) or len(re.findall(r"\w+", part)) >= 3
    if not has_year or len(part) > LONGEST or re.fullmatch(r"[-+]?[\d,]*\.?\d*", part):
        return None
    if _VERSION.fullmatch(part):
        return None
    day_first &= _ALL_DIGITS.fullmatch(part) is not None
    try:
        one, other = (
            _PARSER.parse(part, default, True, dayfirst=day_first) for default in _DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    return (
        one if one == other and pd.Timestamp.min.year < one.year < pd.Timestamp.max.year else None
    )


def _is_day_first(parts: list[str], column: Any) -> bool:
    """Settle the order of day and month in dates such as 03/04/2026, by those that show it."""
    found = {part: match for part in parts if (match := _ALL_DIGITS.fullmatch(part))}
    short = [match for match in found.values() if len(match[3]) == 2]
    firsts, lasts = ({int(match[n]) for match in short} for n in (1, 3))
    if len(firsts) < len(lasts) and max(lasts) <= 31 and max(firsts) - min(firsts) < 5:
        raise InputError(
            f"The dates in {column!r}, such as {short[0][0]!r}, can be read with the day or the "
            "year first. Write them as 2026-03-04, or as dates in a workbook."
        )
    pairs = {part: (int(match[1]), int(match[2])) for part, match in found.items()}
    day_first = [part for part, (one, other) in pairs.items() if other <= 12 < one]
    month_first = [part for part, (one, other) in pairs.items() if one <= 12 < other]
    unclear = [
        part for part, (one, other) in pairs.items() if one != other and max(one, other) <= 12
    ]
    if not unclear or bool(day_first) != bool(month_first):
        return bool(day_first)
    both = f" It has both {day_first[0]} and {month_first[0]}." if day_first else ""
    raise InputError(
        f"The dates in {column!r}, such as {unclear[0]!r}, can be read with the day or the month "
        f"first.{both} Write them as 2026-03-04, or as dates in a workbook."
    )
