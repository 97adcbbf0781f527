"""`samekind reproduce which-method`, and sweeps of it."""

import pandas as pd
import pytest
from distributed import Client
from typer.testing import CliRunner

from samekind import datasets
from samekind.cli import app
from samekind.evaluation.metrics import scores
from samekind.reproduction import sweep

QUICKEST = ["-p", "data", "everyday", "-p", "methods", "k-means"]


def reproduce(folder, *arguments):
    command = ["reproduce", "which-method", "--preset", "smoke", "-o", str(folder), *arguments]
    return CliRunner().invoke(app, command)


def test_every_method_is_scored_and_the_winners_clusters_are_exported(tmp_path, no_kernel):
    run = reproduce(tmp_path, "-p", "data", "everyday")

    assert run.exit_code == 0, run.output
    results = pd.read_csv(tmp_path / "results.csv").set_index("method")
    methods = {"k-means", "engine", "DEC", "DASCM", "GAE", "DCISR", "SelfClustering", "CASC"}
    assert {name.partition(" on ")[0] for name in results.index} == methods
    assert results["ARI"].is_monotonic_decreasing
    assert results["ARI"].iloc[0] > 70
    assert results["agrees"].corr(results["ARI"]) > 0.6
    exported = pd.read_csv(tmp_path / "which_method_everyday_clusters.csv")["group"]
    ari = scores(datasets.load("everyday").labels, exported)["ARI"]
    assert 100 * ari == pytest.approx(results["ARI"].iloc[0])


def test_a_sweep_has_a_row_for_each_point_of_its_grid(tmp_path, no_kernel):
    grid = ["--sweep", "n_clusters", "3,5", "--sweep", "max_texts", "[40]"]

    run = reproduce(tmp_path, *QUICKEST, *grid)

    assert run.exit_code == 0, run.output
    table = pd.read_csv(tmp_path / "sweep.csv")
    columns = ["folder", "swept n_clusters", "swept max_texts", "clusters"]
    assert table[columns].to_numpy().tolist() == [[1, 3, 40, 3], [2, 5, 40, 5]]
    assert (tmp_path / "2" / "06_which_method.html").exists()


def test_a_sweep_runs_on_dask(tmp_path, no_kernel):
    grid, fixed = {"data": "everyday,support_sample"}, {"methods": "k-means"}

    with Client(processes=False, threads_per_worker=1, n_workers=1, dashboard_address=None) as dask:
        table = pd.read_csv(sweep("which_method", grid, "smoke", fixed, tmp_path, dask))

    assert table[["data", "clusters"]].to_numpy().tolist() == [
        ["everyday", 4],
        ["support_sample", 6],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["colour", "1,2"], "There is no parameter 'colour'"),
        (["methods", "DEC"], "methods is both set and swept"),
        (["n_clusters", ","], "The sweep of n_clusters has no values"),
        (["n_clusters", "500"], "With {'n_clusters': 500}: There are too few texts"),
    ],
)
def test_a_wrong_sweep_is_named(tmp_path, no_kernel, arguments, message):
    run = reproduce(tmp_path, *QUICKEST, "--sweep", *arguments)

    assert (run.exit_code, message in run.output) == (2, True), run.output
    assert not (tmp_path / "sweep.csv").exists()
