"""Codes that a table holds already begin a codebook."""

import pandas as pd
import pyreadstat
import pytest

from samekind import InputError, InputWarning, Study
from samekind.codebooks.coded_columns import RowCode, read_codes
from samekind.codebooks.frames import Wanted

FRAME = [Wanted("Room > Bed", number="1"), Wanted("Food", number="02"), Wanted("Cost, fees")]
TEXTS = ["a hard bed", "cold soup", "a long queue", "a fine view"]


def codes(columns, themes=FRAME, source=None):
    """Return each coded row's themes, and those that it leaves open."""
    if source is None:
        source = pd.DataFrame({name: pd.Series(cells) for name, cells in columns.items()})
        source = source.reindex(range(len(TEXTS))).assign(text=TEXTS)
    book = Study(source, "text", encoder="tfidf").add_codebook("T", themes, from_column=[*columns])
    return {row: (own, left) for row, own, left in book.codes[["themes", "left open"]].itertuples()}


@pytest.mark.parametrize(
    "cell",
    [
        *["1, 2", "1;2", "1 2", "001|2.0", "[1, 2]", "Bed#Food", "bed, food", ["Bed", 2]],
        *["['Bed', 'Food']", '["Bed","Food"]', "['Bed' 'Food']", 'c("Bed", "Food")'],
    ],
)
def test_a_cell_names_two_themes(cell):
    assert codes({"codes": [cell]}) == {0: ("Room > Bed; Food", "")}


def test_a_name_with_a_comma_is_found_among_others():
    assert codes({"codes": ["Cost, fees, Food"]}) == {0: ("Food; Cost, fees", "")}


def test_without_a_frame_weak_separators_split_only_themes_that_stand_alone():
    table, notes = pd.DataFrame({"c": ["C", "C#", "Go", "C#Go", "Go, slowly", "[Other]"]}), []

    rows, themes = read_codes(table, "c", [], notes.append)

    assert rows[3] == RowCode(("C", "Go"))
    assert [theme.name for theme in themes] == ["[Other]", "C", "C#", "Go", "Go, slowly"]
    assert notes[0].startswith("Each of these was read as one theme: “Go, slowly”.")


def test_numbered_columns_are_joined_and_their_zeros_are_blank():
    found = codes({"Code 1": [1.0, 2.0, None, "(none)"], "Code 2": [0, 1, 0, 0], "Code 3": []})

    assert found == {0: ("Room > Bed", ""), 1: ("Room > Bed; Food", ""), 3: ("(none)", "")}


@pytest.mark.parametrize(("yes", "no"), [(1, 0), (True, False), ("Yes", "no"), ("1.0", "0.0")])
def test_in_a_column_for_each_theme_a_blank_is_not_a_no(yes, no):
    columns = {"Topics: Room > Bed": [yes, None, no], "Topics: Food": [no, yes, no]}

    with pytest.warns(InputWarning, match="1 row with 0 in every column"):
        found = codes(columns, None)

    assert found == {0: ("Room > Bed", ""), 1: ("Food", "Room > Bed"), 2: ("(none)", "")}


def test_ticks_without_zeros_make_a_blank_a_no_but_say_nothing_of_other_themes():
    with pytest.warns(InputWarning, match="a blank was read as no"):
        found = codes({"Q5_1": ["x"], "Why? [Food]": [None, "x"]})

    assert found == {0: ("Room > Bed", "Cost, fees"), 1: ("Food", "Cost, fees")}


@pytest.mark.parametrize("name", ["rows.csv", "rows.sav"])
def test_an_exports_columns_give_its_codes_back(tmp_path, name):
    study = Study(TEXTS, encoder="tfidf")
    book = study.add_codebook("Topics", ["Room > Bed", "Food: hot"])
    book.code([0, 2], ["Bed"])
    book.code([1, 3], ["Bed", "Food: hot"])

    again = Study(study.export(tmp_path / name), "text", encoder="tfidf")
    columns = [own for own in again.columns if "Bed" in own or "Food" in own]

    assert again.add_codebook("T", from_column=columns).table.equals(book.table)


def test_labelled_spss_values_are_read_by_label_or_by_code(tmp_path):
    columns = {"text": TEXTS, "c1": [1, 2, 2, 2], "v1": [1, 2, 2, 2], "v2": [0, 1, 1, 1]}
    labels = {"c1": {1: "Beds", 2: "Meals"}, "v1": {1: "Yes", 2: "No"}, "v2": {0: "-", 1: "Food"}}
    pyreadstat.write_sav(
        pd.DataFrame(columns),
        file := str(tmp_path / "coded.sav"),
        column_labels={"v1": "Why? - Bed", "v2": "Why? - Food"},
        variable_value_labels=labels,
    )

    for names, themes, first, second in [
        (["c1"], FRAME, "Room > Bed", "Food"),
        (["c1"], None, "Beds", "Meals"),
        (["v1", "v2"], None, "Bed", "Food"),
    ]:
        found = codes(names, themes, file)
        assert (found[0], found[1]) == ((first, ""), (second, ""))


@pytest.mark.parametrize(
    ("columns", "themes", "said"),
    [
        ({"Bed": [1, 0, 9], "Food": [0, 1, 0]}, None, "'Bed' has '9' in row 2"),
        ({"Bed": [1, 2], "Food": [2, 1]}, FRAME, "'Bed' has '2' in row 1"),
        ({"Bed": [1, 0], "Bar": [0, 1]}, FRAME, "'Bar' holds yes or no, but its header names no"),
        ({"codes": ["1", "2, 77"]}, FRAME, "row 1 .* no theme “77”"),
        ({"a": [], "b": []}, FRAME, "columns 'a', 'b' are empty"),
        ({}, FRAME, r"from_column is \[\]"),
    ],
)
def test_unclear_columns_are_refused(columns, themes, said):
    with pytest.raises(InputError, match=said):
        codes(columns, themes)


@pytest.mark.parametrize("name", ["codes.csv", "codes.xlsx"])
@pytest.mark.parametrize(
    "themes",
    [["A", "B", "A; B"], ["(none)", "A", "[1]"], ["1.0", "1", "a|b"], ['["A"]', "A", "=1, 2"]],
)
def test_codes_survive_export_and_import_for_any_names(tmp_path, name, themes):
    book = Study(TEXTS, encoder="tfidf").add_codebook("T", themes)
    for row, own in enumerate([themes[:1], themes[:2], themes[2:], []]):
        book.code(row, own)

    assert book.import_codes(book.export_codes(tmp_path / name), "Sam") == 4

    assert book.disagreements("Sam").empty
    assert book.agreement("Sam")["texts"].tolist() == [4, 4, 4]
