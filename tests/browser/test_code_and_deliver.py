"""Code in JupyterLab, in the dark theme, at 1,280 pixels beside the file browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from samekind import Study, datasets

pytestmark = needs_chromium

MARKUP = "<img src=x onerror=window.ran=1"
ARABIC, CHINESE = "التوصيل المتأخر", "包装太多"
THEMES = f"Delivery\n  Timing: late or early\n  Drivers\nPrice\n{MARKUP}\n{ARABIC}"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coding")
    rows = datasets.load("grocery_survey").frame.drop(columns="themes")
    rows.loc[:3, "text"] = [f"وصل {ARABIC} مرة أخرى", ARABIC, f"{CHINESE}了，很浪费", f"{MARKUP}>"]
    Study(rows[:120], encoder="tfidf", path=folder / "survey.samekind").positions()
    with open_lab(folder, "survey.samekind", size=(1280, 900), theme="JupyterLab Dark") as lab:
        lab.run_all()
        lab.open_step("Code")
        yield lab, folder


@pytest.fixture
def coding(served, request):
    """The card of a new codebook that is named after the test, and what reopens that codebook."""
    (lab, folder), name = served, request.node.name[:40]
    lab.open_step("Code")
    if Study.open(folder / "survey.samekind").codebooks:
        lab.click("Code texts")
        lab.click("More for the codebook")
        lab.click("Begin another codebook…")
    lab.page.get_by_label("Themes, one to a line").fill(THEMES)
    lab.page.keyboard.type(f"\n{CHINESE}")
    lab.page.get_by_label("Name", exact=True).fill(name)
    assert lab.serious_faults() == []
    lab.page.get_by_role("button", name="Begin with these themes").dblclick()
    lab.expect_status(f"Began the codebook “{name}”")
    expect(lab.text_card).to_be_focused()
    yield lab, lambda: Study.open(folder / "survey.samekind").codebook(name)
    assert lab.page.evaluate("window.ran") is None


def is_sound(lab):
    """Whether axe-core finds nothing serious, and nothing reaches beyond the workbench's side."""
    assert lab.serious_faults() == []
    return lab.page.locator(".samekind-workbench").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_texts_are_coded_reviewed_and_audited_by_keyboard_alone(coding):
    lab, reopened = coding
    page, keys, n_cells = lab.page, lab.page.keyboard, lab.page.locator(".jp-Cell").count()
    rows = [lab.code("0", "1", "3"), lab.code("0", *"driv", "Enter")]
    keys.type("0/2nd > Smell")
    expect(page.get_by_role("option", name="New theme")).to_be_in_viewport(ratio=1)
    assert is_sound(lab)
    rows.append(lab.code("Enter"))
    keys.press("0")
    keys.insert_text(CHINESE[:2])  # as an input method does
    rows.append(lab.code("Enter"))
    undone = lab.code()
    keys.press("Control+z")
    expect(lab.text_card).to_have_attribute("data-row", str(undone))
    assert reopened().codes["themes"][rows].tolist() == [
        "Delivery > Timing; Price",
        "Delivery > Drivers",
        "2nd > Smell",
        CHINESE,
    ]

    # From now on the page turns to a card that was made ahead. No quick key is lost or misplaced.
    rows = [lab.code("0", "3") for _ in range(6)]
    lab.until(lambda: len(reopened().codes) == 10)
    assert set(reopened().codes["themes"][rows]) == {"Price"}

    lab.tab_to(page.get_by_role("button", name="Review", exact=True), "Shift+Tab")
    keys.press("Enter")
    expect(page.get_by_label("Texts to review").get_by_role("checkbox")).to_have_count(9)
    assert is_sound(lab)
    keys.type("012")
    keys.press("Enter")
    lab.expect_status("“Delivery > Timing”")
    assert reopened().n_coded == 19

    lab.tab_to(page.get_by_role("button", name="Audit", exact=True), "Shift+Tab")
    keys.press("Enter")
    lab.tab_to(page.get_by_label("Respondents to check"))
    keys.type("3\n")
    expect(lab.text_card).to_contain_text("Audit: ")
    while "Audit: 1 left" not in lab.text_card.text_content():
        lab.code()
    keys.press("Enter")
    expect(page.get_by_role("heading", name="3 respondents checked")).to_be_visible()
    assert is_sound(lab)
    keys.type("dd")  # JupyterLab's own keys for deleting the cell
    assert page.locator(".jp-Cell").count() == n_cells


def test_themes_are_edited_in_place_and_none_goes_unasked(coding):
    lab, reopened = coding
    page, keys = lab.page, lab.page.keyboard
    lab.tab_to(page.get_by_label("Tick Delivery", exact=True))
    for key in ["ArrowDown"] * 3 + ["Tab", "Enter", "Home"]:
        keys.press(key)
    assert is_sound(lab)
    keys.type("Money > \n")
    lab.expect_status("Money")

    for name in (ARABIC, "Delivery > Timing"):
        page.get_by_role("checkbox", name=f"Tick {name}").check()
    lab.click("Merge 2…")
    expect(page.get_by_role("dialog")).to_contain_text(ARABIC)
    keys.press("Enter")  # Cancel has the focus
    lab.click(f"Edit {CHINESE}")
    lab.click("Remove…")
    page.get_by_role("dialog").get_by_role("button", name="Remove").dblclick()
    lab.expect_status("Removed")

    themes = pd.read_csv(lab.download("More for the codebook", "Download the themes"))
    assert set(themes["name"]) == {"Timing", "Drivers", "Price", MARKUP, ARABIC}
    assert "Money > Price" in reopened().themes.index
    for view in ("New themes", "Confusions"):
        lab.click(view)
        expect(page.get_by_text("Looking…").filter(visible=True)).to_have_count(0)
        assert is_sound(lab)
