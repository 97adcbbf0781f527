"""`samekind ask`, against a scripted server."""

import shutil

import pandas as pd
import pytest
from typer.testing import CliRunner

from samekind import Study, datasets
from samekind.cli import app


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    support, path = (
        datasets.load("support_sample").frame,
        tmp_path_factory.mktemp("s") / "s.samekind",
    )
    book = Study(support, encoder="tfidf", path=path).add_codebook(
        "Topics", sorted(set(support["label"]))
    )
    for _ in range(10):
        row = book.next_text().row
        book.code(row, [support["label"][row]])
    return path


@pytest.fixture
def ask(saved, server, tmp_path):
    path = shutil.copy(saved, tmp_path)

    def ask(*options, url=server.url, **how):
        line = ["ask", path, "--model", "small", "--base-url", url, *options]
        return CliRunner().invoke(app, list(map(str, line)), **how)

    return ask


def test_a_trial_and_a_run_are_saved_and_exported(ask, server, tmp_path):
    trial = ask("--codebook", "Topics", "--task", "trial", env={"SAMEKIND_API_KEY": "sk-1"})
    run = ask("--codebook", "Topics", "--budget", 20, "-o", tmp_path / "rows.csv")

    assert "kappa" in trial.stdout
    assert server.requests[0]["headers"]["Authorization"] == "Bearer sk-1"
    assert "small coded 20 texts." in run.stdout
    assert "This will take about" in run.stderr
    assert "That took 2,140 tokens." in run.stdout
    by = pd.read_csv(tmp_path / "rows.csv")["Topics coded by"]
    assert by.value_counts().to_dict() == {"small": 20, "you": 10}


def test_proposed_themes_are_a_table_that_begins_a_codebook(ask, study, support, tmp_path):
    assert ask("--task", "themes").exit_code == 2

    ask("--task", "themes", "--instructions", "What goes wrong?", "-o", tmp_path / "themes.csv")

    book = study.add_codebook("Proposed", tmp_path / "themes.csv")
    assert set() < set(book.themes.index) <= set(support["label"])
    assert "Two lines" in ask("--task", "names").stdout
    assert "subgroup" in ask("--task", "subgroup-names").stdout


def test_it_asks_before_texts_leave(ask, server, elsewhere):
    for typed in ("n\n", ""):
        refused = ask("--budget", 2, url=elsewhere, input=typed)
        assert "Up to 4 texts will go to models.invalid" in refused.stderr
        assert (refused.exit_code > 0, server.requests) == (True, [])

    assert "answered 2 questions" in ask("--budget", 2, url=elsewhere, input="y\n").stdout
    assert "answered 3 questions" in ask("--budget", 3, "--send-texts", url=elsewhere).stdout


def test_options_reach_the_server_and_a_bad_timeout_is_refused(ask, server):
    ask("--budget", 1, "--options", '{"reasoning_effort": "low"}', "--timeout", 300)

    assert server.requests[0]["reasoning_effort"] == "low"
    assert "JSON can hold" in ask("--options", "effort=low").stderr
    assert "seconds above 0" in ask("--timeout", 0).stderr
