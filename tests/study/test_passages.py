"""Several columns as one text, and passages in place of whole texts."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, Study, batch
from samekind.features.clauses import passages

FOOD = [f"the {dish} tasted {how} food" for dish, how in product(["soup", "fish", "pie"], "abcd")]
STAFF = [f"our {who} seemed {how} staff" for who, how in product(["host", "chef", "boss"], "wxyz")]


@pytest.fixture
def reviews():
    both = [f"{food}, but {staff}" for food, staff in zip(FOOD[:6], STAFF[:6], strict=True)]
    texts = [*both, *FOOD[6:], *STAFF[6:], None]
    shops = ["north"] * 6 + ["south"] * 13
    return pd.DataFrame({"review": texts, "shop": shops}, index=range(100, 119))


def cut(reviews, **settings):
    study = Study(reviews, "review", 2, encoder="tfidf", passages=True, **settings)
    for word in ("food", "staff"):
        study.rename(int(study.search(word)["group"].iloc[0]), word)
    return study


def test_a_row_is_in_the_groups_of_all_its_passages(reviews):
    study = cut(reviews)
    rows = study.to_frame()
    pd.testing.assert_frame_equal(rows[["review", "shop"]], reviews)
    assert rows["groups"].tolist() == ["food; staff"] * 6 + ["food"] * 6 + ["staff"] * 6 + [""]
    assert rows["group"].iloc[-1] == -1
    assert study.passages["row"].tolist() == [*np.repeat(range(6), 2), *range(6, 19)]
    assert study.search("staff").loc[1, "context"] == reviews["review"].iloc[0]


def test_the_tables_of_groups_and_of_codebooks_count_rows(reviews):
    study = cut(reviews)
    table = study.tables().by("shop")
    assert table.bases.to_dict() == {("shop", "north"): 6, ("shop", "south"): 12}
    assert table.shares.loc["food"].to_dict() == {("shop", "north"): 1, ("shop", "south"): 0.5}
    book = study.add_codebook("Topic", from_groups=True)
    assert "18 respondents who answered" in book.tables().totals().attrs["about"]
    assert book.tables().by("shop").bases.equals(table.bases)
    assert study.to_frame()["Topic: staff"].tolist() == [1] * 6 + [0] * 6 + [1] * 6 + [pd.NA]


def test_a_theme_whose_name_ends_in_confirmed_holds_if_any_passage_has_it(reviews):
    study = cut(reviews)
    study.add_codebook("Topic", from_groups=True).rename_theme("staff", "Booking confirmed")
    assert study.to_frame()["Topic: Booking confirmed"].tolist()[:6] == [1] * 6


def test_a_passage_that_is_set_aside_leaves_the_rest_of_its_row(reviews):
    study = cut(reviews)
    study.set_aside([1, 12])
    rows = study.to_frame()
    assert rows[["group_name", "groups"]].iloc[0].tolist() == ["food", "food"]
    assert rows["group"].iloc[6] == -2
    assert not rows["confirmed"].iloc[0]


def test_it_is_saved_resumed_added_to_and_exported(reviews, tmp_path):
    path, more = tmp_path / "s.samekind", tmp_path / "more.csv"
    first = cut(reviews, path=path).to_frame()
    study = Study(reviews, "review", 2, encoder="tfidf", path=path)
    pd.testing.assert_frame_equal(study.to_frame(), first)
    with pytest.raises(InputError, match="is one of passages"):
        Study(reviews, "review", 2, encoder="tfidf", path=path, passages=False)

    new = pd.DataFrame({"review": ["our chef seemed odd staff. the pie tasted odd food"] * 2})
    new[:1].to_csv(more, index=False)
    assert study.assign(more)["groups"].tolist() == ["staff; food"]
    assert study.add(more)["groups"].tolist() == ["staff; food"]
    new.to_csv(more, index=False)
    assert len(study.add(more)) == 2
    for opened in (Study.open(path), pickle.loads(pickle.dumps(study))):
        assert len(opened.to_frame()) == 21
    for name in ("rows.xlsx", "rows.sav"):
        study.export(tmp_path / name)
    assert len(pd.read_excel(tmp_path / "rows.xlsx", engine="calamine")) == 21
    study.undo()
    study.undo()
    pd.testing.assert_frame_equal(Study.open(path).to_frame(), first)


def test_shared_passages_and_markup_are_gone_before_the_cut(reviews):
    footer = "<p>Sent from the shop's own app, which you can get in any store</p>"
    study = Study(reviews["review"] + footer, encoder="tfidf", passages=True)
    assert len(study.distinct) == 24
    assert not study.distinct["text"].str.contains("Sent|store|<").any()


def test_vectors_of_whole_texts_are_refused(reviews):
    with pytest.raises(InputError, match="cannot go with embeddings"):
        Study(reviews, "review", embeddings=np.eye(19), passages=True)


def test_a_long_text_is_cut_to_its_end_and_a_lone_word_joins_the_next_clause():
    text = "Hi, the soup was cold. " + "It was a long wait. " * 300 + "Never again then"
    found = [text[start:end] for start, end in passages(text)]
    assert found[0].startswith("Hi, the soup")
    assert " ".join(found) == text


def test_several_columns_are_one_text_now_and_in_later_files(tmp_path):
    tickets = pd.DataFrame({"title": ["Help"] * 23 + [None], "n": 1, "body": FOOD + STAFF})
    path = tmp_path / "s.samekind"
    Study(tickets, ["title", "body"], 2, encoder="tfidf", path=path)
    study = Study.open(path)
    assert study.text_columns == ["title", "body"]
    assert {f"Help {FOOD[0]}", STAFF[-1]} <= set(study.distinct["text"])
    pd.testing.assert_frame_equal(study.to_frame()[list(tickets)], tickets)

    later = pd.DataFrame({"body": ["well", "well"], "title": [STAFF[0], FOOD[0]]})
    expected = study.labels[[-1, 0]].tolist()
    assert study.predict(later).tolist() == study.assign(later)["group"].tolist() == expected
    later.to_parquet(tmp_path / "later.parquet")
    batch.predict(path, tmp_path / "later.parquet", tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out")["group"].tolist() == expected
    with pytest.raises(InputError, match="no column 'title'"):
        study.add(later[["body"]])
