"""`samekind reproduce` at the smoke preset, with no data folder, for the papers after DASCM."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from samekind.cli import app


@pytest.fixture
def smoke(tmp_path, no_kernel):
    def run(paper, *arguments):
        command = ["reproduce", paper, "--preset", "smoke", "-o", str(tmp_path), *arguments]
        outcome = CliRunner().invoke(app, command)
        assert outcome.exit_code == 0, outcome.output
        results = pd.read_csv(tmp_path / "results.csv").drop_duplicates("method")
        return results.set_index("method"), (tmp_path / "tables.md").read_text(encoding="utf-8")

    return run


def test_dcisr(smoke):
    results, tables = smoke("dcisr")

    baselines = ["k-means", "AE", "DEC", "IDEC", "GAE", "SDCN", "AGCN", "SDCMS"]
    ablations = [f"DCISR-{name}" for name in ("H", "S", "C", "Sen", "Sde")]
    assert results.loc[[*baselines, *ablations, "Study, 20 questions"], "ARI"].min() > 1
    assert results.loc["DCISR", "NMI"] > results.loc["DCISR-S", "NMI"]
    assert f"| DCISR | {results.loc['DCISR', 'ACC']:.1f} |" in tables
    assert "| DCISR beats -S | not tested | not tested | +" in tables


def test_self_clustering(smoke):
    results, tables = smoke("self-clustering")

    baselines = ["gap statistic", "silhouette", "CAE", "mean shift", "improved GMM"]
    assert results.loc[[*baselines, "without BIC", "Study, 20 questions"], "k"].min() >= 1
    assert results.loc["SelfClustering", "true k"] == 10
    assert 5 <= results.loc["SelfClustering", "k"] <= 15
    assert results.loc["SelfClustering", "NMI"] > 30
    assert "Calinski-Harabasz matters most" in tables


def test_casc(smoke):
    results, tables = smoke("casc", "-p", "data", "zh_sample", "-p", "dictionary", '["人工智能"]')

    papers = results.loc[["k-means", "spectral", "CASC"]]
    assert (papers["CPU seconds"] > papers["CPU seconds without training"]).all()
    assert papers[["precision", "recall", "F1"]].min(axis=None) > 100 / 6
    assert f"| CASC | {results.loc['CASC', 'precision']:.1f} |" in tables


def test_cjwle(smoke, tmp_path):
    results, tables = smoke("cjwle", "-p", "data", "simulated_small")

    networks = ["VGG", "JULE", "DEPICT", "C-JULE", "C-DEPICT", "C-JWLE"]
    others = ["V", "VP", "M", "G", "raw", "SVD", "sentences"]
    assert results.loc[[*networks, *others], "accuracy"].min() > 20  # chance is 15
    assert "| claim | verdict | on substitutes | simulated_small† |" in tables
    merged = pd.read_csv(tmp_path / "merged_queries.csv")
    assert (len(merged), merged["merged_query"].nunique()) == (300, results.loc["C-JWLE", "K"])
