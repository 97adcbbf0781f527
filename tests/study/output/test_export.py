import csv
import datetime
import decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from samekind import InputError, InputWarning, Study
from samekind._util import atomic_write
from samekind.deliver import export

RISKY = [
    "=1+1",
    "+call me",
    "- late",
    "@home",
    "-5",
    "{=SUM(A1)}",
    "https://example.org",
    "<r>x</r>",
]


@pytest.fixture
def risky():
    frame = pd.DataFrame({"text": RISKY, "=id": "007", "long": 12345678901234567890})
    return Study(frame.assign(day=datetime.datetime(2026, 5, 1, 9, 30)), encoder="tfidf")


def test_a_workbook_keeps_every_text_as_exactly_that_text(risky, tmp_path):
    sheet = openpyxl.load_workbook(risky.export(tmp_path / "out.xlsx")).active

    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(t, "s") for t in RISKY]
    assert [cell.data_type for cell in sheet[1]] == ["s"] * 10
    assert [cell.value for cell in sheet[2][1:5]] == [
        "007",
        "12345678901234567890",
        datetime.datetime(2026, 5, 1, 9, 30),
        risky.labels[0],
    ]
    assert not any(cell.hyperlink for cell in sheet["A"])


def test_csv_guards_formulas_but_not_numbers_and_says_so(risky, tmp_path):
    with pytest.warns(InputWarning, match="put ' before"):
        path = risky.export(tmp_path / "out.csv")

    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:2] == ["text", "'=id"]
    assert [row[0] for row in rows] == ["'=1+1", "'+call me", "'- late", "'@home", *RISKY[4:]]
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)


def test_parquet_is_the_frame(risky, tmp_path):
    path = risky.export(tmp_path / "out.parquet")

    pd.testing.assert_frame_equal(pd.read_parquet(path), risky.to_frame())


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx", "out.parquet"])
def test_an_index_that_means_something_is_exported(support, tmp_path, name):
    study = Study(support[::8].set_index("id"), encoder="tfidf")

    again = Study(study.export(tmp_path / name), encoder="tfidf")

    assert again.column("id").tolist() == support["id"][::8].tolist()
    assert again.column("group").tolist() == study.labels.tolist()


def test_a_text_too_long_for_a_workbook_is_refused_and_the_old_export_stays(tmp_path):
    target = tmp_path / "out.xlsx"
    target.write_text("last week's")

    with pytest.raises(
        InputError, match=r"has more, in row 1 \(counting from 0\)\. Export to \.csv"
    ):
        Study(["short", "long " * 7000], encoder="tfidf").export(target)

    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "last week's"


def test_an_export_never_overwrites_the_source_even_after_reopening(support, tmp_path):
    support.to_csv(source := tmp_path / "in.csv")
    study = Study(source, encoder="tfidf", path=tmp_path / "s.samekind")

    for opened in (study, Study.open(study.path)):
        with pytest.raises(InputError, match="overwrite"):
            opened.export(tmp_path / "." / "in.csv")


def test_a_source_folder_is_known_under_a_spelling_that_resolving_keeps(tmp_path, monkeypatch):
    """As "IN" and "in" on macOS."""
    (folder := tmp_path / "in").mkdir()
    (folder / "a.csv").touch()
    try:
        (tmp_path / "alias").symlink_to(folder, target_is_directory=True)
    except OSError:
        pytest.skip("needs the right to make links")
    monkeypatch.setattr(Path, "resolve", lambda path, strict=False: path)

    with pytest.raises(InputError, match="overwrite"):
        export.checked_target(tmp_path / "alias" / "a.csv", [folder])


def test_a_source_out_of_reach_does_not_stop_an_export(tmp_path):
    (target := tmp_path / "out.csv").touch()

    assert export.checked_target(target, [tmp_path / ("x" * 300)]) == target


def test_a_draft_is_made_in_a_folder_with_the_usual_rights(tmp_path):
    """On Windows a file keeps the rights of the folder that it was made in."""
    (usual := tmp_path / "usual").mkdir()

    with atomic_write.drafted(tmp_path / "out.csv") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode == usual.stat().st_mode


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.doc", r"\.xlsx"),
        ("no/out.csv", "no folder"),
        pytest.param(f"{'x' * 300}.csv", "could not be written", id="long csv"),
        pytest.param(f"{'x' * 300}.xlsx", "could not be written", id="long xlsx"),
    ],
)
def test_an_unusable_target_is_refused(study, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        study.export(tmp_path / name)


def test_times_beside_dates_keep_their_time_of_day_in_parquet(tmp_path):
    days = [datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 3, 10, 30)]
    study = Study(pd.DataFrame({"text": ["a b", "c d"], "day": days}), encoder="tfidf")

    written = pd.read_parquet(study.export(tmp_path / "out.parquet"))["day"]

    assert written.tolist() == [pd.Timestamp(day) for day in days]


def test_decimals_and_durations_are_numbers_in_a_workbook(tmp_path):
    more = {"price": [decimal.Decimal("1.10")] * 2, "wait": pd.to_timedelta(["90min", "26h"])}
    study = Study(pd.DataFrame({"text": ["a b", "c d"]} | more), encoder="tfidf")

    sheet = openpyxl.load_workbook(study.export(tmp_path / "out.xlsx"))["Texts"]

    assert (sheet["B2"].value, sheet["C3"].value) == (1.1, datetime.timedelta(hours=26))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"mood": ["", "😀" * 20_000]}, "column 'mood' has more, in row 1"),
        ({str(n): [1, 2] for n in range(16_381)}, "16,384 columns"),
    ],
)
def test_what_a_workbook_would_cut_is_refused(tmp_path, more, message):
    study = Study(pd.DataFrame({"text": ["a b", "c d"]} | more), "text", encoder="tfidf")

    with pytest.raises(InputError, match=message):
        study.export(tmp_path / "out.xlsx")


@pytest.mark.parametrize("unit", ["date", "s", "ms", "us", "ns", "Europe/Paris", "date and time"])
def test_dates_come_back_from_spss_as_they_went_in(support, tmp_path, unit):
    days = pd.Series(pd.date_range("1969-12-25", periods=96, freq="200D")).mask(support.index == 0)
    if unit.startswith("date"):
        given = days.dt.date.astype(object)
        given[5] = days[5].to_pydatetime() if unit == "date and time" else given[5]
    else:
        given = days.dt.tz_localize(unit) if "/" in unit else days.dt.as_unit(unit)

    file = Study(support.assign(day=given), "text", 2, encoder="tfidf").export(tmp_path / "out.sav")

    assert pd.to_datetime(pyreadstat.read_sav(file)[0]["day"]).tolist() == days.tolist()
