"""The runner of experiment grids, and the summary of many seeds."""

from typing import NamedTuple

import pandas as pd
import pytest

from samekind import InputError
from samekind.papers.common import findings
from samekind.papers.common.findings import Findings
from samekind.papers.common.grid import Method, resume_from, run_grid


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


def test_another_machine_goes_on_from_a_results_file(monkeypatch, tmp_path):
    def run(trial):
        calls.append((trial.data.fingerprint, trial.seed))
        return [{"score": trial.seed + 0.5, "b": 200}, {"method": "NA", "score": 7.25}]

    def grid(fingerprint, n_seeds):
        return run_grid([Data("1", fingerprint)], lambda _: [Method("m", {}, run)], range(n_seeds))

    calls = []
    first = grid("same", 2)
    Findings(first, {}).write(tmp_path / "out")
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "elsewhere"))

    resume_from(tmp_path / "out" / "results.csv")

    pd.testing.assert_frame_equal(grid("same", 3)[:4], first, check_like=True)
    grid("changed", 1)
    assert calls[2:] == [("same", 2), ("changed", 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "cannot be read"),
        ("text\nhello", "is no results.csv"),
        ("data,method,seed\na,m,0", "no key"),
        ("data,method,seed,run\na,m,0,../elsewhere", "no key"),
    ],
)
def test_a_file_that_holds_no_runs_is_refused(tmp_path, content, message):
    (tmp_path / "results.csv").write_text(content)

    with pytest.raises(InputError, match=message):
        resume_from(tmp_path / "results.csv")


@pytest.mark.parametrize(
    ("runs", "text"),
    [([7], "7.0"), ([1, 2, 6], "3.0 ± 2.6"), ([-50, 4, 4, 4, 4, 6, 6, 6, 6, 99], "5.0 ± 1.1")],
)
def test_of_ten_runs_the_best_and_the_worst_are_dropped(runs, text):
    assert findings.written(pd.Series(runs, dtype=float)) == text


def test_a_files_name_stays_text_in_the_tables():
    table = pd.DataFrame({"<b>a|b.csv": ["1.0"]}, pd.Index(["DEC"], name="method"))

    found = Findings(pd.DataFrame(), {"ACC": table})

    assert "<b>" not in found.as_html()
    assert "| method | &lt;b&gt;a\\|b.csv |\n| --- | --- |\n| DEC | 1.0 |" in found.as_markdown()
