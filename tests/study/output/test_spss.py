"""An SPSS file comes back as it went in, with the themes and a syntax file."""

import datetime
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from samekind import Study
from samekind.corpus.dictionary import described
from samekind.deliver.export import write_table
from samekind.deliver.masking import Mask

CELLS = {
    "Q1.1": [1, 2, 98, -1],
    "Q1_1": [11, 19, 29, np.nan],
    "Q2_": [0, 10, 5, 99],
    "टिप्पणी": [0.5, 1.5, 0.5, 0.5],
    "sex": ["f", "m", "x", ""],
    "season": [3, 1, 2, 3],
    "day": [datetime.date(2026, 5, 1), None] * 2,
    "clock": [datetime.time(9, 30)] * 4,
    "nobody": [np.nan] * 4,
    "long_id": [2.0**52] * 4,
    "took": [60, 26 * 3600] * 2,
}
DICTIONARY = {
    "file_label": "Spring tracker",
    "column_labels": {"Q1.1": "Owns one?", "Q2_": "Q2_"},
    "variable_value_labels": {
        "Q1.1": {1: "Yes", 2: "No", 3: "Asked José", 98: "Refused"},
        "Q1_1": {11: "Nurse", 19: "Other", 29: "Other"},
        "Q2_": {0: "Never", 10: "Surely"},
        "टिप्पणी": {0.5: "Half", 1.5: "More"},
        "sex": {"f": "Female", "m": "Male", "x": "Not said"},
        "season": {1: "Spring", 2: "Summer", 3: "Autumn"},
    },
    "missing_ranges": {
        "Q1.1": [{"lo": -9, "hi": -1}, 98],
        "Q2_": [99],
        "sex": ["x"],
        "text": ["-99"],
    },
    "variable_measure": {"Q1.1": "nominal", "Q2_": "scale", "season": "ordinal"},
    "variable_format": {"Q1.1": "F2.0", "टिप्पणी": "F3.1", "day": "ADATE10", "took": "TIME8"},
    "variable_display_width": {"season": 14},
}
KEPT = [
    *["column_names_to_labels", "variable_value_labels", "missing_ranges", "variable_measure"],
    *["original_variable_types", "variable_display_width"],
]


def saved(path, texts, cells=CELLS, **changes):
    rows = pd.DataFrame({name: own * (len(texts) // 4) for name, own in cells.items()})
    pyreadstat.write_sav(rows.assign(text=list(texts)), path, **DICTIONARY | changes)
    return path


def loaded(path):
    return pyreadstat.read_sav(path, user_missing=True)


@pytest.fixture
def study(support, tmp_path):
    texts = [*support["text"][:23], "-99"]
    path = saved(tmp_path / "in.sav", texts)
    return Study(path, "text", 2, encoder="tfidf", path=tmp_path / "s.samekind")


def test_every_variable_comes_back_after_reopening_and_a_second_wave(study, support, tmp_path):
    stray = CELLS | {"season": [3, 1, 2, 7]}
    Study.open(study.path).add(saved(tmp_path / "two.sav", support["text"][30:38], stray))

    rows, about = loaded(Study.open(study.path).export(tmp_path / "out.sav"))

    (one, given), (two, _) = loaded(tmp_path / "in.sav"), loaded(tmp_path / "two.sav")
    pd.testing.assert_frame_equal(rows[one.columns], pd.concat([one, two], ignore_index=True))
    for part in KEPT:
        found, expected = ({n: getattr(own, part).get(n) for n in CELLS} for own in (about, given))
        assert found == expected
    assert about.file_label == "Spring tracker"
    assert about.missing_ranges["group"] == [{"lo": -2, "hi": -2}, {"lo": -1, "hi": -1}]


def test_declared_missing_values_are_empty_outside_spss_and_in_no_mean(study, tmp_path):
    csv = pd.read_csv(study.export(tmp_path / "out.csv"))

    for rows in (study.to_frame(), csv):
        assert rows["Q1.1"][:4].isna().tolist() == [False, False, True, True]
        assert rows["Q2_"].max() == 10
    assert (study.column("Q2_").max(), study.labels[-1]) == (10, -1)
    assert study.add_codebook("Owns", from_column="Q1.1").themes.index.sort_values().tolist() == [
        "No",
        "Yes",
    ]
    assert "mean of 5.00" in study.tables().means("Q2_").attrs["about"]


def test_tables_keep_the_order_and_labels_also_with_a_stray_code(study, support, tmp_path):
    assert "From Summer" in study.tables().changes("season").attrs["about"]

    study.add(saved(tmp_path / "two.sav", support["text"][30:34], CELLS | {"season": [3, 1, 2, 7]}))

    def headings(name):
        return study.tables().by(name).bases[name].index.tolist()

    assert headings("season") == ["Spring", "Summer", "Autumn", "7"]
    assert headings("Q2_") == ["0 - Never", "5", "10 - Surely", "99"]
    assert headings("Q1_1") == ["Nurse", "Other (19)", "Other (29)", "(blank)"]


def test_a_later_wave_may_relabel_a_code_or_come_as_csv(study, support, tmp_path):
    labels = DICTIONARY["variable_value_labels"] | {"season": {1: "Spring", 2: "Summer", 3: "Fall"}}
    study.add(saved(tmp_path / "two.sav", support["text"][30:34], variable_value_labels=labels))
    study.add(pd.DataFrame({"text": support["text"][40:42], "season": ["summer", "1"]}))

    rows, _ = loaded(study.export(tmp_path / "out.sav"))

    assert rows["season"][24:].tolist() == [3, 1, 2, 3, 2, 1]
    assert "'Fall' (3)" in study.notes[-1]
    assert study.tables().by("season").bases["season"].to_dict() == {
        "Spring": 8,
        "Summer": 8,
        "Autumn": 11,
        "Fall": 2,
    }


def test_masking_covers_labels_and_keeps_the_codes(study, tmp_path):
    hidden = ["José", "Yes", "No", "tracker"]

    rows, about = loaded(study.export(tmp_path / "out.sav", mask=hidden))
    kept = pd.read_parquet(study.export(tmp_path / "out.parquet", mask=hidden)).attrs

    assert rows["Q1.1"][:4].tolist() == CELLS["Q1.1"]
    assert (about.variable_value_labels["Q1.1"][3], about.file_label) == ("Asked […]", "Spring […]")
    assert "Jos" not in str(kept)


def test_a_table_saved_with_only_its_labels_gets_its_codes_back(tmp_path):
    """Formats 1 and 2 kept no more of an SPSS input's dictionary."""
    rows = pd.DataFrame({"job": pd.Categorical(["Other", "Nurse", None]), "sex": ["F", "F", "M"]})
    labels = {"job": {11: "Nurse", 19: "Other", 29: "Other"}, "sex": {"f": "F", "m": "M"}}
    described(rows, {name: {"value_labels": list(own.items())} for name, own in labels.items()})

    write_table(rows, tmp_path / "out.sav", print)

    found, about = loaded(tmp_path / "out.sav")
    assert found.fillna(0).to_dict("list") == {"job": [19, 11, 0], "sex": ["f", "f", "m"]}
    assert about.variable_value_labels == labels


def test_derived_bands_are_codes_with_labels(study, tmp_path):
    study.set_variable("nps", source="Q2_", bands={"Low": 0, "High": 9})

    rows, about = loaded(study.export(tmp_path / "out.sav"))

    assert rows["nps"][:3].tolist() == [1, 2, 1]
    assert about.variable_value_labels["nps"][2] == "High"


THEMES = pd.DataFrame({"Q7 T: a": [1, None], "Q7 T: b": [0, None], "Q7 T: c": None}, dtype="Int8")


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "parquet", "sav"])
def test_a_theme_is_missing_where_there_was_no_answer(tmp_path, suffix):
    write_table(THEMES.assign(n=[1, 2]), path := tmp_path / f"out.{suffix}", print)

    readers = {
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "csv": pd.read_csv,
        "parquet": pd.read_parquet,
    }
    rows = readers.get(suffix, lambda path: loaded(path)[0])(path)
    np.testing.assert_array_equal(rows.astype(float), [[1, 0, np.nan, 1], [np.nan] * 3 + [2]])


def test_the_syntax_defines_the_sets_and_keeps_text_as_text(tmp_path):
    sets = {"José's'.\nERASE FILE='x'.": list(THEMES), "Alone": ["Q7 T: a"]}

    write_table(THEMES, tmp_path / "out.sav", print, mask=Mask(["Jose"]), sets=sets)

    lines = (tmp_path / "out.sps").read_text("utf-8-sig").splitlines()
    assert [line.strip() for line in lines if line and line[0] != "*"] == [
        "MRSETS /MDGROUP NAME=$s_ERASE_FILE_x",
        "LABEL='[…]''s''. ERASE FILE=''x''.'",
        "VALUE=1",
        "VARIABLES=",
        *["Q7_T_a", "Q7_T_b", "Q7_T_c."],
    ]


def test_a_syntax_file_is_replaced_only_if_it_is_as_samekind_wrote_it(tmp_path):
    notes, own = [], tmp_path / "out.sps"

    for label in ("First", "Second"):
        write_table(THEMES, tmp_path / "out.sav", notes.append, sets={label: list(THEMES)})
    own.write_bytes(edited := own.read_bytes().replace(b"'Second'", b"'Mine'"))
    write_table(THEMES, tmp_path / "out.sav", notes.append, sets={"Third": list(THEMES)})

    assert b"'Mine'" in edited == own.read_bytes()
    assert b"Third" in (tmp_path / "out_2.sps").read_bytes()
    assert notes == ["out.sps holds other work, so the syntax is in out_2.sps."]
