"""Choosing among methods, by labels or by answers about pairs."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from samekind import InputError
from samekind.papers.common.collection import Collection
from samekind.papers.which_method import Lesson, Plan, judging
from samekind_widgets import LearntWorkbench, PairJudge


@pytest.fixture(scope="module")
def data():
    return Collection.named("everyday")


def unlabelled(data, folder=None, methods="k-means,DEC,engine", n_clusters=4, **changes):
    lesson = Lesson(Plan.of("smoke", methods=methods, **changes))
    if folder is not None:
        lesson.save_runs_in(folder)
        lesson.save_answers_in(folder)
    lesson.open(replace(data, labels=None, label_names=None), n_clusters)
    return lesson


def test_a_pair_is_drawn_as_often_as_it_parts_two_methods():
    # One of the four methods joins texts 0 and 1, two join 2 and 3, and none joins any others.
    methods = dict(
        zip("abcd", np.array([[0, 0, 1, 2], *[[0, 1, 2, 2]] * 2, [0, 1, 2, 3]]), strict=True)
    )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(judging, "POOL", 200)
        draws = [judging.disputed_pairs(methods, seed) for seed in range(1500)]

    assert {frozenset(pairs) for pairs in draws} == {frozenset([(0, 1), (2, 3)])}
    assert Counter(pairs[0] for pairs in draws)[0, 1] / 1500 == pytest.approx(3 / 7, abs=0.04)


def test_scores_have_wilsons_interval_and_only_a_clear_loser_is_behind():
    truth = np.arange(40) // 2
    clusterings = {"right": truth, "near": truth.copy(), "poor": truth.copy()}
    clusterings["near"][0:6:2], clusterings["poor"][0:16:2] = 99, 99

    scores = judging.answer_scores(clusterings, [(n, n + 1, True) for n in range(0, 40, 2)])

    assert scores["agrees"].tolist() == [1, 17 / 20, 12 / 20]
    wilson = proportion_confint(12, 20, method="wilson")
    assert scores.loc["poor", ["low", "high"]].tolist() == pytest.approx(wilson)
    assert scores["behind"].tolist() == [False, False, True]  # p is 0.25, and 0.008


def test_with_no_labels_answers_pick_the_best_method_and_it_opens_in_the_workbench(
    data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    lesson, truth = unlabelled(data, tmp_path), data.answerer()
    judge, learnt = PairJudge(lesson), LearntWorkbench(lesson)
    lesson.train()
    judge.wait()
    assert "Until you answer" in judge.status.value

    for _ in range(31):
        question = lesson.next_question()
        lesson.answer(question.id, truth(question.left, question.right))
    lesson.undo()
    learnt.open_button.click()
    learnt.wait()
    judge.wait()

    best = max(lesson.runs, key=lambda run: data.scores(run.picture.labels)["ARI"])
    assert f"{best.name} leads by your answers" in judge.status.value
    assert (judge.card.card["answers"], judge.card.card["id"]) == (30, question.id)
    assert learnt.study.labels.tolist() == best.picture.labels.tolist()
    learnt.workbench.close()
    judge.close()
    monkeypatch.setattr(Plan, "cluster", None)  # a later kernel runs no method again
    (later := unlabelled(data, tmp_path)).train()
    assert later.scores().equals(lesson.scores())
    assert later.n_answers() == 30


def test_stopping_keeps_the_finished_methods_and_a_failure_spares_the_others(data):
    lesson = unlabelled(data, methods="k-means,DEC,GAE", settings={"GAE": {"epochs": -1}})

    lesson.train(lambda epoch: True)
    assert list(lesson.runs.titles()) == ["k-means on words"]
    assert lesson.next_question() is None
    lesson.train()

    assert list(lesson.runs.titles()) == ["k-means on words", "DEC on words"]
    assert "GAE on words failed: epochs is -1" in lesson.verdict()


def test_labels_reach_no_method(data):
    (scored := Lesson(Plan.of("smoke", methods="k-means,DASCM,engine"))).open(data)
    blind = unlabelled(data, methods="k-means,DASCM,engine")

    for lesson in (scored, blind):
        lesson.train()

    for one, other in zip(scored.runs, blind.runs, strict=True):
        assert one.picture.labels.tolist() == other.picture.labels.tolist()


def test_texts_outside_the_sample_follow_their_nearest_by_sentence_vectors(data, english):
    lesson = unlabelled(data, methods="k-means", encoder=english, max_texts=50)

    lesson.train()

    assert data.scores(lesson.runs.get("k-means on sentences").picture.labels)["ACC"] > 0.9


def test_with_no_number_of_clusters_the_engine_chooses_one_for_all(data):
    lesson = unlabelled(data, methods="k-means,engine", n_clusters=None)

    lesson.train()

    assert lesson.scores()["clusters"].nunique() == 1
    with pytest.raises(InputError, match="n_clusters"):
        lesson.open(data, 1)
