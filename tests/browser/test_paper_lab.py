"""What the notebooks after DASCM's share, tried on DCISR's in real Chromium."""

import nbformat
import pytest
from playwright.sync_api import expect

from browser.lab_page import CHROMIUM, SLOW, open_lab
from helpers import ROOT

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


def test_a_slider_a_click_on_the_map_and_the_way_into_the_workbench(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "02_dcisr.ipynb", 4)
    notebook.cells[1].source += '\ndata, preset = "support_sample", "smoke"'
    (tmp_path / "samekind-work").mkdir()
    nbformat.write(notebook, tmp_path / "samekind-work" / "00_your_texts.ipynb")

    with open_lab(tmp_path) as lab:
        page = lab.page
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=SLOW)
        lab.menu("Run", "Run All Cells")
        expect(page.locator(".samekind-training")).to_contain_text("Trained for", timeout=SLOW)

        readout = page.locator(".samekind-controls .widget-readout").first
        lab.enter(readout, "0.9")
        expect(page.locator(".js-plotly-plot", has_text="λ₁ = 0.9")).to_be_visible()

        document = page.locator(".samekind-controls input[type=number]")
        lab.enter(document, "7")
        chosen = page.locator(".js-plotly-plot", has_text="document 7").first
        chosen.scroll_into_view_if_needed()
        x, y = chosen.evaluate(
            """el => {
                const { xaxis: h, yaxis: v } = el._fullLayout, { x, y } = el._fullData[0];
                const { left, top } = el.getBoundingClientRect();
                return [left + h._offset + h.l2p(x[20]), top + v._offset + v.l2p(y[20])];
            }"""
        )
        lab.until(
            lambda: (
                page.mouse.move(x - 1, y)
                or page.mouse.click(x, y, delay=100)
                or document.input_value() == "20"
            )
        )

        lab.click("Open the workbench")
        page.locator(".samekind-card[data-question*='-']").wait_for(timeout=SLOW)
        lab.card.click()
        lab.press("y")
        expect(lab.card).to_contain_text("1 answered")
