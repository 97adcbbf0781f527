"""Only what the user did is called the user's."""

import pytest

from helpers import answerer, coder, results
from samekind import Study
from samekind_widgets.workbench.code.deck import Deck


@pytest.fixture
def book(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    return study.add_codebook("Topics", sorted(set(support["label"])))


def code(book, support, rows):
    for row in rows:
        book.code(row, [support["label"][row]])


def coded_by(study):
    rows = study.to_frame()
    assert rows["Topics confirmed"].tolist() == (rows["Topics coded by"] == "you").tolist()
    return rows["Topics coded by"].value_counts().drop("", errors="ignore").to_dict()


def test_a_functions_codes_are_a_programs_in_the_rows_the_method_and_the_audit(book, support):
    book.run(coder(support), 20)
    code(book, support, book.codes.index[:3])

    study = Study.open(book.study.path)
    book = study.codebook("Topics")
    assert coded_by(study) == {"you": 3, "a program": 17}
    assert book.codes["author"].value_counts().to_dict() == {"you": 3, "a program": 17}
    method = results(book).method
    assert method["Coded"].startswith(
        "3 distinct texts (3 responses) by hand, 17 distinct texts (17 responses) by a program, and"
        " the rest"
    )
    assert study.history["what"].str.startswith("A program coded").sum() == 20

    book.audit(96)
    book.run(coder(support), 96)
    assert (
        "A program, and no person, coded 93 of the audited respondents"
        in book.counts().attrs["about"]
    )


def test_a_functions_answers_are_a_programs_and_confirm_no_row(study, support):
    study.run(answerer(support), 30)
    study.run(answerer(support), 4, author="Ann")
    study.audit(10)
    while study.next_question().move == "audit":
        study.run(answerer(support), 1)

    method = results(study).method
    assert study.answers["answer"].any()
    assert not study.to_frame()["confirmed"].any()
    assert method["By hand"].startswith("0 answers")
    assert method["By others"] == f"{study.n_answers} answers by a program, 4 answers by Ann."
    assert "10 checked, 10 of them by a program" in method["Audit"]


def test_rows_in_which_the_model_decides_a_later_theme_are_not_confirmed(book, support):
    code(book, support, range(40))
    assert book.study.to_frame()["Topics confirmed"].sum() == 40
    first = support["label"][0]
    n_split = (support["label"][:40] == first).sum()

    book.split_theme(first, ["One", "Other"])
    assert coded_by(book.study) == {"you": 40 - n_split, "you and the model": n_split}
    assert f"In {n_split} coded texts, the model decided" in results(book).method["Coded"]

    book.add_theme("Later")
    book.code(0, ["One"])
    book.mark("Later", no=[50])
    assert coded_by(book.study) == {"you": 1, "you and the model": 40}


def test_a_programs_answers_stay_its_own_through_an_export(study, support, tmp_path):
    study.run(lambda left, right: True, 10)
    other = Study(support, encoder="tfidf")

    other.import_answers(study.export_answers(tmp_path / "answers.csv"))

    assert results(other).method["By others"] == "10 answers by a program."
    assert not other.to_frame()["confirmed"].any()


def test_a_card_does_not_pass_a_programs_themes_off_as_the_users(book):
    book.run(lambda text: ["billing"], 3)
    book.study.undo()
    assert not Deck(book).card().is_own

    book.audit(10)
    book.run(lambda text: ["billing"], 10)
    book.add_theme("Later")
    card = Deck(book).card()
    assert (card.audit_left, any(option.ticked for option in card.options)) == (10, False)
