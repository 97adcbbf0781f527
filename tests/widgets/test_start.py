"""The start page's Python side: what it finds in a file, and that it changes no study unasked."""

import re

import pandas as pd
import pytest

from helpers import send
from samekind import InputError, Study
from samekind.features import encoders, hub
from samekind.study.file.storage import StudyFile
from samekind_widgets import App

NOTICE = "This review was collected as part of a promotion by the store."


@pytest.fixture
def app(tmp_path, monkeypatch, support):
    monkeypatch.chdir(tmp_path)
    support.to_csv("in.csv", index=False)
    return App(background=False)


def start(app, file="in.csv", **settings):
    send(app.home, "path", path=file)
    send(app.setup, "start", settings=settings)


def reply(app, choice):
    send(app.dialog, "reply", serial=app.dialog.question["serial"], choice=choice)


@pytest.fixture
def answered(app):
    """The app, back on its start page, with a study of six groups that has one answer."""
    start(app, encoder="tfidf", n_clusters=6)
    app.study.answer(app.study.next_question(), False)
    app.go_home()
    return app


def test_header_and_encoding_change_the_preview_and_reach_the_study(app, tmp_path):
    (tmp_path / "in.csv").write_bytes("Q1\nWhy?\nÅs was late\nToo dear\n".encode("mac_roman"))
    with pytest.raises(InputError, match="not valid in utf-8"):
        app.offer("in.csv")

    send(app.setup, "read", header="1-2", encoding="mac_roman")

    assert app.setup.file["rows"] == [["Ås was late"], ["Too dear"]]
    assert [(own["name"], own["wording"]) for own in app.setup.file["columns"]] == [("Q1", "Why?")]
    send(app.setup, "start", settings={"encoder": "tfidf"})
    assert app.study.column("Why?").tolist() == ["Ås was late", "Too dear"]


def test_non_answers_and_boilerplate_are_shown_before_the_study_is_made(app, support):
    texts = [f"{NOTICE} {text}" for text in support["text"]] + ["n/a"] * 4 + ["???"]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)

    start(app, encoder="tfidf")

    found = app.setup.found
    assert (found["languages"], found["boilerplate"]) == (["en"], [NOTICE])
    assert found["non_answers"] == {"n": 5, "examples": ["n/a", "???"]}
    base = "Base: the 96 respondents who answered, of 101 (5 gave no real answer)."
    for study in (app.study, Study("in.csv", encoder="tfidf")):
        assert study.tables().totals().attrs["about"] == base


def test_a_saved_study_is_left_as_it_is_until_she_chooses(answered, tmp_path):
    before = (tmp_path / "in.samekind").read_bytes()

    start(answered, n_clusters=4)

    assert "The number of groups is 4, and was 6." in answered.dialog.question["text"]
    assert answered.dialog.question["choices"] == ["Begin anew", "Update", "Resume"]
    reply(answered, "Resume")
    assert (tmp_path / "in.samekind").read_bytes() == before
    assert answered.study.n_answers == 1


def test_a_study_of_words_alone_needs_no_update_where_she_chooses_nothing(answered):
    start(answered)

    assert answered.dialog.question["choices"] == ["Begin anew", "Resume"]


def test_beginning_anew_makes_a_second_study(answered):
    start(answered, encoder="tfidf")
    reply(answered, "Begin anew")

    assert (answered.study.path.name, answered.study.n_answers) == ("in-2.samekind", 0)
    assert Study.open("in.samekind").n_answers == 1


def test_undo_takes_back_an_update_and_not_an_answer(answered, support):
    before = answered.study.labels
    support[:80].to_csv("in.csv", index=False)
    start(answered, n_clusters=4)
    assert "The file lacks 16 of the study's texts." in answered.dialog.question["text"]
    reply(answered, "Update")
    assert (len(answered.study.labels), len(answered.study.groups)) == (80, 4)

    answered.workbench.undo()

    assert answered.study.labels.tolist() == before.tolist()
    assert answered.study.n_answers == 1


def test_an_uploaded_study_is_among_the_recent_ones_with_its_progress(answered, tmp_path):
    content = (tmp_path / "in.samekind").read_bytes()
    send(answered.home, "piece", content, name="theirs.samekind", start=0, size=len(content))
    answered.study.answer(answered.study.next_question(), False)

    answered.go_home()

    listed = [(own["name"], own["n_rows"], own["n_answers"]) for own in answered.home.studies]
    assert listed == [("theirs", 96, 2), ("in", 96, 1)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"n_clusters": 500}, "The number of groups is 500"), ({}, "by words alone, under Language")],
)
def test_errors_are_in_the_screens_words(app, monkeypatch, tmp_path, settings, words):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(encoders, "weights", lambda _: "weights that no test has loaded")
    monkeypatch.setattr(hub, "snapshot", lambda *_: None)
    monkeypatch.setattr(hub, "loaded", lambda *_: (tmp_path / "no model").read_bytes())

    with pytest.raises(InputError) as refusal:
        start(app, **settings)
    app.status.fail(refusal.value)

    assert words in app.status.value
    assert not re.search("n_clusters|encoder|--", app.status.value)


def test_settings_that_the_page_has_no_control_for_reach_the_study(app):
    app.offer("in.csv", random_state=3, clean=False, n_clusters=4)
    given = app.setup.file["given"]
    assert (given["reads_all"], given["n_clusters"]) == (True, 4)

    send(app.setup, "start", settings={"encoder": "tfidf"})

    settings = StudyFile(app.study.path).read().replay.whole.settings
    assert (settings.random_state, settings.n_clusters) == (3, None)
