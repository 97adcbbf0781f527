"""What the papers' notebooks say of the code."""

import pkgutil
import re

import nbformat
import pytest

from samekind.reproduction import papers


@pytest.mark.parametrize("paper", papers())
def test_each_name_and_step_in_the_table_from_the_paper_to_the_code_exists(paper):
    cells = [cell.source for cell in nbformat.read(papers()[paper], 4).cells]
    [table] = [cell for cell in cells if cell.startswith("## From the paper to the code")]
    rows = re.findall(r"^\| .+ \| (\d+) \| (`.+`) \|$", table, re.MULTILINE)

    assert len(rows) == table.count("\n| ") - 1 > 5
    for step, names in rows:
        assert any(cell.startswith(f"## {step}. ") for cell in cells)
        for name in re.findall("`(.+?)`", names):
            pkgutil.resolve_name(f"samekind.{name}")
