"""Columns are read into types, and the user's edits change that. Expected values are by hand."""

import datetime

import numpy as np
import pandas as pd
import pytest

from samekind import InputError
from samekind.corpus.stacking import stacked
from samekind.corpus.variables import VariableEdit, Variables, collection
from samekind.corpus.variables.bands import bands

nan = np.nan


def variables_of(cells, name="x", **changes):
    variables = Variables(pd.DataFrame({name: pd.Series(cells)}))
    name, changes = variables.checked_edit(name, changes) if changes else (name, {})
    return variables.edited({name: VariableEdit().changed(changes)})


def read(cells, name="x", **changes):
    return variables_of(cells, name, **changes)[name]


def scores(cells, **changes):
    variable = read(cells, **changes).checked()
    return variable.numbers(variable.values["missing"])


def bases(variable, period=None):
    found = bands(variable, period)
    return list(zip(found.names, found.holds.sum(axis=0).tolist(), strict=True))


@pytest.mark.parametrize(
    ("cells", "type"),
    [
        (["North", "South", "North"], "single choice"),
        (["Yes, often", "Yes, sometimes", "No", "No, never"], "single choice"),
        (["Leeds, UK", "York, UK", "Lyon, France", "UK"], "single choice"),
        (["55+", "18-24", "Under 18", "25-54"], "ordered choice"),
        (["12 High St", "40 Mill Lane"], "single choice"),
        (["1 Poor", "2 Fair", "99 Refused"], "scale"),
        (["6 months", "1 year", "2 years"], "single choice"),
        (["Bus;Tram", "Tram", "Bike"], "multiple choice"),
        (["1,2,4", "1", "2,3", "4"], "multiple choice"),
        (["1,5", "1", "2,5", "2"], "number"),
        ([1, 2, 5, None], "scale"),
        ([0.5, 1.5], "number"),
        ([True, False], "single choice"),
        (["3 mars 2026", "9 avril 2026"], "date"),
        ([f"R_{i}x" for i in range(40)], "text"),
        ([None, None], "single choice"),
    ],
)
def test_the_cells_show_the_type(cells, type):
    assert read(cells).type == type


@pytest.mark.parametrize(
    "top",
    [
        *["10 - Very likely", "Very likely - 10", "10. Very likely", "10(Very likely)"],
        *["Very likely (10)", "10—Likely", "10=Sure", "Very likely\n10", "10/10", "10分", "１０"],
    ],
)
def test_a_labelled_point_of_a_scale_is_its_number(top):
    assert scores(["3", top, "7", "10"]).tolist() == [3, 10, 7, 10]
    assert len(bases(read(["3", top, "7", "10"]))) == 3


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Bad (-2)", "Bad -1", "0", "Good +2"], [-2, -1, 0, 2]),
        (["1 star", "4 stars", "4.5 out of 5 stars"], [1, 4, 4.5]),
        (["$1,500.50", "$20", "$3.25"], [1500.5, 20, 3.25]),
        (["12,5 %", "40%"], [12.5, 40]),
        (["1", "2", "3-4", "lots", "5"], [1, 2, nan, nan, 5]),
        ([1e-7, 2.5e20], [1e-7, 2.5e20]),
    ],
)
def test_numbers_are_read_with_their_signs_and_units(cells, expected):
    np.testing.assert_array_equal(scores(cells), expected)


@pytest.mark.parametrize(
    ("valid", "codes"),
    [
        ([1, 2, 3, 4, 5], [9]),
        ([1, 3, 5], [9]),
        ([1, 2, 3, 4], [7, 8, 9]),
        ([0, 1, 4, 8, 9], []),
        ([0, 1, 2, 3, 4, 8, 9], []),
        ([1, 2, 3, 4, 5, 6, 7], [9]),
        ([1, 2, 3, 4, 5], [-1, -9]),
        ([0, 3, 9, 10], [-1, 98, 99]),
        ([-2, -1, 0, 1, 2], [-9, 9]),
        ([-2, -1, 1, 2], []),
        ([-1, 0, 1, 2], []),
        ([-5, -4, -1, 0, 3, 5], []),
        ([2, 5, 6, 7, 9], []),
        ([1, 2, 3, 9, 10], []),
        ([18, 45, 77, 88, 99], [-1, -99, 999]),
        ([-12, -1, 4, 25], []),
        ([250, 999, 1200], []),
        (["1", "2", "5"], ["6 - Weiß nicht", "Ne sait pas", "不知道", "DK/Refused (0)", "N/A"]),
        (["1", "2", "3 - Not sure", "4", "5"], []),
    ],
)
def test_codes_for_no_answer_are_missing_and_points_of_the_scale_are_not(valid, codes):
    found = scores([*valid, *codes])

    assert np.isnan(found).tolist() == [False] * len(valid) + [True] * len(codes)


def test_the_user_adds_missing_codes_and_takes_back_a_guess():
    np.testing.assert_array_equal(scores([1, 2, 3, 6, 99], missing=6), [1, 2, 3, nan, nan])
    assert scores([1, 2, 3, 9], valid=[9]).tolist() == [1, 2, 3, 9]
    assert variables_of([1, 2, 3, 9]).weights("x", np.ones(4, bool)).tolist() == [1, 2, 3, 9]


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["300", "1,500"], ".", [300, 1500]),
        (["300", "1.500"], ",", [300, 1500]),
        (["1,234", "0"], ",", [1.234, 0]),
        (["1,234", "101,102,201", "12"], ".", [1234, 101102201, 12]),
    ],
)
def test_a_number_that_reads_two_ways_is_refused_until_the_mark_is_given(cells, decimal, expected):
    with pytest.raises(InputError, match="decimal mark or a separator of thousands"):
        scores(cells)
    assert scores(cells, decimal=decimal).tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["Bus;", "Bus;Tram;", "tram;Bus;", "Bike;", None],
        ["Bus", "Bus, Tram", "Tram, Bus", "Bike", ""],
        ["Bus", "Bus|Tram", "Tram|Bus|Bus", "Bike", None],
        [["Bus"], ["Bus", "Tram"], np.array(["Tram", "Bus"]), ["Bike"], []],
        ['["Bus"]', '["Bus","Tram"]', '["Tram","Bus"]', '["Bike"]', "[]"],
    ],
)
def test_a_tick_all_that_apply_cell_is_its_options(cells):
    assert bases(read(cells)) == [("Bus", 3), ("Tram", 2), ("Bike", 1), ("(blank)", 1)]


def test_an_option_may_have_a_comma_of_its_own():
    web, people = "Web (blogs, forums)", "Friends, family or colleagues"
    cells = [web, f"{web}, {people}", f"{people}, TV", "TV", people]

    assert bases(read(cells)) == [(people, 3), (web, 2), ("TV", 2)]


def test_values_that_differ_in_case_are_one_under_the_commonest_spelling():
    assert bases(read(["north", "North", "South", "North ", "North."])) == [
        ("North", 4),
        ("South", 1),
    ]


def test_two_labels_with_one_number_stay_two_values():
    assert bases(read(["1 - App", "1 - Web", "2"])) == [("1 - App", 1), ("1 - Web", 1), ("2", 1)]
    assert len(bases(read([2**62, 2**62 + 1]))) == 2


def test_ranges_and_ordered_categories_keep_their_order():
    ages = ["55+", "55+", "Prefer not to say", "25-54", "Under 18", "18-24"]
    sizes = pd.Categorical(["L", "L", "S"], ["S", "M", "L"], ordered=True)

    assert bands(read(ages)).names == ["Under 18", "18-24", "25-54", "55+", "Prefer not to say"]
    assert bands(read(sizes)).names == ["S", "L"]


def test_a_workbooks_dates_and_a_csv_files_are_one_variable():
    days = [datetime.date(2026, 1, 5), datetime.datetime(2026, 1, 9, 14)]
    frames = [pd.DataFrame({"When": days}), pd.DataFrame({"when": ["27/06/2026", "03/06/2026"]})]

    assert bases(Variables(stacked(frames))["when"]) == [
        ("2026-01", 2),
        *[(f"2026-0{month}", 0) for month in range(2, 6)],
        ("2026-06", 2),
    ]


@pytest.mark.parametrize(
    ("order", "day"), [("DMY", "2005-04-03"), ("MDY", "2005-03-04"), ("YMD", "2003-04-05")]
)
def test_the_user_settles_dates_that_read_several_ways(order, day):
    assert "date_order" in read(["03/04/05"]).problem
    assert read(["03/04/05"], date_order=order).values["day"].tolist() == [pd.Timestamp(day)]


def test_bare_digits_are_dates_in_a_column_that_is_named_as_a_time():
    assert read([1767225599], "created_at").values["day"].tolist() == [pd.Timestamp("2025-12-31")]
    assert read([46023], "Start date").values["day"].tolist() == [pd.Timestamp("2026-01-01")]
    assert variables_of([46023], "income").as_dates("income").type == "number"
    assert read([1767225599], "phone").type == "number"


@pytest.mark.parametrize(
    ("cells", "limits", "expected"),
    [
        (
            [17, 18, 34, 35, 999],
            [35, 18],
            ["under 18", "18 to 34", "18 to 34", "35 or more", "999"],
        ),
        ([0.5, 1, 2], [1, 2], ["under 1", "1 to under 2", "2 or more"]),
        ([6, 9, 7, None], {"Low": 0, "High": 9, "Mid": 7}, ["Low", "High", "Mid", "(blank)"]),
    ],
)
def test_bands_begin_at_their_limits_and_hold_no_missing_code(cells, limits, expected):
    assert bands(read(cells, bands=limits)).by_row().tolist() == expected


def test_merged_options_count_a_row_once_and_merged_points_have_no_mean():
    ticks = read(["Bus;Tram", "Tram", "Bike"], merge={"Transit": ["bus", "Tram"]})

    assert bases(ticks) == [("Transit", 2), ("Bike", 1)]
    assert np.isnan(scores([1, 4, 5], merge={"Top": [4, 5]})).all()
    assert scores(["1", "2", "two", "2"], merge={2: "two"}).tolist() == [1, 2, 2, 2]


def test_an_order_scores_words():
    cells = ["Good", "Poor", "Don't know", "Fair"]

    np.testing.assert_array_equal(scores(cells, order=["poor", "fair", "good"]), [3, 1, nan, 2])


@pytest.mark.parametrize(
    ("cells", "wanted", "rows"),
    [
        (["North", "south", None], ["SOUTH", None], [1, 2]),
        ([17, 18, 34.5, 60, 999], "18 or more", [1, 2, 3]),
        ([17, 18, 34.5, 60], ["under 18", "34 to 60"], [0, 2, 3]),
        (["1", "2 - Fair", "3"], 2.0, [1]),
        (["Bus;Tram", "Tram", "Bike;Bus"], "Bus", [0, 2]),
        (["2026-01-31 23:00", "2026-02-01", "2026-04-01"], "2026-01", [0]),
        (["2026-01-31", "2026-02-01", "2026-06-30"], "2026-02-01 to 2026Q2", [1, 2]),
        (["2026-01-04", "2026-01-05", "2026-01-11"], "week of 2026-01-05", [1, 2]),
    ],
)
def test_a_filter_takes_values_ranges_and_periods(cells, wanted, rows):
    assert np.flatnonzero(variables_of(cells).selected({"x": wanted})).tolist() == rows


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "scale"}, "has no 'kind'"),
        ({"type": "likert"}, "one of"),
        ({"type": "scale"}, "holds no numbers"),
        ({"type": "date"}, "cannot be read as a date"),
        ({"bands": [1]}, "holds no numbers"),
        ({"bands": 5}, "lowest number of each band"),
        ({"merge": ["a", "b"]}, "each new value"),
        ({"merge": {"c": ["a", "z"]}}, "no value 'z'. It has 'a', 'b'"),
        ({"merge": {"c": ["a"], "d": ["A"]}}, "twice"),
        ({"order": ["a", "z"]}, "no value 'z'"),
        ({"missing": "z"}, "no value 'z'"),
        ({"source": "x"}, "Choose a free name"),
    ],
)
def test_an_edit_that_does_not_fit_says_why(changes, message):
    with pytest.raises(InputError, match=message):
        variables_of(["a", "b"], **changes)


def test_a_column_is_read_once_whatever_rows_are_taken_and_others_edited(monkeypatch):
    names, real = [], collection.read
    monkeypatch.setattr(collection, "read", lambda *own: names.append(own[0]) or real(*own))
    variables = Variables(pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6]}))

    variables["a"]
    again = variables.edited({"b": VariableEdit(missing=("3",))}).take(np.array([1, 1, 0]))

    assert again.weights("a", np.ones(3, bool)).tolist() == [2, 2, 1]
    assert names == ["a"]


def test_stacking_matches_columns_by_name_in_any_case_and_keeps_whole_numbers():
    one = pd.DataFrame({"good": ["a"], "bad": ["b"], "n": [7]})
    two = pd.DataFrame({"N": [0.5], " Bad": ["d"], "new": [1]})

    whole = stacked([one, two])

    assert whole.to_csv(index=False).split() == ["good,bad,n,new", "a,b,7,", ",d,0.5,1"]


@pytest.mark.parametrize(("name", "is_date"), [("date", True), ("remark", False)])
def test_a_column_that_is_called_date_may_have_many_other_cells(name, is_date):
    cells = [f"{day}/07/2020" for day in range(13, 29)] + ["2 tuần trước"] * 4

    assert (Variables(pd.DataFrame({name: cells}))[name].type == "date") == is_date
