"""The audit's estimate, the advice on when to stop, and the warnings about unsound answers."""

import numpy as np
import pytest

import scale
from helpers import answerer, blob_study
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer


def test_the_estimate_is_the_share_of_yeses_with_wilsons_interval():
    study, _, _ = blob_study([100, 100], n_clusters=2)
    replies = iter([True] * 30 + [False] * 10 + [None] * 2)
    assert study.estimate is None

    study.audit(42)
    study.run(lambda left, right: next(replies), 42)

    # (0.75 + z²/80 ± z √(0.1875/40 + z²/6400)) / (1 + z²/40), with z = 1.645
    estimate = study.estimate
    assert (estimate.share, estimate.n_checked) == (0.75, 40)
    assert (estimate.low, estimate.high) == pytest.approx((0.6240, 0.8443), abs=1e-3)
    assert study.next_question().move != "audit"


def test_an_audit_finds_how_many_texts_are_misplaced():
    study, texts, blob = blob_study([200, 200], n_clusters=2)
    truth = np.where(np.arange(400) % 4 == 0, np.arange(400) + 2, blob)
    truth[study.members(0).index[:5].union(study.members(1).index[:5])] = -1
    truth = np.where(truth < 0, blob, truth)

    study.audit(100)
    study.run(LabelAnswerer(texts, truth), 100)

    assert study.estimate.low < np.mean(truth == blob) < study.estimate.high < 0.9


def test_an_audit_asks_about_texts_that_were_moved_too():
    study, _, _ = blob_study([200, 200, 200], n_clusters=3)
    study.move(range(0, 600, 3), "Found by a search", followers=False)
    study.audit(40)

    asked = []
    while (question := study.next_question()).move == "audit":
        asked.append(question.left)
        study.answer(question, False)

    assert (study.estimate.share, study.estimate.n_checked, len(asked)) == (0, 40, 40)
    assert any(row % 3 == 0 for row in asked)


def test_an_audit_can_be_ended_and_keeps_what_it_found(study):
    study.audit()
    study.run(lambda left, right: True, 5)

    study.audit(0)

    assert study.next_question().move != "audit"
    assert study.estimate.n_checked >= 5


def test_stopping_is_advised_only_once_the_groups_have_settled():
    study, texts, blob = blob_study([40] * 8, n_clusters=1)
    study.set_n_clusters(None)
    ask = LabelAnswerer(texts, blob)

    study.run(ask, 40)
    assert not study.advice.stop
    study.run(ask, 200)

    assert study.advice.stop
    assert study.advice.warning is None


@pytest.mark.parametrize(
    ("chance_of_yes", "warning"), [(1, "is yes"), (0, "is no"), (0.5, "contradict")]
)
def test_careless_answers_give_a_result_and_a_warning(support, chance_of_yes, warning):
    study, random = Study(support, encoder="tfidf"), np.random.default_rng(0)

    with pytest.warns(InputWarning, match=warning):
        study.run(lambda left, right: random.random() < chance_of_yes, 100)

    assert study.labels.min() >= 0


@pytest.mark.parametrize(("sizes", "n_clusters"), [([100, 100], 2), ([300, 100], None)])
def test_right_yeses_about_groups_that_are_right_already_bring_no_warning(sizes, n_clusters):
    study, texts, blob = blob_study(sizes, n_clusters=n_clusters)

    study.run(LabelAnswerer(texts, blob), 70)

    assert study.answers["answer"].mean() >= 0.97
    assert study.notes == []


def test_a_few_slips_bring_no_warning(english, support):
    study = Study(support)

    study.run(answerer(support, error_rate=0.05), 100)

    assert study.notes == []


def test_right_answers_among_many_faint_groups_are_not_called_contradictory():
    texts, vectors, kinds = scale.synthetic(10_000)
    study = Study(texts, embeddings=vectors, n_clusters=scale.N_KINDS)

    study.run(LabelAnswerer(texts, kinds), 100)

    assert not [note for note in study.notes if "contradict" in note]


def test_skips_audits_and_edits_are_no_answers_to_the_advice(study):
    study.run(lambda left, right: None, 40)
    study.audit(5)
    study.run(lambda left, right: True, 8)
    study.rename(0, "Mine")

    assert not study.advice.stop
    assert "after 40 yeses and noes: 3 so far" in study.advice.message


def test_texts_that_an_edit_moved_do_not_count_as_moved_by_answers():
    study, texts, blob = blob_study([100, 100], n_clusters=2)
    study.run(LabelAnswerer(texts, blob), 30)
    study.move(range(50), "Mine", followers=False)
    study.run(LabelAnswerer(texts, np.where(np.arange(200) < 50, 2, blob)), 10)

    assert "moved 0.0% of the texts" in study.advice.message


@pytest.mark.parametrize("seed", range(6))
def test_consistent_answers_about_another_aspect_are_not_called_contradictory(support, seed):
    study = Study(support, encoder="tfidf")
    aspect = np.random.default_rng(seed).integers(2, size=len(support))

    study.run(LabelAnswerer(support["text"], aspect), 100)

    assert study.notes == []


def test_an_audit_changes_no_group_until_its_corrections_are_applied(study, support):
    before, question = study.to_frame(), study.next_question()

    study.audit(30)
    study.run(answerer(support), 30)

    assert study.to_frame().equals(before)
    assert study.next_question() == question
    assert study.estimate.n_corrections == study.answers["answer"].tolist().count(False) > 0
    study.apply_audit()
    assert study.labels.tolist() != before["group"].tolist()
    assert (study.estimate.n_corrections, study.estimate.n_steps_since) == (0, 1)
    study.undo()
    assert study.to_frame().equals(before)


def test_an_audit_ended_early_does_not_replace_a_whole_ones_estimate(study):
    study.audit(40)
    study.run(lambda left, right: True, 40)
    study.audit(40)
    study.run(lambda left, right: False, 1)

    study.audit(0)

    assert study.estimate.share == 1
