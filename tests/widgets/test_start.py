"""The start page's Python side: what it finds in a file, and that it changes no study unasked."""

import re

import pandas as pd
import pytest

from helpers import send, static_model
from samekind import InputError, LanguageModel, Study
from samekind._util.cache import digest
from samekind.features import encoders, hub
from samekind.features.vectors import sentence_vectors, vector_cache
from samekind.study.file.storage import StudyFile
from samekind_widgets import App
from samekind_widgets.workbench.screen import Screen
from samekind_widgets.workbench.workbench import SCREENS

NOTICE = "This review was collected as part of a promotion by the store."


@pytest.fixture(autouse=True)
def blank_find(monkeypatch, no_map):
    """No test here looks at Find, which takes most of the time to open a study."""
    monkeypatch.setitem(SCREENS, "Find", Screen)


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


def test_a_saved_study_is_left_as_it_is_until_the_user_chooses(answered, tmp_path):
    before = (tmp_path / "in.samekind").read_bytes()

    start(answered, n_clusters=4)

    assert "The number of groups is 4, and was 6." in answered.dialog.question["text"]
    assert answered.dialog.question["choices"] == ["Begin anew", "Update", "Resume"]
    reply(answered, "Resume")
    assert (tmp_path / "in.samekind").read_bytes() == before
    assert answered.study.n_answers == 1


def test_a_study_of_words_alone_needs_no_update_where_nothing_is_chosen(answered):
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


def survey_of(support):
    texts = support["text"].tolist()
    return pd.DataFrame(
        {
            "ResponseId": [f"R{i}" for i in range(48)],
            "Q1": texts[:48],
            "Q2": texts[48:],
            "wt": [0.5, 1.5] * 24,
            "parcel weight": [12, 30] * 24,
            "sent": pd.date_range("2026-01-13", periods=48).astype(str),
            "recommend": [0, 5, 9, 10] * 12,
            "children": [0, 1, 2] * 16,
        }
    )


def start_survey(app, columns=(1, 2), **choices):
    send(app.home, "path", path="survey.csv")
    send(app.setup, "look", columns=list(columns))
    send(app.setup, "start", settings={"encoder": "tfidf"}, **choices)


def test_a_surveys_id_weight_date_and_rating_are_found_and_saved(app, support):
    survey_of(support).to_csv("survey.csv", index=False)

    start_survey(app)

    found = {name: role["found"] for name, role in app.setup.file["roles"].items()}
    assert found.pop("question") is None
    assert found == {"id": "ResponseId", "weight": "wt", "date": "sent", "rating": "recommend"}
    study, saved = app.study, app.study.delivery
    assert (study.open_ends, study.corpus.layout.id_column) == (["Q1", "Q2"], 0)
    assert (saved.weight, saved.by, saved.rating) == ("wt", ("sent",), "recommend")


def test_the_users_roles_replace_those_found_and_a_later_start_leaves_them(app, support):
    survey_of(support).to_csv("survey.csv", index=False)
    start_survey(app, [1], roles={"id": None, "weight": None, "rating": "children"})

    start_survey(app)
    assert "The open-end “Q2” is new to the study." in app.dialog.question["text"]
    reply(app, "Update")

    study, saved = app.study, app.study.delivery
    assert (study.open_ends, study.corpus.layout.id_column) == (["Q1", "Q2"], None)
    assert (saved.weight, saved.rating) == (None, "children")


def long_survey(support, asked="question"):
    questions = ["What was the main reason that you wrote to us today, in your own words?", "Else?"]
    ids = [f"R{i // 2}" for i in range(96)]
    return pd.DataFrame({"respondent": ids, asked: questions * 48, "answer": support["text"]})


def test_a_long_files_question_and_id_are_found(app, support):
    long_survey(support).to_csv("in.csv", index=False)

    start(app, encoder="tfidf")

    assert (app.study.text_column, app.setup.found["id"]) == ("answer", "respondent")
    assert (app.study.n_respondents, app.study.open_ends[1:]) == (48, ["Else?"])


def test_a_long_files_question_can_be_chosen_or_given_and_a_saved_study_keeps_its_own(app, support):
    long_survey(support, "topic").to_csv("in.csv", index=False)
    app.offer("in.csv", text_column="answer")
    assert app.setup.file["roles"]["question"] == {"offered": ["topic"], "found": None}
    send(app.setup, "start", settings={"encoder": "tfidf"})

    send(app.setup, "look", columns=[2], question="topic")
    send(app.setup, "start", settings={"encoder": "tfidf"}, roles={"question": "topic"})
    assert "It keeps its own question column." in app.dialog.question["text"]
    reply(app, "Begin anew")

    assert (app.study.n_respondents, len(app.study.open_ends)) == (48, 2)
    assert len(Study.open("in.samekind").open_ends) == 1
    app.offer("in.csv", open_end_column="topic")
    assert app.setup.found["asked"] == [[2], False, "topic"]


def test_one_column_of_texts_has_no_roles_and_its_study_no_step(app, support):
    support[["text"]].to_csv("in.csv", index=False)

    start(app, encoder="tfidf")

    assert not any(role["offered"] for role in app.setup.file["roles"].values())
    assert not app.study.can_undo


def test_a_file_finds_its_study_by_its_texts_and_a_blank_one_does_not_hide_it(answered, support):
    support.loc[3, "text"] += " Thanks."
    support.to_csv("corrected.csv", index=False)
    start(answered, "corrected.csv", encoder="tfidf")
    reply(answered, "Begin anew")

    start(answered, "corrected.csv")
    question = answered.dialog.question
    assert "“in”" in question["title"]
    assert "The file corrects 1 text." in question["text"]
    reply(answered, "Another study")
    assert "“corrected”" in answered.dialog.question["title"]


def test_an_update_is_undone_and_redone_in_the_step_that_is_open(answered, support):
    answered.study.add_codebook("Topics", ["Parcels", "Money"])
    support[16:].to_csv("in.csv", index=False)
    start(answered)
    reply(answered, "Update")
    bench = answered.workbench
    bench.turn_to("Code")

    for action, n_rows in (("undo", 96), ("redo", 80)):
        before = bench.screens["Code"]
        send(bench.header, action)
        assert bench.header.state["about"].startswith(f"{n_rows} rows")
        assert bench.screens["Code"] is not before


def test_an_update_sets_the_repeats_aside_if_the_page_says_so(answered, support):
    repeats = pd.DataFrame({"text": ["Sent from the feedback form"] * 40})
    pd.concat([support, repeats]).to_csv("in.csv", index=False)
    send(answered.home, "path", path="in.csv")

    send(answered.setup, "start", settings={}, drops_repeats=True)
    reply(answered, "Update")

    assert (answered.study.labels == -2).nonzero()[0].tolist() == list(range(96, 136))


def test_a_start_that_fails_late_leaves_no_study(app, support, tmp_path):
    survey_of(support).to_csv("survey.csv", index=False)

    with pytest.raises(InputError, match="no such column"):
        start_survey(app, roles={"weight": "no such column"})

    assert list(tmp_path.glob("*.samekind")) == []


def test_a_study_is_renamed_but_never_over_another_or_out_of_its_folder(answered, tmp_path):
    (tmp_path / "other.samekind").write_text("theirs")
    for name, why in (("other", "already"), ("../up", "cannot be"), (" ", "cannot be")):
        with pytest.raises(InputError, match=why):
            send(answered.home, "rename", path="in.samekind", name=name)

    send(answered.home, "rename", path="in.samekind", name="春季 2026")

    assert {own["name"] for own in answered.home.studies} == {"春季 2026", "other"}
    assert Study.open("春季 2026.samekind").n_answers == 1


def test_deleting_takes_a_studys_own_uploads_and_its_cached_vectors(
    app, support, tmp_path, monkeypatch
):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))
    model = static_model(tmp_path / "model", support["text"], 0)
    kept = "A text of some other study"
    sentence_vectors([kept], model)
    for n_rows, choice in ((96, None), (96, "Begin anew"), (90, "Update")):
        content = support[:n_rows].to_csv(index=False).encode()
        if choice != "Begin anew":
            send(app.home, "piece", content, name=f"{n_rows}.csv", start=0, size=len(content))
        send(app.setup, "start", settings={"encoder": model})
        if choice:
            reply(app, choice)
    updated, other = app.study.path.name, ({"96", "96-2"} - {app.study.path.stem}).pop()

    send(app.home, "delete", path=updated)
    assert "the uploaded copy of “90.csv”." in app.dialog.question["text"]
    reply(app, "Delete")
    assert [file.name for file in tmp_path.glob("uploads/*/*")] == ["96.csv"]
    send(app.home, "delete", path=f"{other}.samekind")
    reply(app, "Delete")

    assert (app.study, app.home.studies, list(tmp_path.glob("uploads/*"))) == (None, [], [])
    with vector_cache(model, encoders.weights(model)) as cache:
        assert cache.execute("SELECT key FROM vectors").fetchall() == [(digest(kept.encode()),)]


def test_deleting_takes_what_was_uploaded_into_a_study_and_a_models_replies(
    answered, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))
    study, bench = answered.study, answered.workbench
    study.suggest_names(LanguageModel("small", server.url))
    bench.turn_to("Code")
    screen, frame = bench.screens["Code"], b"name\nParcels\nMoney\n"
    send(screen.form, "upload", frame, name="frame.csv")
    study.add_codebook("Topics", ["Parcels", "Money"]).code(0, ["Money"])
    codes = study.codebook("Topics").export_codes("mine.csv").read_bytes()
    send(screen.pool.pool, "name", author="Sam")
    send(screen.pool.picker.upload, "piece", codes, name="sam.csv", start=0, size=len(codes))
    assert list(tmp_path.glob("cache/replies/*"))

    send(answered.home, "rename", path="in.samekind", name="spring")
    send(answered.home, "delete", path="spring.samekind")
    said = answered.dialog.question["text"]
    reply(answered, "Delete")

    assert "the uploaded copy of “sam.csv”" in said
    assert "The saved replies of language models are deleted too" in said
    assert sorted(own.name for own in tmp_path.rglob("*")) == ["cache", "in.csv", "mine.csv"]


def test_deleting_leaves_the_users_own_file_and_takes_only_a_listed_study(answered, tmp_path):
    content = (tmp_path / "in.csv").read_bytes()
    send(answered.home, "piece", content, name="again.csv", start=0, size=len(content))
    with pytest.raises(InputError, match="no longer in the folder"):
        send(answered.home, "delete", path="in.csv")

    send(answered.home, "delete", path="in.samekind")
    reply(answered, "Delete")

    assert sorted(file.name for file in tmp_path.rglob("*")) == ["in.csv", "uploads"]


def test_a_new_page_goes_to_the_step_and_the_codebook_in_the_address(answered):
    for name in ("First", "Second"):
        answered.study.add_codebook(name, ["Parcels", "Money"])
    place = {"study": "in.samekind", "step": "Code", "codebook": "First", "view": "Audit"}

    (reloaded := App(background=False)).go(place)

    assert reloaded.workbench.screens["Code"].deck.book.name == "First"
    assert reloaded.workbench.choices == {"step": "Code", "codebook": "First", "view": "Audit"}


def test_deleting_leaves_the_files_in_a_folder_of_the_users_that_is_called_uploads(app, tmp_path):
    own = [tmp_path / "uploads" / name / "in.csv" for name in ("march", "2026-03-01-backup")]
    for file in own:
        file.parent.mkdir(parents=True)
        file.write_bytes((tmp_path / "in.csv").read_bytes())
    start(app, "uploads/march/in.csv", encoder="tfidf")

    send(app.home, "delete", path="in.samekind")
    reply(app, "Delete")

    assert all(file.exists() for file in own)


def test_a_study_keeps_its_uploads_when_its_folder_is_moved(support, tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    app, content = App(background=False), support.to_csv(index=False).encode()
    send(app.home, "piece", content, name="in.csv", start=0, size=len(content))
    send(app.setup, "start", settings={"encoder": "tfidf"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(folder := (tmp_path / "old").rename(tmp_path / "new"))
    (upload,) = folder.glob("uploads/*/*")
    Study(upload, encoder="tfidf", path="second.samekind")
    app = App(background=False)

    for name, stays in (("second.samekind", True), ("in.samekind", False)):
        send(app.home, "delete", path=name)
        reply(app, "Delete")
        assert upload.exists() == stays
