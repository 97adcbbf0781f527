"""An analyst's job without code, from upload to report, in the app that `samekind app` serves."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.lab_page import SLOW, needs_chromium, open_lab
from samekind import Study, datasets

pytestmark = needs_chromium

NAME = "<img src=x onerror='window.ran=1'>"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with open_lab(folder, command="app", size=(1280, 1000)) as app:
        yield app, folder / "samekind-work"


@pytest.fixture(scope="module")
def started(english, served):
    """The bytes of the study that Start makes of an uploaded workbook."""
    app, work = served
    support = datasets.load("support_sample").frame
    rows = pd.concat([support[:90], pd.DataFrame({"text": ["n/a"] * 3})])
    rows["day"] = pd.date_range("2026-01-01", periods=len(rows), freq="2D")
    rows.to_excel(file := work.parent / "messages.xlsx", index=False)

    app.go_home()
    app.page.locator(".samekind-home input[type=file]").set_input_files(file)
    app.page.get_by_placeholder("Found for you").fill("6")
    app.click("Change")
    app.page.get_by_role("combobox", name="Date").select_option("None")
    app.click("Start")
    expect(app.page.locator(".samekind-header")).to_contain_text(file.stem)
    app.wait_for_map()
    return (work / "messages.samekind").read_bytes()


@pytest.fixture
def job(served, started, tmp_path):
    """The app with a fresh copy of that study open, and the copy's file."""
    app, _ = served
    (path := tmp_path / f"{tmp_path.name}.samekind").write_bytes(started)
    app.open_study(path)
    app.wait_for_map()
    return app, path


def test_ticks_outlast_another_order_and_the_zoom_outlasts_the_chart(job):
    app, _ = job
    page = app.page
    app.enter(page.get_by_placeholder("Search the texts"), "NOT zebra")
    page.get_by_label("All 91").uncheck()
    app.click("Doubtful first")
    expect(page.get_by_role("button", name="Doubtful first")).to_have_attribute(
        "aria-pressed", "true"
    )
    page.locator(".samekind-texts-item input").first.focus()
    for key in ["Space", "ArrowDown"] * 8:
        page.keyboard.press(key)

    app.click("Doubtful first")
    expect(page.get_by_role("button", name="Doubtful first")).to_have_attribute(
        "aria-pressed", "false"
    )
    expect(page.get_by_role("button", name="Move 8 texts")).to_be_visible()

    whole = np.ptp(app.drawn()["xs"])
    for name in ("Zoom in", "Zoom in", "Chart"):
        app.click(name)
    expect(page.locator(".samekind-figure .main-svg").first).to_be_visible()
    app.until(lambda: np.ptp(app.drawn()["xs"]) > 2 * whole)
    page.keyboard.press("Alt+h")
    expect(page.locator(".samekind-history")).to_be_visible()


def test_a_lasso_moves_just_the_texts_inside_it(job):
    app, path = job
    spots = app.points()
    x = np.sort(spots[:, 0])
    gap = 20 + np.diff(x[20:50]).argmax()
    left, right = x[0] - 5, x[gap : gap + 2].mean()
    top, bottom = spots[:, 1].min() - 5, spots[:, 1].max() + 5

    app.lasso(
        [(right, (top + bottom) / 2), (right, bottom), (left, bottom), (left, top), (right, top)]
    )

    expect(app.page.locator(".samekind-texts-title")).to_have_text(f"{gap + 1} texts in the lasso")
    app.enter(app.page.get_by_label("Name of the new group"), NAME)
    app.expect_status(f"to a new group, “{NAME}”")
    study = Study.open(path)
    rows = study.to_frame().loc[study.distinct.index]
    assert rows["confirmed"].tolist() == (spots[:, 0] < right).tolist()
    assert set(rows["group_name"][rows["confirmed"]]) == {NAME}
    assert app.page.evaluate("window.ran") is None


def test_looking_at_texts_and_correcting_groups(job):
    app, path = job
    page, before = app.page, Study.open(path)

    page.mouse.move(*app.points()[7])
    expect(page.locator(".samekind-map-tip")).to_be_visible()
    page.mouse.click(*app.points()[7])
    expect(page.locator(".samekind-texts-whole")).to_have_text(before.distinct["text"].iloc[7])

    app.enter(page.get_by_placeholder("Search"), "n/a")
    app.until(lambda: len(app.drawn()["lit"]) == 1)
    app.click("Set aside")
    app.expect_status("Set 1 text aside: 6 groups now, 3 rows moved in all")

    assert app.serious_faults() == []

    app.click("Back")
    names = page.locator(".samekind-tree-name")
    names.first.click()
    app.enter(page.get_by_label("Name of the group"), "Mine")
    app.expect_status("to “Mine”")
    app.click("Back")
    for n in (0, 1):
        page.locator(".samekind-tree li [type=checkbox]").nth(n).check()
    app.click("Merge 2")
    app.expect_status("5 groups now")
    names.first.click()
    page.get_by_role("button", name="Split").dblclick()
    app.expect_status("6 groups now")
    app.click("Back")
    app.enter(page.get_by_role("spinbutton", name="Number of groups"), "3")
    app.expect_status("3 groups now")
    app.click("Undo")
    app.expect_status("Undone")

    page.get_by_label("Colour by").select_option("Colour: day")
    expect(page.locator(".samekind-map-key")).to_contain_text("2026-03")
    study = Study.open(path)
    assert study.labels[90:].tolist() == [-2] * 3
    assert study.history["action"].tolist() == ["set aside", "rename", "merge", "split"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_a_sub_group_becomes_a_group_and_the_tree_a_codebook(job):
    app, path = job
    page = app.page
    page.get_by_title("Sub-groups", exact=True).first.click()
    page.locator("[data-key^=subgroup]").last.click()
    texts = page.locator(".samekind-texts-item label")
    expect(page.get_by_role("button", name="Make a group")).to_be_visible()
    listed = set(texts.all_text_contents())

    app.click("Make a group")
    app.expect_status("8 groups now")  # with the six and “No answer”
    name = page.get_by_label("Name of the group").input_value()
    app.click("Back")
    page.get_by_label("Include the").check()
    app.click("Code with these groups")
    expect(page.get_by_role("button", name="Code", exact=True)).to_have_attribute(
        "aria-current", "step"
    )

    study = Study.open(path)
    assert listed <= set(study.members(name)["text"])
    assert len(study.codebook("Themes").themes) > len(study.groups)


def test_names_keep_off_the_points_and_grow_finer_on_zooming_in(job):
    app, _ = job
    for is_zoomed in (False, True):
        app.until(lambda z=is_zoomed: any(own["finer"] == z for own in app.drawn()["names"]))
        drawn = app.drawn()
        x, y = np.r_[np.c_[drawn["xs"], drawn["ys"]], drawn["asked"]].T
        for box in drawn["names"]:
            is_across = (box["left"] <= x) & (x <= box["right"])
            assert not (is_across & (box["top"] <= y) & (y <= box["bottom"])).any()
        for _ in range(0 if is_zoomed else 2):
            app.click("Zoom in")

    app.click("Names")
    app.until(lambda: app.drawn()["names"] == [])


def test_both_kinds_of_question_the_audit_and_the_history_by_keyboard_alone(job):
    app, path = job
    page = app.page

    page.get_by_role("button", name="History").focus()
    app.tab_to(app.card)
    for key in "ng2gur":
        app.press(key)
    app.tab_to(page.get_by_role("button", name="Audit"))
    app.press("Enter")
    for key in "yyyn":
        app.press(key)
    expect(page.locator(".samekind-quality")).to_contain_text("About 75% of the texts")

    page.get_by_role("button", name="Find").focus()
    app.tab_to(page.get_by_role("button", name="History"))
    page.keyboard.press("Enter")
    app.tab_to(page.get_by_role("button", name="Step 1: Yes"))
    page.keyboard.press("Enter")
    app.expect_status("Changed step 1 to yes")

    answers = Study.open(path).answers
    assert answers["answer"].tolist() == [True] * 5 + [False]
    assert answers["move"].tolist()[1:] == ["pick"] + ["audit"] * 4


def test_the_export_and_the_report_come_through_the_browser(job):
    app, path = job
    page = app.page
    page.locator(".samekind-tree-name").first.click()
    app.enter(page.get_by_label("Name of the group"), NAME)

    app.click("Deliver")
    rows = pd.read_excel(app.download("Download the workbook"), engine="openpyxl")
    file = app.download("Download the report")

    assert rows["group"].tolist() == Study.open(path).labels.tolist()
    report, requests = page.context.browser.new_page(), []
    report.on("request", lambda request: requests.append(request.url))
    report.goto(file.as_uri())
    expect(report.get_by_role("img", name="A map of the responses")).to_be_visible()
    expect(report.get_by_role("rowheader", name=NAME)).to_be_visible()
    assert report.evaluate("window.ran") is None
    assert [url for url in requests if url.startswith("http")] == []
    report.close()


def test_the_app_is_on_loopback_and_shows_nothing_without_its_token(served):
    app, work = served
    (work / "private.csv").write_text("text")
    address = urlsplit(app.page.url)
    assert address.hostname == "127.0.0.1"

    for place in ("", "api/kernels", "voila/files/private.csv"):
        with closing(HTTPConnection("127.0.0.1", address.port)) as stranger:
            stranger.request("GET", f"/{place}")
            reply = stranger.getresponse()
        assert reply.status in (403, 404) or reply.getheader("Location", "").startswith("/login")


def test_a_language_model_is_asked_with_consent_progress_and_cancel(job, server):
    (app, file), script, over = job, server.script, threading.Event()
    server.script = lambda asked: (
        len(server.requests) > 3 and over.wait(SLOW / 1000),
        script(asked),
    )[1]
    app.click("More for the groups")
    app.click("Use a language model…")
    app.page.get_by_label("The model's name").fill(NAME)
    address = app.page.get_by_label("The server's address")
    app.enter(address, "https://models.invalid/v1")
    app.click("Let it answer")
    expect(app.page.get_by_role("dialog")).to_contain_text("texts will go to models.invalid")
    app.page.keyboard.press("Escape")

    app.enter(address, server.url)
    app.enter(app.page.get_by_label("Key, if it needs one"), "sk-1")
    app.click("Let it answer")
    line = app.page.locator(".samekind-model-bar")
    expect(line).to_contain_text("Asking, 321 of about")
    line.get_by_role("button", name="Cancel").click()
    expect(line).to_contain_text("answered 3 questions. The rest was cancelled.")
    over.set()

    assert app.serious_faults() == []
    expect(app.page.locator(".samekind-trust")).to_contain_text(f"{NAME}: 3 answers")
    assert Study.open(file).last_step == f"{NAME} answered 3 questions."
    assert server.requests[0]["headers"]["Authorization"] == "Bearer sk-1"
