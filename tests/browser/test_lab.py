"""The main notebook in JupyterLab, at 1,280 pixels beside the file browser.

Starting JupyterLab is slow, so the tests share one. Each class opens a study of its own in it.
"""

import itertools
import threading

import pandas as pd
import pptx
import pytest
from playwright.sync_api import expect

from browser.lab_page import SLOW, needs_chromium, open_lab
from chat_server import completion, serving
from samekind import Study, datasets
from samekind.datasets.catalogue import EXAMPLE_OPEN_ENDS

pytestmark = needs_chromium

SCRIPTS = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> $a$'
ZEBRA_MARKUP, ZEBRA_ARABIC = "<img src=x onerror=window.ran=1> zebra", "وصل التوصيل متأخرا zebra"
MARKUP, ARABIC, CHINESE = "<img src=x onerror=window.ran=1", "التوصيل المتأخر", "包装太多"
THEMES = f"Delivery\n  Timing: late or early\n  Drivers\nPrice\n{MARKUP}\n{ARABIC}"
LIKED, BETTER = EXAMPLE_OPEN_ENDS
DELIVER = ".samekind-deliver"
GUESS = ".samekind-coding-guess"
PRICE = completion({"themes": ["Price"], "cant_tell": False})
LOCAL = ("http://localhost:", "http://127.0.0.1:", "blob:", "data:", "file:")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def lab(folder):
    """Whatever the tests do, no text may run as a script and no request may leave the machine."""
    rows, requests = datasets.load("support_sample").frame, []
    rows.assign(text=SCRIPTS + " " + rows["text"]).to_csv(folder / "in.csv", index=False)
    with open_lab(folder, "in.csv", "--encoder=tfidf", size=(1280, 900)) as lab:
        lab.page.on("request", lambda request: requests.append(request.url))
        lab.run_all()
        yield lab
        assert lab.page.evaluate("window.ran") is None
    assert [url for url in requests if not url.startswith(LOCAL)] == []


def test_texts_stay_text_and_the_page_fits(lab):
    assert [text[: len(SCRIPTS)] for text in lab.texts()] == [SCRIPTS] * 2
    lab.wait_for_map()

    lab.page.mouse.move(*lab.points()[0])
    expect(lab.page.locator(".samekind-map-tip")).to_contain_text("<img src=x onerror=")
    lab.page.locator(".samekind-tree-name").first.click()
    expect(lab.page.locator(".samekind-texts")).to_contain_text(SCRIPTS)

    assert lab.page.evaluate("window.ran") is None
    assert lab.is_sound()
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)


def test_answers_and_an_audit_outlast_a_restart_and_a_reload(lab, folder):
    page = lab.page
    lab.card.click()
    cards = [lab.texts()]
    for key in "nyNs":
        lab.press(key)
        cards.append(lab.texts())
    assert set(cards[-1]) <= set(pd.read_csv(folder / "in.csv")["text"])
    lab.press("u")
    expect(page.locator(".samekind-card-text")).to_have_text(cards[3])

    n_cells = page.locator(".jp-Cell").count()
    page.keyboard.type("ddm")  # JupyterLab's own keys for deleting the cell and making it Markdown
    page.get_by_role("button", name="Yes Y").click()
    expect(lab.card).to_have_attribute("data-saved", "4")
    assert page.locator(".jp-Cell").count() == n_cells
    open_question = lab.texts()

    # All but the last of an audit's answers are given from code, since each costs a redraw.
    study = Study.open(folder / "samekind-work" / "in.samekind")
    assert study.answers["answer"].tolist() == [False, True, False, True]
    assert [study.next_question().left_text, study.next_question().right_text] == open_question
    study.audit(40)
    while (question := study.next_question()).move == "audit":
        study.answer(question, False)
    study.undo()
    lab.restart_and_run_all()
    expect(lab.card).to_contain_text(f"{study.n_answers} answered")
    assert lab.texts() == [study.next_question().left_text, study.next_question().right_text]
    page.get_by_placeholder("Search the texts").press_sequentially("yns")
    expect(page.get_by_placeholder("Search the texts")).to_have_value("yns")
    lab.click("No N")
    lab.expect_status("The audit is over.")
    expect(page.get_by_role("button", name="Use corrections")).to_be_visible()
    on_map, status = lab.map.bounding_box(), lab.status.bounding_box()
    assert on_map["y"] + on_map["height"] <= status["y"]

    pair = lab.texts()
    lab.menu("File", "Save All")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    # JupyterLab attaches a cell once it is in view, or once the browser is idle.
    page.get_by_role("heading", name="Find out what your texts say").hover()
    lab.until(lambda: page.mouse.wheel(0, 300) or lab.card.count())
    lab.wait_for_workbench()
    expect(lab.card).to_contain_text(f"{study.n_answers + 1} answered")
    assert lab.texts() == pair


def wide_study(**settings):
    texts = datasets.load("grocery_survey").frame["text"].dropna().drop_duplicates().tolist()
    rows = pd.DataFrame({"good": texts[:60], "bad": [ZEBRA_MARKUP, ZEBRA_ARABIC, *texts[60:118]]})
    return Study(rows, open_ends=["good", "bad"], encoder="tfidf", **settings)


class TestGrid:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def reopened(lab, folder):
        wide_study(path=(path := folder / "wide.samekind")).positions()
        lab.open_study(path)
        lab.open_step("Code")
        themes = "101\tDelivery\n102\tPrice\n103\tPackaging"
        lab.page.get_by_label("Themes, one to a line").fill(themes)
        tree = lab.page.get_by_label("The list as it is read").get_by_role("listitem")
        expect(tree).to_have_text(["101 Delivery", "102 Price", "103 Packaging"])
        lab.click("Begin with these themes")
        expect(lab.text_card).to_be_focused()
        return lambda: Study.open(path).codebook("Themes")

    def test_a_tick_looks_unlike_a_guess_and_follows_its_theme_to_a_new_name(self, lab):
        guesses, ticked = (lab.text_card.locator(own) for own in (GUESS, "[aria-checked=true]"))
        expect(guesses).to_have_count(ticked.count())
        lab.page.keyboard.type("03")
        expect(guesses).to_have_count(0)

        for old, new in [("Packaging", "Boxes"), ("Boxes", "Packaging")]:
            lab.click(f"Edit {old}")
            lab.enter(lab.page.get_by_label("Name, or Parent > Name"), new)
            expect(ticked).to_have_accessible_name(new)

    def test_responses_are_found_and_coded_one_and_many_at_a_time(self, lab, reopened):
        page, keys = lab.page, lab.page.keyboard
        lab.click("All responses")
        lab.enter(page.get_by_label("Search the responses"), "zebra")
        texts = page.locator(".samekind-grid-words")
        expect(texts).to_have_text([ZEBRA_MARKUP, ZEBRA_ARABIC])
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
        lab.enter(page.get_by_label("Theme to add or remove"), "Animals")
        keys.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Add").click()
        lab.expect_status("Added “Animals” to 2 responses.")

        expect(page.locator(".samekind-grid-rows .samekind-grid-own")).to_have_count(3)
        themes = reopened().codes["themes"].to_dict()
        assert themes == {(1, "bad"): "Price; Animals", (0, "bad"): "Animals"}
        assert lab.is_sound(".samekind-grid-rows")

    def test_a_disagreement_with_a_colleague_is_settled_on_screen(self, lab, reopened, folder):
        page, theirs = (
            lab.page,
            wide_study().add_codebook("Themes", ["Delivery", "Price", "Packaging"]),
        )
        theirs.code(5, ["Packaging"], open_end="good")
        reopened().code(5, ["Price"], open_end="good")
        lab.click("Code texts")
        lab.text_card.get_by_role("heading").click()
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


def open_panel(lab, **fields):
    lab.click("More for the codebook")
    lab.click("Use a language model…")
    for name, value in fields.items():
        lab.page.get_by_label(f"'s {name}").fill(value)


class TestLanguageModel:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def reopened(lab, folder):
        rows = datasets.load("support_sample").frame[["text"]]
        study = Study(rows, encoder="tfidf", path=folder / "model.samekind")
        study.positions()
        book = study.add_codebook("Topics", ["Delivery", "Price"])
        for row, theme in enumerate(["Price", "Price", "Price", "Delivery"]):
            book.code(row, [theme])
        lab.open_study(study.path)
        lab.open_step("Code")
        return lambda: Study.open(study.path).codebook("Topics")

    @pytest.fixture
    def server(self):
        with serving(None) as server:
            yield server

    def test_no_text_is_sent_until_the_dialog_is_agreed_to(self, lab, server):
        page = lab.page
        server.script, dialog = lambda _: PRICE, page.get_by_role("dialog")
        line = page.locator(".samekind-model-bar")
        # Ollama would pass a model of this name on, so it needs consent at the stand-in's address.
        open_panel(lab, address=server.url, name="big:cloud")

        for refuse in ("Escape", "Enter"):  # Cancel has the focus
            lab.click("Run a trial")
            expect(dialog).to_contain_text(
                "Up to 4 texts will go to ollama.com, outside this machine"
            )
            expect(dialog).to_contain_text("That will take about")
            page.keyboard.press(refuse)
            expect(dialog).to_be_hidden()
            expect(line).to_contain_text("Nothing has been sent.")
        assert server.requests == []

        page.get_by_role("button", name="Run a trial").dblclick()
        expect(dialog).to_be_visible()
        assert lab.serious_faults() == []
        lab.click("Send them")
        expect(page.locator(".samekind-jobs-record")).to_contain_text("in full on 3 of 4 texts")
        cells = page.locator(".samekind-jobs").get_by_role("row", name="Price").get_by_role("cell")
        expect(cells).to_have_text(["3", "0", "1", "0.00"])
        assert lab.serious_faults() == []

        lab.click("Run a trial")
        lab.click("Send them")
        expect(line).to_contain_text("Saved replies were used for 4 requests")
        assert len(server.requests) == 4
        lab.click("Close")

    def test_the_user_codes_while_the_server_is_silent_and_then_cancels(
        self, lab, server, reopened
    ):
        page = lab.page
        numbers, over = itertools.count(), threading.Event()
        server.script = lambda _: (next(numbers) >= 2 and over.wait(SLOW / 1000), PRICE)[1]
        line, budget = (
            page.locator(".samekind-model-bar"),
            page.get_by_label("Texts for it to code"),
        )
        open_panel(lab, address=server.url, name="small")
        page.get_by_text("More settings").click()
        page.get_by_label("Requests at once").fill("1")

        expect(page.locator(".samekind-jobs")).to_contain_text("That will take about")
        lab.enter(budget, "30")
        expect(line).to_contain_text("Coding, 214 of about")
        expect(page.get_by_role("button", name="Let it code")).to_be_disabled()
        lab.click("Close")
        lab.text_card.focus()
        rows = [lab.code("0", "1"), lab.code("0", "1")]
        expect(lab.status).to_contain_text("Coded 1 text")
        assert lab.status.bounding_box()["width"] > 300  # the model's line has a row of its own
        lab.open_step("Deliver")
        lab.open_step("Code")
        line.get_by_role("button", name="Cancel").click()
        expect(line).to_contain_text("small coded 2 texts. The rest was cancelled.")
        over.set()

        assert reopened().codes["themes"][rows].tolist() == ["Delivery", "Delivery"]
        lab.click("History")
        expect(page.locator(".samekind-history-item", has_text="small coded")).to_have_count(1)
        lab.text_card.focus()
        page.keyboard.press("Alt+h")
        expect(page.locator(".samekind-drawer")).to_be_hidden()
        lab.code("0", "1")  # the drawer has left the focus on the card
        open_panel(lab)
        expect(budget).to_have_value("30")
        lab.click("Close")


@pytest.fixture(scope="module")
def dark(lab):
    lab.menu("Settings", "Theme")
    lab.page.locator(".lm-Menu-itemLabel").get_by_text("JupyterLab Dark", exact=True).click()
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)


@pytest.mark.usefixtures("dark")
class TestCode:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def survey(lab, folder):
        rows = datasets.load("grocery_survey").frame.drop(columns="themes")
        odd = [f"وصل {ARABIC} مرة أخرى", ARABIC, f"{CHINESE}了，很浪费", f"{MARKUP}>"]
        rows.loc[:3, "text"] = odd
        Study(rows[:120], encoder="tfidf", path=(path := folder / "survey.samekind")).positions()
        lab.open_study(path)
        assert lab.is_sound()

    @pytest.fixture
    def coding(self, lab, folder, request):
        """The card of a new codebook that is named after the test, and what reopens that book."""
        name = request.node.name[:40]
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
        return lab, lambda: Study.open(folder / "survey.samekind").codebook(name)

    def test_texts_are_coded_reviewed_and_audited_by_keyboard_alone(self, coding):
        lab, reopened = coding
        page, keys, n_cells = lab.page, lab.page.keyboard, lab.page.locator(".jp-Cell").count()
        rows = [lab.code("0", "1", "3"), lab.code("0", *"driv", "Enter")]
        keys.type("0/2nd > Smell")
        expect(page.get_by_role("option", name="New theme")).to_be_in_viewport(ratio=1)
        assert lab.is_sound()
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

        # From now on each card is made ahead. No quick key is lost or misplaced.
        rows = [lab.code("0", "3") for _ in range(6)]
        lab.until(lambda: len(reopened().codes) == 10)
        assert set(reopened().codes["themes"][rows]) == {"Price"}

        lab.tab_to(page.get_by_role("button", name="Review", exact=True), "Shift+Tab")
        keys.press("Enter")
        expect(page.get_by_label("Texts to review").get_by_role("checkbox")).to_have_count(9)
        assert lab.is_sound()
        keys.type("012")
        keys.press("Enter")
        lab.expect_status("“Delivery > Timing”")
        assert reopened().n_coded == 19

        lab.tab_to(page.get_by_role("button", name="Audit", exact=True), "Shift+Tab")
        keys.press("Enter")
        lab.tab_to(page.get_by_label("Respondents to check"))
        keys.type("3\n")
        expect(lab.text_card).to_be_focused()
        expect(lab.text_card).to_contain_text("Audit: ")
        while "Audit: 1 left" not in lab.text_card.text_content():
            lab.code()
        keys.press("Enter")
        expect(page.get_by_role("heading", name="3 respondents checked")).to_be_visible()
        assert lab.is_sound()
        keys.type("dd")  # JupyterLab's own keys for deleting the cell
        assert page.locator(".jp-Cell").count() == n_cells

    def test_themes_are_edited_in_place_and_none_goes_unasked(self, coding):
        lab, reopened = coding
        page, keys = lab.page, lab.page.keyboard
        lab.tab_to(page.get_by_label("Tick Delivery", exact=True))
        for key in ["ArrowDown"] * 3 + ["Tab", "Enter", "Home"]:
            keys.press(key)
        assert lab.is_sound()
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
            assert lab.is_sound()


@pytest.mark.usefixtures("dark")
class TestDeliver:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def gym(lab, folder):
        rows = datasets.load("gym_survey").frame.drop(columns="themes")
        odd = [f"وصل {ARABIC} مرة أخرى اليوم", f"{CHINESE}了，很浪费", f"{MARKUP}>"]
        rows.loc[:2, "text"] = odd
        rows["membership"] = rows["membership"].replace({"Student": MARKUP, "Off-peak": CHINESE})
        spring, autumn = (own.drop(columns="wave") for _, own in rows.groupby("wave", sort=False))
        autumn.to_csv(folder / "autumn.csv", index=False)
        layout = {"open_end_column": "question", "id_column": "id"}
        study = Study(spring, "text", 3, encoder="tfidf", path=folder / "gym.samekind", **layout)
        study.add_codebook("Topics", ["Staff", "Price", "Pool", ARABIC, MARKUP], names=False)
        study.positions()
        lab.open_study(study.path)

    def test_the_screen_shows_what_the_downloads_hold(self, lab, folder):
        page = lab.page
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
        assert lab.is_sound(DELIVER)

        lab.click("Next month")
        page.locator(".samekind-wave-view [type=file]").set_input_files(folder / "autumn.csv")
        lab.click("Add")
        expect(page.get_by_text("What rose and fell from table 1 to autumn.csv")).to_be_visible()
        lab.click("Score and drivers")
        page.get_by_role("combobox", name="Rating").select_option("recommend")
        expect(page.get_by_label("Net Promoter Score")).to_be_checked()
        assert lab.is_sound(DELIVER)
        page.get_by_role("combobox", name="Wave").select_option("autumn.csv")
        lab.click("Tables")
        page.get_by_label("Column 1").select_option("membership")
        table = page.get_by_role("region", name="Tables").get_by_role("table").first
        expect(table.get_by_role("columnheader", name=MARKUP)).to_be_visible()
        total, full = (
            table.get_by_role("row", name="Staff").get_by_role("cell").all_inner_texts()[:2]
        )
        assert lab.is_sound(DELIVER)

        lab.click("More files")
        lab.click("Title and masking…")
        page.get_by_label("The title").fill(CHINESE)
        page.get_by_label("Leave all responses out").click()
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

    def test_what_is_still_to_do_leads_there(self, lab):
        lab.open_step("Deliver")
        expect(lab.page.get_by_label("Still to do")).to_contain_text("“Topics” has no audit")

        lab.click("Audit…")

        expect(lab.page.get_by_label("Respondents to check")).to_be_visible()

    def test_the_shares_can_be_read_on_a_phone(self, lab):
        lab.open_step("Deliver")
        lab.click("Shares and quotes")
        lab.page.get_by_role("tab", name="File Browser").click()
        lab.page.set_viewport_size({"width": 390, "height": 800})

        line = lab.page.get_by_role("group", name="Shares").get_by_title("Staff").first
        line.scroll_into_view_if_needed()
        expect(line.locator("b")).to_be_in_viewport(ratio=1)
        assert line.get_by_text("Staff").bounding_box()["width"] > 60
        assert lab.is_sound(DELIVER)
