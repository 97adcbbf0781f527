"""Other authors' codes and answers count as far as they have earned. All are simulated."""

import random

import numpy as np
import pytest

from helpers import blob_study
from samekind import InputError
from samekind.evaluation import LabelAnswerer, accuracy

NAMES = list("ABCDEF")


class Coding:
    """Six blobs that overlap, with a codebook whose names say nothing of them."""

    def __init__(self, n_hers, several=False):
        self.study, self.texts, self.blob = blob_study([60] * 6, spread=2.1)
        self.book = self.study.add_codebook("Kind", NAMES, several)
        self.book.run(self.coder(1), n_hers)

    def coder(self, right, shift=0):
        def code(text):
            dice = random.Random(text)
            error = 0 if dice.random() < right else dice.randrange(1, 6)
            return [NAMES[(self.blob[int(text)] + error + shift) % 6]]

        return code

    def score(self):
        return np.mean((self.book.table.to_numpy() == np.eye(6)[self.blob]).all(axis=1))


@pytest.mark.parametrize("several", [False, True])
def test_a_good_coder_helps_and_a_bad_one_changes_nothing(several):
    case = Coding(20, several)
    before, score = case.book.table, case.score()

    for coder in (case.coder(1 / 6), case.coder(1, shift=1), lambda text: ["A"]):
        assert case.book.run(coder, 100, author="bad") < 100
        assert case.book.table.equals(before)
        assert "disagree too often" in case.study.notes.pop()
        case.study.undo()

    case.book.run(case.coder(0.8), 150, author="fair")
    assert case.score() > score + 0.03
    assert case.book.authors.loc["fair", "error_rate"] == pytest.approx(0.2, abs=0.1)


def test_guesses_do_not_count_where_they_often_overlap_with_her_several_themes():
    case = Coding(0, several=True)
    case.book.run(lambda text: [*case.coder(1)(text), *case.coder(1, shift=1)(text), "A"], 30)

    case.book.run(lambda text: random.Random(text).sample("ABC", 1), 100, author="guesser")

    assert not case.book.authors["counts"].item()


def test_a_theme_that_a_coder_always_takes_for_another_survives():
    case = Coding(30)
    before = case.book.table["A"][case.blob == 0].mean()

    case.book.run(lambda text: [case.coder(1)(text)[0].replace("A", "B")], 120, author="blind")

    assert case.book.table["A"][case.blob == 0].mean() > before - 0.15


def test_a_good_colleague_needs_no_check_and_her_own_code_wins():
    case = Coding(0)
    case.book.run(case.coder(1), 90, author="Sam")
    rows = case.study.to_frame()
    sams = np.flatnonzero(rows["Kind coded by"] == "Sam")
    assert rows["Kind"][sams].tolist() == [NAMES[blob] for blob in case.blob[sams]]
    assert len(sams) == 90

    case.book.code(sams[0], [other := NAMES[case.blob[sams[0]] - 1]])

    row = case.study.to_frame().iloc[sams[0]]
    assert (row["Kind"], row["Kind coded by"], row["Kind confirmed"]) == (other, "you", True)


def test_of_two_coders_the_better_counts_whoever_came_last():
    case = Coding(20)
    for author, coder in {"good": case.coder(1), "poor": case.coder(0.7)}.items():
        case.book.import_codes([{"text": t, "themes": coder(t)[0]} for t in case.texts], author)

    assert case.score() == 1


def test_a_coder_who_came_first_loses_its_trust_by_her_next_codes():
    case = Coding(0)
    case.book.run(case.coder(1, shift=1), 100, author="muddled")
    assert case.book.authors["counts"].item()

    case.book.run(case.coder(1), 15)

    assert not case.book.authors["counts"].item()


def test_disputed_codes_are_offered_to_her_first_but_after_an_audit():
    case = Coding(20)
    case.book.run(case.coder(0.8), 100, author="fair")
    disputed = case.book.disputed()
    is_wrong = disputed["theirs"] != [NAMES[blob] for blob in case.blob[disputed.index]]

    assert is_wrong.mean() > 0.4
    assert case.book.next_text().row == disputed.index[0]
    case.book.audit(5)
    case.book.import_codes([{"text": t, "themes": case.coder(1)(t)[0]} for t in case.texts], "Sam")
    assert case.book.next_text().audit
    assert case.book.counts()["low"].isna().all()


def test_a_trial_puts_only_her_texts_and_shows_the_theme_that_is_mistaken():
    case, asked = Coding(30), []

    def coder(text):
        asked.append(int(text))
        return ["B" if name == "A" else name for name in case.coder(1)(text)]

    table = case.book.trial(coder, 30, author="model")

    hers = np.flatnonzero(case.study.to_frame()["Kind coded by"] == "a program")
    n_a = np.sum(case.blob[hers] == 0)
    assert sorted(asked) == hers.tolist()
    assert table["only yours"].tolist() == [n_a, 0, 0, 0, 0, 0]
    assert table["only theirs"].tolist() == [0, n_a, 0, 0, 0, 0]
    assert case.book.trial(case.coder(1), 30, author="model")["agreement"].tolist() == [1] * 6
    with pytest.raises(InputError, match="Code about 30 texts first"):
        Coding(0).book.trial(coder, author="model")


@pytest.fixture
def answered():
    """Four blobs in eight groups, with her first answers."""
    study, texts, blob = blob_study([50] * 4, spread=1.4)
    study.set_n_clusters(8)
    study.set_n_clusters(None)
    study.run(truth := LabelAnswerer(texts, blob), 24)
    return study, truth, blob


@pytest.mark.parametrize("reply", [lambda same: True, lambda same: False, lambda same: not same])
def test_an_answerer_that_fails_its_checks_changes_nothing_and_is_stopped(answered, reply):
    study, truth, _ = answered
    labels, question = study.labels, study.next_question()

    n_asked = study.run(lambda *pair: reply(truth(*pair)), 100, author="bad")

    assert n_asked == study.n_answers == 24
    assert (study.labels.tolist(), study.next_question()) == (labels.tolist(), question)
    assert "It was asked no more" in study.notes[-1]


def test_a_good_answerer_helps_in_one_step_and_confirms_nothing():
    study, texts, blob = blob_study([50] * 4, spread=1.4)
    study.set_n_clusters(8)
    study.set_n_clusters(None)
    before = study.labels

    study.run(LabelAnswerer(texts, blob), 60, author="good")

    assert accuracy(blob, study.labels) > accuracy(blob, before) + 0.2
    assert (study.n_answers, study.to_frame()["confirmed"].sum()) == (0, 0)
    assert study.last_step == "good answered 60 questions."
    assert "could not be checked" in study.notes[-1]
    study.undo()
    assert study.labels.tolist() == before.tolist()


def test_later_checks_take_back_what_an_unchecked_answerer_did():
    study, texts, blob = blob_study([50] * 4, spread=1.4)
    before = accuracy(blob, study.labels)
    study.run(lambda *_: False, 60, author="naysayer")
    assert accuracy(blob, study.labels) < before - 0.1
    study.run(LabelAnswerer(texts, blob), 12)

    study.run(lambda *_: False, 60, author="naysayer")

    assert not study.authors["counts"].item()
    assert accuracy(blob, study.labels) >= before - 0.02


def test_no_other_author_merges_groups_that_she_named_or_answers_her_audit():
    study, _, _ = blob_study([40] * 3, spread=1.4)
    for group in study.groups["group"]:
        study.rename(group, f"Mine {group}")
    names = set(study.groups["name"])
    study.audit(5)

    study.run(lambda *_: True, 40, author="agreeable")

    assert set(study.groups["name"]) == names
    assert (study.estimate, study.next_question().move) == (None, "audit")


def test_a_disputed_answer_is_her_next_question_and_hers_replaces_it(answered):
    study, _, blob = answered
    noisy = LabelAnswerer(map(str, range(len(blob))), blob, error_rate=0.15)
    study.run(noisy, 100, author="fair")
    flagged = study.history.query("contradicts and action != 'answer'")
    question = study.next_question()
    pair = (question.left_text, question.right_text)

    assert pair == tuple(flagged[["left_text", "right_text"]].iloc[0])
    assert "fair" in question.why
    study.answer(question, not noisy(*pair))
    assert flagged.index[0] not in study._session.replay.step_entries
    assert study.next_question() != question
