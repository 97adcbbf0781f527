"""The DASCM notebook in JupyterLab, in real Chromium."""

from playwright.sync_api import expect

from browser.lab_page import needs_chromium, running_paper

pytestmark = needs_chromium


def test_training_answering_and_retraining(tmp_path):
    with running_paper(tmp_path, "01_dascm.ipynb", n_simulated=40) as lab:
        page, panel = lab.page, lab.page.locator(".samekind-questions")
        lab.wait_for_question()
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
        expect(panel.locator(".js-plotly-plot", has_text="clustering loss")).to_be_visible()
        expect(panel.locator(".js-plotly-plot", has_text="edge text")).to_be_visible()
