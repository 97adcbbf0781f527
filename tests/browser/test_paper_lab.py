"""The papers' notebooks in JupyterLab, in real Chromium. The last three share DCISR's widgets."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.spatial import KDTree

from browser.lab_page import SLOW, needs_chromium, running_papers

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("papers")


@pytest.fixture(scope="module")
def lab(folder):
    with running_papers(folder, "01_dascm.ipynb", "02_dcisr.ipynb") as lab:
        trained = lab.page.locator(".samekind-training", has_text="Trained for")
        expect(trained).to_have_count(2, timeout=SLOW)
        yield lab


def test_run_all_returns_to_the_papers_idea_and_its_picture(lab):
    picture = lab.page.get_by_role("img", name="A text between two clusters")

    expect(picture).to_be_in_viewport()
    assert picture.evaluate("el => el.naturalWidth") > 0
    expect(lab.page.get_by_text("n_simulated = 50")).to_be_hidden()


def test_answering_simulating_and_retraining(lab, folder):
    panel = lab.page.locator(".samekind-questions")
    card = panel.locator(".samekind-card")
    panel.evaluate("el => el.scrollIntoView()")

    card.click()
    lab.page.keyboard.press("y")
    expect(card).to_contain_text("1 answer gave 1 yes pair")
    panel.locator("input[type=number]").fill("40")
    panel.get_by_role("button", name="Simulate").click()
    expect(card).to_contain_text("41 answered")
    panel.get_by_role("button", name="Retrain").click()

    expect(panel).to_contain_text("Trained for")
    chart = panel.locator(".js-plotly-plot", has_text="ARI")
    lab.until(lambda: chart.evaluate("el => el.data[0].x.at(-1)") == 41)
    expect(panel.locator(".js-plotly-plot", has_text="edge text")).to_be_visible()
    runs = lab.page.locator(".samekind-runs").first
    runs.scroll_into_view_if_needed()
    expect(runs.locator("table")).to_contain_text("Run 1, retrained")
    expect(runs.locator(".js-plotly-plot", has_text="known label")).to_have_count(2)
    saved = pd.read_csv(folder / "samekind-work" / "dascm_support_sample_answers.csv")
    assert saved["answer"].tolist() == ["yes"]


def test_a_slider_a_click_on_the_map_and_the_way_into_the_workbench(lab):
    page = lab.page
    page.locator(".widget-slider", has_text="λ₁").first.locator(".noUi-handle").press("ArrowRight")
    expect(page.locator(".js-plotly-plot", has_text="λ₁ = 0.6")).to_be_visible()

    document = page.locator(".samekind-controls input[type=text]")
    lab.enter(document, "7")
    expect(page.locator(".js-plotly-plot", has_text="document 7")).to_have_count(2)
    raw = page.locator(".js-plotly-plot", has_text="its links").first

    def a_click_chooses_the_loneliest_point():
        raw.evaluate("el => el.scrollIntoView({block: 'center'})")
        spots = lab.spots(0, raw)
        row = KDTree(spots).query(spots, 2)[0][:, 1].argmax()
        page.mouse.move(*spots[row], steps=2)
        page.mouse.click(*spots[row], delay=100)
        return document.input_value() == str(row)

    lab.until(a_click_chooses_the_loneliest_point)

    learnt = page.locator(".samekind-learnt")
    if (opening := learnt.get_by_role("button", name="Open the workbench")).is_visible():
        opening.click()
    card = learnt.locator(".samekind-card[data-question*='-']")
    card.click(timeout=SLOW)
    page.keyboard.press("y")
    expect(card).to_contain_text("1 answered")


# Holds an output's wait for its widget until the widgets are restored, as a busy page does.
# Every other wait then ends so late that its output has already been redrawn.
BUSY_PAGE = """
const later = window.setTimeout;
const isRestored = () => document.head.textContent.includes(".samekind-lesson");
let nReleased = 0;
window.nHeld = 0;
const release = (act) => later(() => (act(), window.nHeld--), nReleased++ % 2 ? 9000 : 2000);
const hold = (act) => (isRestored() ? release(act) : later(() => hold(act), 500));
window.setTimeout = (act, ...rest) =>
  new Error().stack.includes("get_model") ? (window.nHeld++, hold(act)) : later(act, ...rest);
"""


def test_the_widgets_return_after_a_reload_that_keeps_the_page_busy(lab):
    lab.menu("File", "Save Notebook")
    expect(lab.page.locator(".jp-mod-dirty")).to_have_count(0)
    lab.page.add_init_script(BUSY_PAGE)

    lab.page.reload()

    expect(lab.page.locator(".samekind-lesson").first).to_be_attached(timeout=SLOW)
    lab.page.wait_for_function("nHeld === 0", timeout=SLOW)
    expect(lab.page.locator(".samekind-training", has_text="Trained for").first).to_be_attached()
    expect(lab.page.get_by_text("model not found")).to_have_count(0)
