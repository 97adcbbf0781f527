"""The main notebook without a person. A kernel is slow to start, so only one test has one."""

import nbformat
import pandas as pd
import papermill
import pytest

from helpers import ROOT, answerer
from samekind import InputError, Study

NOTEBOOK = ROOT / "notebooks" / "00_your_texts.ipynb"
FAILING_MAP = """
from samekind.features import projection
projection.tsne_map = lambda *_: 1 / 0
App(Study(file, text_column, encoder=encoder))
"""


@pytest.fixture
def run_cells(tmp_path, monkeypatch):
    """Run the notebook's cells in this process, with the widgets as papermill has them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("samekind_widgets.workbench.app.unattended", lambda: True)

    def run(**parameters):
        first, *cells = (cell for cell in nbformat.read(NOTEBOOK, 4).cells if "outputs" in cell)
        exec(first.source, variables := {})
        variables |= parameters
        for cell in cells:
            exec(cell.source, variables)

    return run


@pytest.fixture
def own_file(tmp_path, support):
    support.rename(columns={"text": "message"}).to_csv(tmp_path / "in.csv", index=False)
    return {"file": "in.csv", "text_column": "message", "encoder": "tfidf"}


def test_at_its_defaults_it_opens_the_built_in_example(english, run_cells):
    run_cells()

    study = Study.open("gym_spring.samekind")
    assert (study.n_respondents, len(study.open_ends)) == (176, 2)


def test_a_wrong_parameter_fails_the_run(run_cells, own_file):
    with pytest.raises(InputError, match="no column 'topic'"):
        run_cells(**own_file, label_column="topic", budget=5)


def test_papermill_answers_from_labels_and_exports_and_hears_of_a_widgets_failure(
    tmp_path, own_file, study, support
):
    notebook = nbformat.read(NOTEBOOK, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(FAILING_MAP))
    results = {"themes": ["Refund"], "output": "out.csv", "report": "out.html"}
    parameters = own_file | results | {"label_column": "label", "budget": 80}

    with pytest.raises(papermill.PapermillExecutionError, match="ZeroDivisionError"):
        papermill.execute_notebook(
            notebook,
            tmp_path / "run.ipynb",
            parameters,
            cwd=tmp_path,
            start_timeout=600,
            store_widget_state=False,
        )

    before = study.labels
    study.run(answerer(support), 80)
    assert pd.read_csv(tmp_path / "out.csv")["group"].tolist() == study.labels.tolist()
    assert (study.labels != before).any()
    coded = pd.read_csv(tmp_path / "out.csv")["Themes: Refund"].astype(bool)
    says_refund = support["text"].str.contains(r"\brefund\b", case=False)
    assert coded[says_refund].mean() > 0.8 > 0.2 > coded[~says_refund].mean()
    assert "Refund" in (tmp_path / "out.html").read_text("utf-8")
    assert not list(tmp_path.glob("*.samekind"))
