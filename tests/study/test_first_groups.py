"""A study that begins with groups that were found elsewhere."""

import numpy as np
import pytest

from samekind import InputError, Study
from samekind.errors import InputWarning


@pytest.fixture
def groups(support):
    """The true kinds, with every fifth text in another, and one group that is spread over all."""
    given = support["label"].factorize()[0]
    given[::5] = (given[::5] + 1) % 6
    given[3::16] = 9
    return given


def test_each_row_begins_in_its_given_group_and_a_skip_moves_none(support, groups, tmp_path):
    study = Study(support, encoder="tfidf", first_groups=groups, path=tmp_path / "a.samekind")
    assert study.labels.tolist() == groups.tolist()

    study.answer(study.next_question(), None)
    opened = Study.open(study.path)
    opened.answer(opened.next_question(), None)

    assert opened.labels.tolist() == groups.tolist()


def test_a_merge_joins_both_given_groups_whole_and_its_undoing_parts_them(support, groups):
    study = Study(support, encoder="tfidf", first_groups=groups)

    study.rename(2, "mine")
    study.merge(2, 3)

    assert set(study.labels[np.isin(groups, [2, 3])]) == {2}
    assert set(study.labels[study.labels != groups]) == {2}
    study.undo()
    assert study.labels.tolist() == groups.tolist()


def test_a_group_whose_mean_is_another_groups_is_kept():
    vectors = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).normal(0, 0.05, (60, 3))
    groups = np.repeat([0, 1, 2], 20)
    groups[[0, 20, 40]] = 3

    study = Study([f"t{i}" for i in range(60)], embeddings=vectors, first_groups=groups)

    assert study.labels.tolist() == groups.tolist()


def test_saved_steps_are_replayed_from_other_first_groups(support, groups, tmp_path):
    settings = {"encoder": "tfidf", "path": tmp_path / "a.samekind"}
    study = Study(support, first_groups=groups, **settings)
    study.move([0], "mine", followers=False)
    assert not Study(support, first_groups=groups, **settings).notes
    others = support["label"].factorize()[0]

    with pytest.warns(InputWarning, match="other first groups"):
        again = Study(support, first_groups=others, **settings)

    assert again.to_frame()["group_name"].iloc[0] == "mine"
    assert again.labels[1:].tolist() == others[1:].tolist()


def test_copies_of_a_text_take_the_first_ones_group_and_an_empty_row_none():
    with pytest.warns(InputWarning) as told:
        study = Study(["a b", "c d", "A b", ""], encoder="tfidf", first_groups=[1, 0, 0, -1])

    assert study.labels.tolist() == [1, 0, 1, -1]
    assert "1 row took the group of the first copy" in str([str(one.message) for one in told])


@pytest.mark.parametrize("groups", [[0, 1], [0, 1, -1], ["a", "b", "c"], [0.5, 1, 1]])
def test_groups_that_are_not_a_number_for_each_row_are_refused(groups):
    with pytest.raises(InputError, match="first_groups must be 3 whole numbers"):
        Study(["a b", "c d", "e f"], encoder="tfidf", first_groups=groups)
