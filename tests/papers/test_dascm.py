"""The DASCM paper's plan, experiments and claims."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import DATA, needs_data
from samekind import InputError
from samekind.models import DASCM
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import run_grid
from samekind.papers.dascm import Plan, findings, run_experiments
from samekind.papers.dascm.experiments import BASELINES, EQUAL_QUESTIONS


@pytest.fixture(scope="module")
def data():
    return Collection.named("support_sample")


def test_the_paper_preset_is_the_papers_protocol(data):
    plan = Plan.of("paper")
    model = plan.model("DASCM", data)

    assert (plan.n_seeds, plan.budgets, len(plan.data_sets)) == (10, (200, 500, 1000), 5)
    assert (model.layers, model.batch_size, model.n_pairs) == ((500, 500, 500, 10), 256, 1000)
    assert (model.optimiser, model.learning_rate, model.tol) == ("sgd", 0.01, 0.001)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": "DEC,LDA"}, "no method 'LDA'"),
        ({"budgets": "many"}, "numbers of pairs"),
        ({"n_seeds": 0}, "whole number"),
        ({"settings": {"epochs": 3}}, "settings by method"),
        ({"settings": {"DEC": {"depth": 3}}}, "DEC has no setting depth"),
        ({"settings": {"all": {"depth": 3}}}, "No method has the setting depth"),
        ({"data_sets": "digits"}, "holds no texts"),
    ],
)
def test_a_plan_that_cannot_be_run_is_refused(data, changes, message):
    with pytest.raises(InputError, match=message):
        run_experiments(Plan.of("smoke", **changes), data)


def test_a_cell_of_the_grid_equals_the_estimator_fitted_alone(data):
    methods = "IDEC,ADC,DASCM,DASCM-r,DASCM-written,DASCM-target,DASCM-plain,DASCM-literal"
    plan = Plan.of("smoke", methods=methods, budgets=20)

    results = run_grid([data], plan._cells, seeds=[1]).set_index("method")

    for method in plan.methods:
        model = plan.model(method, data).set_params(random_state=1)
        model.fit(data.matrix, answerer=None if method == "IDEC" else data.answerer())
        assert results.loc[method, "NMI"] == 100 * data.scores(model.labels_)["NMI"], method


def test_the_literal_reading_retrains_at_the_first_rate_that_does_not_diverge(data, monkeypatch):
    target = DASCM.reconstruction_target

    def too_long_above_a_tenth(model):
        return target(model) * (1e30 if model.pretrain_learning_rate > 0.1 else 1)

    monkeypatch.setattr(DASCM, "reconstruction_target", too_long_above_a_tenth)

    run = run_experiments(Plan.of("smoke", methods="DASCM-literal", budgets=5), data).iloc[0]

    assert (run["retraining rate"], run["pairs"]) == (0.32 / 4, 5)


def test_labels_do_not_reach_the_methods_that_ask_nothing(data, monkeypatch):
    clusters = []
    monkeypatch.setattr(
        Collection, "scores", lambda _, found: clusters.append(found.tolist()) or {}
    )
    plan = Plan.of("smoke", methods="AE,DEC,IDEC,GAE,SDCN,DASCM-a", settings={"all": {"tol": 0}})

    for seed in range(2):
        run_experiments(
            plan, replace(data, labels=np.random.default_rng(seed).permutation(data.labels))
        )

    assert len(clusters) == 12
    assert clusters[:6] == clusters[6:]


def test_the_engine_and_random_texts_get_as_many_questions_as_dascm_took(data):
    methods = ["DASCM", "Study-words", EQUAL_QUESTIONS]
    results = run_experiments(Plan.of("smoke", methods=methods, budgets="5,10"), data)

    asked = results.pivot(index="b", columns="method", values="questions").loc[[5, 10]]
    assert asked["Study-words"].tolist() == asked["DASCM"].tolist()
    assert asked.loc[10, EQUAL_QUESTIONS] == asked.loc[10, "DASCM"]
    assert (asked["DASCM"] > asked.index).all()


def invented_runs(name, baseline, curve, random):
    rows = [(method, None, baseline - (method == "ADC")) for method in BASELINES]
    rows += [("DASCM-a", 0, baseline), ("DASCM-r", 1000, random)]
    rows += [("DASCM", b, score) for b, score in zip([200, 500, 1000], curve, strict=True)]
    runs = pd.DataFrame(rows, columns=["method", "b", "ACC"])
    seconds = {"representation seconds": 98, "selection seconds": 2}
    runs = runs.assign(data=name, NMI=runs["ACC"], ARI=runs["ACC"], **seconds)
    return pd.concat([runs.assign(seed=seed) for seed in range(3)])


def test_the_claims_are_judged_on_the_papers_own_sets_with_substitutes_beside_them():
    good = invented_runs("bbc", 70, [80, 86, 90], random=85)
    poor = invented_runs("other", 70, [72, 71, 75], random=76)

    both = findings(pd.concat([good, poor])).tables["The paper's claims"]

    assert set(both["verdict"]) == {"holds"}
    failed = both.loc[both["on substitutes"] == "does not hold", "other†"]
    assert failed.to_dict() == {
        "Scores rise with b (least step)": "no: -1.0 ± 0.0",
        "They level off (fall in NMI per 100 pairs)": "no: -1.1 ± 0.0",
        "DASCM beats -r (least gain)": "no: -1.0 ± 0.0",
    }
    published = both.loc["The lead is as large as published (excess)"].tolist()
    assert published == ["holds", "not tested", "yes: +7.7 ± 0.0", ""]


def test_a_lead_is_not_tested_while_a_baseline_is_missing():
    runs = invented_runs("bbc", 70, [80, 86, 90], random=85).query("method != 'SDCN'")

    verdicts = findings(runs).tables["The paper's claims"]["verdict"]

    assert verdicts.iloc[:2].tolist() == ["not tested", "not tested"]


def test_the_method_without_our_additions_is_judged_on_its_own_runs():
    ours = invented_runs("bbc", 70, [80, 86, 90], random=85)
    plain = invented_runs("bbc", 70, [66, 67, 68], random=60).query("method.str.contains('DASCM')")
    plain["method"] = plain["method"].str.replace("DASCM", "DASCM-plain")

    tables = findings(pd.concat([ours, plain])).tables

    leads = [table["bbc"].iloc[0] for title, table in tables.items() if "claims" in title]
    assert leads == ["yes: +20.0 ± 0.0", "no: -2.0 ± 0.0"]


def test_retraining_is_judged_against_the_same_answers_written_on_the_labels():
    runs = invented_runs("bbc", 70, [80, 86, 90], random=85)
    written = runs.query("method == 'DASCM'").assign(method="DASCM-written", ACC=[60, 70, 88] * 3)

    found = findings(pd.concat([runs, written.query("seed < 2")]))

    assert found.tables["Our own checks"]["bbc"].iloc[1] == "yes: +2.0 ± 0.0"
    at_500 = found.overview.xs("500", level="b")["bbc"].to_dict()
    assert at_500 == {"DASCM-written": "70.0 ± 0.0 (2)", "DASCM": "86.0 ± 0.0 (3)"}


def test_a_file_is_read_without_its_copies_and_a_blank_label_gives_no_answer(tmp_path):
    texts = ["late parcel", "wrong invoice", "late parcel", "lost parcel", "double invoice"]
    frame = pd.DataFrame({"text": texts, "kind": ["post", "money", "post", "post", None]})
    frame.to_csv(tmp_path / "in.csv", index=False)

    read = Collection.of(tmp_path / "in.csv", "text", "kind")

    assert read.texts == ["late parcel", "wrong invoice", "lost parcel", "double invoice"]
    assert [read.answerer()(0, other) for other in (1, 2, 3)] == [False, True, None]


@needs_data
def test_the_substitute_for_reuters_has_the_four_largest_classes(monkeypatch):
    monkeypatch.setenv("SAMEKIND_DATA", str(DATA))
    sizes = pd.read_parquet(DATA / "reuters_r8.parquet")["label"].value_counts()

    assert sorted(np.bincount(Collection.named("reuters_r4").labels)) == sorted(sizes[:4])
