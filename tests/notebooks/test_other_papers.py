"""`samekind reproduce` at the smoke preset, with no data folder, for the papers after DASCM."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from samekind.cli import app
from samekind.papers import casc, self_clustering


@pytest.fixture
def smoke(tmp_path, no_kernel):
    def run(paper, *arguments):
        command = ["reproduce", paper, "--preset", "smoke", "-o", str(tmp_path), *arguments]
        outcome = CliRunner().invoke(app, command)
        assert outcome.exit_code == 0, outcome.output
        results = pd.read_csv(tmp_path / "results.csv").drop_duplicates("method")
        return results.set_index("method"), (tmp_path / "tables.md").read_text(encoding="utf-8")

    return run


def means_over_seeds(plan, data, methods, **options):
    """Use this where a processor's rounding changes one run as much as another seed does."""
    results = plan.of("smoke", data_sets=[data], methods=methods, n_seeds=6, **options).run()
    return results.groupby("method").mean(numeric_only=True)


def test_dcisr(smoke):
    baselines = ["k-means", "AE", "DEC", "IDEC", "GAE", "SDCN", "AGCN", "SDCMS"]
    ablations = [f"DCISR-{name}" for name in ("H", "S", "C", "Sen", "Sde")]
    methods = ",".join([*baselines, "DCISR", *ablations, "DCISR-projection", "Study"])
    # From the projection, ten steps move too few documents to tell the ablations apart.
    settings = '{"DCISR": {"start": "autoencoder"}}'

    results, tables = smoke("dcisr", "-p", "methods", methods, "-p", "settings", settings)

    nmi = results["NMI"]
    assert nmi[[*baselines, *ablations]].min() > 0.6 * nmi["k-means"] > 20
    assert nmi["DCISR"] > nmi[[*baselines, "DCISR-H", "DCISR-S"]].max() + 3
    assert nmi["DCISR-projection"] > nmi[baselines].max() + 3
    assert nmi["Study, 20 questions"] > nmi["Study, 0 questions"] > nmi["k-means"]
    ablated = results.loc[["DCISR", *ablations]]
    assert not ablated.duplicated(["ACC", "NMI", "ARI"]).any()  # or an ablation does nothing
    assert f"| DCISR | {results.loc['DCISR', 'ACC']:.1f} |" in tables
    assert "| DCISR beats -S | not tested | not tested | +" in tables


def test_self_clustering(smoke):
    results, tables = smoke("self-clustering")

    baselines = ["gap statistic", "silhouette", "CAE", "mean shift", "improved GMM"]
    assert results.loc[baselines, "k"].between(2, 20).all()  # the preset's bound, not the usual 30
    assert results.loc[baselines, "NMI"].drop("mean shift").min() > 30
    assert results.loc["Study, 20 questions", "NMI"] > 55
    assert len(results.filter(like="without", axis=0)) == 4
    assert results.loc["SelfClustering", "true k"] == 10
    assert "Calinski-Harabasz matters most" in tables


def test_self_clustering_comes_near_the_ten_classes():
    means = means_over_seeds(self_clustering.Plan, "scipy", ["SelfClustering"])

    assert 5 <= means.loc["SelfClustering", "k"] <= 15
    assert means.loc["SelfClustering", "NMI"] > 35
    assert (means.filter(like="without", axis=0)["k"] != means.loc["SelfClustering", "k"]).any()


def test_casc(smoke):
    results, tables = smoke("casc", "-p", "data", "zh_sample", "-p", "dictionary", '["人工智能"]')

    papers = results.loc[["k-means", "spectral", "CASC"]]
    assert (papers["CPU seconds"] > papers["CPU seconds without training"]).all()
    assert f"| CASC | {results.loc['CASC', 'precision']:.1f} |" in tables


def test_casc_beats_chance_and_its_untrained_network():
    papers = ["k-means", "spectral", "CASC"]
    settings = {"CASC": {"dictionary": ["人工智能"]}}

    means = means_over_seeds(casc.Plan, "zh_sample", [*papers, "CASC-untrained"], settings=settings)

    # On these 60 texts in five classes, random clusters have an F1 of about 33.
    assert means.loc[papers, ["precision", "recall", "F1"]].min(axis=None) > 43
    assert means.loc["CASC", "F1"] > means.loc["CASC-untrained", "F1"] + 10


def test_cjwle(smoke, tmp_path):
    results, tables = smoke("cjwle", "-p", "data", "simulated_small")

    networks = ["VGG", "JULE", "DEPICT", "C-JULE", "C-DEPICT", "C-JWLE"]
    accuracy = results["accuracy"]
    assert accuracy[[*networks, "V", "VP", "M", "G", "raw", "SVD"]].min() > 75
    assert accuracy[["G", "C-JWLE"]].min() > accuracy["V"] + 5
    assert accuracy["sentences"] > 28  # chance is 15
    assert "| claim | verdict | on substitutes | simulated_small† |" in tables
    merged = pd.read_csv(tmp_path / "merged_queries.csv")
    assert (len(merged), merged["merged_query"].nunique()) == (300, results.loc["C-JWLE", "K"])
