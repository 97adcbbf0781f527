"""The sentiment of themes in a study: questions, corrections and waves.

The texts are made of a few model-written phrases.
"""

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, Study, datasets

SUBJECTS = {"Food": ["food", "soup"], "Staff": ["staff", "waiter"], "Price": ["price", "bill"]}
VERDICTS = {"positive": ["great", "lovely"], "negative": ["awful", "terrible"]}
BOTH = "the food was great, but the staff was awful"


def reviews(n, seed):
    random, texts = np.random.default_rng(seed), []
    words = [*VERDICTS["positive"], *VERDICTS["negative"], "okay", "wild"]
    for i in range(n):
        themes = random.choice(list(SUBJECTS), random.integers(1, 3), replace=False)
        clauses = [f"the {random.choice(SUBJECTS[t])} was {random.choice(words)}" for t in themes]
        texts.append(", ".join(clauses) + f" w{seed}n{i}")
    return pd.DataFrame({"id": 1000 * seed + np.arange(n), "text": texts})


def begun(path=None, first=(BOTH,)):
    rows = reviews(90, 1)
    rows.loc[: len(first) - 1, "text"] = list(first)
    study = Study(rows, "text", encoder="tfidf", n_clusters=2, path=path)
    return study, study.add_codebook("T", {name: " ".join(own) for name, own in SUBJECTS.items()})


def shown(book, n=None):
    return book.sentiments[:n].astype(object).fillna("")


def mislead(study, rows):
    """Code the sentiment of some rows against what they say."""
    tone = study.codebook("Sentiment")
    tone.code([row for row in rows if tone.table["positive"].iloc[row]], ["negative"])
    tone.code([row for row in rows if row not in tone.codes.index], ["neutral"])


def test_the_question_gives_its_tone_to_an_answer_that_has_none(english, second_english):
    texts = datasets.load("grocery_survey").frame["text"].dropna().unique()
    texts = [text for text in texts if len(text) > 40]
    good = ["Everything.", "The parking", "Nothing. Awful from start to finish.", *texts[:25]]
    better = ["Everything.", "Cheaper drinks", "Nothing. First class. Thank you.", *texts[60:85]]
    wordings = {"good": "What was good?", "better": "What could we do better?"}
    study = Study(pd.DataFrame({"good": good, "better": better}), open_ends=wordings)
    tone = study.add_sentiment()

    def first_rows():
        return study.to_frame()[["good Sentiment", "better Sentiment"]][:3].T.to_numpy().tolist()

    expected = [["positive", "positive", "negative"], ["negative", "negative", "positive"]]
    assert first_rows() == expected
    tone.code(0, ["negative"], open_end="better")
    assert first_rows() == expected
    guessed = study.to_frame()
    for row in range(3, 23):
        for open_end in wordings:
            tone.code(row, [guessed[f"{open_end} Sentiment"][row]], open_end=open_end)
    assert first_rows() == expected


def test_one_themes_sentiment_is_set_saved_and_undone(tmp_path):
    study, book = begun(tmp_path / "s.samekind")
    tone = study.add_sentiment()
    assert shown(book).iloc[0].tolist() == ["positive", "negative", ""]
    before, whole = shown(book), tone.table

    book.set_sentiment("Staff", 0, "neutral")

    assert shown(book).iloc[0].tolist() == ["positive", "neutral", ""]
    assert study.to_frame()["T sentiment: Staff"][0] == "neutral"
    assert tone.table.equals(whole)
    assert shown(Study.open(study.path).codebook("T")).equals(shown(book))
    assert "Set “Staff” to “neutral” in 1 text" in study.history.to_string()
    study.undo()
    assert shown(book).equals(before)


def test_a_set_sentiment_beats_the_texts_own_until_it_is_cleared():
    study, book = begun()
    tone = study.add_sentiment()
    book.set_sentiment("Price", 0, "negative")  # a theme that the text did not have

    tone.code(0, ["positive"])

    assert shown(book).iloc[0].tolist() == ["positive", "positive", "negative"]
    book.set_sentiment("Price", 0, None)
    assert shown(book).iloc[0].tolist() == ["positive"] * 3


def test_corrections_teach_like_clauses_and_leave_the_others():
    texts = [f"the soup was wicked, the bill was awful v{i}" for i in range(8)]
    study, book = begun(first=texts)
    study.add_sentiment()
    book.code(range(8), ["Food", "Price"])
    before = shown(book)
    assert "positive" not in before["Food"][:8].tolist()

    book.set_sentiment("Food", range(5), "positive")

    assert shown(book)["Food"][:8].tolist() == ["positive"] * 8
    assert shown(book)["Price"].equals(before["Price"])


def test_a_set_sentiment_follows_merges_and_splits():
    study, book = begun()
    tone = study.add_sentiment()
    book.set_sentiment("Food", 0, "neutral")
    book.merge_themes("Price", "Food")
    assert shown(book)["Price"][0] == "neutral"
    tone.merge_themes("mixed", "neutral")
    assert shown(book)["Price"][0] == "mixed"
    book.split_theme("Price", ["Cost", "Value"])
    book.code(0, ["Cost", "Value"])
    assert shown(book).filter(like=">").iloc[0].tolist() == ["mixed", "mixed"]

    book.set_sentiment("Cost", 0, "negative")

    assert shown(book).filter(like=">").iloc[0].tolist() == ["negative", "mixed"]


def test_setting_a_sentiment_refuses_what_it_cannot_mean():
    study, book = begun()
    with pytest.raises(InputError, match="add_sentiment"):
        book.set_sentiment("Food", 0, "positive")
    tone = study.add_sentiment()
    book.move_theme("Food", "Product")
    n_steps = len(study.history)

    for own, theme, sentiment, message in [
        (book, "Food", "furious", "furious"),
        (book, "Food", ["positive"], "positive"),
        (book, "Product", "positive", "is a parent"),
        (tone, "positive", "negative", "whole texts"),
    ]:
        with pytest.raises(InputError, match=message):
            own.set_sentiment(theme, 0, sentiment)

    assert len(study.history) == n_steps


def test_a_list_of_names_has_a_sentiment_for_each_name():
    texts = ["Coke is great, but Pepsi is awful", *(f"coke, fanta {i}" for i in range(30))]
    study = Study(texts, encoder="tfidf", n_clusters=2)
    book = study.add_codebook("Brands", ["Coke", "Pepsi", "Fanta"], names=True)
    study.add_sentiment()

    assert shown(book).iloc[0].tolist() == ["positive", "negative", ""]


def test_sentiments_that_began_after_a_wave_are_kept_from_the_next():
    study, book = begun()
    study.add(reviews(40, 2))
    study.add_sentiment()
    delivered = shown(book)

    study.add(reviews(60, 3))
    mislead(study, range(130, 190))

    assert shown(book, 130).equals(delivered)
    study.codebook("Sentiment").recode()
    assert not shown(book, 130).equals(delivered)


def test_edits_of_other_themes_leave_the_delivered_sentiments():
    study, book = begun()
    study.add_sentiment()
    delivered = shown(book)
    study.add(reviews(60, 2))
    mislead(study, range(90, 150))

    book.remove_theme("Price")
    assert shown(book, 90).equals(delivered[["Food", "Staff"]])
    study.undo()
    book.add_theme("Verdict", "great awful okay")
    assert shown(book, 90)[delivered.columns].equals(delivered)
    book.merge_themes("Staff", "Food")
    only_food = delivered["Staff"] == ""
    assert shown(book, 90)["Staff"][only_food].equals(delivered["Food"][only_food])
    assert shown(book)["Staff"][0] == "mixed"


@pytest.mark.parametrize("marked", [False, True])
def test_a_new_code_of_a_delivered_text_holds_through_later_waves(marked):
    study, book = begun()
    tone = study.add_sentiment()
    expected = shown(book)
    study.add(reviews(30, 2))

    tone.mark("negative", yes=0) if marked else tone.code(0, ["negative"])
    study.add(reviews(30, 3))

    expected.loc[0, "Food"] = "negative"
    assert shown(book, 90).equals(expected)
