"""The workbench's Python side. tests/browser drives the page."""

import gc
import threading
import weakref

import pandas as pd
import pytest

from helpers import answerer, blob_study, send
from samekind import InputError, Study, tasks
from samekind_widgets import Workbench
from samekind_widgets.workbench import places


def find(bench):
    return bench.screens["Find"]


def press(bench, same=None, action="answer", asked=None):
    fields = (
        {"id": asked or find(bench).card.card.get("id"), "same": same} if action == "answer" else {}
    )
    send(find(bench).card, action, **fields)


@pytest.mark.parametrize("background", [False, True])
def test_an_answer_moves_the_card_the_chart_and_the_line_on_the_map(study, background):
    bench = Workbench(study, background=background)
    bench.wait()
    find(bench).quality.chart.click()

    for same in (True, False):
        press(bench, same)
        bench.wait()

    question = study.next_question()
    ends = study.distinct.index.get_indexer([question.left, question.right])
    assert study.answers["answer"].tolist() == [True, False]
    assert find(bench).card.card["left"] == question.left_text
    assert list(find(bench).chart.figure.data[1].y) == study.answers["moved"].tolist()
    assert find(bench).map.marks["asked"] == sorted(ends)


def test_a_stale_answer_is_ignored_and_undo_brings_its_question_back(study):
    bench = Workbench(study, background=False)
    first = find(bench).card.card["id"]

    press(bench, True)
    press(bench, False, asked=first)
    assert study.answers["answer"].tolist() == [True]

    press(bench, action="undo")
    assert (find(bench).card.card["id"], find(bench).card.card["answers"]) == (first, 0)


def test_answers_given_from_code_are_shown_with_their_scores(study, support):
    bench = Workbench(study, labels=support["label"], background=False)

    study.run(answerer(support), 25)

    assert find(bench).card.card["answers"] == 25
    assert [trace.name[:3] for trace in find(bench).chart.figure.data] == ["ACC", "NMI", "ARI"]
    assert {row["name"] for row in find(bench).browser.tree.rows} == set(study.groups["name"])


def test_the_card_does_not_wait_for_the_map(study, monkeypatch):
    release, positions = threading.Event(), study.positions
    monkeypatch.setattr(
        study, "positions", lambda quick=False, **_: (quick or release.wait()) and positions(True)
    )
    bench = Workbench(study, background=True)
    try:
        bench.wait_for_card()
        press(bench, True, asked=study.next_question().id)
        bench.wait_for_card()

        assert find(bench).card.card["answers"] == 1
    finally:
        release.set()
        bench.wait()


def test_an_error_goes_to_the_status_line_until_the_next_step(study):
    bench = Workbench(study, background=True)

    bench.take_step(study.split, "<b>")
    bench.wait()
    assert "There is no group &#x27;&lt;b&gt;" in bench.status.value

    bench.take_step(study.rename, 0, "أغنية")
    bench.wait()
    assert "There is no group" not in bench.status.value
    assert "“<bdi>أغنية</bdi>”" in bench.status.value


def test_a_screen_is_built_when_it_is_first_opened(study):
    bench = Workbench(study, background=False)
    assert list(bench.screens) == ["Find"]

    send(bench.header, "turn", step="Deliver")

    assert [screen.layout.display for screen in bench.screens.values()] == ["none", None]


def test_what_is_to_be_confirmed_is_done_once_and_only_on_a_yes(study):
    bench, done = Workbench(study, background=False), []

    for choice in (None, "Replace"):
        bench.confirm("Replace it?", "It is there already.", "Replace", lambda: done.append(1))
        serial = bench.dialog.question["serial"]
        for again in (choice, "Replace"):
            send(bench.dialog, "reply", serial=serial, choice=again)

    assert done == [1]


@pytest.mark.parametrize("key", ["y", "n"])
def test_the_card_that_is_sent_ahead_is_the_one_that_comes(study, key):
    bench = Workbench(study, background=False)
    card = find(bench).card

    for _ in range(8):
        ahead = card.ahead[key]
        press(bench, key == "y")
        assert ahead.items() <= card.card.items()


def test_a_groups_list_follows_a_split_and_back_leads_to_it_from_a_text(study):
    bench = Workbench(study, background=False)
    browser = find(bench).browser
    send(browser.tree, "open", group=0)
    before = browser.texts.listing["total"]

    send(browser.texts, "split", group=0)
    assert browser.texts.listing["total"] == len(study.members(0)) < before

    send(browser.texts, "open", row=5)
    assert browser.texts.listing["whole"] == study.column("text")[5]
    send(browser.texts, "back")
    assert browser.texts.listing["group"] == 0
    send(browser.texts, "back")
    assert (browser.tree.layout.display, browser.texts.layout.display) == (None, "none")


def test_without_threads_an_error_is_raised(study, monkeypatch):
    def fail(*_, **__):
        raise InputError("no map")

    monkeypatch.setattr(study, "positions", fail)

    with pytest.raises(InputError, match="no map"):
        Workbench(study, background=False)


def test_a_study_without_questions_is_shown():
    bench = Workbench(Study(["same"] * 3, encoder="tfidf"), background=False)

    assert "id" not in find(bench).card.card
    assert len(find(bench).browser.tree.rows) == 1


def test_an_unticked_text_stays_where_it_is():
    study = blob_study([60, 32], n_clusters=2)[0]
    bench, before = Workbench(study, background=False), study.labels
    find(bench).browser.lasso(pd.Index(range(60, 92)))

    serial = find(bench).browser.texts.listing["serial"]
    send(
        find(bench).browser.texts,
        "move",
        serial=serial,
        everything=True,
        toggled=[60, 61],
        to="New",
        followers=False,
    )

    assert (study.labels != before).nonzero()[0].tolist() == list(range(62, 92))


def test_an_audits_corrections_are_offered_once_it_is_over(study, support):
    bench = Workbench(study, background=False)
    assert find(bench).quality.apply.layout.display == "none"
    find(bench).quality.button.click()
    study.run(answerer(support), 39)
    press(bench, True)
    assert "The audit is over." in bench.status.value
    assert find(bench).quality.apply.layout.display != "none"

    find(bench).quality.apply.click()

    assert study.last_step.startswith("Learnt from")
    assert find(bench).quality.apply.layout.display == "none"


def test_a_step_that_was_saved_before_a_cancel_is_said_to_stand(study):
    bench = Workbench(study, background=False)

    def rename_and_wait():
        study.rename(0, "Mine")
        raise tasks.Cancelled

    bench.submit(rename_and_wait)

    assert "Mine</bdi>”. The rest was cancelled." in bench.status.value


def test_a_closed_workbench_lets_its_study_go(support):
    study = Study(support, encoder="tfidf")
    bench, alive = Workbench(study, background=False), weakref.ref(study)
    for panel in ("model", "pool"):
        bench.drawer.show(panel, getattr(bench.screens["Find"], panel))

    bench.close()
    del bench, study
    gc.collect()

    assert alive() is None


@pytest.fixture
def wide(support):
    texts = support["text"].tolist()
    frame = pd.DataFrame({"Q1": texts[:48], "Q2": texts[48:], "region": ["N", "S"] * 24})
    return Study(frame, open_ends={"Q1": "Why?", "Q2": "What else?"}, encoder="tfidf")


def test_a_wide_study_is_asked_about_read_and_edited_by_row_and_open_end(wide):
    bench = Workbench(wide, background=False)
    screen, asked = find(bench), wide.next_question()
    titles = {"Q1": "Why?", "Q2": "What else?"}
    assert screen.card.card["over"] == [titles[asked.left_open_end], titles[asked.right_open_end]]
    ringed = wide.distinct["text"].iloc[screen.map.marks["asked"]]
    assert set(ringed) == {asked.left_text, asked.right_text}
    press(bench, False)
    send(screen.map, "colour", by="region")
    send(screen.map, "name", point=0, finer=False)
    assert screen.browser.texts.listing["group"] == wide.distinct["group"].iloc[0]

    send(screen.browser.texts, "open", row=[3, "Q2"])
    listing = screen.browser.texts.listing
    assert listing["whole"] == wide.column("Q2")[3]
    assert listing["items"][0]["open_end"] == "What else?"
    ticks = {"serial": listing["serial"], "everything": False, "toggled": [[3, "Q2"]]}
    send(screen.browser.texts, "move", **ticks, to="Mine", followers=False)

    assert wide.members("Mine").index.tolist() == [(3, "Q2")]
    send(bench.header, "history")
    assert [step["action"] for step in bench.drawer.panel.list.steps] == ["move", "answer"]


@pytest.mark.parametrize(
    ("open_ends", "asked", "titles"),
    [
        (["text"], "", {}),
        (["Why did you write?"], "Why did you write?", {}),
        ({"text": "Why?"}, "Why?", {}),
        ({"text": "", "Q2": "What else?"}, "text", {"text": "text", "Q2": "What else?"}),
    ],
)
def test_find_and_code_give_an_open_end_the_same_title(open_ends, asked, titles):
    frame = pd.DataFrame({name: [f"late {name}", f"dear {name}"] for name in open_ends})
    study = Study(frame, open_ends=open_ends, encoder="tfidf")

    assert (places.question(study, 0), places.titles(study)) == (asked, titles)


def test_find_in_one_open_end_shows_only_its_texts(wide):
    bench = Workbench(wide, background=False)
    browser = find(bench).browser

    send(browser.search_bar, "find_in", open_end="Q2")

    assert sum(row["size"] for row in browser.tree.rows) == 48
    assert len(find(bench).map.points) == 48 * 2 * 4
    browser.search("the", False, None, None)
    assert {item["row"][1] for item in browser.texts.listing["items"]} == {"Q2"}
    send(browser.search_bar, "find_in", open_end="")
    assert sum(row["size"] for row in browser.tree.rows) == 96


def test_a_broader_draft_has_fewer_themes_and_one_press_makes_it_a_codebook(study):
    bench = Workbench(study, background=False)
    send(find(bench).browser.tree, "draft")
    frame = find(bench).draft.frame
    n_at_first = len(frame.draft["themes"])

    send(frame, "resize", size=6)
    names = [theme["name"] for theme in frame.draft["themes"]]
    for _ in range(2):
        send(frame, "use", size=6)

    assert 0 < len(names) <= 6 < n_at_first
    assert (study.codebooks, bench.step) == (["Themes"], "Code")
    assert study.codebook("Themes").themes["name"].tolist() == names
