"""DASCM, step by step."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse, stats

from models.topics import TOPIC, WORDS, counts, same_topic, small
from samekind import InputError, models
from samekind.evaluation import accuracy
from samekind.models import DASCM, DEC
from samekind.models.dascm.interview import Interview

FAINT = counts(on_topic=0.45)


@pytest.fixture(scope="module")
def first_fit():
    return small(DASCM).fit(FAINT)


@pytest.fixture
def model(first_fit):
    return copy.deepcopy(first_fit)


def test_without_answers_it_is_dec(model):
    assert_array_equal(model.embedding_, small(DEC).fit(FAINT).embedding_)


def test_it_asks_first_about_the_most_doubtful_text_against_its_likeliest_centre(model):
    edge = stats.entropy(model.assignment_, axis=1).argmax()
    centres = model.centre_texts_[np.argsort(-model.assignment_[edge])]

    assert model.questions(3) == [(edge, centre) for centre in centres]
    assert model.next_question() == model.next_question() == (edge, centres[0])
    assert model.labels_[model.centre_texts_].tolist() == [0, 1, 2]


def test_by_code_the_centre_texts_are_those_nearest_to_the_centres():
    model = small(DASCM, centre_by="code").fit(FAINT)

    distances = np.linalg.norm(model.embedding_[:, None] - model.cluster_centers_, axis=2)
    assert_array_equal(model.centre_texts_, distances.argmin(axis=0))


def test_a_yes_settles_an_edge_text_and_a_no_does_not(model):
    first, second, _, next_text = model.questions(4)

    model.answer(first, False)
    assert model.next_question() == second
    model.answer(second, True)
    assert model.next_question() == next_text
    assert (model.n_questions_, model.n_pairs_) == (2, 1)

    assert model.undo()
    assert model.next_question() == second


def test_a_question_cannot_be_answered_twice_nor_with_a_word(model):
    question = model.next_question()
    with pytest.raises(InputError, match="True, False or None"):
        model.answer(question, "no")
    model.answer(question, None)

    with pytest.raises(InputError, match="not an open question"):
        model.answer(question, True)


def test_asking_ends_at_either_limit_or_when_no_question_is_left(model):
    assert model.ask(lambda *_: False, n_pairs=5, n_questions=7) == 7
    model.ask(same_topic, n_pairs=5, n_questions=100)
    assert model.n_pairs_ == 5

    model.ask(lambda *_: None, n_pairs=1)
    assert model.next_question() is None
    assert not model.answers_.duplicated(["left", "right"]).any()


def test_answers_raise_the_accuracy(model):
    before = accuracy(TOPIC, model.labels_)

    model.set_params(retrain_epochs=25).ask(same_topic, n_pairs=60)

    assert accuracy(TOPIC, model.retrain().labels_) > before + 0.1


def test_the_steps_by_hand_equal_one_fit_even_across_a_save(model, tmp_path):
    model.ask(same_topic, n_pairs=4)
    model.save(tmp_path / "half.npz")
    model = models.load(tmp_path / "half.npz")
    while model.n_pairs_ < 10:
        model.answer(question := model.next_question(), same_topic(*question))

    whole = small(DASCM, n_pairs=10).fit(FAINT, answerer=same_topic)

    assert_array_equal(model.retrain().embedding_, whole.embedding_)
    assert model.answers_.equals(whole.answers_)


def test_rounds_share_the_pairs_and_ask_nothing_twice(model):
    answers = model.set_params(n_pairs=20, n_rounds=3).run(same_topic).answers_

    assert answers.groupby("round")["same"].sum().tolist() == [7, 7, 6]
    assert not answers.duplicated(["left", "right"]).any()
    assert model.n_rounds_ == 3


def test_the_ablation_r_asks_about_less_doubtful_texts(model):
    entropy = stats.entropy(model.assignment_, axis=1)
    edges = model.edge_texts(20)

    drawn = model.set_params(selection="random").edge_texts(20)

    assert np.median(entropy[drawn]) < entropy[edges].min()


def test_a_restart_pretrains_in_full_and_going_on_does_not(model):
    model.ask(same_topic, n_pairs=5)
    for restart, n_epochs in [(False, model.retrain_epochs), (True, model.pretrain_epochs)]:
        heard = []
        model.set_params(restart=restart).retrain(heard.append)

        assert sum(epoch.phase == "representation" for epoch in heard) == n_epochs


def test_an_interrupted_retraining_leaves_the_model_as_it_was(model):
    def interrupt(_):
        raise KeyboardInterrupt

    model.ask(same_topic, n_pairs=5)
    with pytest.raises(KeyboardInterrupt):
        model.retrain(interrupt)

    assert_array_equal(model.encode(FAINT), model.embedding_)


@pytest.mark.parametrize(("max_similarity", "edges"), [(None, [1, 2, 3]), (0.9, [1, 3])])
def test_near_duplicate_edge_texts_can_be_passed_over(max_similarity, edges):
    rows = sparse.csr_array([[1.0, 1], [1, 0], [1, 0.1], [0, 1]])
    interview = Interview(rows, np.ones((4, 1)), np.arange(4), np.array([0]), max_similarity)

    assert [question.left for question in interview.questions([])] == edges


def test_it_can_stop_asking_once_answers_only_confirm_the_clusters():
    model = small(DASCM, n_pairs=80, min_corrected=0.05).fit(WORDS, answerer=same_topic)

    assert model.saturated_
    assert model.n_pairs_ == 50


def test_it_goes_on_asking_while_answers_correct_the_clusters(model):
    model.set_params(min_corrected=0.05).ask(same_topic, n_pairs=55)

    assert model.n_pairs_ == 55
