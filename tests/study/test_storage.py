import datetime
import decimal
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from helpers import answerer
from samekind import InputError, InputWarning, Study
from samekind.study.events import base
from samekind.study.file import storage
from samekind.study.file.storage import StudyFile
from study.formats.record import shown


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd näme #1 %20&.samekind"


@pytest.fixture
def saved(support, path):
    study = Study(support, encoder="tfidf", path=path)
    study.run(answerer(support), 20)
    return study


def assert_same(one, other):
    for table in (Study.to_frame, lambda study: study.groups, lambda study: study.answers):
        pd.testing.assert_frame_equal(table(one), table(other))
    assert one.next_question() == other.next_question()


def test_an_answer_survives_the_process_ending_the_moment_it_returns(saved, path):
    program = (
        "import os, sys, samekind; study = samekind.Study.open(sys.argv[1]);"
        "study.answer(study.next_question(), None); os._exit(9)"
    )

    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9

    last = Study.open(path).answers.iloc[20]
    assert (last["left"], last["answer"]) == (saved.next_question().left, None)


def test_a_copy_of_the_file_alone_is_the_whole_study(saved, path, tmp_path):
    copy = Study.open(shutil.copy(path, tmp_path / "copy.samekind"))
    assert_same(copy, saved)

    for study in (copy, saved):
        for _ in range(8):
            study.undo()

    assert_same(copy, saved)
    assert_same(Study.open(path), saved)


def test_opening_shows_the_saved_groups_without_the_engine(saved, path, monkeypatch):
    monkeypatch.delattr("samekind.study.session.SampledEngine")

    pd.testing.assert_frame_equal(Study.open(path).to_frame(), saved.to_frame())


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("formats/*.samekind")))
def test_a_file_of_each_released_format_opens_whole_and_goes_on(file, tmp_path):
    expected = json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))
    study = Study.open(shutil.copy(file, tmp_path))

    assert shown(study) == expected
    assert StudyFile(study.path).summary().n_rows == len(expected["rows"])
    assert study.run(lambda left, right: False, 2) == 2
    assert len(Study.open(study.path).answers) == len(expected["answers"]) + 2


def test_there_is_a_file_of_the_current_format_with_every_kind_of_step():
    study = Study.open(Path(__file__).parent / f"formats/{storage.FORMAT_VERSION}.samekind")

    assert {entry.event.action for entry in study._session.log.entries} == set(base.KINDS)


def test_the_same_call_resumes_even_with_the_rows_reordered(saved, support, path):
    assert_same(Study(support, encoder="tfidf", path=path), saved)

    turned = Study(support[::-1], encoder="tfidf", path=path)

    assert turned.labels.tolist() == saved.labels[::-1].tolist()
    assert turned.answers["left_text"].tolist() == saved.answers["left_text"].tolist()
    assert_same(Study.open(path), turned)


def test_answers_follow_their_texts_and_wait_for_those_that_go(saved, support, path):
    answers = saved.answers
    gone = answers["left"][0]
    n_waiting = (answers[["left", "right"]] == gone).any(axis=1).sum()
    changed = pd.concat([support.drop(index=gone), pd.DataFrame({"text": ["new", "newer"]})])

    with pytest.warns(InputWarning, match=f"2 texts added; 1 text gone.*return: {n_waiting} "):
        assert len(Study(changed, encoder="tfidf", path=path).answers) == 20 - n_waiting

    assert_same(Study(support, encoder="tfidf", path=path), saved)


def test_a_new_k_keeps_the_answers(saved, support, path):
    with pytest.warns(
        InputWarning, match="number of groups is 3, and was left open.*20 saved answers"
    ):
        study = Study(support, n_clusters=3, encoder="tfidf", path=path)

    assert len(study.groups) <= 3
    assert_same(Study.open(path), study)


def test_another_corpus_never_overwrites_a_study(saved, path):
    before = path.read_bytes()

    with pytest.raises(InputError, match="study of other texts"):
        Study(["something", "else"], encoder="tfidf", path=path)

    assert path.read_bytes() == before


def test_two_kernels_on_one_file_keep_each_others_steps(saved, path):
    other, mine = Study.open(path), saved.next_question()
    other.rename(0, "Theirs")
    other.move([mine.left], "Theirs")
    other.run(lambda left, right: True, 2)

    with pytest.warns(InputWarning, match="4 steps from somewhere else"):
        saved.answer(mine, False)

    assert saved.answers["answer"].tolist()[20:] == [True, True, False]
    assert "Theirs" in saved.groups["name"].tolist()
    assert_same(Study.open(path), saved)


def test_an_undo_never_takes_back_a_step_that_this_kernel_has_not_seen(saved, path):
    Study.open(path).run(lambda left, right: True, 1)

    with pytest.raises(InputError, match=r"somewhere else.*not taken"):
        saved.undo()

    assert saved.n_answers == Study.open(path).n_answers == 21


def test_a_failed_write_leaves_the_study_as_its_file_has_it(saved, path, tmp_path):
    question = saved.next_question()
    away = path.rename(tmp_path / "away")

    with pytest.raises(InputError, match="could not be written"):
        saved.answer(question, True)

    assert_same(saved, Study.open(away))
    away.rename(path)
    saved.answer(question, False)
    assert_same(saved, Study.open(path))


def run_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("id,text\n" * 50), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "malformed"),
        (run_sql("PRAGMA application_id = 0"), "another program's file"),
        (run_sql("PRAGMA user_version = 99"), "format 99 by a newer samekind"),
        (run_sql("UPDATE parts SET content = x'00' WHERE name = 'labels'"), "'labels' is damaged"),
    ],
)
def test_a_file_that_is_no_sound_study_is_refused_and_left_alone(saved, support, spoil, message):
    spoil(saved.path)
    before = saved.path.read_bytes()

    with pytest.raises(InputError, match=message):
        Study.open(saved.path)
    with pytest.raises(InputError, match=message):
        Study(support, encoder="tfidf", path=saved.path)

    assert saved.path.read_bytes() == before


@pytest.mark.parametrize(
    ("action", "event", "message"),
    [("dance", {}, "unknown kind, 'dance'"), ("resize", {"n_groups": 2, "x": 1}, "unknown field")],
)
def test_a_step_that_this_release_does_not_know_is_an_error(saved, action, event, message):
    row = (20, "2026-01-01", action, json.dumps({"event": event, "batch": 20}))
    with closing(sqlite3.connect(saved.path)) as database, database:
        database.execute("REPLACE INTO log VALUES (?, ?, ?, ?, ?)", [*row, storage._checksum(row)])

    with pytest.raises(InputError, match=message):
        Study.open(saved.path)


def test_a_damaged_file_is_let_go_while_its_error_is_still_held(saved):
    run_sql("UPDATE log SET crc = 0 WHERE number = 2")(saved.path)

    with pytest.raises(InputError) as held:  # as a notebook holds the last one
        Study.open(saved.path)

    with closing(sqlite3.connect(saved.path, timeout=0)) as database:
        database.execute("BEGIN EXCLUSIVE")
    assert held.match("entry 2 of its log is damaged")


@pytest.mark.parametrize("name", [r"\\server\share\a b.samekind", r"C:\work\why?#1.samekind"])
def test_the_address_of_a_file_on_windows_names_no_host(name):
    address = urlsplit(storage.address(PureWindowsPath(name), "rw"))

    assert (address.netloc, unquote(address.path), address.query) == ("", name, "mode=rw")


def test_a_name_that_the_system_refuses_is_an_input_error(support, tmp_path):
    with pytest.raises(InputError, match=r"x\.samekind"):
        Study(support, encoder="tfidf", path=tmp_path / f"{'x' * 300}.samekind")


def test_opening_a_missing_study_makes_no_file(path):
    with pytest.raises(InputError, match="no study at"):
        Study.open(path)
    assert not path.exists()


def test_any_frame_comes_back_as_it_went_in(path, monkeypatch):
    monkeypatch.setattr(storage, "PIECE_BYTES", 100)
    frame = pd.DataFrame(
        {
            "text": ["late parcel", None, "late box"],
            5: [1, "007", datetime.date(2026, 1, 2)],
            "when": pd.date_range("2026-01-01", periods=3, tz="Europe/Paris"),
            "kind": pd.Categorical(["a", "b", "a"]),
            "n": pd.array([1, None, 3], dtype="Int64"),
            "nested": [[1, 2], {"a": b"x"}, decimal.Decimal("1.10")],
        },
        index=pd.MultiIndex.from_tuples([("x", 9), ("x", 9), ("y", 1)], names=["kind", None]),
    ).rename(columns={"n": "when"})

    Study(frame, encoder="tfidf", path=path)

    pd.testing.assert_frame_equal(Study.open(path).to_frame().iloc[:, :6], frame)
