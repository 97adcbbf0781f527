import sys

import numpy as np
import pandas as pd
import pytest

from samekind import InputError
from samekind.corpus.variables import Variables
from samekind.corpus.variables import bands as banding
from samekind.corpus.variables.dates import as_dates
from samekind.corpus.variables.numbers import read_numbers


def bands(column, period=None):
    variables = Variables(column.to_frame("x"))
    return banding.bands(variables.as_dates("x") if period else variables["x"], period).by_row()


def as_numbers(column):
    return read_numbers(column.tolist())[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2026-01-05", "2026-06-30 10:00", None], ["2026-01", "2026-06", "(blank)"]),
        (["25.01.2026", "03.06.2026"], ["2026-01", "2026-06"]),
        (["1/25/2026", "6/3/2026"], ["2026-01", "2026-06"]),
        ([5, 1, 10], ["5", "1", "10"]),
        (["app", " app", "mail"], ["app", "app", "mail"]),
        (range(20), [f"{i // 4 * 4} to {i // 4 * 4 + 3}" for i in range(20)]),
    ],
)
def test_cells_fall_into_periods_ranges_or_values(cells, expected):
    assert bands(pd.Series(cells)).tolist() == expected


@pytest.mark.parametrize("form", ["{}", "{} 3:04 p. m.", "Tue {}", "{} UTC", "10:30 {}"])
def test_dates_that_read_two_ways_are_refused(form):
    with pytest.raises(InputError, match="day or the month first"):
        bands(pd.Series([form.format("03/04/2026"), form.format("05/06/2026")]))


@pytest.mark.parametrize(
    "cells",
    [
        ["27-Jan-2026", "03-Jun-2026"],
        ["Jan 27, 2026", "June 3rd, 2026 4:05 PM"],
        ["2026年01月27日", "２０２６年６月３日 下午4:05"],
        ["2026-01", "2026-06"],
        ["January 2026", "06/2026"],
        [pd.Timestamp("2026-01-27 10:30"), "18/06/2026"],
        ["2026-01-31T23:30:00-05:00", "Wed, 03 Jun 2026 10:00:00 GMT"],
        ["27/01/26 09:15", "03/06/26"],
        ["2026/01/07 10:00:00 AM GMT+1", "2026/06/03 1:00:00 PM CET"],
        ["2026/01/07 3:04:05 p. m. GMT-5", "2026/06/03 3:04:05 午後 GMT+9"],
        ["2026. 1. 7 오후 3:04:05", "2026. 6. 3 오전 9:04:05"],
        ["27.01.2026 10.30.00", "03.06.2026 9.05"],
        ["Tue Jan 27 2026 10:00:00 GMT+0100 (CET)", "Wed Jun 03 10:00:00 +0000 2026"],
        ["05/ene/26 2:15 PM", "03/jun/26 9:15 AM"],
        ["7 janv. 2026", "3. Juni 2026"],
        ["7 января 2026 г.", "3 de junho de 2026"],
        ["10:30 27/01/2026", "Wed 03/06/2026"],
    ],
)
def test_dates_are_read_as_people_write_them(cells):
    assert bands(pd.Series(cells, dtype=object)).tolist() == ["2026-01", "2026-06"]


@pytest.mark.parametrize(
    "cells",
    [
        ["2025", "2026"],
        ["18-24", "10-50"],
        ["May", "March"],
        ["3.5", "4.25"],
        ["Q1 2026", "Q2 2026"],
        ["1234.5", "2026.1"],
        ["SET-12", "OUT-15"],
        ["A-2026-01", "A-2026-01-05"],
        ["10.1.12.20", "10.2.11.21"],
        ["10 to 20 min", "11 to 12 years"],
        ["Week 3 2026", "Week 4 2026"],
        ["Year 10-11", "Year 11-12"],
        ["1 year 11 months", "2 years 10 months"],
        ["Month 1 2026", "Day 2 2026"],
        ["12 May Street 20", "14 April Road 21"],
        ["Wave 1 2026", "Wave 2 2026"],
        ["Spring 2026", "Summer 2026"],
        ["Promo 2026-01-05", "Email 2026-01-05"],
    ],
)
def test_years_ranges_and_names_are_no_dates(cells):
    assert bands(pd.Series(cells)).tolist() == cells


def test_one_stray_date_does_not_turn_months_into_years():
    days = pd.date_range("2026-01-01", "2026-06-30", periods=30)

    found = bands(pd.Series([*days, pd.Timestamp("1970-01-01")]))

    assert list(found.cat.categories) == [f"2026-0{month}" for month in range(1, 7)] + ["(other)"]


def test_a_period_can_be_asked_for():
    days = pd.Series(["2026-01-06", "2026-04-30"])

    assert bands(days, "quarter").tolist() == ["2026Q1", "2026Q2"]
    assert bands(days, "week").tolist() == ["week of 2026-01-05", "week of 2026-04-27"]


def test_dates_in_both_orders_are_refused_with_one_of_each():
    with pytest.raises(InputError, match="both 25/01/2026 and 01/26/2026"):
        bands(pd.Series(["25/01/2026", "01/26/2026", "03/04/2026"]))


@pytest.mark.parametrize(
    "cells", [["Jan 2026", "Feb 2026"], ["Jan-26", "Feb-26"], ["2026年1月", "2026年2月"]]
)
def test_months_are_not_shown_as_weeks(cells):
    assert bands(pd.Series(cells)).tolist() == ["2026-01", "2026-02"]


def test_versions_are_no_dates_and_a_short_year_that_may_lead_is_refused():
    assert bands(pd.Series(["4.13.0", "4.14.10"])).tolist() == ["4.13.0", "4.14.10"]
    with pytest.raises(InputError, match="day or the year first"):
        bands(pd.Series(["26/01/15", "26/02/16"]))


def test_a_small_later_wave_is_no_stray():
    days = pd.Series(["2023-05-02"] * 110 + ["2026-05-02"] * 10)

    assert bands(days).iloc[-1] == "2026Q2"


def test_where_a_period_is_asked_for_bare_digits_are_dates_and_gaps_are_allowed():
    assert bands(pd.Series([20260105, 20260603, "unknown"]), "month").tolist() == [
        "2026-01",
        "2026-06",
        "(other)",
    ]


def test_dates_in_digits_and_stray_years_in_texts_do_not_load_dateparser(monkeypatch):
    monkeypatch.setitem(sys.modules, "dateparser.date", None)
    stamps = pd.Series(pd.date_range("1950-01-01 08:30", periods=2_000, freq="251h"))
    texts = pd.Series(["Member since 2019", "Fine", "Too slow", "Good value"])

    for form in ["%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M", "%m/%d/%Y"]:
        assert as_dates(stamps.dt.strftime(form)).tolist() == stamps.dt.normalize().tolist()
    assert as_dates(texts) is None


@pytest.mark.parametrize(
    "cells",
    [["1767225600.000200", "1782863999.5"], [1767225600, 1782863999], [1767225600e3, 1782863999e3]],
)
def test_unix_times_are_dates_only_where_a_period_is_asked_for(cells):
    # The first second of 2026 in UTC, and the last of its June.
    assert bands(pd.Series(cells), "month").tolist() == ["2026-01", "2026-06"]
    assert Variables(pd.DataFrame({"x": cells}))["x"].type == "number"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.500,50", "750,25", "2.000"], [1500.5, 750.25, 2000]),
        (["1,500.50", "750.25", "2,000"], [1500.5, 750.25, 2000]),
        (["1\u202f500,5", "-0,125", "1,234"], [1500.5, -0.125, 1.234]),
        (["1'500.5", "１２．５"], [1500.5, 12.5]),
        (["0,5", "1.5", "1.234"], [0.5, 1.5, 1.234]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["0.5", "1,2,3", "about 4", ""], [0.5, np.nan, np.nan, np.nan]),
    ],
)
def test_the_column_shows_which_mark_is_decimal_and_which_separates_thousands(cells, expected):
    np.testing.assert_array_equal(as_numbers(pd.Series(cells)), expected)
