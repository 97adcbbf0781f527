"""Bin a variable's values into a table's columns: periods, ranges or the commonest values."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Ints
from samekind.corpus.variables.variable import Variable, one_hot
from samekind.errors import InputError

# A table shows a variable's commonest values, up to this many.
MAX_VALUES = 30
# More distinct numbers than this go in ranges, and more weeks in months.
MAX_POINTS = 12
MAX_PERIODS = 36
MAX_ASKED_PERIODS = 400
PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
# A date is stray if it is further outside the others, less this share at each end, than they span.
STRAY_SHARE = 0.1
MAX_STRAYS = 0.02
N_RANGES = 5
BLANK, OTHER = "(blank)", "(other)"


class Bands(NamedTuple):
    """The headings of a table by one variable, and the rows under each."""

    names: list[str]
    #: Rows by bands. Every row has one, and with a multiple choice it may have more.
    holds: sparse.csr_array
    #: The kind of period, if they are periods.
    period: str | None

    def by_row(self) -> "pd.Series[Any]":
        """Return each row's band, or the first of its bands."""
        first = self.holds.sorted_indices().indices[self.holds.indptr[:-1]]
        return pd.Series(pd.Categorical.from_codes(first, pd.Index(self.names, dtype=object)))


def bands(variable: Variable, period: str | None = None, most: int | None = MAX_VALUES) -> Bands:
    """Return the bands of the values that some row has.

    Dates are binned by `period`, which is chosen if it is None. Of other values the `most`
    commonest have a band each. With `most` None all have, and numbers are not put in ranges.
    """
    if period is not None and period not in PERIODS:
        raise InputError(
            f"period is {period!r:.80}. Give one of: {', '.join(PERIODS)}.", "bad_argument"
        )
    variable = variable.checked().in_order(np.flatnonzero(variable.counts))
    values, counts = variable.values, variable.counts
    if variable.type == "date" and (days := values["day"].dropna()).size:
        named, names, period = _periods(days.repeat(counts[days.index].tolist()), period)
        named = named[~named.index.duplicated()].reindex(values.index)
    else:
        is_ranged = variable.type == "number" and most is not None
        named, period = _ranges(values, counts) if is_ranged else values["label"], None
        sizes = pd.Series(counts).groupby(named, sort=False).sum()
        names = sizes.index[sizes.index.isin(sizes.nlargest(most or len(sizes)).index)].tolist()
    named = named.where(named.isin(names), OTHER)
    rest = [OTHER] * bool((named == OTHER).any()) + [BLANK] * bool(variable.is_blank.any())
    index = pd.Index(dict.fromkeys([*names, *rest]).keys(), dtype=object)
    holds = variable.holds @ one_hot(index.get_indexer(pd.Index(named)), len(index))
    blank = one_hot(np.where(variable.is_blank, len(index) - 1, -1), len(index))
    return Bands(index.tolist(), (holds + blank).sign(), period)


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
        if len(every) <= (MAX_POINTS if kind == "week" else MAX_PERIODS):
            break
    if period and len(every) > MAX_ASKED_PERIODS:
        raise InputError(f"The dates span {len(every):,} {period}s. Choose a longer period.")
    name = {p: f"week of {p.start_time:%Y-%m-%d}" if kind == "week" else str(p) for p in every}
    return periods.map(name).astype(object), list(name.values()), kind


def _ranges(values: pd.DataFrame, counts: Ints) -> "pd.Series[Any]":
    """Return each value's range, of about equal numbers of rows. A missing one keeps its label."""
    numbers = values["number"][~values["missing"]].dropna()
    if len(numbers) <= MAX_POINTS:
        return values["label"]
    by_row = numbers.repeat(counts[numbers.index].tolist())
    band = pd.qcut(by_row, N_RANGES, labels=False, duplicates="drop").groupby(level=0).first()
    name = {
        key: f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"
        for key, (low, high) in numbers.groupby(band).agg(["min", "max"]).iterrows()
    }
    return band.map(name).astype(object).reindex(values.index).fillna(values["label"])
