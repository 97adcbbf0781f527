"""samekind as a stranger gets it: installed, outside the checkout, with no data folder.

These build the wheel from the sdist, and borrow its dependencies from this environment. To check
an environment of its own instead, name its `samekind` command in SAMEKIND_COMMAND.
"""

import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.lab_page import needs_chromium, open_lab
from helpers import ROOT
from samekind.evaluation import accuracy

IN_WHEEL = {
    "lib": "",
    "widgets": "",
    "data": "samekind/_bundled/data/",
    "notebooks": "samekind/_bundled/notebooks/",
}


def run(*line, **options):
    done = subprocess.run(line, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def site(wheel):
    site = wheel.with_name("site")
    options = ["--no-deps", "--no-index", "--no-compile", "--target", site]
    run(sys.executable, "-m", "pip", "install", *options, wheel)
    for package in ("samekind", "samekind_widgets"):
        code = f"import importlib.util as u; print(u.find_spec({package!r}).origin)"
        found = run(sys.executable, "-c", code, env=os.environ | {"PYTHONPATH": str(site)})
        assert found.startswith(str(site))
    return site


@pytest.fixture
def samekind(request, tmp_path, monkeypatch):
    """The installed command, with an empty folder to run it in."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SAMEKIND_DATA", raising=False)
    if command := os.environ.get("SAMEKIND_COMMAND"):
        return command
    monkeypatch.setenv("PYTHONPATH", str(site := request.getfixturevalue("site")))
    return shutil.which("samekind", path=site / "bin")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_wheel_has_every_file_of_the_packages_and_no_other(wheel):
    listed = run("git", "ls-files", "-co", "--exclude-standard", *IN_WHEEL, cwd=ROOT).splitlines()
    expected = {IN_WHEEL[top] + rest for top, rest in (name.split("/", 1) for name in listed)}

    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_it_groups_a_file(samekind, english, support):
    support.to_excel("messages.xlsx", index=False)

    run(samekind, "cluster", "messages.xlsx", "-o", "groups.csv", "--n-clusters", "6")

    assert accuracy(support["label"], pd.read_csv("groups.csv")["group"]) > 0.8


@needs_chromium
def test_its_workbench_finds_codes_and_delivers(samekind, support, tmp_path):
    support.to_csv("messages.csv", index=False)

    with open_lab(tmp_path, "messages.csv", "--encoder=tfidf", program=[samekind]) as lab:
        lab.run_all()
        lab.card.click()
        lab.press("y")
        expect(lab.card).to_contain_text("1 answered")
        lab.click("Code with these groups")
        lab.page.locator(".samekind-coding[data-row]:visible").focus()
        coded = lab.code()
        expect(lab.status).to_contain_text("Coded")
        lab.open_step("Deliver")
        sheets = pd.read_excel(lab.download("Download the workbook"), None, engine="openpyxl")

    assert any(own.get("Themes confirmed", {}).get(coded) for own in sheets.values())
    assert len(list((tmp_path / "samekind-work").glob("0*.ipynb"))) == 7


def test_it_reproduces_a_paper(samekind):
    data = ["-p", "data", "support_sample", "-p", "methods", "DEC,DASCM"]

    run(samekind, "reproduce", "dascm", "--preset", "smoke", "-o", "out", *data)

    results = pd.read_csv("out/results.csv")
    assert set(results["method"]) == {"DEC", "DASCM"}
    assert results["ARI"].min() > 5
