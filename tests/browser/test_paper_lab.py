"""What the notebooks after DASCM's share, tried on DCISR's in real Chromium."""

from playwright.sync_api import expect

from browser.lab_page import SLOW, needs_chromium, running_paper

pytestmark = needs_chromium


def test_a_slider_a_click_on_the_map_and_the_way_into_the_workbench(tmp_path):
    with running_paper(tmp_path, "02_dcisr.ipynb") as lab:
        page = lab.page
        expect(page.locator(".samekind-training")).to_contain_text("Trained for", timeout=SLOW)

        readout = page.locator(".samekind-controls .widget-readout").first
        lab.enter(readout, "0.9")
        expect(page.locator(".js-plotly-plot", has_text="λ₁ = 0.9")).to_be_visible()

        document = page.locator(".samekind-controls input[type=number]")
        lab.enter(document, "7")
        chosen = page.locator(".js-plotly-plot", has_text="document 7").first
        chosen.scroll_into_view_if_needed()
        x, y = lab.spots(0, chosen)[20]
        lab.until(
            lambda: (
                page.mouse.move(x - 1, y)
                or page.mouse.click(x, y, delay=100)
                or document.input_value() == "20"
            )
        )

        lab.click("Open the workbench")
        lab.wait_for_question()
        lab.card.click()
        lab.press("y")
        expect(lab.card).to_contain_text("1 answered")
