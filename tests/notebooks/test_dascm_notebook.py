"""`samekind reproduce dascm`, and what it leaves."""

import json
from importlib.metadata import version

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from browser.lab_page import CHROMIUM, FLAGS, SLOW, needs_chromium
from samekind.cli import app

MARKUP = '</script><img src=x onerror="window.ran=1">'


def reproduce(folder, *arguments):
    return CliRunner().invoke(app, ["reproduce", *arguments, "-o", str(folder)])


def test_the_smoke_preset_writes_every_methods_results(tmp_path, no_kernel):
    run = reproduce(tmp_path, "dascm", "--preset", "smoke", "-p", "budgets", "20,100")

    assert run.exit_code == 0, run.output
    results = pd.read_csv(tmp_path / "results.csv")
    baselines = ["AE", "DEC", "IDEC", "GAE", "SDCN", "SDEC", "ADC"]
    assert {*baselines, "DASCM", "DASCM-a", "DASCM-r"} <= set(results["method"])
    assert results[["data", "seed", "torch"]].drop_duplicates().to_numpy().tolist() == [
        ["scipy", 0, version("torch")]
    ]
    nmi = results.groupby("method")["NMI"].min()
    assert nmi.drop(["GAE", "SDCN"]).min() > 33  # k-means on the words has 42
    assert nmi[["GAE", "SDCN"]].min() > 15  # ten steps are few for a graph network
    assert not results.duplicated(["ACC", "NMI", "ARI"]).any()  # or two names are one method
    unaided, *_, aided = results[results["method"].isin(["DASCM-a", "DASCM"])].to_dict("records")
    assert aided["NMI"] > unaided["NMI"] + 4
    assert aided["ACC"] > results.loc[results["method"].isin(baselines), "ACC"].max() + 15
    assert aided["questions"] > aided["pairs"] == json.loads(aided["settings"])["n_pairs"] == 100
    assert f"| DASCM | {aided['ACC']:.1f} |" in (tmp_path / "tables.md").read_text("utf-8")


@needs_chromium
def test_the_html_copy_of_a_files_run_has_its_pictures_and_needs_no_network(tmp_path, support):
    support.assign(text=MARKUP + " " + support["text"]).to_csv(tmp_path / "in.csv", index=False)
    own = ["-p", "data", str(tmp_path / "in.csv"), "-p", "label_column", "label"]

    run = reproduce(tmp_path, "dascm", "--preset", "smoke", *own, "-p", "methods", "DASCM")

    assert run.exit_code == 0, run.output
    assert " answers gave " in (tmp_path / "01_dascm.ipynb").read_text("utf-8")
    assert support["text"][50] not in (tmp_path / "01_dascm.html").read_text("utf-8")
    assert len(pd.read_csv(tmp_path / "dascm_in_clusters.csv")) == len(support)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address := (tmp_path / "01_dascm.html").as_uri(), timeout=SLOW)
        expect(page.locator(".js-plotly-plot")).to_have_count(11, timeout=SLOW)
        expect(page.locator("math[display=block]")).to_have_count(4)
        assert page.evaluate("window.ran") is None
        assert requests == [address]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lda"], "There is no paper 'lda'. Choose one of: dascm"),
        (["dascm", "--preset", "huge"], "There is no preset 'huge'"),
        (["dascm", "-p", "colour", "red"], "There is no parameter 'colour'. Choose from: data,"),
        (["dascm", "-p", "preset", "smoke"], "Set preset with --preset"),
    ],
)
def test_a_wrong_argument_is_named_in_one_line(tmp_path, arguments, message):
    run = reproduce(tmp_path, *arguments)

    assert run.exit_code == 2
    assert run.output.startswith(message)


def test_a_run_that_fails_says_why_and_leaves_no_earlier_results(tmp_path):
    (tmp_path / "results.csv").write_text("of an earlier run")

    run = reproduce(tmp_path, "dascm", "-p", "data", "missing.csv")

    assert run.exit_code == 2
    assert "There is no file or data set 'missing.csv'" in run.output
    assert not (tmp_path / "results.csv").exists()
