"""A non-answer has no theme, and is outside the base, until the user says otherwise."""

import pytest

from samekind import Study

NOTHING = range(96, 126)


@pytest.fixture
def study(support):
    return Study([*support["text"], *["Did not answer"] * 29, "n/a"], n_clusters=6, encoder="tfidf")


@pytest.fixture(params=[True, False], ids=["several", "one"])
def book(request, study, support):
    book = study.add_codebook("Topics", [*sorted(set(support["label"])), "answer"], request.param)
    for label, own in support[::4].groupby("label"):
        book.code(own.index, [label])
    return book


def base(book):
    return book.tables().totals().attrs["about"]


def test_a_non_answer_has_no_theme_in_the_study_or_among_new_texts(book, study):
    new = ["No answer", study.whole_text(0) + " Again."]

    assert not book.table.loc[NOTHING].any(axis=None)
    assert book.predict(new).any(axis=1).tolist() == [False, True]
    assert (study.assign(new)["Topics"] != "").tolist() == [False, True]
    assert (study.add(new)["Topics"] != "").tolist() == [False, True]


def test_the_groups_and_a_codebook_have_one_base(book, study):
    groups = study.tables().totals()

    assert base(book) == "Base: the 96 respondents who answered, of 126 (30 gave no real answer)."
    assert (groups.attrs["about"], groups["rows"].sum()) == (base(book), 96)
    assert "No answer" not in study.add_codebook("Found", from_groups=True).themes.index


def test_a_text_that_many_rows_hold_comes_first_and_counts_once_it_has_a_theme(book):
    item = book.next_text()
    assert (item.text, item.suggested) == ("Did not answer", [])

    book.code(item.row, [])
    assert "the 96 respondents" in base(book)
    assert book.next_text().row < 96

    book.code(item.row, ["answer"])
    assert "the 125 respondents" in base(book)
    assert book.table["answer"][NOTHING].sum() == 29


def test_a_move_makes_an_answer_of_a_non_answer_and_the_reverse(book, study):
    study.move([125], 0, followers=False)
    study.move([1, 2, 3], "No answer", followers=False)
    study.set_aside([5])

    assert base(book).endswith(
        "93 respondents who answered, of 126 (32 gave no real answer and 1 was excluded)."
    )
    assert not book.table.loc[[1, 2, 3, 5]].any(axis=None)


def test_another_coder_gives_no_theme_to_what_is_outside_the_base(book, study):
    codes = [{"text": text, "themes": "answer"} for text in ("n/a", study.whole_text(1))]
    book.import_codes(codes, author="Sam")
    study.set_aside([1])
    asked = []
    book.run(lambda text: asked.append(text) or [], 200, author="rules")

    assert not book.table.loc[[1, 125]].any(axis=None)
    assert len(asked) > 20
    assert not {"n/a", "Did not answer"} & set(asked)


@pytest.mark.parametrize("n_at_first", [0, 1, 8])
@pytest.mark.parametrize("edit", ["none", "rename", "merge"])
def test_the_bases_agree_however_the_non_answers_came(support, n_at_first, edit):
    study = Study([*support["text"][::3], *["n/a"] * n_at_first], n_clusters=4, encoder="tfidf")
    book = study.add_codebook("Topics", ["parcel"])

    added = study.add(["Did not answer"] * 40)
    assert (set(added["group_name"]), len(study.groups)) == ({"No answer"}, 5)
    if edit == "rename":
        study.rename("No answer", "Keine Angabe")
    elif edit == "merge":
        study.merge(0, "No answer")

    groups = study.tables().totals()
    assert (groups.attrs["about"], groups["rows"].sum(), len(groups)) == (base(book), 32, 4)
