import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from helpers import answerer, blob_study, blobs
from samekind import InputError, Study
from samekind.evaluation import accuracy
from samekind.features import encoders


def test_answers_make_the_built_in_examples_groups_the_answerers(english, scipy_docs, monkeypatch):
    monkeypatch.setattr(encoders, "second", lambda *_: None)  # which would take half a minute
    study = Study(scipy_docs.frame, links=scipy_docs.links)
    before = accuracy(scipy_docs.labels, study.labels)

    assert study.run(answerer(scipy_docs.frame), 100) == 100

    assert accuracy(scipy_docs.labels, study.labels) > max(0.8, before + 0.15)


def test_a_question_stays_until_it_is_answered_and_cannot_be_answered_twice(study):
    question = study.next_question()
    assert study.next_question() == question

    study.answer(question, np.False_)

    assert study.next_question() != question
    with pytest.raises(InputError, match="not the open question"):
        study.answer(question, True)
    assert study.answers[["left", "right", "answer"]].to_numpy().tolist() == [
        [question.left, question.right, False]
    ]


@pytest.mark.parametrize("reply", ["no", 0.3, 2, [True]])
def test_an_answer_that_is_only_truthy_is_refused(study, reply):
    with pytest.raises(InputError, match="True, False or None"):
        study.answer(study.next_question(), reply)
    assert study.answers.empty


def test_undo_restores_each_earlier_table_and_question(study, support):
    ask, earlier = answerer(support, error_rate=0.2), []
    for _ in range(30):
        earlier.append((study.to_frame(), study.next_question()))
        study.run(ask, 1)
    assert not study.to_frame().equals(earlier[0][0])

    for frame, question in reversed(earlier):
        assert study.undo()
        pd.testing.assert_frame_equal(study.to_frame(), frame)
        assert study.next_question() == question
    assert not study.undo()


def test_looking_at_the_groups_changes_no_later_question(support):
    watched, unwatched = (Study(support, encoder="tfidf") for _ in range(2))

    unwatched.run(answerer(support), 30)
    for n in range(30):
        watched.run(answerer(support), 1)
        assert len(watched.groups) == len(set(watched.labels))
        watched.labels_after(n // 2)

    assert watched.answers["left"].tolist() == unwatched.answers["left"].tolist()
    pd.testing.assert_frame_equal(watched.to_frame(), unwatched.to_frame())


@pytest.mark.parametrize("own_vectors", [False, True])
def test_the_order_of_the_rows_changes_no_group_and_no_question(own_vectors, english, support):
    frame = pd.concat([support, support[:20]], ignore_index=True)
    vectors, links = blobs([58, 58])[1], np.array([[0, 5], [7, 100], [30, 31]])
    order = np.random.default_rng(1).permutation(len(frame))
    one = Study(frame, embeddings=vectors if own_vectors else None, links=links)
    other = Study(
        frame.iloc[order],
        embeddings=vectors[order] if own_vectors else None,
        links=np.argsort(order)[links],
    )

    for study in (one, other):
        study.run(answerer(frame, error_rate=0.1), 30)

    pd.testing.assert_frame_equal(one.to_frame(), other.to_frame().sort_index())
    columns = ["left_text", "right_text"]
    pd.testing.assert_frame_equal(one.answers[columns], other.answers[columns])


def test_moved_counts_the_rows_whose_group_an_answer_changed(study, support):
    study.run(answerer(support), 30)

    changed = [np.sum(study.labels_after(n) != study.labels_after(n + 1)) for n in range(30)]

    assert study.answers["moved"].tolist() == changed
    assert max(changed) > 1


def test_an_answerer_that_fails_leaves_the_earlier_answers(study):
    replies = iter([True, False])

    with pytest.raises(StopIteration):
        study.run(lambda left, right: next(replies))

    assert study.answers["answer"].tolist() == [True, False]


def test_groups_are_named_by_their_own_words(english, support):
    frame = Study(support, n_clusters=6).to_frame()
    name = frame.groupby("label")["group_name"].agg(lambda names: names.mode()[0])

    assert name["delivery"] == "delivery"
    assert name["login"] == "account"
    assert "return" in name["returns"]
    assert name.is_unique


def test_the_callers_frame_is_neither_changed_nor_overwritten(support):
    source = support.rename(columns={"label": "group"})
    original = source.copy()

    frame = Study(source, encoder="tfidf").to_frame()

    pd.testing.assert_frame_equal(source, original)
    pd.testing.assert_frame_equal(frame[source.columns], original)
    assert list(frame)[3:5] == ["samekind_group", "samekind_group_name"]


def test_predictions_agree_one_by_one_together_and_after_reopening(english, scipy_docs, tmp_path):
    frame = scipy_docs.frame.sample(700, random_state=0)
    new, old = frame[:150], frame[150:]
    study = Study(old, n_clusters=10, path=tmp_path / "s.samekind")
    study.run(answerer(old), 60)

    together = study.predict(new["text"])

    assert [study.predict(text).item() for text in new["text"][:30]] == together[:30].tolist()
    assert Study.open(study.path).predict(new).tolist() == together.tolist()
    assert study.predict(old["text"]).tolist() == study.labels.tolist()
    assert accuracy(new["label"], together) > accuracy(old["label"], study.labels) - 0.06
    assert study.predict(["", None]).tolist() == [-1, -1]
    assert study.predict([]).tolist() == []


def test_a_study_of_own_vectors_predicts_from_own_vectors():
    study, texts, _ = blob_study([30, 20], n_clusters=2)
    large, small = study.labels[[0, -1]]

    assert study.predict(["new", "newer"], np.eye(32)[[1, 0]]).tolist() == [small, large]
    assert study.predict(texts[0]).tolist() == [large]
    with pytest.raises(InputError, match="embeddings="):
        study.predict("new")
    with pytest.raises(InputError, match="3 columns"):
        study.predict("new", [1, 2, 3])


def test_an_english_study_loads_no_torch_plotly_or_widgets(english):
    program = (
        "import sys, samekind.cli; assert 'numpy' not in sys.modules;"
        "samekind.Study(['this parcel is late', 'that one is lost']).next_question();"
        "assert not {'torch', 'plotly', 'openTSNE', 'samekind_widgets'} & set(sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
