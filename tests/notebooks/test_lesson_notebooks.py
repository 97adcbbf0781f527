"""What the papers' notebooks say of the code."""

import pkgutil
import re
from xml.etree import ElementTree

import nbformat
import pytest
from typer.testing import CliRunner

from samekind.cli import app
from samekind.lab.lessons import prepare_lesson
from samekind.reproduction import papers


@pytest.mark.parametrize("paper", papers())
def test_each_notebook_opens_on_a_picture_with_its_parameters_folded(paper):
    cells = nbformat.read(papers()[paper], 4).cells
    [picture] = re.findall(r'src="data:image/svg\+xml,([^"]+)"', cells[0].source)
    [parameters] = [cell for cell in cells if "parameters" in cell.metadata.get("tags", [])]

    assert len(ElementTree.fromstring(picture)) > 5
    assert parameters.metadata["jupyter"]["source_hidden"]


def test_the_apps_copy_of_a_lesson_has_no_notes_on_code_and_spares_the_users_copy(tmp_path):
    (own := tmp_path / "04_self_clustering.ipynb").write_text("changed by the user")

    served = prepare_lesson(tmp_path, "self-clustering", as_app=True).read_text("utf-8")

    assert "Exercises(lesson)" in served
    assert [words for words in ("Run All", "From the paper to the code") if words in served] == []
    assert prepare_lesson(tmp_path, "self-clustering", as_app=False) == own
    assert own.read_text() == "changed by the user"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lda"], "There is no lesson 'lda'. Choose one of: dascm"),
        (["casc", "a.csv"], "without FILE"),
    ],
)
def test_a_wrong_lesson_is_refused_before_any_server_starts(arguments, message, tmp_path):
    run = CliRunner().invoke(app, ["app", "--folder", str(tmp_path), "--lesson", *arguments])

    assert (run.exit_code, message in run.output) == (2, True)


@pytest.mark.parametrize("paper", [name for name in papers() if name != "which_method"])
def test_each_name_and_step_in_the_table_from_the_paper_to_the_code_exists(paper):
    cells = [cell.source for cell in nbformat.read(papers()[paper], 4).cells]
    [table] = [cell for cell in cells if cell.startswith("## From the paper to the code")]
    rows = re.findall(r"^\| .+ \| (\d+) \| (`.+`) \|$", table, re.MULTILINE)

    assert len(rows) == table.count("\n| ") - 1 > 5
    for step, names in rows:
        assert any(cell.startswith(f"## {step}. ") for cell in cells)
        for name in re.findall("`(.+?)`", names):
            pkgutil.resolve_name(f"samekind.{name}")
