"""Verdicts on the papers' claims, and the docs' tables of them."""

import runpy

import pandas as pd
import pytest
from scipy import stats

from helpers import ROOT
from samekind.papers.common.verdicts import above_zero, beats, judged, of_our_formula

filled = runpy.run_path(str(ROOT / "docs" / "fill_tables.py"))["filled"]
CLAIMS = {"A beats B": beats("A", "B", by=["ACC"])}


def runs(data, **scores):
    rows = [(data, name, seed, x) for name, own in scores.items() for seed, x in enumerate(own)]
    return pd.DataFrame(rows, columns=["data", "method", "seed", "ACC"])


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([4, 5, 6], "holds"),
        ([-4, -5, -6], "does not hold"),
        ([1, 5, 9], "too close to call"),
        ([-1, -5, -9], "too close to call"),
        ([0.1, 0.1, 0.1], "too close to call"),
        ([30], "not tested"),
    ],
)
def test_a_gain_is_judged_against_its_spread(gains, verdict):
    assert above_zero(pd.Series(gains)).verdict == verdict


def test_the_interval_is_that_of_a_paired_t_test_on_the_seeds_that_both_have():
    a, b = [52, 73, 95, 10], [50, 70, 90]
    low, high = stats.ttest_rel(a[:3], b).confidence_interval(0.9)

    table = judged(runs("own", A=a, B=b), CLAIMS, ["own"])

    cell = f"yes: {(low + high) / 2:+.1f} ± {(high - low) / 2:.1f}"
    assert table.loc["A beats B"].to_dict() == {"verdict": "holds", "own": cell}


@pytest.mark.parametrize(
    ("own", "verdicts"),
    [
        (["won"], ["holds", "does not hold"]),
        (["won", "tied"], ["too close to call", "does not hold"]),
        (["won", "tied", "lost"], ["does not hold", "not tested"]),
        (["won", "one seed", "no B"], ["holds", "does not hold"]),
        ([], ["not tested", "does not hold"]),
    ],
)
def test_the_weakest_of_the_papers_own_sets_decides(own, verdicts):
    rivals = {"won": [1, 1], "tied": [4, 6], "lost": [9, 9], "one seed": [9], "no B": []}
    results = pd.concat(runs(name, A=[5, 5], B=b) for name, b in rivals.items())

    table = judged(results, CLAIMS, own)

    assert table.loc["A beats B", ["verdict", "on substitutes"]].tolist() == verdicts
    assert {name for name in rivals if f"{name}†" not in table} == set(own)


def test_a_formula_of_ours_gets_a_figure_and_no_verdict():
    claims = {"A beats B": of_our_formula(CLAIMS["A beats B"])}

    table = judged(runs("own", A=[5, 5], B=[1, 1]), claims, ["own"])

    assert table.loc["A beats B"].tolist() == ["not tested", "ours: +4.0 ± 0.0"]


def test_a_pages_table_is_written_from_its_runs(tmp_path):
    (tmp_path / "results").mkdir()
    results = runs("cora", DCISR=[60, 61], **{"DCISR-S": [50, 51]})
    results = results.assign(NMI=results["ACC"], ARI=results["ACC"])
    results.to_csv(tmp_path / "results" / "dcisr.csv")
    page = tmp_path / "dcisr.md"
    page.write_text("Above\n<!-- dcisr.csv: The paper's claims -->\nstale\n<!-- end -->\nBelow")

    text = filled(page)

    assert "| holds | yes: +10.0 ± 0.0 |" in text
    assert "stale" not in text
    assert (text[:5], text[-5:]) == ("Above", "Below")


@pytest.mark.parametrize("paper", ["dascm", "dcisr", "cjwle", "self-clustering", "casc"])
def test_a_papers_page_has_the_tables_that_its_runs_give(paper):
    page = ROOT / "docs" / f"{paper}.md"

    assert page.read_text("utf-8") == filled(page), "Run: make tables"
