"""The Python side of Deliver. tests/browser drives the page."""

import io

import pandas as pd
import pytest

from helpers import agree, send
from samekind import Study, datasets
from samekind_widgets import Workbench

THEMES = ["Delivery > Timing", "Delivery > Drivers", "Food > Range", "Price"]


@pytest.fixture
def survey():
    return datasets.load("grocery_survey").frame.drop(columns="themes")[:120]


@pytest.fixture
def screen(survey, monkeypatch):
    monkeypatch.setattr("samekind_widgets.workbench.map_layout.MapLayout._lay_out", lambda _: None)
    study = Study(survey.assign(gappy=[None, *[1.0] * 119]), encoder="tfidf")
    bench = Workbench(study, background=False)
    bench.turn_to("Deliver")
    screen = bench.screens["Deliver"]
    screen.saved = {}
    bench.download = lambda file: screen.saved.update({file.name: file.read_bytes()})
    return screen


@pytest.fixture
def book(screen):
    return screen.study.add_codebook("Topics", THEMES)


def test_the_groups_are_shown_until_there_is_a_codebook(screen):
    sizes = screen.study.groups.set_index("name")["size"].drop("No answer").tolist()
    assert [row["rows"] for row in screen.shares.state["rows"]] == sorted(sizes, reverse=True)

    screen.study.add_codebook("Topics", THEMES)
    shown = {row["name"]: (row["short"], row["depth"]) for row in screen.shares.state["rows"]}

    assert shown["Delivery > Timing"] == ("Timing", 1)
    assert shown["Food > Range"] == ("Food › Range", 0)
    assert "Food" not in shown


def test_an_audit_gives_the_shares_their_intervals(screen, book):
    assert {row["low"] for row in screen.shares.state["rows"]} == {None}
    book.audit(20)
    book.run(lambda text: ["Price"] if "price" in text else [], 20)

    (price,) = (row for row in screen.shares.state["rows"] if row["name"] == "Price")
    assert [price[name] for name in ("share", "low", "high")] == book.counts().loc[
        "Price"
    ].tolist()[1:]


def test_a_table_counts_as_pandas_does_and_goes_into_the_workbook(screen, book, survey):
    send(screen.tabs.bar, "choose", name="Tables")
    send(screen.tables, "ask", by=["household"])
    send(screen.files, "rows", suffix="xlsx")

    table, counts = screen.tables.state["table"], book.table["Price"].groupby(survey["household"])
    (row,) = (row for row in table["rows"] if row[0] == "Price")
    for value, cell in zip(table["head"][1], row[1:], strict=True):
        assert f"({counts.sum()[value]})" in cell
    workbook = io.BytesIO(screen.saved["samekind_results.xlsx"])
    sheets = pd.read_excel(workbook, sheet_name=None, engine="openpyxl")
    assert any((own == "Retired").any(axis=None) for own in list(sheets.values())[1:])


@pytest.mark.parametrize("kind", ["sentiment", "together", "means"])
def test_each_other_kind_of_table_has_figures(screen, book, kind):
    book.code(0, ["Price", "Range"])
    send(screen.tabs.bar, "choose", name="Tables")
    send(screen.tables, "ask", rating="stars")
    send(screen.tables, "tone")
    send(screen.tables, "kind", kind=kind)

    assert any("Price" in row[:2] for row in screen.tables.state["table"]["rows"])


def test_weights_with_a_gap_are_explained_and_can_be_taken_back(screen, book):
    send(screen.files, "ask", weight="gappy")
    assert "has no weight in row 0" in screen.shares.state["problem"]

    send(screen.files, "ask", weight="")
    assert screen.shares.state["rows"]


def test_a_starred_quote_is_the_reports_only_one_and_a_vetoed_one_goes(screen, book):
    theme, (first, second, *_) = screen.shares.state["chosen"], screen.shares.state["quotes"]
    send(screen.shares, "star", theme=theme, row=second["row"], starred=True)
    send(screen.shares, "veto", theme=theme, row=first["row"])
    send(screen.files, "ask", title="Mine", only_starred=True)
    send(screen.files, "report")

    assert first["row"] not in [own["row"] for own in screen.shares.state["quotes"]]
    report = screen.saved["samekind_report.html"].decode()
    assert ("Mine" in report, report.count("<blockquote")) == (True, 1)
    assert screen.shares.state["quotes"][0] == second | {"starred": True}


def test_rows_are_added_once_she_agrees(screen, book, tmp_path):
    odd = pd.DataFrame({"text": ["Jupiter has moons", "the price is high"], "shop": ["a", "a"]})
    odd.to_csv(file := tmp_path / "next.csv", index=False)
    send(screen.tabs.bar, "choose", name="Next month")
    screen.next_wave.picker.choose(file)
    assert len(screen.study.labels) == 120

    agree(screen.bench)

    state = screen.next_wave.arrival.state
    assert (state["name"], state["rows"]) == ("next.csv", 2)
    assert "Jupiter has moons" in state["misfits"]
    assert [row[2] for row in state["changes"]["rows"] if row[0] == "Price"] == ["50.0%"]


def test_the_choices_are_on_show_after_a_reload(screen, tmp_path):
    send(screen.files, "ask", weight="stars", base="all", mask=["Dr Patel", " Leeds", ""])

    bench = Workbench(Study.open(screen.study.save_copy(tmp_path / "s.samekind")), background=False)
    bench.turn_to("Deliver")

    state = bench.screens["Deliver"].files.state
    assert (state["weight"], state["base"], state["words"]) == (
        "stars",
        "all",
        ["Dr Patel", "Leeds"],
    )
