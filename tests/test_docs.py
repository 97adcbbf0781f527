import re

import pandas as pd
import pytest

from helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md"])
def test_the_code_samples_run(english, page, support, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = support.assign(date=pd.date_range("2026-01-01", periods=96))
    rows.loc[9, "text"] = "n/a"
    rows[:90].to_excel("survey.xlsx", index=False)
    rows[90:].to_csv("july.csv", index=False)
    samples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)

    exec("".join(samples), {})

    assert len(pd.read_excel("themes.xlsx", engine="openpyxl")["group_name"]) == 90


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / (target or page.name)
        assert file.exists()
        if section:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
