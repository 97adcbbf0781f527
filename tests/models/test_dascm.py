"""DASCM, step by step."""

import copy
from itertools import groupby

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse, stats

from models.topics import TOPIC, WORDS, counts, same_topic, small
from samekind import InputError, models
from samekind.evaluation import accuracy
from samekind.models import DASCM, DEC
from samekind.models.dascm import guidance
from samekind.models.dascm.centres import Answer, Centres, Kinds
from samekind.models.dascm.estimator import PLAIN
from samekind.models.dascm.interview import Interview

FAINT = counts(on_topic=0.45)


@pytest.fixture(scope="module")
def first_fit():
    return small(DASCM).fit(FAINT)


@pytest.fixture
def checking(first_fit):
    return copy.deepcopy(first_fit)


@pytest.fixture
def model(checking):
    """Its first questions are about edge texts."""
    return checking.set_params(check_centres=False)


def yes_pairs_apart(model):
    yes = model.answers_.query("same == True")
    return (model.labels_[yes["left"]] != model.labels_[yes["right"]]).sum()


def test_without_answers_and_our_start_it_is_dec():
    plain = small(DASCM, **PLAIN).fit(FAINT)

    assert_array_equal(plain.embedding_, small(DEC).fit(FAINT).embedding_)


def test_the_start_mends_clusters_that_the_codes_have_half_wrong():
    codes = np.eye(3)[np.where(np.arange(90) < 45, TOPIC, np.arange(90) // 3 % 3)]
    rows = sparse.vstack([WORDS[:-1], 0 * WORDS[[0]]])  # the last text has no word

    labels = guidance.steady_clusters(codes, rows, 3, np.random.default_rng(0))

    assert accuracy(TOPIC[:-1], labels[:-1]) == 1


def test_codes_that_join_two_topics_and_split_a_third_do_not_decide_the_first_clusters():
    dialect = (TOPIC == 2) & (np.arange(90) < 45)  # half of one topic has a word of its own
    rows = np.column_stack([np.eye(3)[TOPIC], dialect / 2])
    codes = np.eye(3)[np.where(TOPIC < 2, 0, 1 + dialect)]

    labels = guidance.steady_clusters(codes, rows, 3, np.random.default_rng(0))

    assert accuracy(TOPIC, labels) == 1


def test_the_centre_texts_are_checked_against_each_other_between_the_edge_texts(checking):
    centres, edges = checking.centre_texts_.tolist(), checking.edge_texts(12).tolist()

    checking.ask(lambda *_: None, n_questions=12 * 3 + 3)

    asked = ["check" if row in centres else row for row in checking.answers_["left"]]
    in_turn = [*edges[:3], "check", *edges[3:6], "check", *edges[6:9], "check", *edges[9:]]
    assert [row for row, _ in groupby(asked)] == in_turn


def test_after_nine_yeses_the_checks_that_are_left_come_in_a_row(checking):
    edges, centres = checking.edge_texts(9), checking.centre_texts_
    checking.add_answers([(edge, centres[0], True) for edge in edges])

    assert [pair.left in centres for pair in checking.questions(4)] == [True, True, True, False]


def test_two_centre_texts_that_an_edge_text_has_told_apart_are_not_checked(checking):
    no, yes, _ = checking.questions(3)

    checking.answer(no, False)
    checking.answer(yes, True)

    checks = [set(pair) for pair in checking.questions(50) if pair.left in checking.centre_texts_]
    assert len(checks) == 2
    assert {no.right, yes.right} not in checks


def test_of_two_centre_texts_of_one_kind_one_is_replaced_until_the_yes_is_undone(checking):
    checking.ask(lambda *_: None, n_questions=9)
    centres, labels = checking.centre_texts_, checking.labels_

    checking.answer(checking.next_question(), True)

    (new,) = set(checking.centre_texts_) - set(centres)
    assert new in checking.next_question()
    assert yes_pairs_apart(checking) == 0
    checking.undo()
    assert_array_equal(checking.centre_texts_, centres)
    assert_array_equal(checking.labels_, labels)


@pytest.mark.parametrize("sureness", [1, 0.1])
def test_a_cluster_that_repeats_another_is_merged_and_a_text_unlike_all_founds_a_new_one(sureness):
    candidates, sizes = np.array([[0, 1], [2, 3], [4, 5]]), np.array([3, 2, 3])
    assignment = sureness * np.eye(3)[[0, 0, 1, 1, 2, 2, 0, 2]] + (1 - sureness) / 3

    def labels(*said):
        answers = [Answer(*answer, 0, False) for answer in said]
        centres = Centres.checked(candidates, sizes, Kinds.of(answers, 8), [7, 6])
        return centres.labels(centres.merged(assignment, candidates[:, 0])).tolist()

    one_kind = [(0, 2, True), (0, 3, True), (1, 2, True)]
    assert labels(*one_kind) == [0, 0, 0, 0, 2, 2, 0, 2]
    assert labels(*one_kind, (6, 0, False)) == [0, 0, 0, 0, 2, 2, 2, 2]
    assert labels(*one_kind, (6, 0, False), (6, 4, False)) == [0, 0, 0, 0, 2, 2, 1, 2]


def test_answers_find_a_topic_that_the_first_clusters_lack():
    """Topic 0 has two halves with words of their own, and topics 1 and 2 differ by few words."""
    random, parts = np.random.default_rng(0), np.where(TOPIC == 0, np.arange(90) % 2, 2)
    own = [np.repeat(np.eye(3)[parts], 20, axis=1), np.repeat(np.eye(3)[TOPIC], 4, axis=1)]
    rows = np.hstack(own) * (random.random((90, 72)) < 0.7)
    model = small(DASCM, n_pairs=40).fit(rows)
    assert accuracy(parts, model.labels_) == 1

    unchecked = copy.deepcopy(model).set_params(check_centres=False).run(same_topic)
    model.run(same_topic)

    assert sorted(TOPIC[model.centre_texts_]) == [0, 1, 2]
    assert accuracy(TOPIC, model.labels_) > 0.9 > accuracy(TOPIC, unchecked.labels_)


@pytest.mark.parametrize(
    "settings", [{}, {"check_centres": False}, {"retrain_on": "target"}, {"restart": True}]
)
def test_every_yes_holds_at_once_and_after_retraining_even_if_the_answers_are_random(
    checking, settings
):
    random = np.random.default_rng(0)
    checking.set_params(**settings)
    for _ in range(2):
        for _ in range(20):
            checking.answer(checking.next_question(), [True, False, None][random.integers(3)])
            assert yes_pairs_apart(checking) == 0
        assert yes_pairs_apart(checking.retrain()) == 0


def test_a_no_takes_a_text_out_of_that_cluster_unless_the_answers_are_left_to_the_network(model):
    edge, centre = question = model.next_question()
    left_alone = copy.deepcopy(model).set_params(keep_answers=False)

    model.answer(question, False)
    left_alone.answer(question, False)

    assert model.labels_[edge] != model.labels_[centre]
    assert left_alone.labels_[edge] == left_alone.labels_[centre]


def test_answers_from_another_training_hold_and_are_taken_once(checking):
    other = small(DASCM, random_state=1).fit(FAINT)
    other.ask(same_topic, n_pairs=20)
    given = list(other.answers_[["left", "right", "same"]].itertuples(index=False))

    assert [checking.add_answers(given), checking.add_answers(given)] == [len(given), 0]
    assert yes_pairs_apart(checking) == 0
    checking.ask(same_topic, n_pairs=20)
    assert len({frozenset(pair) for pair in checking.answers_.to_numpy()[:, :2]}) == len(
        checking.answers_
    )


@pytest.mark.parametrize("bad", [(1, 1, True), (1, 90, True), (1, 2), (1, 2, "yes"), 3])
def test_a_bad_answer_among_several_is_refused_with_all_of_them(model, bad):
    with pytest.raises(InputError):
        model.add_answers([(3, 4, True), bad])

    assert model.n_questions_ == 0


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


@pytest.mark.parametrize("retrain_on", ["answers", "target"])
def test_answers_raise_the_networks_own_accuracy(model, retrain_on):
    before = accuracy(TOPIC, model.labels_)

    model.set_params(retrain_epochs=25, keep_answers=False, retrain_on=retrain_on)
    model.ask(same_topic, n_pairs=60)

    assert accuracy(TOPIC, model.retrain().labels_) > before + 0.1


def test_the_steps_by_hand_equal_one_fit_even_across_a_save(checking, tmp_path):
    checking.ask(same_topic, n_pairs=4)
    checking.save(tmp_path / "half.npz")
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
    model.set_params(retrain_on="target").ask(same_topic, n_pairs=5)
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
    centres = Centres.unchecked(np.array([0]), Kinds.of([], 4))
    interview = Interview(rows, np.ones((4, 1)), np.arange(4), centres, [], max_similarity)

    assert [question.left for question in interview.questions([])] == edges


def test_it_can_stop_asking_once_answers_only_confirm_the_clusters():
    model = small(DASCM, n_pairs=80, min_corrected=0.05).fit(WORDS, answerer=same_topic)

    assert model.saturated_
    assert model.n_pairs_ == 50


def test_it_goes_on_asking_while_answers_correct_the_clusters(model):
    model.set_params(min_corrected=0.05).ask(same_topic, n_pairs=55)

    assert model.n_pairs_ == 55
