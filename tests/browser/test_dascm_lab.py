"""The DASCM notebook in JupyterLab, in real Chromium."""

import nbformat
import pytest
from playwright.sync_api import expect

from browser.lab_page import CHROMIUM, SLOW, open_lab
from helpers import ROOT

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


def test_training_answering_and_retraining(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "01_dascm.ipynb", 4)
    notebook.cells[1].source += '\ndata, preset, n_simulated = "support_sample", "smoke", 40'
    # `samekind lab` opens the notebook of this name, and keeps one that is there already.
    (tmp_path / "samekind-work").mkdir()
    nbformat.write(notebook, tmp_path / "samekind-work" / "00_your_texts.ipynb")

    with open_lab(tmp_path) as lab:
        page, panel = lab.page, lab.page.locator(".samekind-questions")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=SLOW)
        lab.menu("Run", "Run All Cells")
        page.locator(".samekind-card[data-question*='-']").wait_for(state="attached", timeout=SLOW)
        expect(page.locator(".samekind-training").first).to_contain_text("Trained for")
        panel.evaluate("el => el.scrollIntoView()")

        lab.card.click()
        lab.press("y")
        expect(lab.card).to_contain_text("1 answer gave 1 yes pair")
        panel.get_by_role("button", name="Simulate").click()
        expect(lab.card).to_contain_text("41 answered")
        panel.get_by_role("button", name="Retrain").click()

        expect(panel).to_contain_text("Trained for")
        chart = panel.locator(".js-plotly-plot", has_text="ARI")
        lab.until(lambda: chart.evaluate("el => [...el.data[0].x]") == [0, 41])
        expect(panel.locator(".js-plotly-plot", has_text="reconstruction loss")).to_be_visible()
        expect(panel.locator(".js-plotly-plot", has_text="edge text")).to_be_visible()
