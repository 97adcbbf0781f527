"""Start `samekind lab` on loopback and drive its page in Chromium, as a user would."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from helpers import ROOT

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
FLAGS = ["--disable-background-networking", "--disable-quic", "--enable-unsafe-swiftshader"]
FLAGS.append("--disable-gpu-compositing")  # without a GPU, emulating one is slower
# Milliseconds after which any wait fails. A machine may be busy, or be downloading a model.
SLOW = 300_000
AXE = "async (part) => (await axe.run(part, { resultTypes: ['violations'] })).violations"
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


class LabPage:
    def __init__(self, page, server, address):
        self.page, self.server, self.address = page, server, address
        self.card = page.locator(".samekind-card")
        self.text_card = page.locator(".samekind-coding")
        self.status = page.locator(".samekind-frame:visible > .samekind-footer > .samekind-status")
        self.map = page.locator(".samekind-map canvas:visible")

    def menu(self, title, item):
        self.page.get_by_role("menuitem", name=title, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run_cells(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible()
        self.menu("Run", "Run All Cells")

    def run_all(self):
        self.run_cells()
        self.wait_for_workbench()

    def restart_and_run_all(self):
        self.menu("Kernel", "Restart Kernel and Clear Outputs of All Cells…")
        self.page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(self.card).to_have_count(0)
        self.run_all()

    def go_home(self):
        """Go to the start page from wherever the app is."""
        home, frame = (self.page.locator(f".samekind-{own}:visible") for own in ("home", "part"))
        frame.first.wait_for()
        if not home.count():
            self.page.get_by_role("button", name=re.compile("^(All studies|Back)$")).first.click()
        home.wait_for()

    def open_study(self, path):
        """Open a saved study from the start page, which is far quicker than starting a kernel."""
        self.go_home()
        field = self.page.get_by_label("Path of a file or a folder")
        field.fill(str(path))
        field.press("Enter")
        expect(self.page.locator(".samekind-header h2")).to_have_text([path.stem])
        self.wait_for_workbench()

    def wait_for_question(self):
        self.page.locator(".samekind-card[data-question*='-']").wait_for(state="attached")

    def wait_for_workbench(self):
        self.wait_for_question()
        self.page.locator(".samekind-workbench").evaluate("el => el.scrollIntoView()")
        self.until(self.drawn)

    def wait_for_map(self):
        """Wait until t-SNE has taken the quick projection's place."""
        self.until(lambda: self.drawn().get("final"))

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def enter(self, field, text):
        field.clear()
        field.press_sequentially(text)
        field.press("Enter")

    def expect_status(self, text):
        expect(self.status).to_contain_text(text)

    def serious_faults(self):
        """Return what axe-core finds serious or critical in samekind's part of the page."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate(AXE, ".samekind-app, .samekind-workbench")
        serious = (own for own in found if own["impact"] in ("serious", "critical"))
        return [(own["id"], node["html"]) for own in serious for node in own["nodes"]]

    def is_sound(self, part=".samekind-workbench"):
        """Return whether axe-core finds nothing serious, and nothing overflows a part's side."""
        assert self.serious_faults() == []
        return self.page.locator(part).evaluate("el => el.scrollWidth <= el.clientWidth")

    def texts(self):
        return self.page.locator(".samekind-card-text").all_text_contents()

    def press(self, key):
        """Press a key and wait for the next card."""
        before = self.card.text_content()
        self.page.keyboard.press(key)
        self.until(lambda: self.card.text_content() != before)

    def code(self, *keys):
        """Press keys on the card of Code and then Enter. Return the row that was coded."""
        row = self.page.locator(".samekind-coding:focus-within").get_attribute("data-row")
        for key in [*keys, "Enter"]:
            self.page.keyboard.press(key)
        expect(self.text_card).not_to_have_attribute("data-row", row)
        return int(row)

    def open_step(self, name):
        step = self.page.locator(".samekind-header").get_by_role("button", name=name)
        step.click()
        expect(step).to_have_attribute("aria-current", "step")

    def tab_to(self, target, key="Tab"):
        for _ in range(80):
            if target.evaluate("el => el === document.activeElement"):
                return
            self.page.keyboard.press(key)
        raise AssertionError("the Tab key never gets there")

    def drawn(self):
        """Return what the map has drawn, in pixels from its corner: xs, ys, names, asked, lit."""
        return self.map.evaluate("({drawn: d}) => d ? {...d, xs: [...d.xs], ys: [...d.ys]} : {}")

    def points(self):
        """Return where on the screen the map's points are."""
        drawn, box = self.drawn(), self.map.bounding_box()
        return np.c_[drawn["xs"], drawn["ys"]] + [box["x"], box["y"]]

    def download(self, *names):
        """Press buttons, and return the file that the browser saves."""
        with self.page.expect_download() as saving:
            for name in names:
                self.click(name)
        file = saving.value.path()
        return file.rename(file.with_name(saving.value.suggested_filename))

    def spots(self, trace, plot):
        """Return where on the screen the points of a plotly trace are."""
        return plot.evaluate(
            """(el, trace) => {
                const { xaxis: h, yaxis: v } = el._fullLayout;
                const { left, top } = el.getBoundingClientRect();
                const { x, y } = el._fullData[trace];
                return [...x].map((_, i) =>
                    [left + h._offset + h.l2p(x[i]), top + v._offset + v.l2p(y[i])]);
            }""",
            trace,
        )

    def lasso(self, corners):
        self.click("Lasso")
        self.page.mouse.move(*corners[0])
        self.page.mouse.down()
        for corner in [*corners[1:], corners[0]]:
            self.page.mouse.move(*corner, steps=4)
        self.page.mouse.up()
        self.click("Lasso")

    def until(self, condition, seconds=SLOW / 1000):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the page never reached the expected state"
            self.page.wait_for_timeout(100)


@contextmanager
def open_lab(
    folder,
    *arguments,
    command="lab",
    size=(1440, 1000),
    theme="JupyterLab Light",
    program=(sys.executable, "-m", "samekind"),
):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = folder / "jupyter"
    (settings / "@jupyterlab/apputils-extension").mkdir(parents=True, exist_ok=True)
    themes = settings / "@jupyterlab/apputils-extension/themes.jupyterlab-settings"
    themes.write_text(json.dumps({"theme": theme}))
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_SETTINGS_DIR"]
    private.append("JUPYTERLAB_WORKSPACES_DIR")
    environment = os.environ | dict.fromkeys(private, str(settings))
    # The "browser" that the server opens only notes the address, which Chromium then goes to.
    opened = folder / "opened.txt"
    opened.unlink(missing_ok=True)
    environment["BROWSER"] = shlex.join(["sh", "-c", 'echo "$1" > "$0"', str(opened), "%s"])
    line = [*program, command, *arguments, f"--port={port}"]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(line, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        address = _address(opened, server, folder / "server.log")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
            page = browser.new_page(viewport={"width": size[0], "height": size[1]})
            expect.set_options(timeout=SLOW)
            page.set_default_timeout(SLOW)
            page.goto(address)
            yield LabPage(page, server, address)
    finally:
        server.terminate()
        server.wait(60)


def forget_studies(work):
    """Delete a served folder's studies, so that the same texts begin a new one unasked."""
    for study in work.glob("*.samekind"):
        study.unlink()


@contextmanager
def running_papers(folder, *names):
    """Run papers' notebooks on the support sample, at their smallest, as one page on one kernel."""
    notebook, *others = (nbformat.read(ROOT / "notebooks" / name, 4) for name in names)
    for one in (notebook, *others):
        parameters = next(cell for cell in one.cells if "outputs" in cell)
        parameters.source += "\ndata, preset = 'support_sample', 'smoke'"
    for other in others:
        notebook.cells += [
            nbformat.v4.new_code_cell(c.source) for c in other.cells if "outputs" in c
        ]
    # `samekind lab` opens the notebook of this name, and keeps one that is there already.
    (folder / "samekind-work").mkdir()
    nbformat.write(notebook, folder / "samekind-work" / "00_your_texts.ipynb")
    with open_lab(folder) as lab:
        lab.run_cells()
        yield lab


def _address(opened, server, log):
    for _ in range(SLOW // 100):
        assert server.poll() is None, log.read_text("utf-8", "replace")
        if opened.exists() and (address := opened.read_text("utf-8").strip()):
            return address
        time.sleep(0.1)
    raise AssertionError(log.read_text("utf-8", "replace"))
