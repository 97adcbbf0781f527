"""Read a column of dates. dateparser reads month names, and this module the order of numbers."""

import datetime
import unicodedata
from functools import lru_cache
from typing import Any

import pandas as pd
import regex

from samekind.errors import InputError

# A column is one of dates if this share of its filled cells are, or half if its name says so.
MOSTLY = 0.9
# This many cells are tried before all are. dateparser takes some 10 ms to reject one, and over a
# second for the first, so it sees only columns whose cells have the form of dates.
N_TRIED = 30
LONGEST = 60

# The time after a date and all that follows it, except a year at the end.
_TIME = regex.compile(r"(?:(?<=\d.*[^\d:])\d\d?:|(?<=\d{4} )\d\d?\.)\d\d.*?( \d{4})?$")
# A date in digits. With dots it has a whole year or two digits in each part, unlike 4.13.0.
_DIGITS = regex.compile(
    r"(?<![\w.:/-])(?!(?!\d\d\.\d\d\.\d\d\b)\d{1,3}\.\d+\.\d{1,3}\b)"
    r"(\d{4}|\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?![\d:]|[-/.]\d)"
)
# The other numeric forms that dateparser gets. It would also take 10-50, 1234.5 and Q1 2026.
_MONTH_IN_DIGITS = regex.compile(r"\d{4}[-/]\d\d?$|\d\d?[-/]\d{4}$|\d{4} ?[年년]")
# A date has a year, or two numbers, or a short year as Excel shows a month.
_HAS_YEAR = regex.compile(r"(?:1[89]|20)\d\d|\d[^\d:]+\d\d(?!:)|^\p{L}\p{Ll}{2}-\d\d$")
_EIGHT_DIGITS = regex.compile(r"^(\d{4})(\d\d)(\d\d)(\.0)?$")
# Seconds or milliseconds, in the years 2001 to 2033.
_UNIX_TIME = regex.compile(r"(1\d{9})(\d{3})?(\.\d+)?")
# A spreadsheet's count of days, in the years 2009 to 2036. Amounts look the same.
_EXCEL_DAY = regex.compile(r"(4\d{4})(\.\d+)?")
# In a column with such a name, bare digits may be dates, and other cells count for less.
_NAMES_A_TIME = regex.compile(r"(?i)date\b|date_|time(stamp)?$|created|updated|^ts$|_(at|ts|utc)$")
_DAY = 24 * 3600
_SHORT_YEAR_FIRST = regex.compile(r"^\d\d(?=[-/.]\d\d?[-/.]\d\d?\b)")
_WORD = regex.compile(r"[\p{L}\p{M}]{3,}")


def as_dates(
    words: "pd.Series[str]", are_expected: bool = False, order: str | None = None
) -> "pd.Series[Any] | None":
    """Return the day of each filled cell, given as its text; None if the column is not of dates.

    Args:
        words: The cells, under the column's name.
        are_expected: If True, half the cells are enough, and 20260105 or a Unix time is a date.
        order: "DMY", "MDY" or "YMD", for dates such as 03/04/26. With None, the cells must show it.
    """
    is_named = bool(_NAMES_A_TIME.search(str(words.name)))
    if are_expected or is_named:
        words = words.map({cell: _from_bare_digits(cell, is_named) for cell in words.unique()})
    if order == "YMD":
        words = words.map({c: _SHORT_YEAR_FIRST.sub(r"20\g<0>", c) for c in words.unique()})
    tried = [_date_part(cell) for cell in words.iloc[:: max(1, len(words) // N_TRIED)]]
    for is_date in (_HAS_YEAR.search, _day):
        if sum(bool(is_date(part)) for part in tried) <= len(tried) / 3:
            return None
    parts = words.map({cell: _date_part(cell) for cell in words.unique()})
    days = {part: day for part in parts.unique() if (day := _day(part))}
    if parts.isin(days).mean() < (0.5 if are_expected or is_named else MOSTLY):
        return None
    if not (order != "MDY" if order else _is_day_first(list(days), words.name)):
        days |= {part: day for part in filter(_DIGITS.search, days) if (day := _day(part, False))}
    return pd.to_datetime(parts.map(days))


def _from_bare_digits(cell: str, is_named: bool) -> str:
    if is_named and (serial := _EXCEL_DAY.fullmatch(cell)):
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(serial[1])))
    if unix := _UNIX_TIME.fullmatch(cell):
        # As noon of its day, so that a day is parsed only once.
        return str(_parsed(str(int(unix[1]) // _DAY * _DAY + _DAY // 2), "timestamp"))
    return _EIGHT_DIGITS.sub(r"\1-\2-\3", cell)


def _date_part(cell: str) -> str:
    """Replace the time with 1:00. Only the day as written is used, so each is parsed once."""
    return _TIME.sub(r"1:00\1", unicodedata.normalize("NFKC", cell[: LONGEST + 1]))


def _day(part: str, day_first: bool = True) -> datetime.date | None:
    """Return None unless the text has the form of a date, with at least a year and a month."""
    if len(part) > LONGEST or not _HAS_YEAR.search(part):
        return None
    if digits := _DIGITS.search(part):
        # What surrounds the digits is parsed once for all days. Parsing each takes 1 ms a day.
        is_bare = part.replace(digits[0], "").strip(" ,T") in ("", "1:00")
        is_date = is_bare or _parsed(part.replace(digits[0], "2020-01-15"))
        day = _of_numbers(digits[1], digits[2], digits[3], day_first) if is_date else None
    else:
        names_month = any(_parsed(f"{word} 2020") for word in _WORD.findall(part))
        day = _parsed(part) if names_month or _MONTH_IN_DIGITS.match(part) else None
    return day if day and pd.Timestamp.min.year < day.year < pd.Timestamp.max.year else None


def _of_numbers(first: str, second: str, third: str, day_first: bool) -> datetime.date | None:
    is_day = int(first) > 12 or (day_first and int(second) <= 12)
    order = "%Y %m %d" if int(first) > 31 else "%d %m %Y" if is_day else "%m %d %Y"
    order = order if 4 in (len(first), len(third)) else order.lower()
    try:
        return datetime.datetime.strptime(f"{first} {second} {third}", order).date()
    except ValueError:
        return None


@lru_cache(maxsize=50_000)
def _parsed(text: str, parser: str = "absolute-time") -> datetime.date | None:
    """Parse a date in any language. The process caches the results by the text."""
    from dateparser.date import DateDataParser

    settings = {
        "PARSERS": [parser],
        "TIMEZONE": "UTC" if parser == "timestamp" else "local",
        "REQUIRE_PARTS": ["year", "month"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    found = DateDataParser(settings=settings).get_date_data(text).date_obj
    return found.date() if found else None


def _is_day_first(parts: list[str], column: Any) -> bool:
    """Infer the order of day and month in dates such as 03/04/2026 from the unambiguous ones."""
    found = [match for part in parts if (match := _DIGITS.search(part)) and len(match[1]) < 4]
    short = [match for match in found if len(match[3]) == 2]
    firsts, lasts = ({int(match[n]) for match in short} for n in (1, 3))
    if len(firsts) < len(lasts) and max(lasts) <= 31 and max(firsts) - min(firsts) < 5:
        raise InputError(
            f"The dates in {column!r}, such as {short[0][0]!r}, can be read with the day or the "
            f'year first. Say which, as in set_variable({column!r}, date_order="YMD").'
        )
    pairs = {match[0]: (int(match[1]), int(match[2])) for match in found}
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
        f'first.{both} Say which, as in set_variable({column!r}, date_order="DMY").'
    )
