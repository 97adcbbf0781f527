"""A group that she named or made stays hers, and she is told by name where it cannot."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import blob_study, blobs
from samekind import InputError, Study
from samekind.evaluation import LabelAnswerer


def names(study):
    return study.to_frame()["group_name"]


def name_all(study):
    for number in study.groups["group"]:
        study.rename(number, f"Name {number}")


def asked(study):
    return study.answers[["left", "right", "move"]].to_numpy().tolist()


def many_groups():
    """Thirty tight groups, which are six to the answerer."""
    random = np.random.default_rng(0)
    fine = np.repeat(np.arange(30), 12)
    vectors = (
        np.eye(36)[fine] + 0.7 * np.eye(36)[30 + fine // 5] + random.normal(0, 0.02, (360, 36))
    )
    texts = [str(i) for i in range(360)]
    return Study(texts, embeddings=vectors), LabelAnswerer(texts, fine // 5)


def test_names_change_no_question_and_each_that_goes_was_asked_about_and_is_noted():
    (plain, ask), (named, _) = many_groups(), many_groups()
    name_all(named)
    given = set(named.groups["name"])

    plain.run(ask, 25)
    for _ in range(25):
        why, n_groups = named.next_question().why, len(named.groups)
        named.run(ask, 1)
        assert len(named.groups) >= n_groups or "groups that you named: “Name" in why

    assert asked(named) == asked(plain)
    assert named.labels.tolist() == plain.labels.tolist()
    assert len(lost := given - set(named.groups["name"])) >= 15
    assert all(f"Your group “{name}” is now part of" in " ".join(named.notes) for name in lost)


@pytest.mark.parametrize(
    "edit", [lambda study: study.set_aside([0]), lambda study: study.move([0], "Mine")]
)
def test_one_edit_does_not_end_the_widening(edit):
    study, _ = many_groups()

    edit(study)

    assert study.next_question().move == "widen"


def test_imported_answers_never_merge_two_named_groups():
    one, texts, blob = blob_study([40, 25, 30], n_clusters=3)
    one.run(LabelAnswerer(texts, blob == 2), 12)
    other, _, _ = blob_study([40, 25, 30], n_clusters=3)
    name_all(other)

    other.import_answers(one.answers)

    assert (len(one.groups), len(other.groups)) == (2, 3)


def test_a_group_outlives_the_text_that_it_was_made_from(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    study.move([0], "Complaints")
    study.move(range(1, 31), "Complaints")
    support.loc[0, "text"] = "Quite another matter"

    study = Study(support, encoder="tfidf", path=study.path)

    assert set(names(study)[1:31]) == {"Complaints"}
    assert "1 of step 1 (Moved 1 text to a new group, “Complaints”)" in str(study.notes)


@pytest.mark.parametrize("seed", range(6))
def test_moved_texts_stay_in_a_split_group_when_its_central_texts_go(support, tmp_path, seed):
    random = np.random.default_rng(seed)
    study = Study(support, n_clusters=4, encoder="tfidf", path=tmp_path / "s.samekind")
    gone = study.members(seed % 4).index[:2]
    study.rename(seed % 4, "Mine")
    study.split("Mine")
    gone = gone.union(study.members("Mine").index[:1])
    moved = random.choice(support.index.difference(gone), 8, replace=False)
    study.move(moved, "Mine")

    study = Study(support.drop(index=gone), n_clusters=4, encoder="tfidf", path=study.path)

    assert set(names(study)[moved]) == {"Mine"}


def test_a_pin_comes_back_with_its_text(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    study.move([0, 50], "Mine")
    Study(support[1:], encoder="tfidf", path=study.path)

    study = Study(support, encoder="tfidf", path=study.path)

    assert names(study)[[0, 50]].tolist() == ["Mine", "Mine"]
    assert study.to_frame()["confirmed"][0]


def test_a_group_whose_texts_have_all_gone_is_named_with_its_edits(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    study.move([0], "Brief", followers=False)

    study = Study(support[1:], encoder="tfidf", path=study.path)

    assert "Your group “Brief” is gone (edited in step 1): none of its texts" in study.notes[-1]


def test_named_groups_survive_a_changed_answer_that_had_parted_them():
    study, texts, blob = blob_study([40, 40], n_clusters=1)
    study.set_n_clusters(None)
    while len(study.groups) == 1:
        study.run(LabelAnswerer(texts, blob), 1)
    study.rename(study.labels[0], "First")
    study.rename(study.labels[-1], "Second")

    for step in study.answers["step"]:
        study.change_answer(step, None)

    assert names(study).tolist() == ["First"] * 40 + ["Second"] * 40


def test_named_groups_survive_another_seed(support, tmp_path):
    study = Study(support, n_clusters=6, encoder="tfidf", path=tmp_path / "s.samekind")
    name_all(study)

    again = Study(support, n_clusters=6, encoder="tfidf", random_state=3, path=study.path)

    assert set(again.groups["name"]) >= set(study.groups["name"])


def test_fewer_groups_come_from_merging_the_untouched_ones():
    study, _, _ = blob_study([30] * 6, n_clusters=6)
    study.move(range(5), "Mine")
    study.split(study.labels[30])
    hers = study.labels[:60]

    study.set_n_clusters(5)

    assert study.labels[:60].tolist() == hers.tolist()
    assert len(set(study.labels[60:]) - set(hers)) == 2
    assert study.notes == []


def test_a_named_group_that_has_to_take_in_another_is_named():
    study, _, _ = blob_study([20, 60], n_clusters=2)
    study.rename(study.labels[0], "Small")

    study.set_n_clusters(1)

    assert study.notes == ["Your group “Small” now has 80 rows, with 20 of its 20."]


@pytest.mark.parametrize(("n_named", "n_lost"), [(4, 0), (8, 2)])
def test_resuming_with_a_lower_k_keeps_all_the_names_that_it_can(tmp_path, n_named, n_lost):
    texts, vectors, _ = blobs([20] * 8)
    study = Study(texts, embeddings=vectors, n_clusters=8, path=tmp_path / "s.samekind")
    for number in range(n_named):
        study.rename(number, f"Name {number}")

    study = Study(texts, embeddings=vectors, n_clusters=6, path=study.path)

    lost = {f"Name {number}" for number in range(n_named)} - set(study.groups["name"])
    assert (len(study.groups), len(lost)) == (6, n_lost)
    assert all(f"Your group “{name}” is now part of “Name" in str(study.notes) for name in lost)


def test_nothing_follows_the_texts_set_aside():
    texts, vectors, _ = blobs([40, 40, 37])
    study = Study(texts[:87], embeddings=vectors[:87], n_clusters=2)
    before = study.labels

    study.set_aside([0, *range(80, 87)])

    assert np.flatnonzero(study.labels != before).tolist() == [0, *range(80, 87)]
    study.import_answers(
        [{"left_text": "0", "right_text": str(i), "answer": "yes"} for i in (1, 2)]
    )
    assert study.predict(texts[87:], vectors[87:]).min() >= 0
    study.add(texts[87:], embeddings=vectors[87:])
    assert np.sum(study.labels == -2) == 8


@pytest.mark.parametrize("to", ["New", 0])
def test_a_move_lists_its_followers_or_takes_none(to):
    study, _, _ = blob_study([60, 32], n_clusters=2)
    before = study.labels

    study.move(range(62, 92), to)
    assert sorted(study.followers.index) == [60, 61]
    study.undo()
    study.move(range(62, 92), to, followers=False)

    assert np.flatnonzero(study.labels != before).tolist() == list(range(62, 92))
    assert study.followers.empty


@pytest.fixture
def two_kernels(support, tmp_path):
    study = Study(support, n_clusters=6, encoder="tfidf", path=tmp_path / "s.samekind")
    return study, Study.open(study.path)


def test_two_kernels_that_make_a_group_of_one_name_make_one_group(two_kernels):
    one, other = two_kernels

    one.move([0, 1], "Refunds")
    other.move([2, 3], "refunds")

    assert set(names(other)[:4]) == {"Refunds"}
    assert len(other.groups) == 7


def test_two_kernels_that_edit_one_group_edit_one_group(two_kernels):
    one, other = two_kernels
    before = one.labels

    one.rename(0, "Theirs")
    other.rename(0, "Mine")

    assert other.labels.tolist() == before.tolist()
    assert "“Theirs”" in other.notes[-1]
    with pytest.raises(InputError, match="already called “Mine”"):
        one.rename(1, "Mine")


@pytest.mark.parametrize("second", [True, False])
def test_a_pair_that_two_kernels_answer_counts_once(two_kernels, second):
    one, other = two_kernels
    question = other.next_question()

    one.answer(question, True)
    other.answer(question, second)

    assert Study.open(one.path).answers["answer"].tolist() == [second]


def test_a_format_1_study_keeps_its_names_and_pins_through_the_next_steps(tmp_path):
    study = Study.open(shutil.copy(Path(__file__).parent / "formats" / "1.samekind", tmp_path))
    saved, before = study.path.read_bytes(), study.to_frame()
    assert len(study.history) > 25
    assert study.path.read_bytes() == saved

    study.rename("Mine", "Still mine")
    study.run(lambda left, right: None, 2)

    after = Study.open(study.path).to_frame()
    pd.testing.assert_frame_equal(after, study.to_frame())
    pinned = before["confirmed"] & before["group_name"].isin(["Parcels", "(set aside)"])
    assert after["group_name"][pinned].tolist() == before["group_name"][pinned].tolist()
    assert (after["group_name"][before["group_name"] == "Mine"] == "Still mine").mean() > 0.8
    assert pinned.sum() >= 3
