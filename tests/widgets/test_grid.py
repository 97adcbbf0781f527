"""The grid of all responses, on a wide survey. tests/browser drives the page."""

from unittest.mock import Mock

import pandas as pd
import pytest

from helpers import agree, send
from samekind import InputError, Study, datasets
from samekind_widgets import Workbench
from samekind_widgets.workbench.code import grid_columns
from samekind_widgets.workbench.code.grid import PAGE

THEMES = ["Delivery > Timing", "Delivery > Drivers", "Price", "Packaging"]
N = 60


@pytest.fixture
def survey():
    texts = datasets.load("grocery_survey").frame["text"].dropna().drop_duplicates()
    texts = texts[texts.str.len() > 25].tolist()
    rows = pd.DataFrame(
        {"id": [f"R{n}" for n in range(N)], "good": texts[:N], "bad": texts[N:][:N]}
    )
    rows.loc[0, ["good", "bad"]] = "Everything."
    rows.loc[[1, 2], "bad"] = "The zebra crates"
    rows.loc[3, "bad"] = None
    return rows.assign(age=[(n * 37) % 101 + 9 for n in range(N)], region=["N", "S"] * (N // 2))


def new_book(survey):
    study = Study(survey, open_ends=["good", "bad"], id_column="id", n_clusters=2, encoder="tfidf")
    return study.add_codebook("Topics", THEMES, names=False)


@pytest.fixture
def book(survey, no_map):
    return new_book(survey)


@pytest.fixture
def grid(book):
    choices = {"step": "Code", "codebook": "Topics", "view": "All responses"}
    bench = Workbench(book.study, background=False, choices=choices)
    return bench.screens["Code"].grid


def cells(grid, key):
    """Return a column of all the pages."""
    found = []
    for start in range(0, grid.state["found"], PAGE):
        send(grid, "page", start=start)
        found += [row["cells"][key] for row in grid.state["rows"]]
    return found


def names(themes):
    return [own["name"] for own in themes]


def code(grid, position, themes, sentiments=None):
    unit, listing = grid.state["rows"][position]["unit"], grid.state["listing"]
    send(grid, "code", listing=listing, unit=unit, themes=themes, sentiments=sentiments or {})


def mark(grid, theme, has, positions=None):
    units = positions and [grid.state["rows"][own]["unit"] for own in positions]
    send(grid, "mark", listing=grid.state["listing"], units=units, theme=theme, has=has)


def test_it_lists_every_response_with_the_themes_and_sentiments_of_the_export(grid, book):
    book.study.add_sentiment()
    for row in range(10, 22):
        book.code(row, [THEMES[row % 4], THEMES[row % 3]], open_end="good")
    rows = book.study.to_frame().set_index("id")
    listed = list(zip(*(cells(grid, key) for key in ("row", "open-end", "themes")), strict=True))

    assert len(listed) == 2 * N - 1
    assert sum(len(themes) for *_, themes in listed) > N
    for id, asked, themes in listed:
        assert "; ".join(names(themes)) == rows[f"{asked} Topics"][id]
        for own in themes:
            assert own["sentiment"] == rows[f"{asked} Topics sentiment: {own['name']}"][id]


def test_an_edit_is_of_one_open_end_and_one_step_and_its_row_stays_listed(grid, book):
    book.study.add_sentiment()
    send(grid, "filter", key="coder", value="the model")

    code(grid, 1, ["Price"], {"Price": "mixed"})

    good, bad = (row["cells"] for row in grid.state["rows"][:2])
    assert bad["themes"] == [{"name": "Price", "own": True, "sentiment": "mixed", "toned": True}]
    assert (good["coder"]["name"], bad["coder"]["name"]) == ("the model", "you")
    assert book.codes.index.tolist() == [(0, "bad")]
    book.study.undo()
    assert (book.n_coded, book.state.manual_tones) == (0, {})
    assert book.study.last_step == "Undone (You coded 1 text in “Topics”)."


def test_a_text_that_was_given_no_theme_can_be_found_again(grid, book, survey):
    book.code(7, [], open_end="good")
    book.code(9, ["Price"], open_end="bad")
    send(grid, "sort", key="coder")
    assert cells(grid, "row")[:2] == ["R9", "R7"]

    send(grid, "filter", key="coder", value="you")
    send(grid, "filter", key="themes", value="(no theme)")

    assert cells(grid, "text") == [survey["good"][7]]


def test_variables_filter_and_sort_as_numbers(grid, survey):
    send(grid, "variables", names=["age", "region"])
    send(grid, "filter", key=":region", value="S")
    send(grid, "filter", key="open-end", value="good")
    for _ in range(2):
        send(grid, "sort", key=":age")

    ages = survey["age"][survey["region"] == "S"].sort_values(ascending=False)
    assert cells(grid, ":age") == ages.astype(str).tolist()


def test_a_new_order_repeats_no_search_and_only_an_edited_variable_is_banded_again(
    grid, book, monkeypatch
):
    searched, banded = Mock(wraps=grid_columns.WordQuery), Mock(wraps=grid_columns.bands)
    monkeypatch.setattr(grid_columns, "WordQuery", searched)
    monkeypatch.setattr(grid_columns, "bands", banded)
    send(grid, "variables", names=["age"])
    send(grid, "filter", key="text", value="zebra")
    code(grid, 0, ["Price"])

    for key, rows in [(":age", ["R1", "R2"]), (":age", ["R2", "R1"]), ("row", ["R1", "R2"])]:
        send(grid, "sort", key=key)
        assert cells(grid, "row") == rows
    assert (searched.call_count, banded.call_count) == (1, 1)

    book.study.set_variable("age", bands=[18, 65])
    assert len(grid.state["columns"][-1]["options"]) == 3


def test_many_rows_get_a_theme_after_the_user_hears_what_else_it_changes(grid, book):
    book.code(1, ["Price"], open_end="bad")
    send(grid, "filter", key="text", value="zebra")

    mark(grid, "Packaging", True, [0])

    said = grid.bench.dialog.question["text"]
    assert "replaces your earlier code for this theme in 1 text" in said
    assert "1 other response with the same text" in said
    assert book.codes["themes"].tolist() == ["Price"]
    agree(grid.bench)
    assert book.codes["themes"].tolist() == ["Price; Packaging"]


def test_all_that_are_listed_lose_a_theme_and_their_other_themes_stay_guesses(grid, book):
    send(grid, "filter", key="themes", value="Delivery > Timing")
    n = grid.state["found"]
    mark(grid, "Delivery > Timing", False)
    agree(grid.bench)

    assert len(after := cells(grid, "themes")) == n > 3
    assert not any(own["own"] or "Timing" in own["name"] for row in after for own in row)


def test_a_list_that_has_changed_is_not_coded(grid, book):
    listing = grid.state["listing"]
    send(grid, "filter", key="open-end", value="bad")
    with pytest.raises(InputError, match="nothing was coded"):
        send(grid, "mark", listing=listing, units=None, theme="Price", has=True)


def test_a_search_is_saved_as_a_rule_beside_the_earlier_one(grid, book):
    book.describe_theme("Packaging", rule="carton")
    send(grid, "filter", key="text", value="zebra*")
    send(grid, "rule", theme="Packaging")
    agree(grid.bench)

    assert book.themes["rule"]["Packaging"] == "carton\nzebra*"
    assert [own["name"] for own in cells(grid, "coder")] == ["a rule"] * 2


def test_a_bad_search_leaves_the_list_as_it_was(grid):
    with pytest.raises(InputError, match="OR lacks a word"):
        send(grid, "filter", key="text", value="late OR")
    assert grid.state["found"] == 2 * N - 1


def test_the_models_themes_are_hidden_for_the_texts_of_an_open_audit(grid, book):
    book.audit(20)
    send(grid, "filter", key="coder", value="to audit")
    assert len(hidden := cells(grid, "themes")) >= 38
    assert not any(hidden)

    for theme in ("Delivery", "Price", "(no theme)"):
        send(grid, "filter", key="themes", value=theme)
        assert grid.state["found"] == 0


def test_a_colleagues_codes_are_pooled_and_each_disagreement_settled_once(
    grid, book, survey, tmp_path
):
    other, pool = new_book(survey), grid.screen.pool
    for row, (ours, theirs) in enumerate([("Price", "Packaging")] * 2 + [("Price", "Price")], 5):
        book.code(row, [ours], open_end="bad")
        other.code(row, [theirs], open_end="bad")
    send(grid.screen.tree, "pool")
    send(pool.pool, "name", author="Sam")
    pool.import_codes(other.export_codes(tmp_path / "codes.csv"))
    assert [(own["shared"], own["unsettled"]) for own in pool.pool.authors] == [(3, 2)]

    send(pool.pool, "settle", author="Sam")
    assert [own["theirs"] for own in cells(grid, "coder")] == [{"Sam": ["Packaging"]}] * 2
    code(grid, 0, ["Price"])
    code(grid, 1, ["Packaging"])

    assert [own["theirs"] for own in cells(grid, "coder")] == [{}, {}]
    assert book.disagreements("Sam").index.tolist() == [(5, "bad")]


def test_the_card_and_a_review_code_the_response_of_their_own_open_end(grid, book):
    screen = grid.screen
    screen.read(1)
    card = screen.card.state["card"]
    assert (card["text"], card["question"]) == ("Everything.", "bad")
    send(screen.card, "code", serial=1, unit=1, themes=["Price"], new=[])
    send(screen.tree, "review", theme="Packaging")
    send(screen.review, "mark", page=0, theme="Packaging", yes=[0], no=[])

    assert book.codes["themes"].to_dict() == {(0, "bad"): "Price", (0, "good"): "Packaging"}


def test_the_tree_counts_respondents_as_the_shares_do(grid, book):
    for asked in ("good", "bad"):
        book.code([4, 5, 6], ["Price"], open_end=asked)
    grid.screen.visit(view="Code texts")

    counted = {row["theme"]: row["rows"] for row in grid.screen.tree.state["rows"]}

    assert counted == book.counts()["rows"][list(counted)].to_dict()


def test_history_leads_to_the_texts_of_a_step_in_their_own_codebook(grid, book, survey):
    book.code(7, [], open_end="good")
    book.study.add_codebook("Other", ["A", "B"])
    bench = grid.bench
    bench.turn_to("Find")
    send(bench.header, "history")
    history = bench.drawer.panel.list
    (line,) = (own for own in history.steps if own["opens"])
    assert line["texts"] == [survey["good"][7]]

    send(history, "open", step=line["step"])

    assert (bench.step, grid.book, cells(grid, "text")) == ("Code", book, [survey["good"][7]])
    send(grid, "all")
    assert grid.state["found"] == 2 * N - 1


def test_the_user_hears_that_a_theme_brings_a_set_aside_row_back(grid, book):
    book.code(1, ["Price"], open_end="bad")
    book.study.set_aside([(1, "bad"), (5, "good")])
    send(grid, "filter", key="coder", value="not counted")
    assert cells(grid, "row") == ["R1", "R2", "R5"]

    mark(grid, "Packaging", True, [2])

    assert "brings 1 response that you set aside" in grid.bench.dialog.question["text"]
    agree(grid.bench)
    assert names(cells(grid, "themes")[2]).count("Packaging") == 1
