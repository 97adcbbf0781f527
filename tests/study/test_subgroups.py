"""Every group opens into sub-groups, which stay as they are while the groups are worked on."""

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, Study
from samekind.embedding import pipeline
from samekind.evaluation import accuracy
from samekind.features.words import WordCounts
from samekind.groups.keywords import RARE_USES, Keywords

SUBJECTS = ["late parcel", "broken box", "wrong invoice", "double charge", "lost key", "shut door"]


def nested(n=240, seed=0):
    """Return synthetic texts on six subjects, in three pairs; their vectors; and the subjects."""
    subject = np.arange(n) % 6
    vectors = np.eye(12)[subject // 2] + 0.5 * np.eye(12)[3 + subject]
    vectors += np.random.default_rng(seed).normal(0, 0.02, vectors.shape)
    return [f"{SUBJECTS[s]}, {seed}{i:04}" for i, s in enumerate(subject)], vectors, subject


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr("samekind.groups.subgroups.CELL_SIZE", 3)
    texts, vectors, _ = nested()
    return Study(texts, n_clusters=3, embeddings=vectors, path=tmp_path / "s.samekind")


def assert_nested(study):
    rows, table = study.to_frame(), study.subgroup_table.set_index("subgroup")
    inside = rows[rows["group"] >= 0]
    assert rows["subgroup"].tolist() == study.subgroups.tolist()
    assert (rows["subgroup"] == rows["group"])[rows["group"] < 0].all()
    assert table["group"][inside["subgroup"]].tolist() == inside["group"].tolist()
    assert table["name"][inside["subgroup"]].tolist() == inside["subgroup_name"].tolist()
    assert table["size"].to_dict() == inside["subgroup"].value_counts().to_dict()
    assert table["name"].is_unique


def test_subgroups_are_the_subjects_within_the_groups_and_are_named_by_them(study):
    assert_nested(study)
    assert study.to_frame()["subgroup_name"].tolist() == SUBJECTS * 40
    assert sorted(study.subgroup_members("Lost Key").index) == list(range(4, 240, 6))
    pd.testing.assert_frame_equal(Study.open(study.path).subgroup_table, study.subgroup_table)


def test_moving_three_texts_changes_the_subgroup_of_no_other(study):
    before = study.to_frame()

    study.move([0, 6, 12], int(study.labels[2]), followers=False)
    study.set_aside([1])

    assert_nested(study)
    changed = (study.to_frame() != before)[["subgroup", "subgroup_name"]].any(axis=1)
    assert np.flatnonzero(changed).tolist() == [0, 1, 6, 12]


def test_a_subgroup_is_moved_whole_in_one_step_and_keeps_its_number_and_name(study):
    before, first = study.to_frame(), int(study.subgroups[0])

    study.move_subgroup(first, to=int(study.labels[2]))
    assert np.flatnonzero(study.labels != before["group"]).tolist() == list(range(0, 240, 6))
    assert study.subgroups.tolist() == before["subgroup"].tolist()
    study.undo()
    study.move_subgroup(first)
    assert study.members("late parcel").index.sort_values().tolist() == list(range(0, 240, 6))
    assert study.to_frame()["subgroup_name"].tolist() == SUBJECTS * 40


def test_a_cell_that_two_groups_share_is_a_subgroup_in_each(study):
    study.move(range(0, 90, 6), int(study.labels[2]), followers=False)

    assert_nested(study)
    assert np.sum(study.subgroups == study.subgroups[0]) == 15
    assert len(study.subgroup_table) == 7


def test_an_unknown_subgroup_is_refused(study):
    for subgroup in [99, -2, "no such name", None, 0.5]:
        with pytest.raises(InputError, match=r"no sub-group.*0, 1, 2"):
            study.move_subgroup(subgroup)


def test_new_rows_get_the_same_subgroups_assigned_or_added(study):
    texts, vectors, _ = nested(30, seed=1)
    before, assigned = study.subgroups, study.assign([*texts, ""], None, vectors[[*range(30), 0]])

    added = study.add(texts, embeddings=vectors)

    assert assigned["subgroup_name"].tolist() == [*SUBJECTS * 5, "(empty)"]
    assert added["subgroup"].tolist() == assigned["subgroup"][:30].tolist()
    assert study.subgroups[:240].tolist() == before.tolist()
    study.move([240, 241], "Added alone", followers=False)
    assert_nested(study)


def test_texts_beyond_the_working_sample_have_subgroups(monkeypatch):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 120)
    monkeypatch.setattr("samekind.groups.subgroups.CELL_SIZE", 3)
    texts, vectors, subject = nested()
    study = Study(texts, n_clusters=3, embeddings=vectors)

    assert accuracy(subject, study.subgroups) == 1
    study.move([int(study.distinct.index[-1])], "Outside alone")
    assert_nested(study)


def test_non_answers_are_one_subgroup(support):
    with pytest.warns(match="no answer"):
        study = Study([*support["text"], "", *["n/a", "???", "-", "xx", "."] * 2], encoder="tfidf")

    assert_nested(study)
    assert study.to_frame()["subgroup_name"][97:].tolist() == ["No answer"] * 10


def test_a_column_called_subgroup_takes_no_name_from_the_groups(support):
    rows = Study(support.assign(subgroup="own"), "text", encoder="tfidf").to_frame()

    assert {"group", "samekind_subgroup"} <= set(rows)
    assert set(rows["subgroup"]) == {"own"}


@pytest.mark.parametrize("own", ["shop", "subgroup"])
def test_a_row_of_passages_has_its_main_subgroup_and_lists_them_all(own):
    texts = [f"the soup tasted very cold a{i}, but rude staff b{i}" for i in range(7)]
    frame = pd.DataFrame({"text": [*texts, None], own: "north"})
    study = Study(frame, "text", 2, encoder="tfidf", passages=True)

    rows, names = study.to_frame(), study.subgroup_table.set_index("subgroup")["name"]
    prefix, (soup, staff) = "samekind_" * (own == "subgroup"), study.subgroups[:2]
    assert rows[f"{prefix}subgroup"].tolist() == [soup] * 7 + [-1]
    assert rows[f"{prefix}subgroups"].tolist() == [f"{names[soup]}; {names[staff]}"] * 7 + [""]


@pytest.mark.parametrize("several", [True, False])
def test_subgroups_begin_a_codebook_of_parents_and_themes(study, several):
    study.move_subgroup("lost key", to=int(study.labels[0]))
    study.rename(int(study.labels[0]), "Late parcel")
    study.rename(int(study.labels[2]), "Money")

    book = study.add_codebook("Topics", several=several, from_subgroups=True)

    themes = ["Late parcel > late parcel (general)", "Late parcel > broken box"]
    themes += ["Money > wrong invoice", "Money > double charge", "Late parcel > lost key"]
    themes += [study.to_frame()["group_name"][5]]
    assert (book.table[themes].to_numpy() == np.tile(np.eye(6), (40, 1))).all()
    assert book.table["Money"].sum() == 80
    assert book.n_coded == 40
    with pytest.warns(match="as you left it"):
        Study.open(study.path).add_codebook("Topics", several=several, from_subgroups=True)
    with pytest.raises(InputError, match="already"):
        study.add_codebook("Topics", several=several, from_groups=True)


def test_a_group_is_named_by_the_phrase_that_sets_it_apart_from_similar_groups():
    # Most texts of both groups have "transfer", whose vector therefore lies between them.
    kinds = [["transfer failed", "transfer", "transfer"], ["transfer fee"] * 3, ["lost card"] * 3]
    kind = np.repeat([0, 1, 2], 18)
    texts = [f"{kinds[k][i % 3]}, {i}" for i, k in enumerate(kind)]
    vectors = np.eye(8)[kind] + np.random.default_rng(0).normal(0, 0.02, (len(kind), 8))

    names = Study(texts, n_clusters=3, embeddings=vectors).to_frame()["group_name"]

    assert names[[0, 18, 36]].tolist() == ["transfer failed", "transfer fee", "lost card"]


def test_a_phrases_vector_is_the_shrunk_mean_of_the_texts_with_all_its_words_in_any_form():
    texts = ["lost card", "cards were lost", "new card", "lost key", "lost card, added later"]

    means = Keywords(WordCounts.of(texts)).means([("lost", "card"), ("lost",)], np.eye(4))

    assert means[0] == pytest.approx(np.array([1, 1, 0, 0]) / (2 + RARE_USES))
    assert means[1] == pytest.approx(np.array([1, 1, 0, 1]) / (3 + RARE_USES))
