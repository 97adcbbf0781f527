"""The grid of a wide survey in JupyterLab, by keyboard, at 1,280 pixels beside the file browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from samekind import Study, datasets

pytestmark = needs_chromium

MARKUP, ARABIC = "<img src=x onerror=window.ran=1> zebra", "وصل التوصيل متأخرا zebra"
GUESS = ".samekind-coding-guess"
THEMES = "101\tDelivery\n102\tPrice\n103\tPackaging"


def new_study(**settings):
    texts = datasets.load("grocery_survey").frame["text"].dropna().drop_duplicates().tolist()
    rows = pd.DataFrame({"good": texts[:60], "bad": [MARKUP, ARABIC, *texts[60:118]]})
    return Study(rows, open_ends=["good", "bad"], encoder="tfidf", **settings)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    new_study(path=folder / "survey.samekind").positions()
    with open_lab(folder, "survey.samekind", size=(1280, 900)) as lab:
        lab.run_all()
        lab.open_step("Code")
        lab.page.get_by_label("Themes, one to a line").fill(THEMES)
        tree = lab.page.get_by_label("The list as it is read").get_by_role("listitem")
        expect(tree).to_have_text(["101 Delivery", "102 Price", "103 Packaging"])
        lab.click("Begin with these themes")
        expect(lab.text_card).to_be_focused()
        yield lab, lambda: Study.open(folder / "survey.samekind").codebook("Themes"), folder
        assert lab.page.evaluate("window.ran") is None


def test_a_tick_looks_unlike_a_guess_and_follows_its_theme_to_a_new_name(served):
    lab, *_ = served
    guesses, ticked = (lab.text_card.locator(own) for own in (GUESS, "[aria-checked=true]"))
    expect(guesses).to_have_count(ticked.count())
    lab.page.keyboard.type("03")
    expect(guesses).to_have_count(0)

    for old, new in [("Packaging", "Boxes"), ("Boxes", "Packaging")]:
        lab.click(f"Edit {old}")
        lab.enter(lab.page.get_by_label("Name, or Parent > Name"), new)
        expect(ticked).to_have_accessible_name(new)


def test_responses_are_found_and_coded_one_and_many_at_a_time(served):
    lab, reopened, _ = served
    page, keys = lab.page, lab.page.keyboard
    lab.click("All responses")
    lab.enter(page.get_by_label("Search the responses"), "zebra")
    texts = page.locator(".samekind-grid-words")
    expect(texts).to_have_text([MARKUP, ARABIC])
    assert texts.last.evaluate("el => getComputedStyle(el).direction") == "rtl"

    lab.tab_to(page.get_by_role("button", name="Edit the themes of 1"))
    for key in ("ArrowDown", "Enter"):
        keys.press(key)
    while (remove := page.locator(".samekind-grid-editor li button")).count():
        remove.first.press("Enter")
    assert lab.serious_faults() == []
    keys.type("Pr\n\n")
    lab.expect_status("Coded 1 text: “Price”")
    expect(page.get_by_role("button", name="Edit the themes of 2: Price")).to_be_focused()

    page.get_by_label("Tick all that are listed").check()
    lab.enter(page.get_by_label("Theme to give or take"), "Animals")
    keys.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Give").click()
    lab.expect_status("Gave “Animals” to 2 responses.")

    expect(page.locator(".samekind-grid-rows .samekind-grid-own")).to_have_count(3)
    themes = reopened().codes["themes"].to_dict()
    assert themes == {(1, "bad"): "Price; Animals", (0, "bad"): "Animals"}
    assert lab.serious_faults() == []
    assert page.locator(".samekind-grid-rows").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_disagreement_with_a_colleague_is_settled_on_screen(served):
    lab, reopened, folder = served
    page, theirs = lab.page, new_study().add_codebook("Themes", ["Delivery", "Price", "Packaging"])
    theirs.code(5, ["Packaging"], open_end="good")
    reopened().code(5, ["Price"], open_end="good")
    lab.click("Code texts")
    lab.code()  # a step here brings in the one that was taken beside the page
    lab.click("More for the codebook")
    lab.click("Code with a colleague…")
    page.get_by_label("Their name").fill("Sam")
    file = theirs.export_codes(folder / "sam.csv")
    page.locator(".samekind-drawer [type=file]").set_input_files(file)
    settle = page.get_by_role("button", name="Settle 1 disagreement")
    expect(settle).to_be_visible()
    assert lab.serious_faults() == []

    settle.click()
    lab.click("Take theirs")

    lab.expect_status("Coded 1 text: “Packaging”")
    assert reopened().disagreements("Sam").empty
