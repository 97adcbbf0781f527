import re
import tomllib

import pandas as pd
import pytest

from helpers import ROOT, answerer, coder
from samekind import Study

PAGES = [*ROOT.glob("*.md"), ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


WITH_EXPORT = [ROOT / "README.md", ROOT / "docs" / "tutorial.md"]
NEEDS_A_SERVER = ROOT / "docs" / "language-model.md"


def code_of(page):
    return "".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if code_of(page) and page != NEEDS_A_SERVER],
    ids=lambda page: page.name,
)
def test_the_code_samples_run(english, page, support, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = support.assign(date=pd.date_range("2026-01-01", periods=96))
    rows.loc[9, "text"] = "n/a"
    rows[:90].to_excel("survey.xlsx", index=False)
    rows[90:].to_csv("july.csv", index=False)

    exec(code_of(page), {"__name__": "__main__"})

    if page in WITH_EXPORT:
        assert len(pd.read_excel("themes.xlsx", engine="openpyxl")["Topics"]) == 90


def test_the_samples_for_a_language_model_run(english, server, support, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    support.to_excel("survey.xlsx", index=False)
    study = Study("survey.xlsx", path="with_model.samekind")
    study.add_codebook("Topics", sorted(set(support["label"])), False).run(coder(support), 10)
    study.run(answerer(support), 10)

    exec(code_of(NEEDS_A_SERVER).replace("http://localhost:11434/v1", server.url), {})

    assert Study.open(study.path).codebooks == ["Topics", "Reasons"]


def test_the_architectures_diagram_is_the_import_check():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    [diagram] = re.findall(
        r"```text\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL
    )

    layers = [layer.strip() for layer in diagram.split("↓")]

    assert layers == settings["tool"]["importlinter"]["contracts"][0]["layers"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / (target or page.name)
        assert file.exists()
        if section:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert section in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ]
