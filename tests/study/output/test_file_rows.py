"""An error names rows as the user's own file numbers them."""

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, Study
from samekind.corpus import limits
from samekind.deliver.export import write_table


@pytest.fixture
def rows(support):
    rows = support[["text"]][:40].assign(id=[f"r{n}" for n in range(40)], w=1.5)
    rows.loc[35, "w"] = None
    return rows


def problem(study):
    with pytest.raises(InputError, match="has no weight") as error:
        study.tables(weight="w")
    return str(error.value)


def test_a_title_and_a_blank_row_count_also_after_reopening(rows, tmp_path):
    with pd.ExcelWriter(file := tmp_path / "a.xlsx") as book:
        pd.DataFrame(["Spring"]).to_excel(book, index=False, header=False)
        rows[:10].to_excel(book, index=False, startrow=2)  # the header is row 3
        rows[10:].to_excel(book, index=False, header=False, startrow=14)  # row 14 is blank
    Study(file, "text", encoder="tfidf", path=tmp_path / "a.samekind")

    assert "in row 40 of “a.xlsx”." in problem(Study.open(tmp_path / "a.samekind"))


def test_a_later_file_counts_the_rows_that_the_study_had_and_can_be_mended(rows, tmp_path):
    study = Study(rows[:30], "text", encoder="tfidf", id_column="id")
    rows.to_csv(file := tmp_path / "grown.csv", index=False)
    study.add(file)
    assert "in row 37 of “grown.csv”." in problem(study)

    rows.fillna(1.5).to_csv(file, index=False)
    study.add(file)
    assert study.tables(weight="w").totals()["rows"].sum() == 40


def test_a_file_with_no_header_row_has_records_and_a_frame_has_positions(rows, tmp_path):
    rows.to_parquet(file := tmp_path / "a.parquet")

    assert "in record 36 of “a.parquet”." in problem(Study(file, "text", encoder="tfidf"))
    assert "in row 35 (counting from 0)." in problem(Study(rows, "text", encoder="tfidf"))


def test_a_long_text_and_an_unread_answer_are_named_by_their_files_rows(rows, study, tmp_path):
    rows.loc[5, "text"] = "a" * (limits.MAX_CHARACTERS + 1)
    rows.to_csv(file := tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match=r"in row 7 of “a\.csv”"):
        Study(file, "text", encoder="tfidf")

    file.write_text("left_text,right_text,answer\nOne,Two,yes\nOne,Three,perhaps\n")
    with pytest.raises(InputError, match=r"in row 3 of “a\.csv”"):
        study.import_answers(file)


def test_cells_vectors_and_codes_that_are_refused_are_named_by_their_files_rows(rows, tmp_path):
    rows = rows.assign(remark="", Price="1", Staff="0")
    rows.loc[5, ["remark", "Staff"]] = "é" * 40_000, "perhaps"
    rows.to_csv(file := tmp_path / "a.csv", index=False)
    vectors = np.eye(40)
    study = Study(file, "text", embeddings=vectors)
    vectors[5] = np.nan

    for step in (
        lambda: study.export(tmp_path / "out.xlsx"),
        lambda: study.export(tmp_path / "out.sav"),
        lambda: Study(file, "text", embeddings=vectors),
        lambda: study.add_codebook("T", ["Price", "Staff"], from_column=["Price", "Staff"]),
    ):
        with pytest.raises(InputError, match=r" row 7 of “a\.csv”\."):
            step()


def test_a_table_that_is_no_studys_input_counts_its_header_as_row_1(tmp_path):
    with pytest.raises(InputError, match=r"in row 3 of the export\."):
        write_table(pd.DataFrame({"a": ["", "a" * 40_000]}), tmp_path / "out.xlsx", print)


def test_a_row_of_totals_is_kept_and_named(rows, tmp_path):
    rows.loc[40] = None, "Total", 58.5
    rows.to_csv(file := tmp_path / "a.csv", index=False)

    study = Study(file, "text", 2, encoder="tfidf")

    assert study.n_rows == 41
    assert any("totals in row 42 of “a.csv”" in note for note in study.notes)
