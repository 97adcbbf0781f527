"""Deliver in JupyterLab, in the dark theme, at 1,280 pixels beside the file browser."""

import pandas as pd
import pptx
import pytest
from playwright.sync_api import expect

from browser.lab_page import SLOW, needs_chromium, open_lab
from samekind import Study, datasets
from samekind.datasets.catalogue import EXAMPLE_OPEN_ENDS

pytestmark = needs_chromium

MARKUP = "<img src=x onerror=window.ran=1"
ARABIC, CHINESE = "التوصيل المتأخر", "包装太多"
LIKED, BETTER = EXAMPLE_OPEN_ENDS


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deliver")
    rows = datasets.load("gym_survey").frame.drop(columns="themes")
    rows.loc[:2, "text"] = [f"وصل {ARABIC} مرة أخرى اليوم", f"{CHINESE}了，很浪费", f"{MARKUP}>"]
    rows["membership"] = rows["membership"].replace({"Student": MARKUP, "Off-peak": CHINESE})
    spring, autumn = (own.drop(columns="wave") for _, own in rows.groupby("wave", sort=False))
    autumn.to_csv(folder / "autumn.csv", index=False)
    layout = {"open_end_column": "question", "id_column": "id"}
    study = Study(spring, "text", 3, encoder="tfidf", path=folder / "gym.samekind", **layout)
    study.add_codebook("Topics", ["Staff", "Price", "Pool", ARABIC, MARKUP], names=False)
    study.positions()
    with open_lab(folder, "gym.samekind", size=(1280, 900), theme="JupyterLab Dark") as lab:
        lab.run_all()
        yield lab, folder
        assert lab.page.evaluate("window.ran") is None


def is_sound(lab):
    """Whether axe-core finds nothing serious, and nothing reaches beyond the screen's side."""
    assert lab.serious_faults() == []
    return lab.page.locator(".samekind-deliver").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_screen_shows_what_the_downloads_hold(served):
    (lab, folder), page = served, served[0].page
    keys, shares = page.keyboard, page.get_by_role("group", name="Shares")
    lab.open_step("Deliver")
    expect(shares.get_by_role("heading")).to_have_count(3)
    expect(page.get_by_role("combobox", name="Wave")).to_be_hidden()
    page.get_by_role("combobox", name="Open-end").select_option(LIKED)
    expect(shares.get_by_role("heading")).to_have_count(0)

    lab.tab_to(shares.locator("[aria-current]"))
    while page.evaluate("document.activeElement.title") != ARABIC:
        keys.press("ArrowDown")
    keys.press("Enter")
    quote = page.get_by_label("Quotes").locator("p").first
    expect(quote).to_contain_text(ARABIC)
    assert quote.evaluate("el => getComputedStyle(el).direction") == "rtl"
    lab.tab_to(star := page.get_by_role("button", name="Star quote 1"))
    keys.press("Enter")
    expect(star).to_have_attribute("aria-pressed", "true")
    expect(star).to_be_focused()
    assert is_sound(lab)

    lab.click("Next month")
    page.locator(".samekind-wave-view [type=file]").set_input_files(folder / "autumn.csv")
    lab.click("Add")
    expect(page.get_by_text("What rose and fell from table 1 to autumn.csv")).to_be_visible(
        timeout=SLOW
    )
    lab.click("Score and drivers")
    page.get_by_role("combobox", name="Rating").select_option("recommend")
    expect(page.get_by_label("Net Promoter Score")).to_be_checked()
    assert is_sound(lab)
    page.get_by_role("combobox", name="Wave").select_option("autumn.csv")
    lab.click("Tables")
    page.get_by_label("Column 1").select_option("membership")
    table = page.get_by_role("region", name="Tables").get_by_role("table").first
    expect(table.get_by_role("columnheader", name=MARKUP)).to_be_visible()
    total, full = table.get_by_role("row", name="Staff").get_by_role("cell").all_inner_texts()[:2]
    assert is_sound(lab)

    lab.click("More files")
    lab.click("Title and masking…")
    page.get_by_label("The title").fill(CHINESE)
    page.get_by_label("Leave all responses out").check()
    lab.click("Done")
    rows = pd.read_excel(lab.download("Download the workbook"), engine="openpyxl")
    slides = pptx.Presentation(lab.download("Download the slides")).slides
    copy = Study.open(lab.download("More files", "Download the study"))

    counted = rows[(rows["wave"] == "autumn.csv") & (rows["question"] == LIKED)]
    by_membership = counted.groupby("membership")["Topics: Staff"].mean()
    assert total == f"{counted['Topics: Staff'].mean():.0%}"
    assert full.split()[0] == f"{by_membership['Full']:.0%}"
    assert ("text" in rows, slides[0].shapes.title.text) == (False, CHINESE)
    assert (copy.delivery.wave, copy.delivery.by) == ("autumn.csv", ("membership",))


def test_what_is_still_to_do_leads_there(served):
    lab, _ = served
    lab.open_step("Deliver")
    expect(lab.page.get_by_label("Still to do")).to_contain_text("“Topics” has no audit")

    lab.click("Audit…")

    expect(lab.page.get_by_label("Respondents to check")).to_be_visible()


def test_the_shares_can_be_read_on_a_phone(served):
    lab, _ = served
    lab.open_step("Deliver")
    lab.click("Shares and quotes")
    lab.page.get_by_role("tab", name="File Browser").click()
    lab.page.set_viewport_size({"width": 390, "height": 800})

    line = lab.page.get_by_role("group", name="Shares").get_by_title("Staff").first
    line.scroll_into_view_if_needed()
    expect(line.locator("b")).to_be_in_viewport(ratio=1)
    assert line.get_by_text("Staff").bounding_box()["width"] > 60
    assert is_sound(lab)
