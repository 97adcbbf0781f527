"""`Study.update` is a step of the log, and a corrected text keeps the user's work."""

import pandas as pd
import pytest

from helpers import answerer
from samekind import InputError, Study
from samekind.study.file.storage import StudyFile

CHANGES = {
    "fewer rows": lambda frame: frame[:70],
    "more rows": lambda frame: pd.concat(
        [frame, pd.DataFrame({"id": [900], "text": ["Where is my parcel, please?"]})]
    ),
    "other cells": lambda frame: frame.assign(label="x"),
}


@pytest.fixture
def saved(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    study.run(answerer(support), 4)
    return study


def seen(study):
    return study.to_frame().to_dict("list"), study.n_answers, study.next_question().id


def corrected(frame, row, text):
    frame = frame.copy()
    frame.loc[row, "text"] = text
    return frame


@pytest.mark.parametrize("change", CHANGES)
def test_an_update_and_later_answers_are_undone_and_redone(saved, support, change):
    before, frame = seen(saved), CHANGES[change](support).reset_index(drop=True).fillna("x")
    saved.update(frame)
    assert saved.column("label").tolist() == frame["label"].tolist()
    saved.run(answerer(frame), 2)
    after = seen(saved)

    for _ in range(3):
        saved.undo()
    assert saved.last_step.startswith("Undone (Updated the study: ")
    assert seen(saved) == before
    reopened = Study.open(saved.path)
    for _ in range(3):
        reopened.redo()

    assert seen(reopened) == seen(Study.open(saved.path)) == after


@pytest.mark.parametrize("is_overwritten", [False, True])
def test_the_first_call_again_leaves_an_update_standing(saved, support, is_overwritten):
    saved.update(support[:70], n_clusters=4)

    again = Study(support[:70] if is_overwritten else support, encoder="tfidf", path=saved.path)

    assert (again.n_rows, len(again.groups), again.revision) == (70, 4, saved.revision)
    assert "as you left it" in again.notes[-1]


def test_a_call_with_an_input_whose_update_was_undone_leaves_it_undone(saved, support):
    saved.update(support[:70])
    saved.undo()

    assert Study(support[:70], encoder="tfidf", path=saved.path).n_rows == 96


def test_a_call_with_a_third_input_takes_it_and_drops_the_earlier_ones(saved, support):
    saved.update(support[:70])

    third = Study(support[:80], encoder="tfidf", path=saved.path)
    third.undo()

    assert third.n_rows == 80
    assert StudyFile(saved.path).read().other_inputs == {}


def test_another_kernel_follows_the_undoing_of_an_update(saved, support):
    saved.update(support[:70])
    other = Study.open(saved.path)
    saved.undo()

    other.move([0], "Mine")

    assert other.n_rows == Study.open(saved.path).n_rows == 96


def test_an_update_keeps_the_columns_and_the_waves_and_needs_no_file(support):
    texts = support["text"].tolist()
    frame = pd.DataFrame({"who": range(48), "A": texts[:48], "B": texts[48:]})
    study = Study(frame[:40], open_ends=["A", "B"], id_column="who", encoder="tfidf")
    study.add(frame[40:], wave="April")
    waves = study.waves

    study.update(frame[1:40])
    assert (study.open_ends, study.waves, study.n_rows) == (["A", "B"], waves, 47)
    study.undo()
    study.undo()
    assert study.n_rows == 40
    with pytest.raises(InputError, match="This is a study of other texts"):
        study.update(frame[40:])


def test_a_corrected_text_keeps_its_group_and_its_codes_by_its_id(saved, support):
    saved.move([5], "Mine", followers=False)
    saved.add_codebook("Topics", ["Parcels", "Zebras"]).code(5, ["Zebras"])

    for ending in (" Thanks.", " Thank you."):
        saved.update(corrected(support, 5, support["text"][5] + ending))

        assert "1 text corrected" in saved.last_step
        for study in (saved, Study.open(saved.path)):
            assert study.members("Mine").index.tolist() == [5]
            assert study.codebook("Topics").codes.index.tolist() == [5]
    assert StudyFile(saved.path).summary().n_coded == 1


def test_a_later_wave_with_the_old_wording_leaves_the_work_with_the_corrected_text(saved, support):
    saved.move([5], "Mine", followers=False)
    saved.add_codebook("Topics", ["Parcels", "Zebras"]).code(5, ["Zebras"])
    saved.update(corrected(support, 5, support["text"][5] + " Thanks."))

    saved.add([support["text"][5]])
    saved.codebook("Topics").code(96, ["Parcels"])

    for study in (saved, Study.open(saved.path)):
        assert 5 in study.members("Mine").index
        assert study.codebook("Topics").table.loc[[5, 96], "Zebras"].tolist() == [True, False]
        assert study.codebook("Topics").codes.index.tolist() == [5, 96]


def test_both_rows_keep_the_work_on_a_shared_text_if_one_is_corrected(support, tmp_path):
    rows = corrected(support, 50, text := support["text"][5])
    study = Study(rows, encoder="tfidf", path=tmp_path / "s.samekind")
    study.move([5], "Mine", followers=False)
    study.add_codebook("Topics", ["Parcels", "Zebras"]).code(5, ["Zebras"])

    study.update(corrected(rows, 50, text + " Thanks."))

    assert any("(1 text corrected)" in note and "keeps your" in note for note in study.notes)
    for own in (study, Study.open(study.path)):
        assert sorted(own.members("Mine").index) == [5, 50]
        assert own.codebook("Topics").codes.index.tolist() == [5, 50]
    study.undo()
    assert study.codebook("Topics").n_coded == 1


def test_a_text_can_be_corrected_as_an_open_end_is_added(support):
    texts = support["text"].tolist()
    frame = pd.DataFrame({"id": range(32), "A": texts[:32], "text": texts[32:64], "C": texts[64:]})
    study = Study(frame, open_ends=["text", "C"], encoder="tfidf", n_clusters=2)
    study.add_codebook("Topics", ["Parcels", "Zebras"]).code(5, ["Zebras"], open_end="text")

    study.update(corrected(frame, 5, texts[37] + " Thanks."), open_ends=["A", "text", "C"])

    assert study.codebook("Topics").codes.index.tolist() == [(5, "text")]


def test_an_update_keeps_the_links_between_the_rows_that_stay(support):
    def linked(study):
        rows = study.corpus.first_row[study._session.embedded.links]
        return sorted(map(sorted, rows.tolist()))

    study = Study(support, encoder="tfidf", links=[(0, 1), (2, 5), (3, 4)])

    study.update(corrected(support, 5, support["text"][5] + " Thanks.")[1:])
    assert linked(study) == [[1, 4], [2, 3]]
    study.update(support[1:], links=[])
    assert linked(study) == []


def test_another_answer_under_the_same_id_gets_none_of_the_work(saved, support):
    saved.add_codebook("Topics", ["Parcels", "Zebras"]).code(5, ["Zebras"])

    saved.update(corrected(support, 5, "Quite another matter"))

    assert saved.codebook("Topics").codes.empty
    assert StudyFile(saved.path).summary().n_coded == 0


def test_a_summary_leaves_out_the_answers_whose_texts_have_gone(saved, support):
    saved.update(support.drop(saved.answers["left"][0]))

    assert StudyFile(saved.path).summary().n_answers == saved.n_answers < 4


def test_a_corrected_texts_veto_can_be_cleared_and_its_step_leads_to_it(saved, support):
    book = saved.add_codebook("Topics", ["Parcels", "Zebras"])
    book.code(5, ["Zebras"])
    book.veto("Zebras", 5)
    saved.update(corrected(support, 5, support["text"][5] + " Thanks."))
    assert 5 not in book.quotes("Zebras").index

    book.star("Zebras", 5)

    assert 5 in book.quotes("Zebras").index
    key = saved.corpus.keys[saved.corpus.text_of_unit[5]]
    assert {keys for _, keys in saved.coded_by_step().values()} == {(key,)}
