"""Direct edits: each is pinned, teaches the engine, and can be undone and redone."""

import numpy as np
import pandas as pd
import pytest

from helpers import blob_study
from samekind import InputError, Study
from samekind.evaluation import LabelAnswerer, accuracy

EDITS = {
    "move": lambda study: study.move([0, 1], to=int(study.labels[-1])),
    "new group": lambda study: study.move(range(10), to="Mine"),
    "set aside": lambda study: study.set_aside([3, 4]),
    "merge": lambda study: study.merge(0, 1),
    "split": lambda study: study.split(0),
    "rename": lambda study: study.rename(1, "Mine"),
    "more groups": lambda study: study.set_n_clusters(9),
    "fewer groups": lambda study: study.set_n_clusters(2),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_saved_undone_and_redone_exactly(edit, support, tmp_path):
    study = Study(support, n_clusters=5, encoder="tfidf", path=tmp_path / "s.samekind")
    before = study.to_frame()

    EDITS[edit](study)

    after = study.to_frame()
    assert not after.equals(before)
    study = Study.open(study.path)
    assert study.undo()
    pd.testing.assert_frame_equal(study.to_frame(), before)
    assert Study.open(study.path).redo()
    pd.testing.assert_frame_equal(Study.open(study.path).to_frame(), after)


def test_no_answer_overrides_a_move():
    study, texts, blob = blob_study([20, 20], n_clusters=2)
    study.move([0], to=int(study.labels[-1]))

    study.import_answers(
        pd.DataFrame({"left_text": texts[0], "right_text": texts[20:30], "answer": "no"})
    )
    study.run(LabelAnswerer(texts, blob), 100)

    assert study.labels[0] == study.labels[-1] != study.labels[15]
    assert study.to_frame()["confirmed"][0]


def test_texts_like_the_moved_ones_follow_them():
    study, _, blob = blob_study([60, 30, 30], n_clusters=2)
    assert study.labels[60] == study.labels[90]

    study.move(range(90, 110), to="Third")

    assert accuracy(blob, study.labels) == 1
    assert set(study.to_frame()["group_name"][90:]) == {"Third"}


def test_no_answer_splits_a_merge_or_merges_a_split():
    study, texts, blob = blob_study([20, 20, 20], n_clusters=3)
    study.merge(*study.labels[[0, 20]])
    study.split(study.labels[40])
    study.set_n_clusters(None)

    study.run(LabelAnswerer(texts, blob), 30)

    assert len(study.groups) == 3
    assert np.bincount(study.labels).max() >= 38


def test_junk_is_set_aside_with_its_copies_and_never_asked_about(support):
    texts = [*support["text"], *["n/a"] * 20]
    study = Study(texts, encoder="tfidf")

    study.set_aside(study.search("N/A").index)
    study.run(lambda left, right: len(left) % 2 == 0, 60)

    assert np.flatnonzero(study.labels == -2).tolist() == list(range(96, 116))
    assert study.answers[["left", "right"]].max(axis=None) < 96


@pytest.mark.parametrize("n_groups", [1, 3, 40])
def test_the_number_of_groups_becomes_the_one_set(n_groups):
    study, _, _ = blob_study([30] * 6, n_clusters=6)

    study.set_n_clusters(n_groups)

    assert len(set(study.labels)) == len(study.groups) == n_groups


def test_a_finer_number_of_groups_finds_the_finer_groups():
    study, _, blob = blob_study([30] * 12, n_clusters=3)

    study.set_n_clusters(12)

    assert accuracy(blob, study.labels) > 0.9


def test_groups_keep_their_numbers_and_names_through_refits():
    study, texts, blob = blob_study([60, 50, 40], spread=1.5, n_clusters=3)
    study.rename(1, "Mine")
    before = study.labels

    study.run(LabelAnswerer(texts, blob), 40)

    assert np.mean(study.labels == before) > 0.9
    assert study.groups.set_index("group")["name"][1] == "Mine"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda study: study.move([500], 0), "no positions of rows: 500"),
        (lambda study: study.move([], 0), "No row with a text"),
        (lambda study: study.move([1], 99), "99"),
        (lambda study: study.merge(0, 0), "two or more different"),
        (lambda study: study.set_aside(range(96)), "every text"),
        (lambda study: study.rename(0, study.groups["name"][1]), "already called"),
        (lambda study: study.set_n_clusters(97), "96"),
        (lambda study: study.change_answer(1, True), "no answer that stands"),
    ],
)
def test_an_unusable_edit_is_refused_and_changes_nothing(study, edit, message):
    with pytest.raises(InputError, match=message):
        edit(study)

    assert not study.can_undo


def test_picking_a_group_puts_the_text_in_it_even_if_it_was_the_least_likely(study):
    choice = study.next_choice()
    other = next(group for group in choice.groups if group != study.labels[choice.row])

    study.choose(choice, other)

    assert study.labels[choice.row] == other
    assert study.next_choice().row != choice.row
    with pytest.raises(InputError, match="not the open question"):
        study.choose(choice, other)


def test_a_whole_float_names_a_group_or_a_step_and_true_does_not(study):
    study.rename(1.0, "Mine")
    choice = study.next_choice()
    study.choose(choice, float(choice.groups[0]))
    study.change_answer(2.0, None)

    assert study.groups.set_index("group")["name"][1] == "Mine"
    assert study.answers["answer"].tolist() == [None]
    for no_number in (True, 1.5):
        with pytest.raises(InputError, match="no group"):
            study.split(no_number)


def test_true_is_not_taken_for_step_one(study):
    study.answer(study.next_question(), True)

    with pytest.raises(InputError, match="Step True is no answer"):
        study.change_answer(True, False)
