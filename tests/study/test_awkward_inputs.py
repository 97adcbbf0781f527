"""Inputs that have broken other text-clustering tools, and input that cannot be used."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

from helpers import answerer, blobs
from samekind import InputError, InputWarning, Study, datasets
from samekind.evaluation import accuracy
from samekind.features import encoders


@pytest.fixture(params=["tfidf", "english"])
def encoder(request):
    return "tfidf" if request.param == "tfidf" else request.getfixturevalue("english")


def keywords(study):
    return {word for words in study.groups["keywords"] for word in words.split(", ")}


def by_topic(*topics):
    """Return a study of these lists of texts, with vectors that keep the lists apart."""
    _, vectors, _ = blobs([len(texts) for texts in topics], spread=0.1)
    texts = [text for texts in topics for text in texts]
    return Study(texts, n_clusters=len(topics), embeddings=vectors)


def test_empty_rows_are_kept_and_counted(encoder):
    with pytest.warns(InputWarning, match="3 rows of 5 had no text") as caught:
        study = Study(["slow delivery", np.nan, "late parcel", "", "  "], encoder=encoder)

    assert (study.labels == -1).tolist() == [False, True, False, True, True]
    assert study.to_frame()["confidence"].isna().sum() == 3
    assert caught[0].filename == __file__


def test_a_series_is_read_by_position_and_comes_back_on_its_index(support):
    index = np.random.default_rng(0).permutation(200)[:96]
    series = pd.Series(support["text"].to_numpy(), index=index)

    study = Study(series, encoder="tfidf")
    question = study.next_question()

    assert study.to_frame().index.tolist() == index.tolist()
    assert study.to_frame()["group"].tolist() == Study(support, encoder="tfidf").labels.tolist()
    assert series.iloc[question.left] == question.left_text


@pytest.mark.parametrize("n", [1, 2, 3, 5, 12])
def test_a_handful_of_texts_get_groups_a_map_and_an_end_to_the_questions(n, encoder, support):
    study = Study(support[:n], encoder=encoder)

    assert study.run(answerer(support), 200) < 200
    assert study.groups["size"].sum() == n
    for positions in (study.positions(), study.positions(quick=True)):
        assert positions.shape == (n, 2)
        assert np.isfinite(positions).all()
    assert study.predict("a text it has not seen")[0] in study.labels


@pytest.mark.parametrize("same", [True, False])
@pytest.mark.parametrize("n_clusters", [None, 2])
def test_two_texts_end_up_as_the_answer_says(same, n_clusters, encoder):
    study = Study(["slow delivery", "late parcel"], n_clusters=n_clusters, encoder=encoder)

    study.run(lambda left, right: same)

    assert (study.labels[0] == study.labels[1]) == same


def test_too_many_groups_are_refused_before_any_slow_work(monkeypatch):
    monkeypatch.delattr(encoders, "load")

    with pytest.raises(
        InputError, match=r"only 4 distinct texts.*largest possible n_clusters is 4"
    ):
        Study(["one", "two", "three", "four", "four"], n_clusters=10)


def test_as_many_groups_as_texts_can_be_asked_for(encoder, support):
    assert len(set(Study(support[:5], n_clusters=5, encoder=encoder).labels)) == 5


def test_one_word_51_times_is_one_named_group_without_questions(encoder):
    study = Study(["Great"] * 51, encoder=encoder)

    assert study.groups[["name", "size"]].to_numpy().tolist() == [["Great", 51]]
    assert study.next_question() is None


def test_copies_share_a_label_swamp_nothing_and_are_never_compared(english, support):
    junk = ["don't know", "Don't know ", "no comment", "NO  COMMENT"] * 50
    frame = pd.concat([support, support, pd.DataFrame({"text": junk, "label": "junk"})])
    study = Study(frame["text"])
    assert accuracy(support["label"], study.labels[:96]) > 0.85

    study.run(answerer(frame), 150)

    plain = frame["text"].str.lower().str.split().str.join(" ").to_numpy()
    assert pd.Series(study.labels).groupby(plain).nunique().max() == 1
    assert all(plain[study.answers["left"]] != plain[study.answers["right"]])


def test_chinese_and_japanese_keywords_are_words():
    chinese = keywords(Study(datasets.load("zh_sample").texts, encoder="tfidf"))
    japanese = keywords(
        by_topic(
            ["配送がとても遅かったです", "配送の予定が変わりました", "荷物の配送はいつですか"],
            [
                "パスワードを忘れました",
                "パスワードの変更ができません",
                "新しいパスワードが必要です",
            ],
        )
    )

    assert {"比赛", "利率"} <= chinese
    assert {"配送", "パスワード"} <= japanese
    assert max(map(len, chinese | japanese)) <= 5


def test_every_letter_survives_in_french_and_arabic_keywords():
    summer = ["Les vacances en été sont chères", "Un été très chaud", "La plage en été"]
    french = by_topic(summer, ["Le colis est abîmé", "Un carton abîmé", "Le colis est perdu"])
    arabic = by_topic(
        ["التوصيل بطيء جدا", "تأخر التوصيل في المدينة", "التوصيل لم يصل"],
        ["السعر مرتفع في المتجر", "السعر غير مناسب", "زاد السعر هذا الشهر"],
    )

    assert {"été", "abîmé"} <= keywords(french)
    assert {"التوصيل", "السعر"} <= keywords(arabic)
    assert not {"le", "les", "est", "في"} & (keywords(french) | keywords(arabic))


@pytest.mark.parametrize(
    "texts", [["the", "and", "of the", "it is", "a", "to be"], ["?", "!!", "1", "-", "...", "2"]]
)
def test_a_group_without_keywords_is_named_by_its_typical_text(texts, encoder):
    groups = Study(texts, n_clusters=2, encoder=encoder).groups

    assert groups["name"].tolist() == groups["typical_text"].tolist()


def test_a_text_far_over_the_token_limit_is_cut_and_counted(english, support):
    with pytest.warns(InputWarning, match="1 text had to be cut"):
        study = Study([*support["text"], "My parcel is late and the courier is lost. " * 20_000])

    assert study.labels[-1] == study.predict("The courier has lost my parcel")[0]


def test_odd_characters_and_numbers_are_texts(tmp_path, encoder):
    composed = "café fermé"
    texts = [composed, unicodedata.normalize("NFD", composed), "a\0b", "half \ud83d", "😀", 42, 1.5]

    study = Study(texts, encoder=encoder, path=tmp_path / "s.samekind")

    assert len(study.distinct) == 6
    assert study.run(lambda left, right: False, 3) == len(study.answers)
    assert Study.open(study.path).to_frame()["text"].tolist() == texts
    assert study.groups["size"].sum() == 7
    for name in ("out.csv", "out.xlsx", "out.parquet"):
        assert study.export(tmp_path / name).exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"source": []}, "no rows"),
        ({"source": [None, " "]}, "is empty"),
        ({"source": 7}, "cannot be read as texts"),
        ({"source": [["split", "words"]]}, "one is a list"),
        ({"n_clusters": 0}, "whole number from 1 to 3"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": "2"}, "whole number"),
        ({"random_state": None}, "whole number"),
        ({"encoder": 3}, "tfidf"),
        ({"encoder": None}, "tfidf"),
        ({"embeddings": np.ones((2, 4))}, r"\(2, 4\), but the input has 3 rows"),
        ({"embeddings": [[1, 2], [3], [4, 5]]}, "another length.*row 1"),
        ({"embeddings": [[1, 2], [np.nan, 1], [np.inf, 1]]}, "rows 1, 2"),
        ({"links": [(0, 3), (-1, 1)]}, "not among the input's 3: -1, 3"),
        ({"links": [(0, 1, 2)]}, "pairs of row positions"),
        ({"links": [("a", "b")]}, "pairs of row positions"),
        ({"path": "no/such/folder/s.samekind"}, "no folder"),
    ],
)
def test_unusable_input_names_its_cause(settings, message):
    with pytest.raises(InputError, match=message):
        Study(**{"source": ["one", "two", "three"], "encoder": "tfidf"} | settings)
