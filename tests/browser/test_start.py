"""From the start page to a study in `samekind app`, on a machine that cannot download a model."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from browser.firefox import needs_firefox, open_firefox
from browser.lab_page import forget_studies, needs_chromium, open_lab
from samekind import Study

pytestmark = needs_chromium

WHY, ELSE = "Why did you write to us?", "Is there anything else?"
DROP = """(zone, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
# Every script that the page imports from a blob, as anywidget does, waits for three seconds.
SLOW_SCRIPTS = """{
    const create = URL.createObjectURL, wait = "await new Promise((go) => setTimeout(go, 3000));";
    URL.createObjectURL = (blob) =>
        create(blob.type === "text/javascript" ? new Blob([wait, blob], blob) : blob);
}"""


class Hub(BaseHTTPRequestHandler):
    """Refuses every request or, once `hangs` is set, replies to none until `ends` is."""

    hangs, ends = threading.Event(), threading.Event()

    def do_GET(self):
        if self.hangs.is_set():
            self.ends.wait()
        else:
            self.send_error(403)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The app, with no model on disk and a hub that gives none."""
    folder = tmp_path_factory.mktemp("start")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub, pytest.MonkeyPatch.context() as patch:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        patch.setenv("HF_HUB_CACHE", str(folder / "hub"))
        patch.setenv("SAMEKIND_CACHE", str(folder / "cache"))
        patch.setenv("HF_HUB_ETAG_TIMEOUT", "3600")
        patch.delenv("HF_HUB_OFFLINE", raising=False)
        with open_lab(folder, command="app", size=(1280, 800)) as app:
            yield app, folder / "samekind-work"
        Hub.ends.set()
        hub.shutdown()


@pytest.fixture
def served(running):
    app, work = running
    app.go_home()
    forget_studies(work)
    return running


def drop(app, name, frame):
    app.go_home()
    app.page.locator(".samekind-drop").evaluate(DROP, [name, frame.to_csv(index=False)])


def start_by_words(app):
    app.page.get_by_label("How texts are compared").select_option("By words alone")
    app.click("Start")


def test_a_survey_is_offered_by_its_wording_and_a_download_may_fail_or_hang(served, support):
    app, work = served
    page, texts = app.page, support["text"].tolist()
    answers = [[i, i % 5, "n/a" if i < 3 else text, texts[-i]] for i, text in enumerate(texts)]
    rows = [["Response ID", "How likely are you to recommend us?", WHY, ELSE], *answers]
    app.go_home()
    assert app.serious_faults() == []

    drop(app, "survey.csv", pd.DataFrame(rows, columns=["ResponseId", "Q1", "Q2", "Q3"]))
    expect(page.locator(".samekind-question b")).to_have_text([WHY, ELSE])
    page.get_by_label(WHY).check()
    expect(page.locator(".samekind-found")).to_contain_text("3 rows with no answer, such as “n/a”")
    app.click("Preview")
    assert app.serious_faults() == []

    app.click("Start")
    expect(app.status).to_contain_text("could not be loaded")
    app.expect_status("Comparing by words alone, under Language")

    Hub.hangs.set()
    app.click("Start")
    expect(page.get_by_text("which is downloaded the first time")).to_be_visible()
    app.click("Cancel")
    app.expect_status("Cancelled.")
    assert list(work.glob("*.samekind")) == []

    start_by_words(app)
    app.wait_for_workbench()
    study = Study.open(work / "survey_Q2.samekind")
    base = "Base: the 93 respondents who answered, of 96 (3 gave no real answer)."
    assert study.tables().totals().attrs["about"] == base


def test_a_long_files_question_column_is_chosen_on_the_page(served, support):
    app, work = served
    ids = [f"R{i // 2}" for i in range(96)]
    drop(app, "long.csv", support[["text"]].assign(id=ids, q=["Q1", "Q2"] * 48))
    app.click("Change")

    app.page.get_by_role("combobox", name="Question").select_option("q")

    expect(app.page.locator(".samekind-found")).to_contain_text("Id: “id”. Question: “q”.")
    start_by_words(app)
    expect(app.page.locator(".samekind-header")).to_contain_text("long")
    study = Study.open(work / "long.samekind")
    assert (study.open_ends, study.n_respondents) == (["Q1", "Q2"], 48)


def test_a_second_start_asks_and_leaves_the_study_as_it_is(served, support):
    app, work = served
    page = app.page
    drop(app, "again.csv", support)
    start_by_words(app)
    expect(page.locator(".samekind-header")).to_contain_text("again")
    app.wait_for_workbench()
    page.get_by_role("button", name="No N").dblclick()
    app.expect_status("No:")

    drop(app, "again.csv", support[:80])
    app.click("Start")
    expect(page.get_by_role("dialog")).to_contain_text("lacks 16 of the study's texts")
    assert app.serious_faults() == []
    page.keyboard.press("Escape")
    app.go_home()
    page.get_by_role("button", name="again 96 rows").click()
    expect(page).to_have_title("again · samekind")
    expect(app.card).to_contain_text("1 answered")
    assert Study.open(work / "again.samekind").n_answers == 1


def check_a_reload(app):
    """It ends the kernel, keeps the step, takes the system's theme, and survives slow scripts."""
    page, requests = app.page, []
    (kernel,) = psutil.Process(app.server.pid).children()
    page.on("request", lambda request: requests.append(request.url))
    page.add_init_script(SLOW_SCRIPTS)
    page.emulate_media(color_scheme="dark")

    page.goto(page.url.replace("&theme=light", ""))

    expect(app.text_card).to_be_visible()
    expect(page.locator(".samekind-workbench")).to_have_css("background-color", "rgb(17, 17, 17)")
    app.until(lambda: not kernel.is_running())
    app.open_step("Find")
    app.wait_for_workbench()
    app.click("No N")
    expect(app.card).to_have_attribute("data-saved", "1")
    local = ("http://127.0.0.1:", "blob:", "data:")
    assert [url for url in requests if not url.startswith(local)] == []


def test_two_open_ends_from_start_to_a_drafted_codebook_and_back(served, support):
    app, work = served
    page, texts = app.page, support["text"].tolist()
    columns = {"id": range(48), WHY: texts[:48], ELSE: texts[48:], "wt": [0.5, 1.5] * 24}
    drop(app, "wide.csv", pd.DataFrame(columns | {"stars": [1, 3, 5] * 16}))
    for question in (WHY, ELSE):
        page.get_by_label(question).check()
    expect(page.locator(".samekind-found")).to_contain_text("Id: “id”. Weight: “wt”. Rating: “st")
    app.click("Change")
    page.get_by_role("combobox", name="Weight").select_option("None")
    assert app.serious_faults() == []
    start_by_words(app)
    expect(page.locator(".samekind-header")).to_contain_text("wide")
    app.wait_for_workbench()
    expect(page.locator(".samekind-card-over")).to_have_count(2)

    page.get_by_label("Open-end to find groups in").select_option(ELSE)
    app.until(lambda: len(app.drawn()["xs"]) == 48)
    app.click("Draft a frame")
    expect(page.locator(".samekind-draft details").first).to_be_visible()
    assert app.serious_faults() == []
    app.click("Code with these themes")
    expect(app.text_card).to_be_visible()

    expect(page).to_have_url(re.compile("step=Code&codebook=Themes"))
    page.go_back()
    expect(app.card).to_be_visible()
    page.go_forward()
    expect(app.text_card).to_be_visible()
    check_a_reload(app)
    study = Study.open(work / "wide.samekind")
    assert (study.open_ends, study.found_in) == ([WHY, ELSE], ELSE)
    assert (study.delivery.weight, study.delivery.rating) == (None, "stars")

    app.go_home()
    page.get_by_role("button", name="Rename or delete wide").press("Enter")
    page.get_by_role("button", name="Rename…").press("Enter")
    page.keyboard.type("spring\n")
    app.click("Rename or delete spring")
    app.click("Delete…")
    expect(page.get_by_role("dialog")).to_contain_text("the uploaded copy of “wide.csv”")
    app.click("Delete")
    app.expect_status("“spring” is deleted.")
    assert [*work.glob("*.samekind"), *work.glob("uploads/*/wide.csv")] == []


@needs_firefox
def test_the_three_steps_in_firefox(served, tmp_path):
    app, work = served
    with open_firefox(tmp_path) as firefox:
        firefox.command("Navigate", url=app.address)
        firefox.click("Open the example")
        firefox.command("ElementClick", id=firefox.find("//option[. = 'By words alone']"))
        firefox.click("Start")
        firefox.wait_for("Same kind?")
        firefox.type("//*[@data-question]", "n")
        firefox.wait_for("No: ")
        drawn = "return document.querySelector('.samekind-map canvas').drawn?.names.length"
        app.until(lambda: firefox.command("ExecuteScript", script=drawn, args=[]))
        firefox.click("Code with these groups")
        firefox.find("//nav/button[@aria-current][@aria-label = 'Code']")
        firefox.click("Deliver")
        firefox.click("Download the workbook")
        file = tmp_path / "gym_spring_results.xlsx"
        app.until(lambda: file.exists() and file.stat().st_size)

    study = Study.open(work / "gym_spring.samekind")
    assert (study.n_answers, study.codebooks) == (1, ["Themes"])
    assert pd.ExcelFile(file, engine="openpyxl").sheet_names


def test_without_its_server_the_page_says_that_nothing_more_is_saved(served):
    app, _ = served
    app.go_home()

    app.server.terminate()

    expect(app.page.get_by_role("alert")).to_contain_text("what you do now is not saved")
    expect(app.page.get_by_role("alert")).to_contain_text("start “samekind app” again")
