"""Variables in tables, filters, the log and exports."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from selectolax.lexbor import LexborHTMLParser

from helpers import blobs
from samekind import InputError, Study
from samekind.deliver import banner
from samekind.deliver.export import write_table


@pytest.fixture
def study(tmp_path):
    texts, vectors, _ = blobs([24])
    rows = {
        "text": texts,
        "codes": ["a"] * 10 + ["b"] * 14,
        "region": ["North"] * 8 + ["north-east"] * 4 + ["South"] * 12,
        "age": range(20, 68, 2),
        "stars": ["1", "2", "5 - Great", "9", "lots", "Don't know"] * 4,
        "by": ["Bus"] * 6 + ["Bus;Tram"] * 6 + ["Tram"] * 10 + [None] * 2,
        "month": ["2026-01-05"] * 12 + ["2026-02-05"] * 11 + ["soon"],
    }
    study = Study(pd.DataFrame(rows), "text", 2, embeddings=vectors, path=tmp_path / "s.samekind")
    study.add_codebook("T", from_column="codes")
    return study


def test_the_study_lists_how_each_column_was_read(study):
    found = study.variables

    assert found.loc["stars", ["type", "values", "missing", "unread"]].tolist() == [
        "scale",
        ["1", "2", "5 - Great"],
        ["9", "Don't know"],
        ["lots"],
    ]
    assert found.loc["by", ["type", "blank"]].tolist() == ["multiple choice", 2]
    assert found.loc["age", "values"] == ["20 to 66"]


def test_a_mean_and_a_change_say_which_cells_they_leave_out(study):
    own = study.codebook("T").tables()

    about = own.means("stars").attrs["about"]

    assert "mean of 2.67 in the 12" in about
    assert "Values from 1 to 5 were averaged" in about
    assert all(f"“{cell}” (4 " in about for cell in ("9", "Don't know", "lots"))
    assert "In no wave: “soon” (1 " in own.changes("month").attrs["about"]
    assert "Not read as dates: “soon”" in own.by("month").about


def test_each_option_is_tested_against_the_rest_of_the_base(study, monkeypatch):
    monkeypatch.setattr(banner, "marks", lambda p_values, signs: p_values)
    monkeypatch.setattr(banner, "LOW_BASE", 0)

    table = study.codebook("T").tables().by("by")

    assert table.bases["by"].to_dict() == {"Tram": 16, "Bus": 12, "(blank)": 2}
    assert table.marks["by"].loc["a", ["Bus", "Tram"]].tolist() == pytest.approx(
        [
            2 * fisher_exact([[10, 2], [0, 12]], "greater").pvalue,
            2 * fisher_exact([[4, 12], [6, 2]], "less").pvalue,
        ]
    )
    assert "overlap" in table.about


def test_a_filter_narrows_the_base_is_stated_and_can_be_overridden(study):
    book = study.codebook("T")

    study.set_delivery(where={"Region": ["north", "North-East"], "age": "24 or more"})

    counts = Study.open(study.path).codebook("T").counts()
    assert counts["share"].to_dict() == {"a": 0.8, "b": 0.2}
    assert "“region” is north or North-East and “age” is 24 or more" in counts.attrs["about"]
    assert book.tables().by("by").bases["by"].to_dict() == {"Tram": 6, "Bus": 10}
    assert book.counts(where=None)["rows"].sum() == 24
    assert book.counts(where={"region": "South"})["share"].to_dict() == {"a": 0, "b": 1}
    with pytest.raises(InputError, match="no value 'Nord'"):
        book.counts(where={"region": "Nord"})
    with pytest.raises(InputError, match="Nobody answered where"):
        book.counts(where={"age": "under 18"})


def test_a_filtered_report_quotes_only_rows_that_pass(support, tmp_path):
    study = Study(support.assign(half=[1, 2] * 48), "text", 4, encoder="tfidf")

    page = study.report(tmp_path / "out.html", where={"half": 2}, positions=np.zeros((96, 2)))

    quotes = LexborHTMLParser(page.read_text("utf-8")).css("blockquote")
    shown = " ".join(quote.text(separator="") for quote in quotes)
    assert {row % 2 for row, text in enumerate(support["text"]) if text in shown} == {1}


def test_a_filters_values_are_masked_where_the_base_is_stated(study, tmp_path):
    study.set_delivery(where={"region": "South"}, mask=["South"])

    page = study.report(tmp_path / "out.html").read_text("utf-8")
    sheets = pd.read_excel(study.export(tmp_path / "out.xlsx"), None, engine="openpyxl")

    for written in (page, "".join(own.to_csv() for own in sheets.values())):
        assert "“region” is […]" in written
        assert "South" not in written


def test_bands_from_pandas_cut_go_to_parquet(tmp_path):
    write_table(pd.DataFrame({"x": pd.cut([1], [0, 5])}), tmp_path / "out.parquet", print)

    assert pd.read_parquet(tmp_path / "out.parquet")["x"].tolist() == ["(0, 5]"]


def test_edits_are_steps_that_are_saved_and_undone(study):
    revision = study.revision
    for _ in range(2):
        study.set_variable("region", merge={"North": ["north-east"]})
    study.set_variable("stars", missing=1)
    opened = Study.open(study.path)

    assert opened.revision == revision + 2
    assert opened.tables().by("region").bases.tolist() == [12, 12]
    assert "mean of 3.50" in opened.tables().means("stars").attrs["about"]
    assert len(opened.search("", where={"region": "North"})) == 12
    assert opened.undo()
    assert "mean of 2.67" in opened.tables().means("stars").attrs["about"]
    assert opened.to_frame()["region"].nunique() == 3


def test_a_derived_variable_is_in_tables_and_exports_and_follows_its_source(study, tmp_path):
    study.set_variable("age band", source="age", bands={"Young": 0, "Older": 40})
    study.set_variable("age", missing=[66])
    study.add(pd.DataFrame({"text": ["new"], "Age": [25]}), embeddings=blobs([24])[1][:1])

    expected = ["Young"] * 10 + ["Older"] * 13 + ["66", "Young"]
    assert pd.read_csv(study.export(tmp_path / "out.csv"))["age band"].tolist() == expected
    assert study.to_frame()["age band"].tolist() == expected
    assert study.tables().by("Age Band").bases.tolist() == [11, 13, 1]


def test_a_derived_variable_can_be_removed_unless_another_needs_it(study):
    study.set_variable("one", source="region")
    study.set_variable("two", source="one")

    with pytest.raises(InputError, match="derived from itself"):
        study.set_variable("one", source="two")
    with pytest.raises(InputError, match="Remove it first"):
        study.set_variable("one", source=None)
    study.set_variable("two", source=None)
    assert study.variables.index[-1] == "one"


def test_a_file_with_only_short_categories_is_not_studied_by_them():
    rows = pd.DataFrame({"n": range(30), "plan": ["Free tier", "Paid tier"] * 15})

    with pytest.raises(InputError, match=r"not clear which column.*'plan'"):
        Study(rows, encoder="tfidf")
