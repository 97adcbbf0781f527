"""The main notebook in JupyterLab, in real Chromium."""

import pandas as pd
from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from samekind import Study

pytestmark = needs_chromium

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> $a$'


def test_answering_undoing_restarting_and_exporting(english, support, tmp_path):
    support.to_csv(tmp_path / "messages.csv", index=False)
    work = tmp_path / "samekind-work"

    with open_lab(tmp_path, "messages.csv") as lab:
        lab.run_all()
        lab.card.click()
        cards = [lab.texts()]
        for key in "nyNs":
            lab.press(key)
            cards.append(lab.texts())
        lab.until(lambda: lab.traces(1)[0]["x"] == [1, 2, 3, 4])
        assert set(cards[-1]) <= set(support["text"])

        lab.press("u")
        assert lab.texts() == cards[3]
        lab.until(lambda: lab.traces(1)[0]["x"] == [1, 2, 3])

        # JupyterLab's own keys for deleting the cell and making it Markdown.
        n_cells = lab.page.locator(".jp-Cell").count()
        lab.page.keyboard.type("ddm")
        lab.page.get_by_role("button", name="Yes Y").click()
        expect(lab.card).to_contain_text("4 answered")
        assert lab.page.locator(".jp-Cell").count() == n_cells
        open_question = lab.texts()

        lab.restart_and_run_all()
        expect(lab.card).to_contain_text("4 answered")
        assert lab.texts() == open_question
        assert lab.traces(1)[0]["x"] == [1, 2, 3, 4]

        lab.page.locator(".samekind-export input").fill("")
        lab.page.keyboard.type("yns.csv")
        lab.click("Export")
        expect(lab.status).to_contain_text("Exported to yns.csv")

    study = Study.open(work / "messages.samekind")
    assert study.answers["answer"].tolist() == [False, True, False, True]
    assert pd.read_csv(work / "yns.csv")["group"].tolist() == study.labels.tolist()


def test_texts_stay_text_and_on_this_machine_and_a_reload_shows_the_present(support, tmp_path):
    support.assign(text=MARKUP + " " + support["text"]).to_csv(tmp_path / "in.csv", index=False)

    with open_lab(tmp_path, "in.csv", "--encoder=tfidf") as lab:
        requests = []
        lab.page.on("request", lambda request: requests.append(request.url))
        lab.run_all()
        assert all(text.startswith(MARKUP) for text in lab.texts())
        expect(lab.page.locator(".samekind-groups")).to_contain_text(MARKUP)

        plot = lab.page.locator(".samekind-figure .js-plotly-plot").first
        lab.wait_for_map()
        lab.card.click()
        lab.press("n")
        lab.until(lambda: lab.traces(1)[0]["x"] == [1])
        lab.until(lambda: lab.hover_over_pair() and plot.locator(".hovertext").count())
        expect(plot.locator(".hovertext")).to_contain_text("<img src=x onerror=")
        assert lab.page.evaluate("window.ran") is None
        buttons = plot.locator(".modebar-btn").evaluate_all("all => all.map(b => b.dataset.title)")
        assert "Zoom" in buttons
        assert not any("Share" in title or "Cloud" in title for title in buttons)

        pair = lab.traces(0)[3]
        lab.menu("File", "Save All")
        expect(lab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        lab.page.reload()
        lab.wait_for_workbench()
        expect(lab.card).to_contain_text("1 answered")
        assert lab.traces(0)[3] == pair

    local = ("http://localhost:", "http://127.0.0.1:", "blob:", "data:", "file:")
    assert [url for url in requests if not url.startswith(local)] == []
