"""The engine's behaviour, on synthetic vectors whose right groups are known."""

import tracemalloc

import numpy as np
import pytest

from helpers import blob_study, blobs
from samekind import Study
from samekind._util.arrays import normalise
from samekind.active import Answer, Engine, Geometry
from samekind.evaluation import LabelAnswerer, accuracy
from samekind.features.graph import neighbour_graph


def geometry_of(sizes):
    _, vectors, blob = blobs(sizes)
    points = normalise(vectors)
    return Geometry(points, neighbour_graph(points)), blob


def converse(engine, truth, budget):
    answers = []
    while len(answers) < budget and (pair := engine.question()):
        answers.append(Answer(*pair, bool(truth[pair.left] == truth[pair.right])))
        engine.replay(answers)
    return answers


def test_a_few_yeses_merge_two_whole_groups():
    geometry, blob = geometry_of([60, 60, 60])
    engine, truth = Engine(geometry, blob, None), np.minimum(blob, 1)

    converse(engine, truth, 40)

    assert accuracy(truth, engine.groups().labels) == 1


def test_a_few_noes_split_a_group_and_the_larger_half_keeps_its_number():
    geometry, blob = geometry_of([60, 60, 30])
    engine = Engine(geometry, np.minimum(blob, 1), None)

    answers = converse(engine, blob, 3)

    assert answers[0].kind == "split"
    assert engine.groups().labels.tolist() == blob.tolist()


def test_one_yes_does_not_merge_two_large_groups():
    geometry, blob = geometry_of([60, 60, 60])
    engine = Engine(geometry, blob, None)

    engine.replay([Answer(0, 60, "merge", True)])

    assert accuracy(blob, engine.groups().labels) > 0.95


def test_a_given_k_is_never_exceeded():
    study, texts, blob = blob_study([30] * 6, n_clusters=3)

    study.run(LabelAnswerer(texts, blob), 40)

    assert max(len(set(study.labels_after(n))) for n in range(41)) == 3


def test_answers_about_single_texts_also_put_unasked_texts_right():
    geometry, blob = geometry_of([100, 100, 20])
    engine = Engine(geometry, np.minimum(blob, 1), 2)

    engine.replay([Answer(200 + i, i, "pick", True) for i in range(4)])

    assert engine.groups().labels.tolist() == (blob == 1).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_tenth_of_wrong_answers_still_gives_the_answerers_groups(seed):
    study, texts, blob = blob_study([50] * 8)
    truth = blob // 2
    assert accuracy(truth, study.labels) <= 0.5

    study.run(LabelAnswerer(texts, truth, error_rate=0.1, random_state=seed), 200)

    assert accuracy(truth, study.labels) > 0.9


def test_asking_to_the_end_gives_the_answerers_groups_and_repeats_no_pair():
    study, texts, blob = blob_study([15, 15, 15], spread=2.5, n_clusters=3)

    n_asked = study.run(LabelAnswerer(texts, blob), 1000)

    pairs = {frozenset(pair) for pair in study.answers[["left", "right"]].to_numpy().tolist()}
    assert study.next_question() is None
    assert len(pairs) == n_asked
    assert all(len(pair) == 2 for pair in pairs)
    assert accuracy(blob, study.labels) == 1


@pytest.mark.parametrize("reply", [True, False, None])
def test_someone_who_always_gives_one_answer_still_gets_groups(reply):
    study, _, _ = blob_study([10, 10, 10])
    before = study.labels

    study.run(lambda left, right: reply, 300)

    n_groups = len(study.groups)
    assert study.labels.min() >= 0
    assert {True: n_groups == 1, False: n_groups > 10, None: all(study.labels == before)}[reply]


def test_answers_that_the_engine_would_not_have_asked_can_be_followed():
    geometry, blob = geometry_of([20, 20])
    engine = Engine(geometry, blob, 2)

    engine.replay([Answer(0, 1, "merge", True), Answer(0, 25, "split", False)])

    assert engine.groups().labels.tolist() == blob.tolist()


def test_nothing_is_n_by_n():
    texts, vectors, blob = blobs([2000] * 10)
    tracemalloc.start()
    try:
        study = Study(texts, embeddings=vectors, n_clusters=10)
        study.run(LabelAnswerer(texts, blob), 10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < len(texts) ** 2 / 2  # less than a matrix of single bytes, halved
