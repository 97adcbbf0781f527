"""Answers that teach the space: the views that they choose, and studies that go on in one."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from helpers import answerer, until
from samekind import Study
from samekind.active import Engine
from samekind.embedding import pipeline, views
from samekind.evaluation import accuracy
from samekind.features import encoders, hub
from samekind.groups import refocusing
from samekind.study import checkpoints

FIRST = refocusing.WEIGHED_AT[0]


@pytest.fixture
def shouted(support):
    """Every other text is in capitals, which neither words nor meaning show."""
    loud = np.arange(len(support)) % 2 == 0
    return support.assign(text=support["text"].mask(loud, support["text"].str.upper()), label=loud)


def until_refocused(study, frame):
    while "refocus" not in study.history["action"].tolist():
        assert study.run(answerer(frame), 1)
        assert study.n_answers <= 60
    return study


@pytest.fixture
def by_form(shouted, tmp_path):
    study = Study(shouted[:80], n_clusters=2, encoder="tfidf", path=tmp_path / "s.samekind")
    return until_refocused(study, shouted)


def test_answers_about_capitals_have_the_groups_formed_anew(by_form, shouted):
    assert accuracy(shouted["label"][:80], by_form.labels_after(0)) < 0.65
    assert accuracy(shouted["label"][:80], by_form.labels) == 1
    assert "The groups were formed anew by spelling" in by_form.last_step


def test_a_reopened_study_replays_only_its_last_steps_in_the_new_view(by_form, monkeypatch):
    by_form.run(lambda left, right: None, checkpoints.INTERVAL)
    steps, take = [], Engine._take
    monkeypatch.setattr(Engine, "_take", lambda *given: steps.append(given[2]) or take(*given))

    assert Study.open(by_form.path).run(lambda left, right: None, 1) == 1

    assert 0 < len(steps) <= checkpoints.INTERVAL


def test_a_reopened_study_does_not_search_for_neighbours_again(by_form, monkeypatch):
    expected = by_form.next_question()
    monkeypatch.delattr(pipeline, "neighbour_graph")

    reopened = Study.open(by_form.path)

    assert reopened.next_question() == expected
    assert reopened.run(lambda left, right: None, 2) == 2


def test_the_map_is_drawn_in_the_view_that_the_groups_were_formed_in(by_form, shouted):
    is_shouted = by_form.distinct["text"].str.isupper()

    assert max(by_form.view, key=by_form.view.get) == "form"
    assert silhouette_score(by_form.positions(), is_shouted) > 0.3


def test_answers_about_subjects_leave_the_view_alone(study, support):
    study.run(answerer(support), 60)

    assert "refocus" not in study.history["action"].tolist()


def test_undo_takes_the_view_back_with_its_answer(by_form):
    n_answers, after = by_form.n_answers, by_form.labels
    before = by_form.labels_after(n_answers - 1)

    by_form.undo()
    assert (by_form.n_answers, by_form.labels.tolist()) == (n_answers - 1, before.tolist())
    by_form.redo()
    assert by_form.labels.tolist() == after.tolist()


def test_new_texts_are_placed_in_the_view_by_every_route(by_form, shouted):
    later, reopened = shouted[80:], Study.open(by_form.path)
    predicted = reopened.predict(later["text"])

    assert predicted.tolist() == np.tile(by_form.labels[:2], 8).tolist()
    assert reopened.assign(later)["group"].tolist() == predicted.tolist()
    assert reopened.add(later)["group"].tolist() == predicted.tolist()
    assert Study.open(by_form.path).next_question() == reopened.next_question()


def test_the_view_outlasts_a_changed_file_and_another_number_of_groups(by_form, shouted):
    fewer = Study(shouted[6:80], n_clusters=2, encoder="tfidf", path=by_form.path)
    assert accuracy(shouted["label"][6:80], fewer.labels) == 1

    more = Study(shouted[6:80], n_clusters=4, encoder="tfidf", path=by_form.path)
    assert len(more.groups) > 2


def test_groups_that_the_user_named_are_never_formed_anew(shouted):
    study = Study(shouted, n_clusters=2, encoder="tfidf")
    study.rename(0, "Mine")

    study.run(answerer(shouted), 60)

    assert "Mine" in study.groups["name"].tolist()
    assert not study.history["what"].str.contains("anew").any()


def test_imported_answers_teach_the_view_in_their_one_step(by_form, shouted, tmp_path):
    study = Study(shouted[:80], n_clusters=2, encoder="tfidf")

    n_new = study.import_answers(by_form.export_answers(tmp_path / "answers.csv"))

    assert accuracy(shouted["label"][:80], study.labels) == 1
    assert study.last_step.startswith(f"Imported {n_new} answers")
    study.undo()
    assert study.history.empty


def test_no_question_is_promised_where_the_view_may_change(study, support):
    study.run(answerer(support), FIRST - 2)
    assert study.question_after(True) is not None

    study.run(answerer(support), 1)
    assert study.question_after(True) is None


@pytest.mark.usefixtures("english", "second_english")
class TestSecondEncoder:
    def test_it_is_not_read_before_the_answers_need_it(self, support, monkeypatch):
        monkeypatch.delattr(views, "sentence_vectors")
        study = Study(support)

        assert study.run(answerer(support), FIRST - 1) == FIRST - 1

    def test_no_answer_needs_it_before_it_can_have_been_read_ahead(self, support, monkeypatch):
        n_characters = support["text"].str.len().sum()
        monkeypatch.setattr(refocusing, "CHARACTERS_PER_ANSWER", n_characters // 30)
        study = Study(support)
        with monkeypatch.context() as patch:
            patch.delattr(views, "sentence_vectors")
            assert study.run(answerer(support), 30) == 30

        study.run(answerer(support), 5)
        assert study.history["what"].str.contains("tone").any()

    def test_it_reads_while_she_answers_and_changes_nothing(self, support, tmp_path, monkeypatch):
        def answer(study, n):
            for _ in range(n):
                asked = study.next_question()
                study.answer(asked, answerer(support)(asked.left_text, asked.right_text))

        waited, ahead, read, encode = Study(support), Study(support), [], encoders.OnnxModel.encode
        answer(waited, 30)
        n_characters = support["text"].str.len().sum()
        monkeypatch.setattr(refocusing, "CHARACTERS_PER_ANSWER", n_characters // 10)
        monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))
        monkeypatch.setattr(
            encoders.OnnxModel, "encode", lambda own, new: read.extend(new) or encode(own, new)
        )

        answer(ahead, 5)
        until(lambda: len(read) == len(support))
        answer(ahead, 25)

        assert len(read) == len(support)
        assert ahead.history["what"].str.contains("tone").any()
        assert ahead.history["what"].equals(waited.history["what"])
        assert ahead.to_frame().equals(waited.to_frame())

    def test_a_saved_study_goes_on_with_no_model_and_no_cache(self, support, tmp_path, monkeypatch):
        study = until_refocused(Study(support[:80], path=tmp_path / "s.samekind"), support)
        study.add(support[80:])
        monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "empty"))
        monkeypatch.delattr(encoders, "load")

        assert Study.open(study.path).next_question() == study.next_question()

    def test_a_study_that_changes_to_tfidf_does_without(self, support, tmp_path, monkeypatch):
        study = until_refocused(Study(support, path=tmp_path / "s.samekind"), support)
        monkeypatch.delattr(views, "sentence_vectors")

        assert Study(support, encoder="tfidf", path=study.path).run(answerer(support), 20) == 20

    def test_one_that_cannot_be_loaded_is_said_once_and_loses_no_answer(self, support, monkeypatch):
        def fail(*_):
            raise OSError("no network")

        study = Study(support)
        study.wait_until_read()
        monkeypatch.setattr(hub, "loaded", fail)
        monkeypatch.setattr(views, "sentence_vectors", lambda *_: encoders.load("second"))

        assert study.run(answerer(support), 30) == 30
        assert [note for note in study.notes if "no network" in note] == [
            "The model 'second' could not be loaded (no network). The study does without it, and "
            "will see tone less well. The themes of texts that nobody coded may differ from those "
            "found with it."
        ]
