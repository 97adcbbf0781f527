"""Find the rows that have a value, or that lie in a range of numbers or days."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags
from samekind.corpus.variables.bands import BLANK, OTHER, bands
from samekind.corpus.variables.variable import Variable

_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"
_RANGE = re.compile(rf"{_NUMBER} to {_NUMBER}|{_NUMBER} or more|under {_NUMBER}")
_PERIOD = re.compile(r"(week of )?(\d{4}(?:Q[1-4]|-\d\d(?:-\d\d)?)?)")


def matching(variable: Variable, value: str) -> Flags | None:
    """Return the mask of the rows with this value or band; None if it is neither."""
    if variable.checked().type == "date" and (days := _days(value)):
        return variable.rows_with(variable.values["day"].between(*days))
    if (found := variable.find([value])).any():
        return variable.rows_with(found)
    if value in ("", BLANK):
        return variable.is_blank
    if value == OTHER and OTHER in (shown := bands(variable)).names:
        return shown.holds[:, [shown.names.index(OTHER)]].toarray().ravel() > 0
    numbers = variable.values["number"].mask(variable.values["missing"])
    if numbers.notna().any() and (ends := _RANGE.fullmatch(value)):
        low, high = float(ends[1] or ends[3] or -np.inf), float(ends[2] or ends[4] or np.inf)
        return variable.rows_with(numbers.between(low, high, "left" if ends[4] else "both"))
    return None


def _days(value: str) -> tuple[pd.Timestamp, pd.Timestamp] | None:
    """Return the start and end of a period, or of a range such as "2026-01 to 2026-03"."""
    periods = []
    for end in value.split(" to ", 1):
        with suppress(ValueError):
            if period := _PERIOD.fullmatch(end):
                periods.append(pd.Period(period[2], "W" if period[1] else None))
                continue
        return None
    return periods[0].start_time, periods[-1].end_time
