import pandas as pd
import pytest

from helpers import answerer, blob_study
from samekind import InputError, InputWarning, Study
from samekind.evaluation import LabelAnswerer


def pairs(*rows):
    return pd.DataFrame(rows, columns=["left_text", "right_text", "answer"])


def test_the_last_step_says_what_a_merge_did():
    study, texts, blob = blob_study([40, 25, 30], n_clusters=3)
    ask = LabelAnswerer(texts, blob == 2)
    assert study.next_question().why

    while len(study.groups) == 3:
        question = study.next_question()
        study.answer(question, ask(question.left_text, question.right_text))

    assert study.last_step.startswith("Yes: merged two groups, 2")


def test_a_no_between_texts_that_yeses_join_is_pointed_out_until_it_is_changed():
    study, _, _ = blob_study([20, 20], n_clusters=2)
    study.import_answers(pairs(("0", "1", "yes"), ("1", "2", "yes"), ("0", "2", "no")))
    assert study.history["contradicts"].tolist() == [False, False, True]

    study.change_answer(3, True)

    assert study.answers["answer"].tolist() == [True] * 3
    assert not study.history["contradicts"].any()
    study.undo()
    assert study.answers["answer"].tolist() == [True, True, False]


def test_the_majority_of_an_open_trial_contradicts_nothing():
    study, _, _ = blob_study([60], n_clusters=1)
    study.set_n_clusters(None)

    for same in (False, True, False):
        study.answer(study.next_question(), same)

    assert study.answers["move"].tolist() == ["split"] * 3
    assert not study.history["contradicts"][[2, 4]].any()


@pytest.mark.parametrize("name", ["answers.csv", "answers.xlsx"])
def test_answers_pooled_through_a_table_give_the_same_groups(support, tmp_path, name):
    support["text"] = "=" + support["text"]
    one, other = Study(support, encoder="tfidf"), Study(support[::-1], encoder="tfidf")
    one.run(answerer(support), 30)
    file = one.export_answers(tmp_path / name)

    assert (other.import_answers(file), other.import_answers(file)) == (30, 0)

    assert other.labels[::-1].tolist() == one.labels.tolist()
    other.undo()
    assert other.n_answers == 0


def test_answers_about_other_texts_are_left_out_and_unreadable_ones_refused():
    study, _, _ = blob_study([20, 20])

    with pytest.raises(InputError, match=r"row 1 .*'maybe'"):
        study.import_answers(pairs(("0", "1", "YES "), ("0", "2", "maybe")))
    with pytest.warns(InputWarning, match="Left out 1 answer"):
        assert study.import_answers(pairs(("0", "1", "YES "), ("0", "other", "no"))) == 1


def test_history_no_longer_tells_of_a_merge_once_its_yes_is_changed():
    study, texts, blob = blob_study([40, 25, 30], n_clusters=3)
    while len(study.groups) == 3:
        study.run(LabelAnswerer(texts, blob == 2), 1)
    step = study.answers["step"].iloc[-1]

    study.change_answer(step, False)

    assert study.history.loc[step, ["what", "effect"]].tolist() == ["No", ""]
    study.undo()
    assert study.history["effect"][step].startswith("merged two groups")


def test_history_names_the_group_of_a_pick_and_of_a_changed_one(study):
    choice = study.next_choice()
    study.rename(choice.groups[1], "Mine")
    study.choose(choice, choice.groups[1])
    assert study.history["what"][2] == "Picked “Mine”"

    study.change_answer(2, False)

    assert study.history["what"][2] == "Not “Mine”"
