"""The user's own steps in the middle of another author's run."""

import json
from itertools import count, cycle

import pytest

from helpers import answerer, coder
from samekind import InputError, LanguageModel, Study


@pytest.fixture
def book(support, tmp_path):
    study = Study(support, encoder="tfidf", n_clusters=6, path=tmp_path / "s.samekind")
    return study.add_codebook("Topics", sorted(set(support["label"])), names=False)


def interrupted(answer, **steps):
    """Return a coder that lets the user take `steps["at_3"](text)` while it reads its text 3."""
    numbers = count()

    def code(text):
        steps.get(f"at_{next(numbers)}", str)(text)
        return answer(text)

    return code


def test_a_code_given_meanwhile_beats_the_authors_and_is_undone_first(book, support):
    study, rows = book.study, []

    def code(text):
        rows.append(support["text"].tolist().index(text))
        book.code(rows[0], [])

    book.run(interrupted(coder(support), at_3=code), 10, "small")

    for own in (study, Study.open(study.path)):
        assert own.to_frame().loc[rows[0], ["Topics", "Topics confirmed"]].tolist() == ["", True]
        assert own.history["what"].tolist()[1:] == [
            "small coded 10 texts",
            "Coded 1 text: no theme",
        ]
    study.undo()
    assert (book.n_coded, book.authors["codes"].tolist()) == (0, [10])
    study.undo()
    assert book.authors.empty


def test_undo_and_redo_during_a_run_are_of_the_users_own_step(book, support):
    study = book.study
    steps = {"at_2": lambda _: book.code(0, []), "at_4": lambda _: study.undo()}

    book.run(interrupted(coder(support), **steps), 8, "small")

    assert (book.n_coded, study.last_run) == (0, "small coded 8 texts.")
    assert study.redo()
    assert book.n_coded == 1


def test_a_run_that_is_undone_stops_and_leaves_no_code(book, support):
    with pytest.raises(InputError, match="was undone, so it has stopped"):
        book.run(interrupted(coder(support), at_3=lambda _: book.study.undo()), 10, "small")

    assert book.authors.empty


def test_a_code_with_a_theme_that_has_just_gone_is_left_out(book):
    theme = book.themes.index[0]
    remove = {"at_2": lambda _: book.remove_theme(theme)}

    assert book.run(interrupted(lambda _: [theme], **remove), 5, "small") == 5

    assert book.study.last_run == "small coded 2 texts."


def test_a_theme_that_was_added_during_a_run_can_be_undone(book):
    numbers = count()
    add = {"at_1": lambda _: book.add_theme("New")}
    book.run(interrupted(lambda _: ["New"] * (next(numbers) >= 20), **add), 25, "small")

    book.study.undo()

    assert "New" not in book.themes.index
    assert book.authors["codes"].tolist() == [20]
    assert len(Study.open(book.study.path).to_frame()) == 96


@pytest.mark.parametrize("edit", ["remove", "merge", "undone addition"])
def test_a_code_is_no_no_to_a_theme_that_its_author_was_not_shown(support, edit):
    study = Study(support, encoder="tfidf")
    book = study.add_codebook("Topics", ["A", "B", "C"])
    edits = {
        "remove": lambda _: book.remove_theme("B"),
        "merge": lambda _: book.merge_themes("A", "B"),
        "undone addition": lambda _: (book.add_theme("D"), study.undo()),
    }
    answers = cycle([["A"], ["C"]])
    book.run(interrupted(lambda _: next(answers), at_1=edits[edit]), 30, "small")

    assert study.redo() if edit == "undone addition" else study.undo()

    later = book.codes[20:][["themes", "left open"]].drop_duplicates().to_numpy().tolist()
    assert (
        sorted(later)
        == {
            "remove": [["A", "B"], ["C", "B"]],
            "merge": [["C", ""]],  # what had the merged theme may have had either
            "undone addition": [["A", "D"], ["C", "D"]],
        }[edit]
    )


@pytest.mark.parametrize("job", ["answers", "codes"])
def test_an_update_during_a_run_leaves_the_examples_as_they_were(book, support, server, job):
    study, script, numbers = book.study, server.script, count()
    study.run(answerer(support), 4)
    for row in range(3):
        book.code(row, [support["label"][row]])
    known = {*study.answers["left_text"], *study.answers["right_text"], *support["text"][:3]}
    fewer = support.drop(support.index[~support["text"].isin(known)][:30])

    def updating(asked):
        if next(numbers) == 1:
            study.update(fewer)
        return script(asked)

    server.script = updating
    (study if job == "answers" else book).run(LanguageModel("small", server.url, concurrency=1), 8)

    shown = [json.loads(own["content"]) for own in server.requests[-1]["messages"][1:-1:2]]
    assert len(shown) >= 3
    assert {text for example in shown for text in example.values()} <= known
