"""Lists of names. All the answers here are made up."""

import itertools
from functools import partial

import pandas as pd
import pyreadstat
import pytest

from samekind import InputError, Study
from samekind.codebooks.names.reading import Reader
from samekind.codebooks.names.spellings import Spellings
from samekind.coding import Theme
from samekind.features.language import stop_words

DRINKS = ["Coke", "Pepsi", "Dr Pepper", "Fanta", "Sprite"]
LISTS = [", ".join(own) for n in (1, 2) for own in itertools.permutations(DRINKS, n)]


def survey(*answers, **options):
    """The given answers come first."""
    return Study(pd.DataFrame({"text": [*answers, *LISTS]}), "text", encoder="tfidf", **options)


def themes_of(table, row):
    return table.columns[table.iloc[row]].tolist()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("coke, pepsy and dr peper", ["Coke", "Pepsi", "Dr Pepper"]),
        ("pepsi max", ["Pepsi Max"]),
        ("pepsi mx pepsi", ["Pepsi Max", "Pepsi"]),
        ("deit coke", ["Diet Coke"]),
        ("coke diet", ["Diet Coke"]),
        ("diet, coke", ["Diet Coke", "Coke"]),
        ("drpeppercokeandpepsi", ["Dr Pepper", "Coke", "Pepsi"]),
        ("h and m bp", ["H&M", "BP"]),
        ("B.P., hm", ["BP", "H&M"]),
        ("bt, hp, him", []),
        ("NESTLE", ["Nestlé"]),
        ("pineapple", []),
        ("ps4", []),
        ("c++ or c", ["C++", "C"]),
        ("acdc", ["AC/DC"]),
        ("Coke (diet)", ["Diet Coke"]),
        ("我喜欢可口可了和百事可乐", ["可口可乐", "百事可乐"]),
        ("百事，非常可乐", ["百事可乐"]),
    ],
)
def test_names_are_read_in_their_order(text, names):
    listed = ["Coke", "Diet Coke", "Pepsi", "Pepsi Max", "Dr Pepper", "BP", "H&M", "Nestlé"]
    listed += ["Apple", "PS5", "C", "C++", "AC/DC", "可口可乐", "百事可乐"]
    reader = Reader(Spellings([Theme(name) for name in listed]), stop_words(["en"]))

    assert [listed[own.theme] for own in reader.read(text) if own.is_name] == names


def test_a_list_of_names_is_found_told_and_saved(tmp_path):
    study = survey("coke, pepsy and dr peper", "irn bru", path=tmp_path / "s.samekind")

    table = study.add_codebook("Brands", DRINKS).table

    assert [themes_of(table, row) for row in (0, 1)] == [DRINKS[:3], []]
    assert any("list of names" in note for note in study.notes)
    assert Study.open(study.path).codebook("Brands").table.equals(table)
    assert study.add_codebook("Brands", DRINKS).is_names
    with pytest.raises(InputError, match="already"):
        study.add_codebook("Brands", DRINKS, names=False)
    assert not study.add_codebook("Other way", DRINKS, names=False).is_names


def test_prose_is_no_list_of_names(study):
    assert not study.add_codebook("Topics", ["Card", "Refund", "App"]).is_names
    assert study.add_codebook("Forced", ["Card", "Refund", "App"], names=True).is_names


def test_one_word_subjects_keep_their_synonyms_where_brands_are_names(english):
    subjects = ["price"] * 9 + ["staff"] * 9 + ["delivery"] * 9 + ["price, staff", "the staff"]
    subjects += ["expensive", "cost", "employees", "shipping", "postage", "too dear", "workers"]
    brands = [*LISTS, "Irn Bru", "Vimto, Coke", "Ribena", "Lucozade", "Tango, Oasis"]
    frame = pd.DataFrame({"why": subjects, "which": pd.Series(brands).reindex(range(36))})
    study = Study(frame, open_ends=["why", "which"], encoder=english)

    book = study.add_codebook("Topics", ["Price", "Staff", "Delivery"], False, open_ends=["why"])

    assert themes_of(book.table, subjects.index("shipping")) == ["Delivery"]
    assert study.add_codebook("Brands", DRINKS, open_ends=["which"]).is_names


def test_examples_and_codes_teach_spellings():
    study = survey("coca-cola", "the doc, fanta", "sprite and the doc", "santa", "coke, santa")
    book = study.add_codebook("Brands", DRINKS)
    assert [themes_of(book.table, row) for row in (2, 4)] == [["Sprite"], ["Coke", "Fanta"]]

    book.describe_theme("Coke", examples=["Coca Cola"])
    book.code(1, ["Dr Pepper", "Fanta"])
    book.code(3, [])

    found = [themes_of(book.table, row) for row in (0, 2, 4)]
    assert found == [["Coke"], ["Dr Pepper", "Sprite"], ["Coke"]]


def test_one_odd_code_does_not_unteach_a_name():
    book = survey("not coke").add_codebook("Brands", DRINKS)
    book.code(0, [])

    assert book.table["Coke"].tolist() == [False, *("Coke" in own for own in LISTS)]


def test_the_card_offers_each_doubtful_spelling_once_before_the_clear_lists():
    study = survey("vimto, coke", "fanta, vimto", "sprite, cake")
    book, offered = study.add_codebook("Brands", DRINKS), []
    for _ in range(2):
        offered.append((item := book.next_text()).text)
        book.code(item.row, [name for name in DRINKS if name.lower() in item.text])

    assert "sprite, cake" in offered
    assert sum("vimto" in text for text in offered) == 1


def test_other_takes_the_names_outside_the_list():
    book = survey("irn bru, coke", "just the coke").add_codebook("Brands", [*DRINKS, "Other"])

    assert [themes_of(book.table, row) for row in (0, 1)] == [["Coke", "Other"], ["Coke"]]


def test_with_one_theme_to_a_text_it_is_the_first_mention():
    book = survey("fanta, pepsy, coke").add_codebook("Brands", DRINKS, several=False)

    assert themes_of(book.table, 0) == ["Fanta"]


def test_an_audit_corrects_the_matches():
    near = [f"{word}, {name}" for word in ("cake", "joke", "poke", "woke") for name in DRINKS[1:]]
    others = [f"{own[0]}{letter}{own[2:]}" for own in LISTS[:5] for letter in "ab"]
    study = survey(*[f"{own}, {n}" for own in near for n in range(6)], *others)
    book = study.add_codebook("Brands", DRINKS, names=True)
    before = book.counts().loc["Coke", "rows"]

    book.audit(40)
    while (item := book.next_text()) and item.audit:
        book.code(item.row, [name for name in DRINKS if name in item.text])

    assert book.counts().loc["Coke", "high"] < 0.5 < before / len(book.table)


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", ".sav"])
def test_the_order_is_exported_for_each_open_end(tmp_path, suffix):
    frame = pd.DataFrame({"a": ["pepsy, coke", *LISTS], "b": ["fanta coke", *LISTS]})
    study = Study(frame, open_ends=["a", "b"], encoder="tfidf")
    study.add_codebook("Brands", DRINKS)

    path = study.export(tmp_path / f"out{suffix}")

    read = {
        ".csv": pd.read_csv,
        ".parquet": pd.read_parquet,
        ".xlsx": partial(pd.read_excel, engine="openpyxl"),
    }
    rows = read[suffix](path) if suffix in read else pyreadstat.read_sav(path)[0]
    row = rows.rename(columns=lambda name: name.replace("_", " ")).iloc[0]
    orders = [row[f"{start}Brands in order"] for start in ("a ", "b ", "")]
    assert orders == ["Pepsi; Coke", "Fanta; Coke", "Pepsi; Coke; Fanta"]
    assert row["b Brands first mention"] == "Fanta"


def test_first_mentions_are_counted_on_the_same_base():
    study = survey("fanta, coke", "fanta, coke", "irn bru", "n/a")
    book = study.add_codebook("Brands", ["Cola > Coke", "Cola > Pepsi", *DRINKS[2:]])

    counts = book.counts(first_mention=True)

    assert counts["rows"].tolist() == [10, 5, 5, 5, 7, 5]
    assert counts.loc["Fanta", "share"] == pytest.approx(7 / 28)
    with pytest.raises(InputError, match="no list of names"):
        study.add_codebook("Topics", DRINKS, names=False).counts(first_mention=True)


def test_later_waves_are_read_alike():
    study, new = survey(), pd.DataFrame({"text": ["spritte and cok", "vimto"]})
    book = study.add_codebook("Brands", DRINKS)

    assert themes_of(book.predict(new["text"]), 0) == ["Coke", "Sprite"]
    for rows in (study.assign(new), study.add(new)):
        assert rows["Brands in order"].tolist() == ["Sprite; Coke", ""]


def test_the_drafted_list_has_the_names_and_their_spellings():
    more = ["Pepsi Max", "Marks and Spencer"]
    answers = [f"{name}, {own}" for name in more for own in DRINKS[:3]] + more
    answers += [f"{own}, cheers" for own in LISTS[:6]] + ["pepsy", "dr peper fanta"]
    study = survey(*answers)

    drafted = study.propose_names()

    assert sorted(drafted["name"]) == sorted(DRINKS + more)
    assert drafted.loc["Dr Pepper", "examples"] == ["dr peper"]
    assert themes_of(study.add_codebook("Brands", drafted).table, 0) == ["Coke", "Pepsi Max"]


def test_the_rest_of_the_job_works_on_a_list_of_names(tmp_path):
    study = survey("lovely pepsy but awful coke", "vimto, fanta")
    book = study.add_codebook("Brands", DRINKS)
    study.add_sentiment()
    book.code(1, ["Sprite", "Fanta"])
    book.run(lambda text: [name for name in DRINKS if name in text] or None, 25)

    assert book.clauses(0) == {"Coke": "coke", "Pepsi": "pepsy"}
    assert book.sentiments.iloc[0].notna().tolist() == [True, True, False, False, False]
    assert study.to_frame()["Brands in order"][1] == "Sprite; Fanta"
    assert book.advice.stop
    assert book.confusions().empty
    assert "by their spelling" in study.report(tmp_path / "r.html").read_text("utf-8")
