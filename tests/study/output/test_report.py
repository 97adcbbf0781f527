"""What is handed on beside the rows: the summary sheet and the report."""

import pandas as pd
import pytest

from samekind import Study


@pytest.fixture
def dated(support):
    support.loc[0, "text"] = None
    days = pd.date_range("2026-01-01", periods=96, freq="2D")
    return Study(support.assign(day=days), n_clusters=4, encoder="tfidf")


def test_the_summary_sheet_counts_every_row_once(dated, tmp_path):
    dated.set_aside([1])
    dated.rename(0, "=Mine")

    rows, summary = pd.read_excel(
        dated.export(tmp_path / "out.xlsx"), None, engine="openpyxl"
    ).values()

    assert summary.set_index("name")["size"].to_dict() == dict(rows["group_name"].value_counts())
    assert summary["confirmed"].sum() == rows["confirmed"].sum() == 1
    mine = summary.set_index("name").loc["=Mine", "example 1"]
    assert rows.set_index("text").loc[mine, "group"] == 0


def test_the_report_names_each_group_and_keeps_markup_as_text(dated, tmp_path):
    dated.rename(0, "</script><b>x")

    page = dated.report(tmp_path / "report.html", by="day").read_text("utf-8")

    assert "Base: the 95 respondents who answered, of 96 (1 gave no response)." in page
    assert all(name in page for name in [*dated.groups["name"][1:], "2026-03"])
    assert "&lt;/script&gt;&lt;b&gt;x" in page
    assert "<b>x" not in page
