"""Each limit, lowered so that a small input passes it."""

import openpyxl
import pytest

from samekind import InputError, Study
from samekind.corpus import limits, read_table


@pytest.fixture(autouse=True)
def no_slow_work(monkeypatch):
    monkeypatch.delattr("samekind.study.resume.begin")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_too_many_rows(support, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    support.to_csv(tmp_path / "in.csv")
    support.to_parquet(tmp_path / "in.parquet")
    support.to_json(tmp_path / "in.jsonl", orient="records", lines=True)

    with pytest.raises(InputError, match="more than 50 rows"):
        Study(tmp_path / f"in.{suffix}")


@pytest.mark.parametrize("cell", ["good", '"good,\nreally"'])
def test_a_csv_file_one_row_past_the_limit_is_refused_before_parsing(tmp_path, monkeypatch, cell):
    monkeypatch.setattr(limits, "MAX_ROWS", 500)
    (file := tmp_path / "in.csv").write_text("text\n" + f"{cell}\n" * 500)
    assert len(read_table(file, None, None, print)) == 500

    file.write_text("text\n" + f"{cell}\n" * 501)
    monkeypatch.delattr("samekind.corpus.readers.delimited._parse")
    with pytest.raises(InputError, match="more than 500 rows"):
        read_table(file, None, None, print)


def test_too_long_a_text():
    with pytest.raises(InputError, match="2,000,000"):
        Study(["short", "x" * 2_000_001])


def test_a_small_workbook_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    for n in range(50):
        book.active.append([f"{n} " * 10_000])
    book.save(file := tmp_path / "in.xlsx")
    monkeypatch.setattr(limits, "MAX_BYTES", 10 * file.stat().st_size)

    with pytest.raises(InputError, match="unpacked"):
        Study(file)


@pytest.mark.parametrize(("first", "cause"), [("A1", "max 100000000"), ("XFD999999", "XFD1000000")])
def test_a_stray_cell_in_a_sheets_far_corner(tmp_path, first, cause):
    book = openpyxl.Workbook()
    book.active[first], book.active["XFD1000000"] = "text", "stray"
    book.save(tmp_path / "in.xlsx")

    with pytest.raises(InputError, match=f"{cause}.*stray cells"):
        Study(tmp_path / "in.xlsx")
