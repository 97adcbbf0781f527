"""The runner of experiment grids, and the summary of many seeds."""

from typing import NamedTuple

import pandas as pd
import pytest

from samekind.papers.common import summary
from samekind.papers.common.findings import Findings
from samekind.papers.common.grid import Method, run_grid


class Data(NamedTuple):
    name: str
    fingerprint: str


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))


def recording(calls, settings, fails_at=None):
    def run(trial):
        if (trial.data.name, trial.seed) == fails_at:
            raise KeyboardInterrupt
        calls.append((trial.data.name, trial.seed))
        return [{"score": 10 * trial.seed}]

    return lambda _: [Method("guess", settings, run)]


def test_an_interrupted_grid_resumes_where_it_ended():
    data, calls = [Data("a", "1"), Data("b", "2")], []
    with pytest.raises(KeyboardInterrupt):
        run_grid(data, recording(calls, {"rate": 1}, fails_at=("a", 1)), range(2))

    results = run_grid(data, recording(calls, {"rate": 1}), range(2))

    assert calls == [("a", 0), ("b", 0), ("a", 1), ("b", 1)]
    assert results["score"].tolist() == [0, 0, 10, 10]
    assert set(results["settings"]) == {'{"rate": 1}'}


def test_other_settings_or_other_content_are_run_anew():
    calls = []

    for fingerprint, rate in [("1", 1), ("1", 2), ("changed", 1), ("1", 1)]:
        run_grid([Data("a", fingerprint)], recording(calls, {"rate": rate}), [0])

    assert len(calls) == 3


@pytest.mark.parametrize(
    ("runs", "text"),
    [([7], "7.0"), ([1, 2, 6], "3.0 ± 2.6"), ([-50, 4, 4, 4, 4, 6, 6, 6, 6, 99], "5.0 ± 1.1")],
)
def test_of_ten_runs_the_best_and_the_worst_are_dropped(runs, text):
    assert summary.written(pd.Series(runs, dtype=float)) == text


def test_a_files_name_stays_text_in_the_tables():
    table = pd.DataFrame({"<b>a|b.csv": ["1.0"]}, pd.Index(["DEC"], name="method"))

    found = Findings(pd.DataFrame(), {"ACC": table})

    assert "<b>" not in found.as_html()
    assert "| method | &lt;b&gt;a\\|b.csv |\n| --- | --- |\n| DEC | 1.0 |" in found.as_markdown()
