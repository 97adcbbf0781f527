"""What the papers' notebooks say of the code, and the copies that users have of earlier ones."""

import pkgutil
import re
from pathlib import Path

import nbformat
import pandas as pd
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


@pytest.mark.parametrize(
    ("paper", "data", "method"),
    [
        ("dascm", "support_sample", "DASCM"),
        ("dcisr", "support_sample", "DCISR"),
        ("cjwle", "simulated_small", "G"),
        ("self_clustering", "support_sample", "SelfClustering"),
        ("casc", "zh_sample", "CASC"),
    ],
)
def test_a_copy_of_a_released_notebook_still_runs(paper, data, method, run_here, tmp_path):
    """released/ has the code cells of release 0.1, and is never to be edited."""
    notebook = Path(__file__).with_name("released") / papers()[paper].name

    run_here(notebook, {"data": data, "methods": method, "preset": "smoke", "output": "."})

    assert method in set(pd.read_csv(tmp_path / "results.csv")["method"])
