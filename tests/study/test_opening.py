"""The first questions of a large study, which are asked while its texts are still being read."""

import os
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from helpers import answerer, until
from samekind import InputError, InputWarning, Study, tasks
from samekind.codebooks import learners
from samekind.coding import UNSAID
from samekind.lab import studies
from samekind.study import opening
from samekind_widgets import Workbench

N_QUESTIONS, N_CARDS = 3, 6


@pytest.fixture(autouse=True)
def gate(english, monkeypatch):
    """The 96 texts count as many. All but the sample are read only once this is set."""
    monkeypatch.setattr(opening, "SAMPLE", 48)
    monkeypatch.setattr(opening, "TEXTS_PER_QUESTION", 96 // N_QUESTIONS)
    monkeypatch.setattr(learners, "EARLY_SAMPLE", 24)
    monkeypatch.setattr(learners, "TEXTS_PER_CARD", 96 // N_CARDS)
    gate, read = threading.Event(), opening.read
    monkeypatch.setattr(
        opening, "read", lambda texts, *more: (more or gate.wait(60)) and read(texts, *more)
    )
    yield gate
    gate.set()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "s.samekind"


def answer(study, frame, n):
    for _ in range(n):
        question = study.next_question()
        study.answer(question, answerer(frame)(question.left_text, question.right_text))


def new_book(study, frame):
    return study.add_codebook("Topics", sorted(set(frame["label"])))


def code(book, frame, n):
    cards = []
    for _ in range(n):
        cards.append(book.next_text())
        book.code(cards[-1].row, [frame["label"][cards[-1].row]])
    return cards


def test_answers_are_taken_and_saved_before_the_texts_are_read(support, path):
    study = Study(support, path=path)
    answer(study, support, 2)

    again = Study.open(path)

    assert study.is_reading
    assert (again.n_answers, again.next_question()) == (2, study.next_question())
    assert study.next_question().left_text == support["text"][study.next_question().left]


def test_choices_for_the_files_are_saved_without_waiting_for_the_texts(support, path, gate):
    study = Study(support, path=path)

    study.set_delivery(by="label")
    answer(study, support, 1)

    assert study.is_reading
    gate.set()
    study.wait_until_read()
    assert (Study.open(path).delivery.by, study.n_answers) == (("label",), 1)


def test_nothing_depends_on_how_soon_the_texts_were_read(support, gate):
    slow = Study(support)
    answer(slow, support, N_QUESTIONS)
    gate.set()
    quick = Study(support[::-1])
    quick._state.reading.result()
    answer(quick, support, N_QUESTIONS)

    for study in (slow, quick):
        answer(study, support, 5)

    assert not slow.is_reading
    assert slow.answers["left_text"].equals(quick.answers["left_text"])
    assert slow.labels.tolist() == quick.labels[::-1].tolist()


def test_the_first_groups_are_those_of_a_study_with_no_opening(support, gate, monkeypatch):
    gate.set()
    study = Study(support)
    monkeypatch.setattr(opening, "TEXTS_PER_QUESTION", 1000)

    assert study.to_frame().equals(Study(support).to_frame())


def test_a_question_stays_open_when_the_opening_ends(support, path, gate):
    study = Study(support, path=path)
    answer(study, support, 1)
    question = study.next_question()
    gate.set()

    assert len(study.groups) > 1
    assert study.next_question().id == Study.open(path).next_question().id == question.id
    study.answer(question, True)
    assert study.undo()
    assert study.undo()
    assert study.n_answers == 0


def test_two_kernels_lose_no_answer(support, path, gate):
    first = Study(support, path=path)
    second = Study.open(path)
    answer(first, support, 2)
    gate.set()
    second.wait_until_read()
    second.rename(0, "Mine")

    answer(first, support, 1)

    assert (Study.open(path).n_answers, first.n_answers) == (3, 3)
    assert "Mine" in first.groups["name"].tolist()


def test_an_unread_study_keeps_its_answers_on_a_changed_file(support, path, gate):
    answer(Study(support, path=path), support, 2)
    gate.set()

    assert Study(support, n_clusters=4, path=path).n_answers == 2
    with pytest.raises(InputError, match="other texts"):
        Study(["one", "two", "three"], path=path)


def test_one_with_no_answers_is_replaced_without_waiting(support, path):
    Study(support, path=path)

    assert len(Study(support, encoder="tfidf", path=path).groups) > 1


def test_a_failure_in_reading_is_raised_and_can_be_tried_again(support, gate, monkeypatch):
    def fail(*_):
        raise InputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(opening, "read", fail)
        study = Study(support)
        answer(study, support, 1)
        with pytest.raises(InputError, match="disk is full"):
            study.to_frame()
    gate.set()

    assert (len(study.to_frame()), study.n_answers) == (96, 1)


def test_the_workbench_shows_the_card_first_and_the_groups_once_they_are_there(support, path, gate):
    bench = Workbench(Study(support, path=path), background=True)
    bench._acting.wait()
    find = bench.screens["Find"]
    find._answer(find.card.card["id"], True)
    bench._acting.wait()
    shown = find.card.card["id"]
    assert bench.study.is_reading
    assert find.card.card["answers"] == 1

    gate.set()
    bench.wait()
    bench.wait()

    assert find.card.card["id"] == shown
    assert bench.map_layout.is_final
    bench.close()


def test_a_program_that_ends_in_the_opening_does_not_wait_for_the_texts(tmp_path):
    code = (
        "from samekind import Study\n"
        "study = Study([f'parcel {n} came {n % 97} days late' for n in range(20_000)])\n"
        "assert study.next_question()\n"
    )
    line = [sys.executable, "-W", "ignore", "-c", code]
    environment = os.environ | {"SAMEKIND_CACHE": str(tmp_path), "TQDM_DISABLE": "1"}
    ended = subprocess.run(line, capture_output=True, env=environment)

    (cache,) = tmp_path.glob("vectors/*.sqlite")
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert cache.stat().st_size < 10_000 * 384 * 2


def test_looking_ahead_does_not_end_the_opening(support):
    study = Study(support)

    assert study.question_after(True) is None
    assert study.is_reading


def test_an_answer_is_undone_without_waiting_for_the_texts(support, path):
    study = Study(support, path=path)
    first = study.next_question()
    answer(study, support, 1)

    assert study.undo()

    assert study.is_reading
    assert (study.next_question(), Study.open(path).n_answers) == (first, 0)


def test_codes_are_taken_saved_and_undone_before_the_texts_are_read(support, path, second_english):
    study = Study(support, path=path)
    book = new_book(study, support)
    cards = code(book, support, 3)
    study.undo()
    book.rename_theme(book.themes.index[0], "Renamed")

    again = Study.open(path).codebook("Topics")

    assert (study.is_reading, again.study.is_reading) == (True, True)
    assert (again.n_coded, again.themes.index[0]) == (2, "Renamed")
    assert again.next_text() == book.next_text()
    assert sum(support["label"][card.row] in card.suggested for card in cards) >= 2


def test_no_card_and_no_result_depends_on_how_soon_the_texts_were_read(
    support, gate, second_english
):
    slow = new_book(Study(support), support)
    cards = code(slow, support, N_CARDS)
    assert slow.study.is_reading
    gate.set()
    cards += code(slow, support, 2)

    study = Study(support)
    study.wait_until_read()
    quick = new_book(study, support)

    assert code(quick, support, len(cards)) == cards
    assert quick.table.equals(slow.table)
    assert quick.study.next_question() == slow.study.next_question()


@pytest.mark.parametrize("is_read", [False, True])
def test_an_early_code_says_nothing_of_a_theme_that_another_kernel_has_added(
    support, path, gate, second_english, is_read
):
    book = new_book(Study(support, path=path), support)
    row, other = book.next_text().row, Study.open(path)
    if is_read:
        gate.set()
        other.wait_until_read()
    other.codebook("Topics").add_theme("Parking")

    with pytest.warns(InputWarning, match="from somewhere else"):
        book.code(row, [support["label"][row]])
    gate.set()

    for own in (book, Study.open(path).codebook("Topics")):
        state = own.state
        marks = state.marks(state.manual_codes.values(), state.tree.ids)
        assert marks[:, -1].tolist() == [UNSAID]
        assert (marks[:, :-1] != UNSAID).all()
        assert len(own.table) == len(support)


def test_the_workbench_codes_before_the_texts_are_read(support, gate, second_english):
    bench = Workbench(Study(support), background=True)
    bench.turn_to("Code")
    bench.wait_for_card()
    screen = bench.screens["Code"]
    screen.form._begin("Topics", True, "\n".join(set(support["label"])))
    until(lambda: screen.card.state.get("card") and screen.tree.state.get("rows"))
    screen.card._code(1, screen.card.state["card"]["unit"], [], [])
    until(lambda: screen.card.state["coded"] == 1)
    assert bench.study.is_reading

    gate.set()

    until(lambda: all("rows" in theme for theme in screen.tree.state["rows"]))
    bench.close()


def test_deleting_a_study_stops_its_reading_and_leaves_no_vector(tmp_path, monkeypatch, gate):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))
    gate.set()
    texts = [f"parcel {n} came {n % 97} days late" for n in range(3_000)]
    study, other = Study(texts, path=tmp_path / "s.samekind"), Study([*texts[:300], "other"])

    studies.delete(study.path, tmp_path)

    (cache,) = tmp_path.glob("vectors/*.sqlite")
    with closing(sqlite3.connect(cache)) as database:
        assert database.execute("SELECT count(*) FROM vectors").fetchone()[0] <= 1
    assert len(other.labels) == 301


def test_deleting_another_study_does_not_end_a_wait_for_the_texts(support, tmp_path, monkeypatch):
    read, starts = opening.read, []

    def slow_at_first(texts):
        starts.append(texts)
        while len(starts) == 1:
            tasks.announce("Reading")
            time.sleep(0.01)
        return read(texts, None)

    monkeypatch.setattr(opening, "read", slow_at_first)
    study = Study(support)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(study.wait_until_read)
        until(lambda: starts)

        studies.delete(tmp_path / "other.samekind", tmp_path)

        waiting.result(60)
    assert not study.is_reading


def test_an_unread_study_does_not_overwrite_one_that_has_replaced_it(support, path, gate):
    first = Study(support, path=path)
    Study(support[::-1].assign(extra=1), path=path)
    gate.set()

    for step in (first.wait_until_read, lambda: first.set_delivery(by="label")):
        with pytest.raises(InputError, match="replaced by another study"):
            step()
    assert "extra" in Study.open(path).columns


def test_a_step_is_undone_after_another_kernel_has_only_read_the_texts(support, path, gate):
    first = Study(support, path=path)
    answer(first, support, 1)
    gate.set()
    Study.open(path).wait_until_read()

    assert first.undo()

    assert (first.notes, Study.open(path).n_answers) == ([], 0)


def test_an_undone_codebook_leaves_the_same_question_however_soon_the_texts_were_read(
    support, gate, second_english
):
    slow, quick = Study(support), Study(support)
    new_book(slow, support).next_text()
    gate.set()
    quick._state.reading.result()
    new_book(quick, support).next_text()

    for study in (slow, quick):
        study.undo()

    assert slow.next_question() == quick.next_question()


def test_a_question_that_followed_an_undone_answer_does_not_stay_open(support, gate):
    study, plain = Study(support), Study(support)
    answer(study, support, 1)
    study.next_question()
    study.undo()

    gate.set()
    for own in (study, plain):
        own.wait_until_read()

    assert study.next_question() == plain.next_question()


def test_a_codebook_with_no_early_cards_tells_of_the_reading_without_waiting(support):
    book = Study(support).add_codebook("Topics", [])

    assert not book.pending.is_done
    assert book.study.is_reading
