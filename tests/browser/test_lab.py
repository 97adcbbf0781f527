"""The main notebook in JupyterLab, in real Chromium."""

from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from samekind import Study

pytestmark = needs_chromium

DARK = "JupyterLab Dark"
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> $a$'


def test_answering_undoing_and_restarting(english, support, tmp_path):
    support.to_csv(tmp_path / "messages.csv", index=False)
    work = tmp_path / "samekind-work"

    with open_lab(tmp_path, "messages.csv") as lab:
        lab.run_all()
        lab.card.click()
        cards = [lab.texts()]
        for key in "nyNs":
            lab.press(key)
            cards.append(lab.texts())
        assert set(cards[-1]) <= set(support["text"])

        lab.press("u")
        assert lab.texts() == cards[3]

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

        lab.page.get_by_placeholder("Search the texts").press_sequentially("yns")
        expect(lab.page.get_by_placeholder("Search the texts")).to_have_value("yns")

    study = Study.open(work / "messages.samekind")
    assert study.answers["answer"].tolist() == [False, True, False, True]


def test_texts_stay_text_and_on_this_machine_and_a_reload_shows_the_present(support, tmp_path):
    support.assign(text=MARKUP + " " + support["text"]).to_csv(tmp_path / "in.csv", index=False)

    with open_lab(tmp_path, "in.csv", "--encoder=tfidf", size=(1280, 800), theme=DARK) as lab:
        requests = []
        lab.page.on("request", lambda request: requests.append(request.url))
        lab.run_all()
        assert all(text.startswith(MARKUP) for text in lab.texts())

        lab.wait_for_map()
        lab.card.click()
        lab.press("n")
        lab.page.mouse.move(*lab.points()[0])
        expect(lab.page.locator(".samekind-map-tip")).to_contain_text("<img src=x onerror=")
        lab.page.locator(".samekind-tree-name").first.click()
        expect(lab.page.locator(".samekind-texts")).to_contain_text(MARKUP)
        assert lab.page.evaluate("window.ran") is None
        assert lab.serious_faults() == []
        frame = lab.page.locator(".samekind-workbench")
        assert frame.evaluate("el => el.scrollWidth <= el.clientWidth")

        expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)

        lab.click("Audit")
        expect(lab.card).to_contain_text("Audit, 40 to go")
        lab.card.focus()
        n_answers = 1
        while "to go:" in lab.card.text_content():
            lab.page.keyboard.press("n")
            expect(lab.card).to_have_attribute("data-saved", str(n_answers := n_answers + 1))
        lab.expect_status("The audit is over.")
        expect(lab.page.get_by_role("button", name="Use corrections")).to_be_visible()
        on_map, status = lab.map.bounding_box(), lab.status.bounding_box()
        assert on_map["y"] + on_map["height"] <= status["y"]

        pair = lab.texts()
        lab.menu("File", "Save All")
        expect(lab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        lab.page.reload()
        lab.wait_for_workbench()
        expect(lab.card).to_contain_text(f"{n_answers} answered")
        assert lab.texts() == pair

    local = ("http://localhost:", "http://127.0.0.1:", "blob:", "data:", "file:")
    assert [url for url in requests if not url.startswith(local)] == []
