"""The panel for a language model in JupyterLab, against a scripted server."""

import itertools
import threading

import pytest
from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from chat_server import completion, serving
from samekind import Study, datasets

pytestmark = needs_chromium

PRICE = completion({"themes": ["Price"], "cant_tell": False})


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    rows = datasets.load("support_sample").frame[["text"]]
    study = Study(rows, encoder="tfidf", path=folder / "survey.samekind")
    study.positions()
    book = study.add_codebook("Topics", ["Delivery", "Price"])
    for row, theme in enumerate(["Price", "Price", "Price", "Delivery"]):
        book.code(row, [theme])
    with serving(None) as server, open_lab(folder, "survey.samekind", size=(1280, 900)) as lab:
        lab.run_all()
        lab.open_step("Code")
        yield lab, server, lambda: Study.open(study.path).codebook("Topics")


def open_panel(lab, **fields):
    lab.click("More for the codebook")
    lab.click("Use a language model…")
    for name, value in fields.items():
        lab.page.get_by_label(f"'s {name}").fill(value)


def test_no_text_is_sent_until_the_dialog_is_agreed_to(served):
    (lab, server, _), page = served, served[0].page
    server.script, dialog = lambda _: PRICE, page.get_by_role("dialog")
    line = page.locator(".samekind-model-bar")
    # Ollama would pass a model of this name on, so it needs consent at the stand-in's address.
    open_panel(lab, address=server.url, name="big:cloud")

    for refuse in ("Escape", "Enter"):  # Cancel has the focus
        lab.click("Run a trial")
        expect(dialog).to_contain_text("Up to 4 texts will go to ollama.com, outside this machine")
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


def test_the_user_codes_while_the_server_is_silent_and_then_cancels(served):
    (lab, server, reopened), page = served, served[0].page
    numbers, over = itertools.count(), threading.Event()
    server.script = lambda _: (next(numbers) >= 2 and over.wait(60), PRICE)[1]
    line, budget = page.locator(".samekind-model-bar"), page.get_by_label("Texts for it to code")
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
    lab.click("Close")
    open_panel(lab)
    expect(budget).to_have_value("30")
    lab.click("Close")
