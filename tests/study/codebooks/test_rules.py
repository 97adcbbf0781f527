"""Saved rules. The searched word has nothing to do with its theme, so the model cannot know it."""

import pandas as pd
import pytest

from helpers import results
from samekind import InputError, Study

THEMES = ["Card", "Refund", "App"]
ZEBRAS = [f"the app crashes, zebra {n}" for n in ("one", "two", "three")]


@pytest.fixture
def study(support):
    return Study(pd.DataFrame({"text": [*ZEBRAS, *support["text"]]}), "text", 2, encoder="tfidf")


@pytest.fixture
def book(study):
    return study.add_codebook("Topics", THEMES)


def test_a_rule_adds_its_texts_and_a_code_beats_it(study, book):
    before = book.table
    assert not before["Refund"][:3].any()

    book.describe_theme("Refund", rule="zebr* NOT three")
    assert book.table["Refund"][:3].tolist() == [True, True, False]
    assert book.table[3:].equals(before[3:])

    book.code(0, ["App"])
    rows = study.to_frame()[:2]
    assert rows["Topics: Refund"].tolist() == [0, 1]
    assert rows["Topics confirmed"].tolist() == [True, False]
    assert rows["Topics coded by"].tolist() == ["you", "a rule"]
    assert "in 1 distinct text," in results(book).method["Rules"]


def test_a_rule_beats_another_coder(book):
    book.import_codes(pd.DataFrame({"text": ZEBRAS, "themes": "App"}), author="Sam")
    book.describe_theme("Refund", rule="zebra")

    assert book.table["Refund"][:3].all()


def test_a_rule_holds_for_new_texts(study, book):
    book.add_theme("Animals > Striped", rule="zebra\ntiger")
    new = pd.DataFrame({"text": ["a tiger ate it", "the app crashes again"]})

    assert book.predict(new["text"])["Animals > Striped"].tolist() == [True, False]
    for rows in (study.assign(new), study.add(new)):
        assert rows["Topics: Animals > Striped"].tolist() == [1, 0]
        assert rows["Topics coded by"].tolist() == ["a rule", ""]


def test_a_rule_changes_an_earlier_wave_in_its_theme_alone(study, book):
    study.add(pd.DataFrame({"text": ["my card is lost"]}))
    expected = book.table

    book.describe_theme("Refund", rule="zebra")
    expected.loc[:2, "Refund"] = True
    assert book.table.equals(expected)

    study.add(pd.DataFrame({"text": ["my card is stolen"]}))
    book.describe_theme("Refund", rule="")
    assert not book.table["Refund"][:3].any()


def test_with_one_theme_to_a_text_the_first_rule_decides(study):
    book = study.add_codebook("One", THEMES, several=False)
    book.describe_theme("Refund", rule="zebra")
    book.describe_theme("Card", rule="zebra two")

    assert study.to_frame()["One"][:3].tolist() == ["Refund", "Card", "Refund"]


def test_an_audit_does_not_override_a_rule(study, book):
    book.describe_theme("Refund", rule="the")
    book.audit(40)
    while (item := book.next_text()) and item.audit:
        book.code(item.row, [])

    rows = study.to_frame()
    ruled = rows["text"].str.contains(r"(?i)\bthe\b") & ~rows["Topics confirmed"]
    assert ruled.sum() > 10
    assert rows["Topics: Refund"][ruled].all()


def test_merging_joins_rules_and_removing_drops_them(book):
    book.describe_theme("Card", rule="zebra one")
    book.describe_theme("Refund", rule="zebra two")

    book.merge_themes("Card", "Refund")
    assert book.table["Card"][:3].tolist() == [True, True, False]

    book.remove_theme("Card")
    assert "Rules" not in results(book).method


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_rules_go_out_and_in_with_the_frame(study, book, tmp_path, suffix):
    book.describe_theme("Refund", rule='@zebra OR "money back"\ntiger')

    again = study.add_codebook("Again", book.export_themes(tmp_path / f"themes{suffix}"))

    assert again.themes["rule"].tolist() == ["", '@zebra OR "money back"\ntiger', ""]


def test_a_bad_rule_is_refused_when_it_is_set(book):
    for rule in ["zebra OR", '"money back', "(a OR b) c", ["zebra"]]:
        with pytest.raises(InputError):
            book.describe_theme("Refund", rule=rule)
        with pytest.raises(InputError):
            book.add_theme("New", rule=rule)
    assert book.themes.index.tolist() == THEMES
