"""The rows that put the claims of DCISR, C-JWLE and CASC to the test."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from models.topics import MAPS, TEXTS, TOPIC, WORDS, small
from samekind import InputError
from samekind.models import CJWLE
from samekind.papers import casc, cjwle, dcisr
from samekind.papers.cjwle.logs import named_log
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import resume_from

RING = np.array([(i, (i + 3) % 90) for i in range(90)])


@pytest.fixture
def linked():
    return Collection("ring", sparse.csr_array(WORDS, dtype="f4"), links=RING).labelled(TOPIC)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))


def test_the_share_of_links_is_moved_and_a_larger_share_keeps_a_smaller_ones(linked):
    def wrong(share):
        links = dcisr.with_wrong_links(linked, share).links
        assert len(links) == 90
        assert (links[:, 0] != links[:, 1]).all()
        return set(map(frozenset, links)) - set(map(frozenset, RING))

    assert not wrong(0)
    assert wrong(0.2) < wrong(0.5)
    assert 42 <= len(wrong(0.5)) <= 45  # a link may be moved to where one was
    with pytest.raises(InputError, match="from 0 to 1"):
        wrong(50)


def test_wrong_links_reach_the_model_and_unit_codes_read_no_links(linked):
    methods = "DCISR,DCISR-untrained,AE-unit"
    plan = dcisr.Plan.of("smoke", methods=methods, wrong_links=100)

    results = dcisr.run_experiments(plan, linked).set_index("method")

    assert results.loc["DCISR", "NMI"] > results.loc["DCISR, 100% wrong links", "NMI"] + 5
    assert results.loc[["DCISR-untrained", "AE-unit"], "epochs"].tolist() == [0, 12]  # pretraining
    assert json.loads(results.loc["AE-unit", "settings"])["without"] == "S"


def test_wrong_links_are_judged_by_what_each_method_loses():
    scores = {"DCISR": 70, "DCISR, 50% wrong links": 50, "SDCN": 45, "SDCN, 50% wrong links": 40}
    rows = [("cora", name, seed, x, x, x) for name, x in scores.items() for seed in (0, 1)]
    results = pd.DataFrame(rows, columns=["data", "method", "seed", "ACC", "NMI", "ARI"])
    results.loc[results["method"].str.contains(","), "wrong links"] = 50

    claims = dcisr.findings(results).tables["The paper's claims"]

    assert claims.filter(like="wrong links", axis=0)["cora"].item() == "no: -15.0 ± 0.0"


def test_unweighted_queries_all_have_the_weight_one():
    weighted, plain = (small(CJWLE, weighted=w).fit(MAPS) for w in (True, False))

    assert weighted.weights_.std() > 0
    assert (plain.weights_ == 1).all()


def test_sweeps_run_under_every_seed_at_equal_training_and_can_be_resumed(tmp_path, monkeypatch):
    plan = cjwle.Plan.of("smoke", methods="G", sweeps="rho,grid,T", n_seeds=2)
    log = named_log("simulated_small")

    found = cjwle.findings(cjwle.run_experiments(plan, log))

    swept = found.results.dropna(subset="sweep")
    settings = pd.DataFrame(map(json.loads, swept["settings"]), swept.index)
    of_t, of_line = (settings[swept["sweep"] == name] for name in ("T", "rho at K' = 10"))
    assert of_t[["rounds", "epochs"]].to_numpy().tolist() == [[1, 4], [2, 2], [4, 1]] * 2
    assert of_line["rate"].tolist() == [0.2, 0.5, 0.8, 1.0] * 2
    assert set(of_line["n_neighbours"]) == {10}
    assert found.tables["Figure 4: accuracy by rho and K'"].shape == (3, 4)

    found.write(tmp_path)
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "elsewhere"))
    resume_from(tmp_path / "results.csv")
    again = cjwle.run_experiments(plan, log)
    assert again["CPU seconds"].tolist() == pytest.approx(found.results["CPU seconds"].tolist())


def test_padding_misleads_the_flat_baseline_and_repeating_does_not():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(t.split(), (6, 48)[i % 2])) for i, t in enumerate(TEXTS)]
    methods = "spectral,spectral-padded,CASC-paper,CASC-untrained"
    plan = casc.Plan.of("smoke", methods=methods, settings={"CASC": {"steps": 6}})

    results = casc.run_experiments(plan, Collection.of_texts("topics", texts, TOPIC))

    accuracy, settings = results["ACC"], results["settings"].map(json.loads)
    assert accuracy[0] > accuracy[1] + 20
    assert [(s["network"], s["steps"]) for s in settings[2:]] == [("paper", 6), ("words", 0)]


def test_cascs_experiments_take_a_word_list_as_a_file(tmp_path):
    stopped = sorted(set(TEXTS[0].split()))
    (file := tmp_path / "stop.txt").write_text("\n".join(stopped))
    plan = casc.Plan.of("smoke", methods="mean vectors")
    data = Collection.of_texts("topics", TEXTS, TOPIC)

    by_list, by_file = (
        casc.run_experiments(plan.with_settings("CASC", stop_words=words), data)["NMI"].item()
        for words in (stopped, file)
    )

    assert by_file == by_list
