"""Drafted code frames, and the check of any frame. The texts are model-written."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, Study
from samekind.codebooks.drafting import cover

SAID = {
    "Staff manner": ["the staff were friendly", "the staff were rude", "such polite staff"],
    "Waiting time": ["we waited an hour", "the wait was short", "a very long wait"],
    "Prices": ["the prices are high", "it was cheap", "the prices are fair"],
    "Parking": ["the parking was easy", "there is no parking", "the car park was full"],
}
GERMAN = {
    "Personal": ["das Personal war freundlich", "das Personal war grob", "Lob an das Personal"],
    "Frühstück": ["das Frühstück war lecker", "das Frühstück war kalt", "wir lieben das Frühstück"],
    "Parkplatz": ["der Parkplatz war voll", "der Parkplatz ist groß", "es fehlt ein Parkplatz"],
}


def reviews(said):
    """Each text speaks of two subjects, in either tone."""
    pairs = combinations(said, 2)
    rows = [(f"{a}. {b}.", {s, t}) for s, t in pairs for a in said[s] for b in said[t]]
    return pd.DataFrame(rows, columns=["text", "subjects"])


def leaves(themes):
    return themes["name"].str.rpartition(" > ")[2].tolist()


@pytest.fixture
def study(english):
    return Study(reviews(SAID)["text"])


def test_a_draft_goes_by_subject_and_gives_a_text_several_themes(study):
    themes = study.propose_codebook(n_themes=4)

    assert set(themes["name"]) == {
        "Service > Staff manner",
        "Service > Waiting time",
        "Prices",
        "Parking",
    }
    assert themes["share"].tolist() == [0.5] * 4
    assert "4 themes cover 100% of the 54 responses" in themes.attrs["about"]
    for name, examples in zip(leaves(themes), themes["examples"], strict=True):
        assert examples
        assert {text.rstrip(".") for text in examples} <= set(SAID[name])
    assert not study.can_undo


def test_a_draft_begins_a_codebook_without_a_note(study, recwarn):
    themes = study.propose_codebook(n_themes=4)
    recwarn.clear()

    book = study.add_codebook("Topics", themes)

    assert not recwarn.list
    truth = reviews(SAID)["subjects"].map(lambda own: "Parking" in own)
    assert truth[book.table["Parking"]].mean() == 1


def test_fewer_themes_cover_less(study):
    broad, fine = (study.propose_codebook(n_themes=n) for n in (1, 4))

    assert len(broad) == 1
    assert broad.attrs["coverage"] < fine.attrs["coverage"]


def test_a_draft_has_the_groups_that_the_user_named_and_none_of_what_was_set_aside(study):
    subjects = reviews(SAID)["subjects"]
    study.set_aside(np.flatnonzero(subjects.map(lambda own: "Parking" in own)))
    study.move(np.flatnonzero(subjects == {"Staff manner", "Waiting time"}), "At the desk")

    names = leaves(study.propose_codebook())

    assert "At the desk" in names
    assert "Parking" not in names


def test_a_name_that_was_typed_with_a_parent_stays_under_it(study):
    parking = reviews(SAID)["subjects"].map(lambda own: "Parking" in own)
    study.move(np.flatnonzero(parking), "outside > the LOT")

    assert "outside > the LOT" in study.propose_codebook()["name"].tolist()


@pytest.mark.parametrize("source", ["from_groups", "from_subgroups"])
def test_the_groups_become_themes_with_drafted_descriptions_and_examples(study, source):
    rows = reviews(SAID)
    parking = rows["subjects"].map(lambda own: "Parking" in own)
    study.move(np.flatnonzero(parking), "the LOT", followers=False)

    themes = study.add_codebook("Found", **{source: True}).themes

    typed = themes[themes.index.str.startswith("the LOT")]
    assert {name.partition(" > ")[0] for name in themes.index} == set(study.groups["name"])
    assert "park" in " ".join(typed["description"])
    for example in typed["examples"].sum():
        assert rows["text"][parking].str.contains(example, regex=False).any()
    assert typed["examples"].sum()


def test_a_draft_is_named_in_the_texts_language(multilingual):
    themes = Study(reviews(GERMAN)["text"]).propose_codebook(n_themes=3)

    assert sorted(leaves(themes)) == sorted(GERMAN)


def test_without_a_sentence_model_the_themes_are_groups_of_texts(support):
    study = Study(support, encoder="tfidf")

    themes = study.propose_codebook()

    assert 2 <= len(themes) <= 20
    assert themes["share"].sum() == pytest.approx(themes.attrs["coverage"], abs=0.02)
    assert len(study.add_codebook("Topics", themes).themes) == len(themes)


@pytest.mark.parametrize("asked", [{"aim": "Why?"}, {"n_themes": 0}, {"open_ends": ["Q9"]}])
def test_a_draft_that_cannot_be_made_as_asked_is_refused(support, asked):
    with pytest.raises(InputError):
        Study(support, encoder="tfidf").propose_codebook(**asked)


def test_the_cover_takes_no_twin_of_a_subject_that_it_has():
    scores = np.array([[0.9, 0.8, 0.0]] * 3 + [[0.0, 0.0, 0.5]])

    assert cover.covering(scores, np.ones(4), 3) == [0, 2]
    assert cover.covering(scores, np.ones(4), 2, given=[1]) == [1, 2]


def test_the_check_lists_each_problem_with_an_edit_that_mends_it():
    study = Study([f"text {chr(97 + i)}{chr(97 + i)}" for i in range(24)], encoder="tfidf")
    rows = {
        "Price": range(12),
        "Fees": range(4),
        "Staff": range(12, 18),
        "Manner": range(12, 17),
        "Late bus": range(18, 21),
        "Bus late": range(21, 24),
        "Wifi": [23],
    }
    book = study.add_codebook("Topics", list(rows), names=False)
    for row in range(24):
        book.code(row, [name for name, own in rows.items() if row in own])

    found = book.check_themes()

    assert set(zip(found["problem"], found["edit"], strict=True)) == {
        ("overlapping", "move_theme('Fees', 'Price')"),
        ("overlapping", "merge_themes('Staff', 'Manner')"),
        ("nearly the same", "merge_themes('Bus late', 'Late bus')"),
        ("tiny", "remove_theme('Wifi')"),
    }
    for edit in found["edit"]:
        eval(f"book.{edit}")
    assert book.check_themes().empty


def test_the_check_knows_synonyms_but_not_one_name_under_two_parents(study):
    names = ["Price", "Cost", "Parking", "Food > General", "Rooms > General"]

    found = study.add_codebook("Topics", names).check_themes()

    same = found[found["problem"] == "nearly the same"]
    assert [{own.theme, own.other} for own in same.itertuples()] == [{"Price", "Cost"}]
