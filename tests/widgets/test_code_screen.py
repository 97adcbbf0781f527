"""The Python side of Code. tests/browser drives the page."""

import pandas as pd
import pytest

from helpers import agree, send
from samekind import InputError, Study, datasets
from samekind.codebooks.choosing import N_BEFORE_AHEAD
from samekind_widgets import Workbench

pytestmark = pytest.mark.usefixtures("no_map")

LINES = "Delivery\n  Timing: late or early\n  Drivers\nPrice\nPackaging"


def replies(part):
    part.send = (heard := []).append
    return heard


def code_screen(study, labels=None):
    return Workbench(study, labels, background=False, choices={"step": "Code"}).screens["Code"]


def code(screen, themes, new=(), row=None):
    state = screen.card.state
    row = state["card"]["unit"] if row is None else row
    send(screen.card, "code", serial=state["heard"] + 1, unit=row, themes=themes, new=new)


@pytest.fixture
def survey():
    return datasets.load("grocery_survey").frame[:120]


@pytest.fixture
def study(survey):
    return Study(survey.drop(columns="themes"), n_clusters=3, encoder="tfidf")


@pytest.fixture
def screen(study):
    screen = code_screen(study)
    send(screen.form, "begin", name="Topics", several=True, lines=LINES)
    return screen


def test_pasted_lines_begin_a_codebook_and_undo_brings_the_form_back(screen, study):
    rows = {row["theme"]: row for row in screen.tree.state["rows"]}
    assert rows["Price"]["rows"] == study.codebook("Topics").table["Price"].sum() > 0
    assert rows["Delivery > Timing"]["description"] == "late or early"
    assert screen.form.layout.display == "none"

    study.undo()

    assert (screen.form.layout.display, screen.form.state["first"]) == (None, True)


def test_a_codebook_of_the_same_name_is_never_taken_for_a_new_one(screen, study):
    with pytest.raises(InputError, match="Choose another name"):
        send(screen.form, "begin", name="topics", several=True, lines=LINES)


def test_the_card_that_the_page_turned_to_is_the_one_that_the_kernel_has(screen):
    for _ in range(N_BEFORE_AHEAD):
        assert screen.card.state["ahead"] is None
        code(screen, ["Price"])
    ahead = screen.card.state["ahead"]

    code(screen, [])

    assert screen.card.state["card"] == ahead
    assert screen.card.state["heard"] == screen.card.state["coded"] == N_BEFORE_AHEAD + 1


def test_a_view_is_hidden_before_the_next_appears_so_that_the_focus_moves(screen):
    screen.visit(view="Audit")
    changes = []
    for view in screen.tabs.views.values():
        view.layout.observe(lambda change: changes.append(change.new), "display")

    send(screen.parts["Audit"], "audit", n=3)

    assert changes == ["none", None]


def test_an_audits_last_card_leads_to_its_result_and_not_to_another_text(screen):
    send(screen.parts["Audit"], "audit", n=N_BEFORE_AHEAD + 2)
    while screen.card.state["card"]["audit"] > 1:
        code(screen, ["Price"])
    assert (screen.tabs.chosen, screen.card.state["ahead"]) == ("Code texts", None)

    code(screen, [])

    assert screen.tabs.chosen == "Audit"
    names = [row[0] for row in screen.parts["Audit"].state["accuracy"]["rows"]]
    assert names == ["Delivery > Timing", "Delivery > Drivers", "Price", "Packaging"]


def test_the_user_is_told_of_a_code_that_came_too_late(screen, study):
    row = screen.card.state["card"]["unit"]
    code(screen, ["Price"])
    code(screen, [], row=row)

    assert study.codebook("Topics").codes["themes"].tolist() == ["Price"]
    assert "was not coded" in screen.bench.status.value


def test_the_card_has_the_picked_columns(screen, survey):
    send(screen.card, "columns", names=["household"])

    card = screen.card.state["card"]
    assert card["cells"] == {"household": survey["household"][card["unit"]]}


def test_a_page_is_confirmed_once_and_own_texts_lose_only_what_is_unticked(screen, study):
    book = study.codebook("Topics")
    send(screen.tree, "review", theme="Price")
    rows = [own["unit"] for own in screen.review.state["texts"]]
    for _ in range(2):
        send(screen.review, "mark", page=0, theme="Price", yes=rows[:3], no=rows[3:])
    assert study.history["action"].tolist().count("mark") == 1

    send(screen.review, "open", theme="Price", order="yours")
    send(screen.review, "mark", page=1, theme="Price", yes=rows[:2], no=rows[2:3])

    assert book.table["Price"][rows].tolist() == [True, True] + [False] * 7
    assert screen.review.state["texts"] == []


def test_nothing_is_merged_or_removed_before_the_user_agrees(screen, study):
    book = study.codebook("Topics")
    for action, fields, n_left in [
        ("merge", {"themes": ["Price", "Packaging"]}, 3),
        ("remove", {"theme": "Price"}, 2),
    ]:
        send(screen.tree, action, **fields)
        assert len(book.themes) == n_left + 1
        agree(screen.bench)
        assert len(book.themes) == n_left

    send(screen.tree, "remove_book")
    assert study.codebooks == ["Topics"]
    agree(screen.bench)
    assert study.codebooks == []


def test_the_page_keeps_an_edit_that_is_refused(screen):
    heard = replies(screen.tree)
    with pytest.raises(InputError, match="two themes called"):
        send(screen.tree, "edit", theme="Price", name="Packaging", description="long")
    assert heard == []

    send(screen.tree, "edit", theme="Price", name="Money > Price", description="long")
    assert heard == [{"edited": "Price"}]


def test_an_uploaded_table_keeps_its_ids_and_examples(study):
    screen = code_screen(study)
    heard = replies(screen.form)
    table = 'id,name,parent,examples\n7,Speed,Staff,"slow\nquick"\n8,Price,,\n'
    send(screen.form, "upload", table.encode(), name=r"C:\work\themes.csv")
    assert (heard[0]["source"], study.codebooks) == ("themes.csv", [])

    send(screen.form, "begin", name="T", several=False, lines=heard[0]["lines"])

    themes = study.codebook("T").themes
    assert themes["id"].to_dict() == {"Staff > Speed": "7", "Price": "8"}
    assert themes["examples"].iloc[0] == ["slow", "quick"]


def test_a_list_is_shown_as_a_tree_or_its_fault_is_before_it_is_used(study):
    form = code_screen(study).form
    send(form, "read", lines="1. Staff\n1.1 Manner: rude or kind")
    assert form.preview["rows"] == [("Staff", 0, "1", ""), ("Manner", 1, "1.1", "rude or kind")]

    send(form, "read", lines="Price\nprice")

    assert "twice" in form.preview["problem"]
    assert study.codebooks == []


def test_a_suggested_theme_is_added_with_its_examples_and_then_reviewed(screen, study):
    send(screen.tree, "unfit")
    examples = screen.parts["New themes"].state["found"][0]["examples"]

    send(screen.parts["New themes"], "add", name="Food>Fresh", examples=examples)

    assert study.codebook("Topics").themes["examples"]["Food > Fresh"] == examples
    assert (screen.tabs.chosen, screen.review.state["theme"]) == ("Review", "Food > Fresh")


def test_a_new_codebook_opens_but_sentiment_does_not(screen, study):
    send(screen.tree, "sentiment")
    assert screen.tree.state["book"] == "Topics"
    study.add_codebook("Kind", ["Praise"])
    assert screen.card.state["book"] == "Kind"
    send(screen.tree, "open", name="Sentiment")
    assert screen.card.state["book"] == "Sentiment"


def test_known_labels_are_charted_by_the_texts_coded(study, survey):
    labels = survey["themes"].str.join("; ")
    screen = code_screen(study, labels)
    study.add_codebook("Topics", sorted(set(survey["themes"].sum())))
    for _ in range(2):
        code(screen, survey["themes"][screen.card.state["card"]["unit"]])

    given = study.codebook("Topics").table[labels != ""]
    truth = pd.Series(labels).str.get_dummies("; ")[labels != ""][given.columns]
    micro = 2 * (given & truth).sum().sum() / (given.sum().sum() + truth.sum().sum())
    assert list(screen.chart.figure.data[0].x) == [0, 1, 2]
    assert screen.chart.figure.data[0].y[-1] == pytest.approx(micro)


class TestLanguageModel:
    @pytest.fixture
    def screen(self, support, server):
        study = Study(support, n_clusters=6, encoder="tfidf")
        book = study.add_codebook("Kinds", sorted(set(support["label"])), False, names=False)
        for row in range(0, 60, 6):
            book.code(row, [support["label"][row]])
        screen = code_screen(study)
        send(screen.tree, "model")
        send(screen.bench.model_server, "fill", name="small", address=server.url)
        return screen

    def test_a_trial_waits_for_consent_and_shows_agreement(self, screen, server, elsewhere):
        send(screen.bench.model_server, "fill", address=elsewhere)
        send(screen.model.jobs, "trial", n=8)
        assert "Up to 10 texts will go to models.invalid" in screen.bench.dialog.question["text"]
        assert server.requests == []

        agree(screen.bench)

        (author,) = screen.model.jobs.state["authors"]
        assert (author["checks"], author["agreed"], author["differing"]) == (8, 8, 0)
        assert sum(int(row[1]) for row in author["agreement"]["rows"]) == 8
        assert "That took 856 tokens" in screen.bench.model_server.status.value

    def test_a_run_keeps_to_its_budget_and_is_one_step(self, screen, server):
        send(screen.model.jobs, "run", budget=25)
        assert len(server.requests) == screen.model.jobs.state["authors"][0]["codes"] == 25

        send(screen.card, "undo")

        assert (screen.model.jobs.state["authors"], screen.card.state["coded"]) == ([], 10)

    def test_only_the_ticked_names_and_descriptions_are_used_in_one_step(self, screen):
        book = screen.deck.book
        before = book.themes
        send(screen.model.jobs, "names")
        one, other = screen.model.jobs.suggested["rows"][:2]
        assert book.themes.equals(before)

        names, words = {one["theme"]: one["suggested"]}, {other["theme"]: other["description"]}
        send(screen.model.jobs, "use", book="Kinds", names=names, descriptions=words)

        assert book.themes.index.tolist() == [one["suggested"], *before.index[1:]]
        assert book.themes["description"].tolist() == ["", "Two lines", "", "", "", ""]
        screen.study.undo()
        assert book.themes.equals(before)

    def test_a_proposal_goes_into_the_form_and_changes_nothing(self, screen):
        heard = replies(screen.form)

        send(screen.model.jobs, "propose", aim="Why do they write?")

        assert ": On " in heard[0]["lines"]
        assert (screen.form.layout.display, screen.study.codebooks) == (None, ["Kinds"])
