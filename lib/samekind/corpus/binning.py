"""Sort any column's cells into a few bands: periods, ranges or its commonest values."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind.corpus.corpus import tidy
from samekind.errors import InputError

MAX_VALUES = 12
MAX_PERIODS = 36
N_RANGES = 5
# A column is one of dates or of numbers if this share of its filled cells are.
MOSTLY = 0.9
BLANK, OTHER = "(blank)", "(other)"


def bands(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return each cell's band, indexed by position. Periods and ranges are an ordered type."""
    cells = column.reset_index(drop=True).astype(object)
    words = cells.map(as_words)
    filled = words[words != ""]
    numbers = pd.to_numeric(filled, errors="coerce").replace([float("inf"), -float("inf")], None)
    ordered = True
    if (dates := _dates(cells[filled.index], filled)) is not None:
        named, order = _periods(dates.dropna())
    elif len(filled) and numbers.notna().mean() >= MOSTLY:
        named, order = _ranges(numbers.dropna().astype(float))
    else:
        named, order = filled, filled.value_counts().index[:MAX_VALUES].tolist()
        ordered = False
    named = named.reindex(words.index)
    named = named.where(named.isin(order), OTHER).where(words != "", BLANK)
    rest = [name for name in (OTHER, BLANK) if name not in order and (named == name).any()]
    return named.astype(pd.CategoricalDtype([*order, *rest], ordered)).rename(str(column.name))


def as_numbers(column: "pd.Series[Any]") -> Floats:
    """Return each cell's number, with a decimal comma too; NaN where it has none."""
    if not pd.api.types.is_numeric_dtype(column):
        words = column.astype(object).map(as_words).astype(str)
        # 1,234 could be either, unless another cell has a comma that parts no thousands.
        if words.str.fullmatch(r"-?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))").any():
            words = words.str.replace(",", ".")
        column = pd.to_numeric(words, errors="coerce")
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def as_words(cell: Any) -> str:
    """Like `tidy`, for a cell of any column."""
    return tidy(str(cell) if isinstance(cell, bytes) or pd.api.types.is_list_like(cell) else cell)


def _dates(cells: "pd.Series[Any]", words: "pd.Series[str]") -> "pd.Series[Any] | None":
    """Dates go by the day as it was written, whatever the time zone."""
    if not len(cells):
        return None
    if all(isinstance(cell, datetime.date) for cell in cells):
        return pd.to_datetime(words.str[:10], format="%Y-%m-%d", errors="coerce")
    days = words.str.extract(r"^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4})(?:[ T,]|$)")[0]
    days = days.astype(object).str.replace(r"[/.]", "-", regex=True)
    forms = ["%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"]
    readings = [pd.to_datetime(days, format=form, errors="coerce") for form in forms]
    best, second = sorted(readings, key=lambda dates: -dates.count())[:2]
    if best.count() < MOSTLY * len(words):
        return None
    if second.count() == best.count() and not second.equals(best):
        raise InputError(
            f"The dates in {cells.name!r}, such as {words.iloc[0]!r:.30}, can be read with the day "
            "or the month first. Write them as 2026-03-04, or as dates in a workbook."
        )
    return best


def _periods(dates: "pd.Series[Any]") -> tuple["pd.Series[Any]", list[str]]:
    for unit in ("D", "W", "M", "Q", "Y"):
        periods = dates.dt.to_period(unit)
        n_periods = (periods.max() - periods.min()).n + 1
        # Months read more easily than weeks, once there are a few.
        if n_periods <= (MAX_VALUES if unit == "W" else MAX_PERIODS):
            break
    every = (
        pd.period_range(periods.min(), periods.max())
        if unit != "Y"
        else periods.value_counts().index[:MAX_PERIODS]
    )
    name = {p: f"week of {p.start_time:%Y-%m-%d}" if unit == "W" else str(p) for p in sorted(every)}
    return periods.map(name).astype(object), list(name.values())


def _ranges(numbers: "pd.Series[float]") -> tuple["pd.Series[Any]", list[str]]:
    few = numbers.nunique() <= MAX_VALUES
    band = numbers if few else pd.qcut(numbers, N_RANGES, labels=False, duplicates="drop")
    name = {
        key: f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"
        for key, (low, high) in numbers.groupby(band).agg(["min", "max"]).iterrows()
    }
    return band.map(name).astype(object), list(name.values())
