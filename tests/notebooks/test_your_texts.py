import nbformat
import pandas as pd
import papermill
import pytest

from helpers import ROOT, answerer
from samekind import Study

NOTEBOOK = ROOT / "notebooks" / "00_your_texts.ipynb"


def execute(folder, notebook=NOTEBOOK, **parameters):
    return papermill.execute_notebook(
        notebook, folder / "run.ipynb", parameters, cwd=folder, store_widget_state=False
    )


@pytest.fixture
def own_file(tmp_path, support):
    support.rename(columns={"text": "message"}).to_csv(tmp_path / "in.csv", index=False)
    return {"file": "in.csv", "text_column": "message", "encoder": "tfidf"}


def test_at_its_defaults_it_opens_the_built_in_example(english, tmp_path):
    execute(tmp_path)

    study = Study.open(tmp_path / "gym_spring.samekind")
    assert (study.n_respondents, len(study.open_ends)) == (176, 2)


def test_it_answers_from_a_label_column_and_exports(tmp_path, own_file, study, support):
    results = {"themes": ["Refund"], "output": "out.csv", "report": "out.html"}
    execute(tmp_path, **own_file, label_column="label", budget=80, **results)

    before = study.labels
    study.run(answerer(support), 80)
    assert pd.read_csv(tmp_path / "out.csv")["group"].tolist() == study.labels.tolist()
    assert (study.labels != before).any()
    coded = pd.read_csv(tmp_path / "out.csv")["Themes: Refund"].astype(bool)
    says_refund = support["text"].str.contains(r"\brefund\b", case=False)
    assert coded[says_refund].mean() > 0.8 > 0.2 > coded[~says_refund].mean()
    assert "Refund" in (tmp_path / "out.html").read_text("utf-8")
    assert not list(tmp_path.glob("*.samekind"))


def test_a_wrong_parameter_fails_the_run(tmp_path, own_file):
    with pytest.raises(papermill.PapermillExecutionError, match="no column 'topic'"):
        execute(tmp_path, **own_file, label_column="topic", budget=5)


def test_a_failure_in_the_widgets_background_work_fails_the_run(tmp_path, own_file):
    notebook = nbformat.read(NOTEBOOK, 4)
    fault = "from samekind.features import projection\nprojection.tsne_map = lambda *_: 1 / 0"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(fault))
    nbformat.write(notebook, tmp_path / "broken.ipynb")

    with pytest.raises(papermill.PapermillExecutionError, match="ZeroDivisionError"):
        execute(tmp_path, tmp_path / "broken.ipynb", **own_file)
