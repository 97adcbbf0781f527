"""Sort any column's cells into a few bands: periods, ranges or its commonest values."""

from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind.corpus.corpus import tidy
from samekind.corpus.dates import MOSTLY, as_dates
from samekind.errors import InputError

MAX_VALUES = 12
MAX_PERIODS = 36
MAX_ASKED_PERIODS = 400
PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
# A date is stray if it is further outside the others, less this share at each end, than they span.
STRAY_SHARE = 0.1
MAX_STRAYS = 0.02
N_RANGES = 5
BLANK, OTHER = "(blank)", "(other)"


def bands(
    column: "pd.Series[Any]", period: str | None = None, most: int = MAX_VALUES
) -> "pd.Series[Any]":
    """Return each cell's band, indexed by position. Periods and ranges are an ordered type.

    Dates go by `period`, which is chosen if it is None and then noted in `attrs`. Of other values
    the `most` commonest have a band each.
    """
    if period is not None and period not in PERIODS:
        raise InputError(
            f"period is {period!r:.80}. Give one of: {', '.join(PERIODS)}.", "bad_argument"
        )
    words = column.reset_index(drop=True).astype(object).map(as_words).astype(object)
    filled = words[words != ""]
    numbers = pd.Series(as_numbers(filled), filled.index)
    ordered, attrs = True, dict[Any, str]()
    if (dates := as_dates(filled, are_expected=period is not None)) is not None:
        named, order, attrs["period"] = _periods(dates.dropna(), period)
    elif len(filled) and numbers.notna().mean() >= MOSTLY:
        named, order = _ranges(numbers.dropna())
    else:
        named, order = filled, filled.value_counts().index[:most].tolist()
        ordered = False
    named = named.reindex(words.index)
    named = named.where(named.isin(order), OTHER).where(words != "", BLANK)
    rest = [name for name in (OTHER, BLANK) if name not in order and (named == name).any()]
    named = named.astype(pd.CategoricalDtype([*order, *rest], ordered)).rename(str(column.name))
    named.attrs.update(attrs)
    return named


def as_numbers(column: "pd.Series[Any]") -> Floats:
    """Return each cell's number, as 1,234.5 or 1.234,5 or 1 234,5; NaN where it has none."""
    if not pd.api.types.is_numeric_dtype(column):
        words = column.astype(object).map(as_words).astype(str).str.normalize("NFKC")
        column = pd.to_numeric(_with_decimal_points(words), errors="coerce")
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _with_decimal_points(words: "pd.Series[str]") -> "pd.Series[str]":
    """Rewrite numbers as Python reads them, if the column shows which mark is its decimal one."""
    thousands = {",": "[. '’]", ".": "[, '’]"}
    whole = {mark: rf"-?(?:\d+|[1-9]\d?\d?(?:{own}\d{{3}})+)" for mark, own in thousands.items()}
    clear = words[~words.str.fullmatch(r"-?[1-9]\d?\d?[.,]\d{3}")]  # 1,234 could be either
    marks = [mark for mark in whole if clear.str.fullmatch(rf"{whole[mark]}[{mark}]\d+").any()]
    if len(marks) == 1:
        is_number = words.str.fullmatch(rf"{whole[marks[0]]}(?:[{marks[0]}]\d+)?")
        words = words.mask(is_number, words.str.replace(thousands[marks[0]], "", regex=True))
    return words.str.replace(",", ".") if "," in marks else words


def as_words(cell: Any) -> str:
    """Like `tidy`, for a cell of any column."""
    return tidy(str(cell) if isinstance(cell, bytes) or pd.api.types.is_list_like(cell) else cell)


def _periods(
    dates: "pd.Series[Any]", period: str | None
) -> tuple["pd.Series[Any]", list[str], str]:
    """Return each date's period, all periods in order, and their kind. Stray dates have none."""
    low, high = dates.quantile([STRAY_SHARE, 1 - STRAY_SHARE], interpolation="nearest")
    margin = max(high - low, pd.Timedelta(days=2 * 365))
    is_stray = ~dates.between(low - margin, high + margin)
    # More than a few are a wave of their own.
    dates = dates[~is_stray] if is_stray.sum() <= max(1, MAX_STRAYS * len(dates)) else dates
    kinds = list(PERIODS)[2:] if (dates.dt.day == 1).all() else list(PERIODS)
    for kind in [period] if period else kinds:
        periods = dates.dt.to_period(PERIODS[kind])
        every = pd.period_range(periods.min(), periods.max())
        # Months read more easily than weeks, once there are a few.
        if len(every) <= (MAX_VALUES if kind == "week" else MAX_PERIODS):
            break
    if period and len(every) > MAX_ASKED_PERIODS:
        raise InputError(f"The dates span {len(every):,} {period}s. Choose a longer period.")
    name = {p: f"week of {p.start_time:%Y-%m-%d}" if kind == "week" else str(p) for p in every}
    return periods.map(name).astype(object), list(name.values()), kind


def _ranges(numbers: "pd.Series[float]") -> tuple["pd.Series[Any]", list[str]]:
    few = numbers.nunique() <= MAX_VALUES
    band = numbers if few else pd.qcut(numbers, N_RANGES, labels=False, duplicates="drop")
    name = {
        key: f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"
        for key, (low, high) in numbers.groupby(band).agg(["min", "max"]).iterrows()
    }
    return band.map(name).astype(object), list(name.values())
